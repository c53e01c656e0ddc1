import assert from "assert";
import { collectBytes } from "../basics/source.ts";
import { formatColour } from "../panel/colour.ts";
import { BLACK, BLUE, CLEARED, dot, fill, GREEN, init, logOf, RED } from "../testing/logs.ts";
import { writeTrace } from "../trace/trace_file.ts";
import { chartOf } from "./chart.ts";
import { COMMANDS_A_PAGE } from "./inspector.ts";
import { Reel } from "./reel.ts";
import { sceneAt } from "./scene.ts";

async function reelOf(log, counterpart?) {
  const trace = await collectBytes(writeTrace(await logOf(log)));
  const reel = await Reel.open("test", trace.toBase64(), undefined, counterpart);
  await Array.fromAsync(reel.survey());
  return reel;
}

const colourAt = ({ actual }, x, y) => formatColour(actual.pixels[y * actual.width + x]);

// The init is commands 0 to 3, and each fill is three more.
const LANDSCAPE = `${init("E8")}${fill(0, 0, 480, 320, BLACK)}frame\n`;

Deno.test("a command's moment shows the glass just after it, and its window", async () => {
  const actual = await reelOf(`${LANDSCAPE}${fill(400, 10, 20, 5, RED)}${dot(400, 10, BLUE)}frame`);
  const within = await sceneAt({ actual }, { frame: 1, command: 9 });
  assert.equal(colourAt(within, 400, 10), "#ff0000");
  assert.deepEqual(within.window, { x: 400, y: 10, width: 20, height: 5 });
  assert.deepEqual(within.sight.rows.map(({ index }) => index), [7, 8, 9, 10, 11, 12]);
  assert.equal(colourAt(await sceneAt({ actual }, { frame: 1, command: 8 }), 400, 10), "#000000");
  const end = await sceneAt({ actual }, { frame: 1 });
  assert.deepEqual([colourAt(end, 400, 10), end.window], ["#0000ff", undefined]);
  const bytes = actual.frames[0].bytes + 11 + 300;
  assert.equal((await sceneAt({ actual }, { frame: 1, bytes })).sight.command, 9);
});

Deno.test("writes are sorted into useful, overdrawn and wasted", async () => {
  const once = dot(0, 0, RED);
  const overdrawn = fill(0, 1, 2, 1, RED) + fill(0, 1, 2, 1, GREEN);
  const sameColour = fill(0, 2, 3, 1, BLACK);
  const redrawn = fill(0, 3, 4, 1, RED) + fill(0, 3, 4, 1, BLACK);
  const reel = await reelOf(`${CLEARED}frame\n${once}${overdrawn}${sameColour}${redrawn}frame`);
  await reel.look({ frame: 0 });
  assert.deepEqual((await reel.look({ frame: 1 })).overdraw.totals, [1, 2, 3, 4]);
});

Deno.test("events, a write that goes on, and traffic after the last frame are listed", async () => {
  const reel = await reelOf(
    `${CLEARED}frame\ndata ${RED}\ntone 440Hz\ncmd 00\nframe\ncmd C5 00 12 80`,
  );
  const names = async (frame) =>
    (await reel.look({ frame })).rows.map((row) => row.kind ?? row.opcode);
  assert.deepEqual(await names(1), [0x2c, "tone", 0]);
  assert.deepEqual([reel.frameCount, reel.frames[2].bytes], [2, 4]);
  assert.deepEqual(await names(2), [0xc5]);
});

Deno.test("a huge frame is listed a page at a time", async () => {
  const reel = await reelOf(`${CLEARED}frame\n${"cmd 00\n".repeat(COMMANDS_A_PAGE + 50)}frame`);
  assert.equal((await reel.look({ frame: 1 })).rows.length, COMMANDS_A_PAGE);
  const { rows, command } = await reel.look({ frame: 1, command: COMMANDS_A_PAGE + 20 });
  assert(rows.length <= 51 && rows.some(({ index }) => index === command));
});

Deno.test("a late capture is read in the golden's modes, and what it never drew is equal", async () => {
  const expected = await reelOf(`${LANDSCAPE}${fill(10, 20, 4, 1, RED)}frame`);
  const late = fill(10, 20, 3, 1, RED) + dot(13, 20, GREEN);
  const actual = await reelOf(late, { reel: expected, frame: 1 });
  const { comparison } = await sceneAt({ actual, expected }, { frame: 0, ahead: 1 });
  assert.deepEqual(comparison.bounds, { x: 13, y: 20, width: 1, height: 1 });
});

Deno.test("a breach shows though its frame shares a column, and an outlier is cut off", () => {
  const values = [900, 10, 10, 10, 10, 10, 30, 25];
  const budgets = [undefined, 20, 20, 20, 20, 20, 40, 20];
  const { top, over, cut } = chartOf({ values, budgets }, 4, 0);
  assert(top > 40 && top < 50);
  assert.deepEqual([over.match(/M\d+/g), cut.match(/M\d+/g)], [["M3"], ["M0"]]);
});
