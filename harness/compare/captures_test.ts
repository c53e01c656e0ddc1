import assert from "assert";
import * as fc from "fast-check";
import {
  BLACK,
  BLUE,
  CLEARED,
  dot,
  fill,
  GREEN,
  init,
  playbackOf,
  RED,
  WHITE,
} from "../testing/logs.ts";
import { compareRuns } from "./compare.ts";
import { playRun } from "./run.ts";
import { keptBitsOf } from "./selection.ts";

const HOLD = "wait 200ms\n";
const MARKER = 'header {"timing":"measured","resetObserved":true,"markerChannel":true}\n';

/** The log as an analyser would see it: measured, and with no marks. */
function bench(log) {
  const pulsed = log.replaceAll(/^reset$/gm, "reset low\nwait 20us\nreset high");
  if (log.startsWith(MARKER)) return pulsed.replaceAll(/^frame.*/gm, "frame");
  return `header {"timing":"measured","resetObserved":true}\nclock 8MHz\n${
    pulsed.replaceAll(/^frame.*\n/gm, "")
  }`;
}

async function check(reference, capture, options = {}) {
  const expected = await playbackOf(reference);
  const keptBits = keptBitsOf(options, expected.setup.display, 0, "case");
  const actual = await playRun(
    await playbackOf(bench(capture), { display: expected.setup.display.spec }),
    keptBits,
  );
  return compareRuns(await playRun(expected, keptBits), actual, options);
}

const kindsOf = async (...args) => (await check(...args)).problems.map(({ kind }) => kind);

/** A square that moves right by erasing and redrawing, a row at a time, with no pause. */
const square = (x, colour) => [0, 1, 2].map((row) => fill(x, 50 + row, 3, 1, colour)).join("");
const move = (n) => `${square(4 * n - 4, BLACK)}${square(4 * n, RED)}frame play\n`;
const moves = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, n) => move(first + n)).join("");
const MENU = `${CLEARED}${fill(10, 10, 20, 5, GREEN)}frame menu\n${HOLD}`;
const OVER = `${fill(10, 100, 20, 5, BLUE)}frame over\n${HOLD}`;
const GAME = MENU + moves(1, 20) + OVER;
const blink = (colour) => `${dot(5, 5, colour)}frame blink\n${HOLD}`;
const BLINK = blink(WHITE) + blink(BLACK);

Deno.test("a capture passes with other times, another drawing order and no gaps", async () => {
  assert.deepEqual(await check(GAME, GAME).then(({ problems, warnings }) => [problems, warnings]), [
    [],
    [],
  ]);
  const redrawn = Array.from(
    { length: 20 },
    (_, n) => fill(4 * n + 4, 50, 3, 3, RED) + fill(4 * n, 50, 3, 3, BLACK),
  );
  assert.deepEqual(
    await kindsOf(
      GAME,
      `wait 3s\n${MENU.replace("8MHz", "5MHz")}wait 40ms\n${redrawn.join("")}${OVER}`,
    ),
    [],
  );
});

Deno.test("any one wrong pixel fails, at its frame, with its place and its write", () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 19 }),
      fc.nat(319),
      fc.integer({ min: 120, max: 479 }),
      fc.boolean(),
      async (frame, x, y, isMended) => {
        const wrong = MENU + moves(1, frame - 1) + dot(x, y, "04 00 00") + move(frame) +
          (isMended ? dot(x, y, BLACK) : "") + moves(frame + 1, 20) + OVER;
        // Mended at once, the wrong pixel is gone before the frame's picture is.
        const { problems: [problem], warnings, evidence } = await check(
          GAME,
          wrong.replace(dot(x, y, BLACK), (mend) => square(4 * frame, BLACK) + mend),
          { partial: true },
        );
        assert.deepEqual([problem.kind, problem.frame, problem.difference.pixels], [
          "picture",
          frame,
          1,
        ], warnings[0]);
        assert.deepEqual(problem.difference.bounds, { x, y, width: 1, height: 1 });
        assert.deepEqual(
          problem.difference.firstWrongPixel.write.window,
          problem.difference.bounds,
        );
        assert.equal(problem.difference.laterFrames, isMended ? 0 : 21 - frame);
        assert.equal(evidence.actual.pixels[y * 320 + x] & 0xff, 4);
      },
    ),
    { seed: 4, numRuns: 12 },
  ));

Deno.test("a wrong pixel drawn last in a held frame is that frame's", async () => {
  const { problems: [problem] } = await check(
    GAME,
    GAME.replace("frame menu", `${dot(200, 200, RED)}frame menu`),
  );
  assert.deepEqual([problem.kind, problem.frame, problem.difference.pixels], ["picture", 0, 1]);
});

Deno.test("a missing frame fails", async () => {
  const skipping = `${MENU}${moves(1, 5)}${square(20, BLACK)}${square(28, RED)}${
    moves(8, 20)
  }${OVER}`;
  const { problems: [problem] } = await check(GAME, skipping, { partial: true });
  assert.deepEqual([problem.kind, problem.frame], ["missing-frame", 6]);
});

Deno.test("a wrong picture held between two right ones fails, unless it is too brief to be seen", async () => {
  const between = (wait) =>
    `${MENU}${moves(1, 5)}${dot(9, 300, BLUE)}${wait}${dot(9, 300, BLACK)}${moves(6, 20)}${OVER}`;
  assert.deepEqual(await kindsOf(GAME, between("wait 60ms\n")), ["extra-frame"]);
  assert.deepEqual(await kindsOf(GAME, between("wait 5ms\n")), []);
  const { problems: [flash] } = await check(GAME, between("wait 17ms\n"));
  assert.match(flash.message, /^Before frame 6 \(play\), .* flashes on 1 pixel at 9,300/);
  assert.match(flash.details[0], /At 0\.9.* #0000ff at 9,300, for 17ms/);
});

Deno.test("an extra blink, a lost blink and a hurried blink fail", async () => {
  const reference = MENU + BLINK + BLINK + OVER;
  assert.deepEqual(await kindsOf(reference, reference), []);
  assert.deepEqual(await kindsOf(reference, MENU + BLINK.repeat(3) + OVER, { partial: true }), [
    "extra-frame",
  ]);
  assert.deepEqual(await kindsOf(reference, MENU + BLINK + OVER, { partial: true }), [
    "missing-frame",
  ]);
  const { problems } = await check(
    reference,
    MENU + BLINK + blink(WHITE).replace(HOLD, "") + blink(BLACK) + OVER,
  );
  assert.equal(problems[0].message, "1 frame missing: frame 3 (blink).");
  assert.match(problems[0].details[0], /went by without a pause/);
  assert.deepEqual(await kindsOf(MENU + BLINK + BLINK, MENU + BLINK), ["partial"]);
});

Deno.test("drawing after the last frame fails, held or not", async () => {
  for (const end of ["", HOLD]) {
    assert.deepEqual(await kindsOf(GAME, GAME + dot(0, 0, RED) + end, { partial: true }), [
      "extra-frame",
    ]);
  }
});

Deno.test("a capture that stops early is partial, even inside a frame", async () => {
  for (const tail of ["", square(28, BLACK) + fill(32, 50, 3, 1, RED)]) {
    const capture = MENU + moves(1, 7) + tail;
    const { problems, covered } = await check(GAME, capture);
    assert.deepEqual([problems.map(({ kind }) => kind), covered], [["partial"], {
      first: 0,
      last: 7,
    }]);
    assert.deepEqual(await kindsOf(GAME, capture, { partial: true }), []);
  }
  assert.deepEqual(await kindsOf(GAME, MENU + moves(1, 7) + dot(32, 50, BLUE), { partial: true }), [
    "picture",
  ]);
  assert.notDeepEqual(await kindsOf(GAME, init(), { partial: true }), []);
});

Deno.test("a run that goes wrong and returns to an early picture is not partial", async () => {
  const wrong = `${MENU}${moves(1, 3)}${square(12, BLACK)}${square(40, BLUE)}${
    square(40, BLACK)
  }${HOLD}`;
  assert.notDeepEqual(await kindsOf(GAME, wrong, { partial: true }), []);
});

Deno.test("a capture that starts late is located, and compared on what it draws", async () => {
  const late = `data 00 00\n${fill(32, 52, 3, 1, RED)}${moves(9, 15)}`;
  const { problems, covered } = await check(GAME, late, { partial: true });
  assert.deepEqual([problems, covered], [[], { first: 9, last: 15 }]);
  assert.deepEqual(await kindsOf(GAME, moves(9, 20) + OVER), ["partial"]);
  for (const frame of [9, 10, 11, 15]) {
    const wrong = late.replace(fill(4 * frame, 51, 3, 1, RED), fill(4 * frame, 51, 3, 1, BLUE));
    const { problems: [problem] } = await check(GAME, wrong, { partial: true });
    assert.deepEqual([problem?.kind, problem.frame], ["picture", frame]);
  }
  assert.match(
    (await check(GAME, fill(200, 200, 9, 9, BLUE), { partial: true })).problems[0].message,
    /matches no one place/,
  );
  assert.notDeepEqual(await kindsOf(GAME, "cmd 00\n", { partial: true }), []);
});

Deno.test("a late capture is read in the golden's rotation", async () => {
  const turned = (log) =>
    log.replace("cmd 29\n", "cmd 29\ncmd 21\n").replace("frame menu", "cmd 36 E8\nframe menu");
  assert.deepEqual(await kindsOf(turned(GAME), moves(9, 15), { partial: true }), []);
});

Deno.test("a board that was running when its reset button was pressed passes", async () => {
  assert.deepEqual(await kindsOf(GAME, fill(0, 0, 320, 480, BLUE) + HOLD + GAME), []);
  assert.notDeepEqual(await kindsOf(GAME, MENU + moves(1, 5) + GAME), []);
});

Deno.test("pictures before the first whole one count, unless nothing is drawn on them", async () => {
  const logo = (colour) => GAME.replace("cmd 29\n", `cmd 29\n${dot(0, 0, colour)}${HOLD}`);
  assert.deepEqual(await kindsOf(logo(RED), logo(RED)), []);
  assert.deepEqual(await kindsOf(logo(RED), logo(BLUE)), ["picture"]);
  assert.deepEqual(await kindsOf(logo(RED), GAME), ["missing-frame"]);
  assert.deepEqual(await kindsOf(GAME, logo(RED)), ["extra-frame"]);
  assert.deepEqual(await kindsOf(GAME.replace("cmd 29\n", "cmd 29\nframe boot\n"), GAME), []);
  const neverWhole = init() + blink(WHITE) + blink(RED);
  assert.notDeepEqual(await kindsOf(neverWhole, init() + blink(BLUE) + blink(RED)), []);
});

Deno.test("masks and the RGB565 depth apply to captures", async () => {
  const clock = GAME.replaceAll(
    "frame play",
    (mark, at) => dot(300, 2, at % 2 ? RED : BLUE) + mark,
  );
  assert.deepEqual(
    await kindsOf(GAME, clock, { masks: [{ x: 300, y: 0, width: 20, height: 9 }] }),
    [],
  );
  const narrow = GAME.replaceAll(RED, "F8 00 00");
  assert.deepEqual(
    [await kindsOf(GAME, narrow, { depth: "rgb565" }), await kindsOf(GAME, narrow)],
    [[], ["picture"]],
  );
});

Deno.test("with a marker channel, every marked frame must match", async () => {
  assert.deepEqual(await kindsOf(GAME, MARKER + GAME), []);
  const stray = `${MENU}${moves(1, 5)}${dot(9, 300, BLUE)}frame\n${dot(9, 300, BLACK)}${
    moves(6, 20)
  }${OVER}`;
  assert.deepEqual([await kindsOf(GAME, MARKER + stray), await kindsOf(GAME, stray)], [[
    "extra-frame",
  ], []]);
});

Deno.test("budgets are checked on measured times, and a new stall counts", async () => {
  // A move is 120 bytes, which take 120 us.
  const budgets = { play: { time: 150e3, bytes: 130 }, over: { time: 1e6 } };
  assert.deepEqual(
    await kindsOf(GAME, GAME.replace(HOLD, "wait 9s\n"), { budgets, pace: "person" }),
    [],
  );
  const slow = await check(GAME, GAME.replace(move(3), `wait 1ms\n${move(3)}`), { budgets });
  assert.match(slow.problems[0].message, /play: frame time \(measured\) 1\.12ms, allowed 150us/);
  assert.deepEqual(await kindsOf(GAME, GAME.replace(move(3), HOLD + move(3)), { budgets }), [
    "budget",
    "slower",
  ]);
  const measuredBudgets = { play: { time: 2e6 } };
  assert.deepEqual(
    await kindsOf(GAME, GAME.replace(move(3), `wait 1ms\n${move(3)}`), {
      budgets,
      measuredBudgets,
    }),
    [],
  );
});

Deno.test("a person may keep a key down for longer than its drawing takes", async () => {
  const tapped = (release, downMs, nextMs) =>
    `${MENU}${release && "input\n"}${square(0, RED)}${release}${square(4, RED)}frame down\n` +
    `wait ${downMs}ms\n${square(0, GREEN)}frame up\nwait ${nextMs}ms\n${OVER}`;
  const reference = tapped("input\n", 10, 100);
  assert.deepEqual(await kindsOf(reference, tapped("", 400, 100)), []);
  assert.deepEqual(await kindsOf(reference, tapped("", 10, 900)), ["slower"]);
  // The case lets go during a debounce delay, before anything is drawn.
  const debounced = (release) =>
    tapped("", 10, 100).replace(MENU, `${MENU}input\n${HOLD}${release}${HOLD}`);
  assert.deepEqual(await kindsOf(debounced("input\n"), tapped("", 400, 100)), []);
  assert.deepEqual(await kindsOf(debounced(""), tapped("", 400, 100)), ["slower"]);
  // The firmware shows a further frame before it looks for the release.
  const looking = reference.replace("frame up\n", "frame up\ntick\n");
  assert.deepEqual(await kindsOf(looking, tapped("", 10, 900)), []);
});

Deno.test("equal frames share the time that the capture shows for them", async () => {
  const idling = GAME.replace(move(3), `${move(3)}${"wait 10ms\nframe play\n".repeat(4)}`);
  assert.deepEqual(await kindsOf(idling, idling, { budgets: { play: { time: 12e6 } } }), []);
  assert.deepEqual(
    await kindsOf(idling, idling.replaceAll("10ms", "12.2ms"), {
      budgets: { play: { time: 12e6 } },
    }),
    ["budget"],
  );
});

Deno.test("a case can compare some labels only, and still check the rest's budgets", async () => {
  const only = { labels: ["menu", "over"] };
  const human = (play) => `${MENU}${play}${square(40, BLACK)}${square(80, RED)}frame\n${OVER}`;
  const other = `${square(40, BLUE)}frame\n${HOLD}${square(40, GREEN)}frame\n`;
  assert.deepEqual(await kindsOf(GAME, human(other), { only }), []);
  assert.deepEqual(await kindsOf(GAME, human(other).replace(GREEN, BLUE), { only }), ["picture"]);
  const budgets = { play: { bytes: 130 } };
  assert.deepEqual(await kindsOf(GAME, MARKER + human(other), { only, budgets }), []);
  assert.deepEqual(
    await kindsOf(GAME, MARKER + human(square(40, RED).repeat(3) + "frame\n"), { only, budgets }),
    ["budget"],
  );
  assert.match(
    (await check(GAME, human(other), { only, budgets })).notes.join(),
    /budget for play was not checked/,
  );
  assert.deepEqual(
    await kindsOf(GAME, GAME + BLINK, { only: { frames: { first: 0, last: 21 } } }),
    [],
  );
});

Deno.test("a changed setting is a warning on a capture", async () => {
  const { problems, warnings } = await check(GAME, GAME.replace("cmd 29", "cmd C5 00 12\ncmd 29"));
  assert.deepEqual([problems, warnings.length], [[], 1]);
  assert.match(warnings[0], /VMCTRL \(C5, VCOM\)/);
});

Deno.test("a hang and a stall count, but not the analyser's own wait", async () => {
  const options = { partial: true, budgets: { play: { time: 150e3, p95: 100e3 } } };
  assert.deepEqual(await kindsOf(GAME, `${MENU}${moves(1, 7)}wait 3s`, options), ["quiet"]);
  assert.deepEqual(await kindsOf(GAME, `wait 30ms\n${moves(9, 15)}`, options), []);
  const boot = { budgets: { menu: { time: 480e6 } } };
  assert.deepEqual(await kindsOf(GAME, `wait 40ms\n${GAME}`, boot), []);
  assert.deepEqual(await kindsOf(GAME, GAME.replace("cmd 29\n", "cmd 29\nwait 3s\n"), boot), [
    "slower",
  ]);
});

Deno.test("a capture with no whole frame fails, and is not blamed for a picture", async () => {
  const { problems } = await check(GAME, CLEARED.replace("x153600", "x9000"), { partial: true });
  assert.match(problems[0].message, /stops before the first frame is complete/);
  assert.match(
    (await check(GAME, dot(0, 0, BLACK), { partial: true })).problems[0].message,
    /no one place/,
  );
});

Deno.test("a late capture takes a window that its driver leaves out from the trace", async () => {
  const bar = (n) => `cmd 2A 00 0${n} 00 0${n}\ncmd 2C ${RED}\nframe\n`;
  const reference = `${MENU}cmd 2B 00 63 00 63\n${[1, 2, 3, 4, 5, 6].map(bar).join("")}`;
  assert.deepEqual(
    (await check(reference, [3, 4, 5].map(bar).join(""), { partial: true })).problems,
    [],
  );
});

Deno.test("a late capture of a scrolling screen is located", async () => {
  const line = (n) =>
    `${fill(0, 8 * n, 20 + n * 7 % 90, 8, n % 2 ? RED : GREEN)}cmd 37 00 ${
      (8 * n + 8).toString(16).padStart(2, "0")
    }\nframe\nwait 20ms\n`;
  const lines = (first, last) =>
    Array.from({ length: last - first + 1 }, (_, n) => line(first + n)).join("");
  const reference = `${MENU}cmd 33 00 00 01 E0 00 00\n${lines(0, 25)}`;
  const { problems, covered } = await check(reference, lines(10, 25), { partial: true });
  assert.deepEqual([problems, covered], [[], { first: 11, last: 26 }]);
  const wrong = lines(10, 25).replace("cmd 37 00 80", "cmd 37 00 81");
  const { problems: [problem] } = await check(reference, wrong, { partial: true });
  assert.deepEqual([problem.kind, problem.frame], ["picture", 16]);
});

Deno.test("a board that hangs or sends garbage is not partial, and the failure says when", async () => {
  const failureOf = async (tail) =>
    (await check(GAME, MENU + moves(1, 7) + tail, { partial: true })).problems[0];
  assert.match(
    (await failureOf("wait 3s")).message,
    /stops changing at 0\.90.*frame 8 \(play\) never/,
  );
  assert.equal((await failureOf(`${square(28, BLACK)}wait 3s`)).kind, "quiet");
  assert.equal((await failureOf(`${square(28, RED)}wait 10ms\n`.repeat(30))).kind, "quiet");
  const slipped = "cmd 15 00 10 00 11\ncmd 95 80 19 00 19\ncmd 96 7F 80 00\n".repeat(4);
  assert.match((await failureOf(slipped)).message, /^At 0\.90.* turns to garbage/);
});

Deno.test("a board may take up to four times as long as a PC build, and the ratio is shown", async () => {
  const slower = (ms) =>
    check(MENU + BLINK + OVER, (MENU + BLINK + OVER).replaceAll(HOLD, `wait ${ms}ms\n`));
  const { problems, notes } = await slower(600);
  assert.deepEqual(problems, []);
  assert.match(notes.join(), /2\.0 times as long/);
  assert.deepEqual((await slower(900)).problems.map(({ kind }) => kind), ["slower"]);
});
