// Replays of firmware that marks no frames.

import assert from "assert";
import { BLACK, BLUE, CLEARED, dot, fill, GREEN, playbackOf, RED, WHITE } from "../testing/logs.ts";
import { TestProject } from "../testing/project.ts";
import { compareRuns } from "./compare.ts";
import { playRun } from "./run.ts";
import { keptBitsOf } from "./selection.ts";
import { BUSY, compare, kindsOf, screens, wait } from "./testing/replays.ts";

Deno.test("an added screen hides no later change, and each is listed", async () => {
  const { problems, alignment } = await compare(
    screens([RED, GREEN, BLUE, WHITE, RED, GREEN]),
    screens([RED, "80 80 80", GREEN, BLUE, "F0 F0 F0", RED]),
  );
  assert.equal(alignment.map(({ status }) => status[0]).join(""), "kakkckr");
  assert.deepEqual(problems.map(({ kind, frame }) => [kind, frame]), [["extra-frame", 1], [
    "picture",
    3,
  ], ["missing-frame", 5]]);
});

Deno.test("a missing pixel is blamed on the golden's write, and not on the clear", async () => {
  const text = dot(5, 5, WHITE);
  const { problems: [{ difference, details }] } = await compare(
    CLEARED + text + wait(99),
    CLEARED + wait(99),
  );
  assert.deepEqual(difference.firstWrongPixel.lostWrite.window, {
    x: 5,
    y: 5,
    width: 1,
    height: 1,
  });
  assert.match(details.join(" "), /columns 5\.\.5, pages 5\.\.5\), and that write is gone/);
});

Deno.test("a colour between frames counts by how long it stays", async () => {
  const log = (between) => screens([RED]) + between + fill(0, 0, 9, 9, GREEN) + wait(900);
  const shown = (busy) =>
    dot(50, 50, BLUE) + BUSY.repeat(busy) + dot(50, 50, BLACK) + BUSY.repeat(4 - busy);
  const never = BUSY.repeat(4);
  assert.deepEqual(await kindsOf(log(never), log(shown(0))), []);
  assert.deepEqual(await kindsOf(log(never), log(shown(1))), ["flash"]);
  assert.deepEqual(await kindsOf(log(shown(3)), log(never)), []);
  assert.deepEqual(await kindsOf(log(shown(4)), log(never)), ["lost-colour"]);
  assert.deepEqual(await kindsOf(log(shown(4)), log(shown(1))), []);
  const masks = [{ x: 50, y: 50, width: 1, height: 1 }];
  const keptBits = keptBitsOf({ masks }, (await playbackOf(CLEARED)).setup.display, 0, "case");
  const [before, after] = await Promise.all(
    [never, shown(1)].map(async (one) => playRun(await playbackOf(log(one)), keptBits)),
  );
  assert.deepEqual((await compareRuns(before, after, { masks })).problems, []);
});

Deno.test("a flash is found among as many bytes as the golden's, however many batches follow", async () => {
  const clears = fill(0, 10, 320, 400, BLUE).repeat(4);
  const log = (colour) => screens([RED]) + dot(20, 99, colour) + clears + wait(99);
  assert.deepEqual(await kindsOf(log(BLACK), log(WHITE)), ["flash"]);
});

Deno.test("a long fill is timed pixel by pixel", async () => {
  const log = (spot) => screens([RED]) + spot + fill(0, 0, 320, 400, BLUE) + wait(99);
  assert.deepEqual(await kindsOf(log(""), log(dot(20, 1, WHITE))), []);
  assert.deepEqual(await kindsOf(log(""), log(dot(20, 99, WHITE))), ["flash"]);
});

Deno.test("a pause at the wrong moment fails, though every picture is drawn", async () => {
  const loop = (turn) =>
    CLEARED + wait(99) + Array.from({ length: 9 }, (_, n) =>
      turn(dot(n, 0, RED), dot(n, 0, BLACK))).join("") +
    wait(99);
  const right = loop((draw, erase) => draw + wait(16) + erase);
  assert.notDeepEqual(await kindsOf(right, loop((draw, erase) => draw + erase + wait(16))), []);
  assert.deepEqual(await kindsOf(right, loop((draw, erase) => draw + wait(1) + erase)), []);
});

Deno.test("a frame may be a quarter slower, or as the case allows", async () => {
  const paced = (ms, options) =>
    kindsOf(screens([RED, GREEN, BLUE]), screens([RED, GREEN, BLUE], ms), options);
  assert.deepEqual(
    [
      await paced(45),
      await paced(124),
      await paced(126),
      await paced(140, { slack: 0.5 }),
      await paced(60_000, { pace: "person" }),
    ],
    [[], [], ["slower"], [], []],
  );
  const log = (busy) => screens([RED], 900) + BUSY.repeat(busy) + dot(0, 0, BLUE) + wait(99);
  const { problems: [problem] } = await compare(log(1), log(2), { pace: "person" });
  assert.match(
    problem.message,
    /^Frame 1 \(frame\) is slower: drawing it takes 60\.\dms, and took 30\.\dms/,
  );
});

Deno.test("a loop on a timer, or one that waits for an input, may wait longer for drawing faster", async () => {
  const timed = (busy) =>
    screens([RED]) + BUSY.repeat(busy) + dot(0, 0, BLUE) + wait(100 - 30 * busy) +
    dot(0, 0, GREEN) + wait(99);
  assert.deepEqual(await kindsOf(timed(3), timed(0)), []);
  const pressed = (delay, response) =>
    screens([RED], delay) + dot(0, 0, BLUE) + wait(1000 - delay) +
    `input\n${wait(response)}${dot(0, 0, GREEN)}${wait(99)}`;
  assert.deepEqual(await kindsOf(pressed(900, 10), pressed(100, 10)), []);
  assert.deepEqual(await kindsOf(pressed(100, 10), pressed(100, 90)), ["slower"]);
});

Deno.test("an answer is timed from the press, and not from a release amid its drawing", async () => {
  const tapped = (answer, rest) =>
    screens([RED], 900) + `input\n${wait(answer)}${BUSY.repeat(3)}input\n` +
    fill(100, 100, 100, rest, BLACK) + dot(0, 0, GREEN) + wait(99);
  assert.deepEqual(await kindsOf(tapped(5, 2), tapped(5, 30)), []);
  assert.deepEqual(await kindsOf(tapped(5, 2), tapped(60, 2)), ["slower"]);
});

Deno.test("where both runs were stopped by the clock, one may have come further", async () => {
  const options = { isStoppedByTime: true };
  assert.deepEqual(
    await kindsOf(screens([RED, GREEN]), screens([RED, GREEN, BLUE], 70), options),
    [],
  );
  const atRest = screens([RED, GREEN]) + wait(5000);
  assert.deepEqual(await kindsOf(atRest, screens([RED, GREEN, BLUE]) + wait(4900), options), [
    "extra-frame",
  ]);
});

Deno.test("what is added to a frame that the stop cut in half fails, unless the order changed before", async () => {
  const [one, other] = [dot(20, 20, BLUE), dot(30, 30, BLUE)];
  const turn = (first, second) => dot(first, 40, WHITE) + dot(second, 40, WHITE) + wait(99);
  const stopped = (before, last) =>
    compare(screens([RED]) + turn(1, 2) + one, screens([RED]) + before + last + wait(99), {
      isStoppedByTime: true,
    });
  const { problems: [added] } = await stopped(turn(1, 2), other + one);
  assert.deepEqual(added.difference.bounds, { x: 30, y: 30, width: 1, height: 1 });
  assert.match(added.details.join(), /stops in the middle of this frame.*spiglass update/);
  assert.deepEqual((await stopped(turn(2, 1), other + one)).problems, []);
  assert.equal((await stopped(turn(2, 1), other)).problems[0].kind, "picture");
});

Deno.test("a run in another order goes on for longer, however little of the cut frame the golden has", async () => {
  const parts = (n) => [dot(n, 20, BLUE), fill(9 * n, 40, 9, 9, WHITE)];
  const turn = (n, order) => order(parts(n)).join("") + wait(50);
  const log = (order) => screens([RED]) + turn(0, order) + turn(1, order) + order(parts(2))[0];
  const [golden, run] = [(list) => list, (list) => list.toReversed()].map(log);
  const stopped = (rest) => kindsOf(golden, run + rest, { isStoppedByTime: true });
  assert.deepEqual(await stopped(""), ["partial"]);
  assert.deepEqual(await stopped(parts(2)[0] + wait(50)), []);
});

Deno.test("a run that spares its erases passes, though the golden was stopped just after one", async () => {
  const erase = dot(0, 0, BLACK);
  const log = (first, turns) =>
    screens([RED]) +
    Array.from({ length: turns }, (_, n) => first + dot(0, 0, RED) + dot(n, 20, BLUE) + wait(50))
      .join("");
  const stopped = (run) => kindsOf(log(erase, 9) + erase, run, { isStoppedByTime: true });
  assert.deepEqual(await stopped(log("", 12)), []);
  assert.deepEqual(await stopped(log(erase, 9) + dot(9, 20, BLUE) + wait(99)), ["picture"]);
});

Deno.test("a loop that never pauses fails if it has come much less far by the stop", async () => {
  const loop = (turns, busy) =>
    screens([RED], 10) +
    Array.from({ length: turns }, (_, n) =>
      BUSY.repeat(busy) + dot(20, 20, n % 2 ? BLUE : GREEN) + dot(n, 30, WHITE))
      .join("");
  const stopped = (...args) => kindsOf(loop(30, 1), loop(...args), { isStoppedByTime: true });
  assert.deepEqual(await stopped(15, 2), ["slower"]);
  // One that is a little behind needs a longer run, in which all of the golden is compared.
  assert.deepEqual([await stopped(28, 1), await stopped(40, 1)], [["partial"], []]);
});

Deno.test("a run that its stop cuts short of the golden is run for longer", async () => {
  using project = new TestProject();
  const log = (ms, last) =>
    project.write("fw.spi", screens([RED, GREEN, BLUE, WHITE, RED, last], ms) + wait(9000));
  log(400, GREEN);
  await project.run("record fw --stop-time 2.8s -- cat fw.spi");
  log(480, GREEN);
  assert.match((await project.run("verify")).text, /PASS {2}fw {2}6 frames/);
  log(480, BLUE);
  assert.match((await project.run("verify")).text, /Frame 5 \(frame\) differs/);
});

Deno.test("a setting can be left out, by name or by opcode", async () => {
  const log = (gamma) => `${screens([RED])}cmd E0 ${gamma}\n`;
  const ignoring = (name) => kindsOf(log("01"), log("02"), { ignoreSettings: [name] });
  assert.deepEqual([await ignoring("pgamctrl"), await ignoring("0xE0"), await ignoring("E1")], [
    [],
    [],
    ["setting"],
  ]);
});

Deno.test("a lost or added change of mode is blamed on its command", async () => {
  const log = (mode) => `${screens([RED])}${dot(0, 0, BLUE)}${mode}${wait(99)}`;
  const blameOf = async (...modes) => (await compare(...modes.map(log))).problems[0].details.join();
  assert.match(await blameOf("cmd 28\n", ""), /the golden sends DISPOFF #\d+ at .*, which is gone/);
  const last = (mode) => `${screens([RED, GREEN])}${mode}${wait(900)}`;
  const { problems: [quiet] } = await compare(last("cmd 28\n"), last(""), {
    isStoppedByTime: true,
  });
  assert.match(`${quiet.kind} ${quiet.details}`, /^quiet .*DISPOFF #\d+ at .*, which is gone/);
  assert.match(await blameOf("", "cmd 21\n"), /No write is to blame: INVON #\d+ at .* changed how/);
});

Deno.test("a wrong picture that is drawn at another time is said to be, for a clock's sake", async () => {
  const detailsAt = async (ms) =>
    (await compare(screens([RED, GREEN]), screens([RED, BLUE], ms))).problems[0].details.join();
  assert.match(await detailsAt(90), /drawn 10ms sooner .* from the clock/);
  assert.doesNotMatch(await detailsAt(100), /clock/);
});

Deno.test("a p95 budget is checked though frames are missing", async () => {
  const log = (count) =>
    screens([RED]) + Array.from({ length: count }, (_, n) => dot(n, 20, BLUE) + wait(9)).join("") +
    dot(0, 0, GREEN) + wait(99);
  const blinking = log(5).replace(
    wait(9),
    wait(99) + dot(9, 99, RED) + wait(99) + dot(9, 99, BLACK) + wait(9),
  );
  assert.deepEqual(await kindsOf(blinking, log(5), { budgets: { frame: { p95: 1e6 } } }), [
    "missing-frame",
    "budget",
  ]);
});

Deno.test("a frame that the stop cut short breaks neither a p95 nor the pace", async () => {
  const turns = Array.from({ length: 18 }, (_, n) => BUSY + dot(n, 20, BLUE) + wait(9)).join("");
  const log = (last) => screens([RED]) + turns + last;
  const options = { isStoppedByTime: true, budgets: { frame: { p95: 50e6 } } };
  const stopped = (before, last) =>
    kindsOf(
      log(dot(1, 1, WHITE)),
      log(last + dot(5, 5, WHITE)).replace(dot(3, 20, BLUE), before),
      options,
    );
  const [same, twice] = [1, 2].map((times) => dot(3, 20, BLUE).repeat(times));
  assert.deepEqual(await stopped(twice, dot(2, 2, WHITE) + dot(1, 1, WHITE) + wait(9)), []);
  assert.deepEqual(await stopped(same, wait(5) + dot(1, 1, WHITE) + wait(9)), []);
  assert.deepEqual(await stopped(same, wait(20) + dot(1, 1, WHITE) + wait(9)), ["slower"]);
});

Deno.test("a faster run may go on past a drawing that changed nothing when the golden stopped", async () => {
  const log = (clock, rest) =>
    `${screens([RED])}${fill(0, 10, 320, 470, BLACK)}${rest}`.replace("8MHz", clock);
  const further = log("16MHz", dot(0, 0, BLUE) + wait(400));
  assert.deepEqual(await kindsOf(log("8MHz", ""), further, { isStoppedByTime: true }), []);
});
