import assert from "assert";
import { Floats, toFloat32 } from "./floats.ts";

const floats = new Floats({ spend() {} });

Deno.test("every result is rounded to 32 bits, ties to even", () => {
  assert.equal(floats.add(2 ** 24, 1), 2 ** 24);
  assert.equal(floats.add(2 ** 24, 3), 2 ** 24 + 4);
  assert.equal(floats.subtract(-(2 ** 24), 1), -(2 ** 24));
  assert.equal(floats.multiply(4097, 4097), 16785408);
  assert.equal(floats.divide(1, 3), 0xAAAAAB / 2 ** 25);
  assert.equal(floats.sqrt(2), 0xB504F3 / 2 ** 23);
});

Deno.test("there is no negative zero, subnormal or NaN", () => {
  assert.equal(floats.multiply(0, -3), 0);
  assert.equal(toFloat32(2 ** -126), 2 ** -126);
  assert.equal(toFloat32(-(2 ** -127)), 0);
  assert.equal(floats.divide(0, 0), Infinity);
});

Deno.test("a cast truncates toward zero and keeps 16 bits", () => {
  assert.deepEqual([3.7, -3.7, -0.5, 40000.5].map((x) => floats.toInt(x)), [3, -3, 0, -25536]);
});

Deno.test("each operation costs its routine's mean and 20 cycles for the call", () => {
  for (
    const [name, operands, expected] of [
      ["add", [1, 2], 387],
      ["subtract", [1, 2], 424],
      ["multiply", [3, 2], 2170],
      ["multiply", [3, 0], 90],
      ["divide", [1, 2], 1742],
      ["sqrt", [2], 2741],
      ["isBelow", [1, 2], 95],
      ["isAtMost", [1, 2], 95],
      ["toInt", [1], 450],
      ["fromInt", [1], 590],
    ]
  ) {
    let cycles = 0;
    new Floats({ spend: (count) => cycles += count })[name](...operands);
    assert.equal(cycles, expected + 20, name);
  }
});
