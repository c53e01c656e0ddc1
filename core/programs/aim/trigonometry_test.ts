import assert from "assert";
import { atan, cos, sin } from "./trigonometry.ts";

function assertNear(ours, theirs, argument) {
  assert.ok(Math.abs(ours(argument) - theirs(argument)) < 1e-14, `${ours.name}(${argument})`);
}

Deno.test("atan, sin and cos agree with Math's", () => {
  for (let step = -2000; step <= 2000; step++) {
    for (const slope of [step / 100, 1 / step, step ** 3]) assertNear(atan, Math.atan, slope);
    assertNear(sin, Math.sin, step / 100);
    assertNear(cos, Math.cos, step / 100);
  }
});

Deno.test("an infinite slope is a quarter turn, and NaN stays NaN", () => {
  assert.deepEqual([atan(Infinity), atan(-Infinity)], [Math.PI / 2, -Math.PI / 2]);
  assert.deepEqual([atan(NaN), sin(NaN), cos(NaN)], [NaN, NaN, NaN]);
});
