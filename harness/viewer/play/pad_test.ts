import assert from "assert";
import { Pad } from "./pad.ts";

const readings = (pad, count) => Array.from({ length: count }, () => pad.read());
const tap = (pad, control) => {
  pad.press(control);
  pad.release(control);
};

Deno.test("a tap between two ticks lasts for one", () => {
  const pad = new Pad();
  tap(pad, "B");
  tap(pad, "up");
  assert.deepEqual(readings(pad, 3), [
    { stick: [512, 1023], press: "B" },
    { stick: [512, 512], release: "B" },
    {},
  ]);
});

Deno.test("two taps between two ticks are two presses", () => {
  const pad = new Pad();
  tap(pad, "C");
  tap(pad, "C");
  const [press, release] = [{ press: "C" }, { release: "C" }];
  assert.deepEqual(readings(pad, 5), [press, release, press, release, {}]);
});

Deno.test("a held key is one press, however often it repeats", () => {
  const pad = new Pad();
  pad.press("B");
  assert.deepEqual(pad.read(), { press: "B" });
  pad.press("B");
  assert.deepEqual(readings(pad, 2), [{}, {}]);
  pad.releaseAll();
  assert.deepEqual(pad.read(), { release: "B" });
});

Deno.test("a click leans the stick for one tick", () => {
  const pad = new Pad();
  pad.point([-1, 0.5]);
  pad.point(undefined);
  assert.deepEqual(readings(pad, 2), [{ stick: [0, 768] }, { stick: [512, 512] }]);
});
