// The panel's quick way through windows and lone pixels, against the way that records each command.

import assert from "assert";
import * as fc from "fast-check";
import { BatchBuilder } from "../bus/batch.ts";
import { Decoder } from "../frames/decoder.ts";
import { resolveDisplay } from "../panel/display.ts";
import { Rules } from "./rules.ts";

const PAUSE_NS = 1e6;
const range = (start, more) => [start >> 8, start, start + more >> 8, start + more];
const bounds = fc.tuple(
  fc.constantFrom(0, 1, 7, 238, 239, 240, 319, 320, 0x1000),
  fc.constantFrom(0, 0, 0, 1, 1, 2, 239, 319, -1),
).map(([start, more]) => range(start, more));
const data = (...lengths) =>
  fc.constantFrom(...lengths).chain((length) =>
    fc.array(fc.nat(255), { minLength: length, maxLength: length })
  );
const command = (weight, opcodes, bytes) => ({
  weight,
  arbitrary: fc.tuple(fc.constantFrom(...opcodes), bytes, fc.nat(30)),
});
const commands = fc.array(
  fc.oneof(
    command(20, [0x2a, 0x2b], bounds),
    command(20, [0x2c], data(2, 2, 2, 2, 2, 2, 3, 3, 0, 1, 4)),
    command(2, [0x3c, 0x2a, 0x00], data(0, 2)),
    command(1, [0x36], data(1)),
    command(1, [0x3a], fc.constantFrom([0x55], [0x55], [0x66], [0x53])),
  ),
  { minLength: 100, maxLength: 200 },
);

/** Enough sound pixels that the rules stop studying each command. */
const OPENING = [
  [0x11, []],
  [0x3a, [0x55]],
  [0x29, []],
  ...Array.from({ length: 1100 }, (_, nth) => [
    [0x2a, range(nth % 200, 0)],
    [0x2b, range(5, 0)],
    [0x2c, [nth, 1]],
  ]).flat(),
];

function play(sent, observer) {
  const bus = new BatchBuilder();
  let nowNs = 0;
  for (const [opcode, bytes, pause] of [...OPENING, ...sent]) {
    bus.command(opcode, nowNs += pause === 0 ? PAUSE_NS : 0, nowNs += 1000);
    for (const byte of bytes) bus.data(byte, nowNs += pause === 1 ? PAUSE_NS : 0, nowNs += 1000);
    if (opcode === 0x11) nowNs += 120 * PAUSE_NS;
  }
  const decoder = new Decoder({
    name: "test",
    header: { timing: "modelled", resetObserved: true },
    display: resolveDisplay({ controller: "ili9341" }),
    frames: { by: "pauses", pauseNs: PAUSE_NS },
    notes: [],
  });
  const rules = new Rules(decoder);
  decoder.observe(observer);
  const frames = [...decoder.feed(bus.take()), ...decoder.finish()];
  const { registers, writer: { pointer } } = decoder.panel;
  return { frames, registers, pointer, report: rules.report() };
}

Deno.test("lone pixels give the same frames, state and findings with no record of each", () => {
  let counted = 0;
  const counter = {
    ignoresPlainWindows: true,
    ignoresLonePixels: true,
    command() {},
    lonePixels: (count) => counted += count,
  };
  const property = fc.property(commands, (sent) => {
    assert.deepEqual(play(sent, counter), play(sent, { command() {} }));
  });
  fc.assert(property, { seed: 14, numRuns: 150 });
  const inAll = counted;
  counted = 0;
  play([], counter);
  assert(inAll > 150 * counted + 100, "the quick way took too few of the random pixels");
});
