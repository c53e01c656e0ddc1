// Breaks a copy of the core in small ways, and checks that verify fails for the right reason.

import assert from "assert";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, runCommand, spiglassCommand, TestProject } from "../testing/project.ts";

const GAME = "core/programs/asteroids";
const DRIVER = "core/display/ili9488.ts";
const FILL_COUNT = "columns * rows);";

// Each: the mistake, its file, the text before and after, and the kind and words of the failure.
const MUTATIONS = [
  [
    "a constant",
    `${GAME}/shots.ts`,
    "SHOT_SPEED = 9",
    "SHOT_SPEED = 8",
    "picture",
    /\(play\) differs/,
  ],
  ["a sign", `${GAME}/joystick.ts`, "X_SIGN = 1", "X_SIGN = -1", "picture", /\(play\) differs/],
  [
    "the loop's order",
    `${GAME}/game.ts`,
    /(turnShip\(machine, game, stickCentre\);)(\s+)(fireIfAsked\(machine, game\);)/,
    "$3$2$1",
    "picture",
    /\(play\) differs/,
  ],
  [
    "64-bit floats",
    "core/xc8/floats.ts",
    "Math.fround(value)",
    "value",
    "picture",
    /\(play\) differs/,
  ],
  [
    "rand's multiplier",
    "core/xc8/rand.ts",
    /1284865837|0x4C957F2D/i,
    "1284865839",
    "picture",
    /differs/,
  ],
  [
    "the other landscape",
    DRIVER,
    "0x88, 0xE8]",
    "0x88, 0x28]",
    "picture",
    /Frame 0 \(menu\).*rotated by 180 degrees/,
  ],
  ["a lost BGR bit", DRIVER, "0x88, 0xE8]", "0x88, 0xE0]", "picture", /with red and blue swapped/],
  [
    "a window one too wide",
    DRIVER,
    "left + columns - 1",
    "left + columns",
    "picture",
    /Frame 0 \(menu\) differs/,
  ],
  [
    "colours widened by shifting",
    DRIVER,
    "(colour >> 11 & 31) * 255 / 31",
    "(colour >> 11 & 31) * 8",
    "picture",
    /top 5\/6\/5 bits/,
  ],
  [
    "a dropped VCOM command",
    DRIVER,
    "[VMCTRL, 0x00, 0x12, 0x80],",
    "",
    "setting",
    /VMCTRL \(C5, VCOM\) changed: expected 00 12 80, actual not sent/,
  ],
  [
    "a slower fill",
    DRIVER,
    FILL_COUNT,
    `0); for (let n = 0; n < columns * rows; n++) { this.#board.spend(60); this.#board.repeatData(this.#pixel, 1); }`,
    "budget",
    /Over budget in menu: frame time/,
  ],
  [
    "a new stall",
    `${GAME}/game.ts`,
    "refreshScore(machine, game);",
    "machine.board.delayMs(500); refreshScore(machine, game);",
    "budget",
    /Over budget in play/,
  ],
  [
    "another pitch",
    `${GAME}/sounds.ts`,
    "[[157, 12]]",
    "[[158, 12]]",
    "tone",
    /expected 1197.81Hz, actual 1205.44Hz/,
  ],
  [
    "no wait after a reset",
    DRIVER,
    "AFTER_RESET_MS = 150",
    "AFTER_RESET_MS = 0",
    "rule",
    /too-soon/,
  ],
  [
    "a lost frame",
    `${GAME}/game.ts`,
    'machine.board.frame("start");',
    "",
    "missing-frame",
    /1 frame missing: frame 5 \(start\)/,
  ],
  [
    "a frame too many",
    `${GAME}/game.ts`,
    'machine.board.frame("start");',
    '$& machine.board.frame("ready");',
    "extra-frame",
    /1 extra frame/,
  ],
  [
    "a slot too many",
    `${GAME}/shots.ts`,
    "for (const shot of shots) {",
    "for (const shot of [...shots, shots[4]]) {",
    "crash",
    /crashed in tick 3/,
  ],
  [
    "a wait for a button",
    `${GAME}/game.ts`,
    "showCountdown(machine);",
    'while (machine.board.isPressed("C"));',
    "crash",
    /hung in tick 2/,
  ],
];

Deno.test("verify catches a broken core or driver", async (t) => {
  using copy = new TestProject();
  for (const path of ["core", "harness", "deno.json", "deno.lock"]) {
    cpSync(join(REPOSITORY, path), copy.path(path), { recursive: true });
  }
  copy.copyCases("asteroids-four-shots");
  const verifyWith = async (file, before, after, ...options) => {
    const original = copy.read(file);
    assert.notEqual(original.replace(before, after), original, `${before} is not in ${file}`);
    copy.write(file, original.replace(before, after));
    const { code, stdout } = await runCommand([
      ...spiglassCommand(copy.root),
      "verify",
      "--json",
      ...options,
    ], copy.root);
    copy.write(file, original);
    return { code, ...JSON.parse(stdout).cases[0] };
  };

  for (const [name, file, before, after, kind, words] of MUTATIONS) {
    await t.step(name, async () => {
      const { code, problems } = await verifyWith(file, before, after);
      assert.deepEqual([code, problems[0].kind], [1, kind]);
      assert.match([problems[0].message, ...problems[0].details ?? []].join(" "), words);
    });
  }

  await t.step("but the same pictures from other bytes pass", async () => {
    const exact = [
      DRIVER,
      "this.#draw(x, y, x + 1, y + 1, 1);",
      "this.#draw(x, y, x, y, 0); this.send(0x2C); this.#board.repeatData(this.#pixel, 1);",
    ];
    const { code, actual, expected } = await verifyWith(...exact);
    assert.ok(code === 0 && actual.bytes > expected.bytes);
    assert.equal((await verifyWith(...exact, "--wire")).problems[0].kind, "wire");
  });
});
