import assert from "assert";
import { Integers } from "./integers.ts";

const integers = new Integers({ spend() {} });

Deno.test("an int wraps at 16 bits, and a long does not", () => {
  assert.equal(integers.add(32767, 1), -32768);
  assert.equal(integers.subtract(-32768, 1), 32767);
  assert.equal(integers.multiply(500, 500), -12144);
  assert.equal(integers.shiftLeft(256, 7), -32768);
  assert.equal(integers.multiplyLong(500, 500), 250000);
});

Deno.test("division truncates toward zero, and a shift rounds down", () => {
  assert.deepEqual([84, -84, -1].map((n) => integers.divide(n, 10)), [8, -8, 0]);
  assert.equal(integers.remainder(-84, 10), -4);
  assert.equal(integers.shiftRight(-1, 7), -1);
});
