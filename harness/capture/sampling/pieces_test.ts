import assert from "assert";
import * as fc from "fast-check";
import { PieceCutter } from "./pieces.ts";

Deno.test("wide samples keep each line's level, in whichever bytes the lines lie", () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 4 }),
      fc.array(fc.nat(31), { minLength: 1, maxLength: 3 }),
      fc.uint8Array({ minLength: 4, maxLength: 200, size: "max" }),
      (width, anyBits, bytes) => {
        const bits = anyBits.map((bit) => bit % (8 * width));
        const count = Math.floor(bytes.length / width);
        const samples = bytes.slice(0, count * width);
        const cutter = new PieceCutter({ width, bits });
        const [piece] = [
          ...cutter.add({ samples, startTick: 0, endTick: count }),
          ...cutter.finish(),
        ];
        for (const [line, bit] of bits.entries()) {
          assert.deepEqual(
            Array.from(piece.samples, (sample) => Number((sample & cutter.maskOf(line)) !== 0)),
            Array.from(
              { length: count },
              (_, at) => samples[at * width + (bit >> 3)] >> bit % 8 & 1,
            ),
          );
        }
      },
    ),
    { seed: 1, numRuns: 300 },
  ));
