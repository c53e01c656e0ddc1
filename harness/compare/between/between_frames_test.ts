import assert from "assert";
import { BLACK, BLUE, CLEARED, dot, fill, GREEN, RED, WHITE } from "../../testing/logs.ts";
import { BUSY, compare, kindsOf, screens, wait } from "../testing/replays.ts";

const shade = (n) => `${(4 * n).toString(16).padStart(2, "0")} 40 00`;
const times = (length, make) => Array.from({ length }, (_, n) => make(n)).join("");

Deno.test("a flash is found on a pixel that has had many colours", async () => {
  const log = (colour) =>
    screens([RED]) + times(60, (n) => dot(50, 50, shade(n))) + dot(50, 50, colour) + BUSY +
    dot(50, 50, BLACK) + dot(0, 0, GREEN) + wait(99);
  const { problems: [flash] } = await compare(log(shade(59)), log(BLUE));
  assert.match(flash.details[0], /shows #0000ff at 50,50, for 30/);
});

Deno.test("an erased pixel that used to be drawn again at once must not wait", async () => {
  const [erase, draw] = [BLACK, RED].map((colour) => (x) => dot(x, 0, colour));
  const log = (between) => `${screens([RED])}frame\n${between}${dot(9, 9, GREEN)}frame\n`;
  const { problems: [blink] } = await compare(
    log(erase(0) + draw(0) + BUSY),
    log(erase(0) + BUSY + draw(0)),
  );
  assert.match(blink.message, /long enough to flicker on 1 pixel at 0,0/);
  // The very same bytes, with the wait in another place.
  assert.deepEqual(
    await kindsOf(log(erase(0) + draw(0) + wait(30)), log(erase(0) + wait(30) + draw(0))),
    ["flash"],
  );
  const inOrder = (first, last) => log(erase(0) + erase(1) + draw(first) + BUSY + draw(last));
  assert.deepEqual(await kindsOf(inOrder(0, 1), inOrder(1, 0)), []);
});

Deno.test("a loop that never pauses must show each pixel's colours in order, and not stall", async () => {
  const turns = (...colours) =>
    screens([RED], 10) + colours.map((colour) => dot(20, 20, colour) + BUSY).join("") +
    dot(1, 1, WHITE);
  const stopped = (...colours) =>
    kindsOf(turns(...usual, ...usual), turns(...usual, ...colours), { isStoppedByTime: true });
  const usual = Array(7).fill([RED, GREEN, BLUE]).flat();
  assert.deepEqual(await stopped(...usual), []);
  assert.deepEqual(await stopped(...usual.with(3, GREEN).with(4, RED)), ["lost-colour"]);
  assert.deepEqual(await stopped(...usual.toSpliced(4, 1)), ["lost-colour"]);
  assert.deepEqual(await stopped(...usual.toSpliced(4, 0, ...Array(7).fill(GREEN))), ["slower"]);
});

Deno.test("a stretch of millions of changes is followed to its end", async () => {
  const log = (draw) => CLEARED + wait(99) + times(48, draw) + wait(99);
  const whole = (n) => fill(0, 0, 320, 470, shade(n));
  const halves = (n) => fill(0, 235, 320, 235, shade(n)) + fill(0, 0, 320, 235, shade(n));
  const skipping = (n) => halves(n) + (n === 1 ? "" : dot(0, 475, shade(n)));
  const { problems } = await compare(log((n) => whole(n) + dot(0, 475, shade(n))), log(skipping));
  assert.deepEqual(problems.map(({ kind, difference }) => [kind, difference.bounds]), [
    ["lost-colour", { x: 0, y: 475, width: 1, height: 1 }],
  ]);
});

Deno.test("a loop that never pauses may draw in another order, but not more slowly", async () => {
  const turn = (n, order, busy) =>
    order.map((y) => dot(n, y, WHITE)).join("") + fill(100, 100, 100, busy, BLACK);
  const golden = screens([RED], 10) + times(40, (n) => turn(n, [20, 21], 100)) + dot(40, 20, WHITE);
  const reordered = (busy, late = () => "") =>
    kindsOf(golden, screens([RED], 10) + times(60, (n) => turn(n, [21, 20], busy) + late(n)), {
      isStoppedByTime: true,
    });
  assert.deepEqual([await reordered(100), await reordered(135)], [[], ["slower"]]);
  assert.deepEqual(await reordered(100, (n) => n === 30 ? dot(99, 99, RED) : ""), ["picture"]);
});
