// Loops that never pause, and whose pictures come round again.

import assert from "assert";
import { BLACK, BLUE, CLEARED, dot, fill, GREEN, RED, WHITE } from "../../testing/logs.ts";
import { compare, wait } from "../testing/replays.ts";

const TURNS = 600;
const LAP = 24;

/** A ball that goes round, a lamp that is drawn anew, and a counter. A turn takes about 2 ms. */
const PARTS = {
  ball: (n) => fill((n + LAP - 1) % LAP * 4, 0, 4, 4, BLACK) + fill(n % LAP * 4, 0, 4, 4, RED),
  lamp: () => fill(50, 50, 6, 6, BLUE) + fill(52, 52, 2, 2, WHITE),
  counter: (n) => [0, 1, 2].map((bit) => dot(bit, 20, n >> bit & 1 ? GREEN : BLACK)).join(""),
  sums: () => fill(100, 100, 24, 24, BLACK),
};

function loop(parts, turns) {
  const turn = (_, n) => Object.values(parts).map((part) => part(n)).join("");
  return CLEARED + wait(99) + Array.from({ length: turns }, turn).join("");
}

/** The golden is stopped just after its ball is erased. */
const GOLDEN = loop(PARTS, TURNS) + fill((TURNS - 1) % LAP * 4, 0, 4, 4, BLACK);

async function problemsWith(parts, turns = 1.2 * TURNS) {
  return (await compare(GOLDEN, loop(parts, turns), { isStoppedByTime: true })).problems;
}

const kindsWith = async (...args) => (await problemsWith(...args)).map(({ kind }) => kind);
const reversed = (parts) => Object.fromEntries(Object.entries(parts).reverse());
const between = (first, last, part, usual) => (n) => (n >= first && n < last ? part : usual)(n);

Deno.test("a loop passes however many laps further or less far it comes, in any order", async () => {
  const lean = { ...PARTS, lamp: between(0, 1, PARTS.lamp, () => "") };
  for (const parts of [PARTS, reversed(PARTS), lean, reversed(lean)]) {
    assert.deepEqual(await kindsWith(parts), []);
    assert.deepEqual(await kindsWith(parts, 3 * TURNS), []);
    assert.deepEqual(await kindsWith(parts, TURNS / 2), ["partial"]);
  }
});

Deno.test("a sprite need not be erased where it is drawn again", async () => {
  const sliding = (erased) => (n) =>
    fill(n % 300, 0, erased, 4, BLACK) + fill(n % 300 + 1, 0, 12, 4, RED);
  const [golden, run] = [12, 1].map((erased) => loop({ ...PARTS, ball: sliding(erased) }, 299));
  assert.deepEqual((await compare(golden, run, { isStoppedByTime: true })).problems, []);
});

Deno.test("a loop is timed all along, and a gain hides no stall", async () => {
  const stalling = { ...PARTS, sums: between(400, 401, () => wait(400), () => "") };
  const [{ kind, message }] = await problemsWith(stalling);
  assert.equal(kind, "slower");
  assert.match(message, /^The loop is slower: after .* it takes 4\d\dms to draw what took/);
  const sums = between(300, 450, () => PARTS.sums().repeat(2), PARTS.sums);
  assert.deepEqual(await kindsWith({ ...PARTS, sums }), ["slower"]);
});

Deno.test("a sprite is seen, though it stays on no pixel for a refresh", async () => {
  for (const order of [(parts) => parts, reversed]) {
    const ball = between(200, 400, (n) => PARTS.ball(n).replace(RED, GREEN), PARTS.ball);
    const [flash] = await problemsWith(order({ ...PARTS, ball }));
    assert.match(flash.details.join(), /shows #00ff00 .* one after another does/);
  }
  // It is drawn first and erased last, so that the runs still show the same between two turns.
  const comet = (colour) => between(200, 400, (n) => dot(n - 200, 30, colour), () => "");
  const golden = loop({ draw: comet(WHITE), ...PARTS, erase: comet(BLACK) }, TURNS);
  const { problems } = await compare(golden, loop(PARTS, 1.2 * TURNS), { isStoppedByTime: true });
  assert.deepEqual(problems.map(({ kind }) => kind), ["lost-colour"]);
});

Deno.test("what a loop draws anew in each turn must not lie under its background", async () => {
  const under = () => fill(52, 52, 2, 2, WHITE) + fill(50, 50, 6, 6, BLUE);
  const problems = await problemsWith({ ...PARTS, lamp: between(100, 500, under, PARTS.lamp) });
  assert.deepEqual(problems.map(({ kind, difference }) => [kind, difference.bounds]), [
    ["lost-colour", { x: 52, y: 52, width: 2, height: 2 }],
  ]);
});

Deno.test("a loop's pictures must not differ for many turns, though each pixel has its colours", async () => {
  const blinking = (lag) => ({
    ...PARTS,
    light: (n) => dot(9, 20, (n - lag) % 400 < 200 ? BLACK : GREEN),
  });
  const { problems: [{ kind, details }] } = await compare(
    loop(blinking(0), TURNS),
    loop(blinking(80), 1.2 * TURNS),
    { isStoppedByTime: true },
  );
  assert.equal(kind, "picture");
  assert.match(details.join(), /first wrong pixel is 9,20.* the pictures differ from 1\.2\d+s on/);
});

Deno.test("loops that end by themselves are followed too", async () => {
  const light = (lag) => (n) => dot(9, 20, (n - lag) % 400 < 200 ? BLACK : GREEN);
  const usual = { ...PARTS, light: light(0) };
  const rounds = (first, second) =>
    [first, second].map((parts) => loop(parts, TURNS) + wait(500)).join("");
  const kindsIn = async (...both) =>
    (await compare(rounds(usual, usual), rounds(...both))).problems.map(({ kind }) => kind);
  const under = () => fill(52, 52, 2, 2, WHITE) + fill(50, 50, 6, 6, BLUE);
  const lamp = between(50, 550, under, PARTS.lamp);
  assert.deepEqual(await kindsIn(reversed(usual), reversed(usual)), []);
  assert.deepEqual(await kindsIn(reversed(usual), { ...usual, lamp }), ["lost-colour"]);
  const late = between(0, 400, light(80), light(0));
  assert.deepEqual(await kindsIn(reversed(usual), { ...usual, light: late }), ["picture"]);
});

Deno.test("what a loop leaves behind fails, though its bytes changed long before", async () => {
  const sums = between(300, 301, () => dot(9, 9, RED), PARTS.sums);
  const [{ kind }] = await problemsWith(reversed({ ...PARTS, sums }));
  assert.equal(kind, "picture");
});
