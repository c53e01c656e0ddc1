import assert from "assert";
import {
  BLUE,
  CLEARED,
  dot,
  fill,
  GREEN,
  init,
  play,
  playbackOf,
  RED,
  window,
} from "../testing/logs.ts";
import { Decoder } from "./decoder.ts";
import { frameTimeNs, percentile95 } from "./frame.ts";
import { parseFrameRange } from "./frame_range.ts";
import { playAll } from "./playback.ts";
import { Statistics } from "./statistics.ts";

const labelsOf = async (log, options?) =>
  (await play(log, options)).frames.map(({ label }) => label);

Deno.test("the hash is frozen at the value that xxhsum gives for the specified bytes", async () => {
  const display = { size: [20, 18], mirrored: false };
  const { frames } = await play(init("08") + dot(0, 0, "FF A5 00") + dot(19, 17, BLUE), {
    display,
  });
  assert.equal(frames[0].hash, "187c49d12397479f");
});

Deno.test("the hash depends on the glass alone", async () => {
  const hashOf = async (log) => (await play(log)).frames.at(-1).hash;
  const plain = await hashOf(CLEARED + fill(0, 0, 2, 1, RED));
  assert.equal(
    await hashOf(CLEARED + dot(1, 0, GREEN) + dot(1, 0, RED) + dot(0, 0, "FC 03 00")),
    plain,
  );
  assert.equal(await hashOf(`${CLEARED}cmd 36 88\n${fill(318, 479, 2, 1, RED)}`), plain);
  assert.notEqual(await hashOf(`${CLEARED}cmd 36 88\n${fill(0, 0, 2, 1, RED)}`), plain);
});

Deno.test("frames end at marks, at holds on a new picture, and at the end", async () => {
  assert.deepEqual(await labelsOf(`${CLEARED}frame a\nframe b\nwait 1s\ncmd 00\nwait 1s`), [
    "a",
    "b",
  ]);
  assert.deepEqual(
    await labelsOf(`${CLEARED}wait 50ms\n${dot(0, 0, RED)}frame a\n${dot(0, 0, BLUE)}`),
    ["frame", "a", "frame"],
  );
  assert.deepEqual(await labelsOf(`${CLEARED}wait 49ms\n${dot(0, 0, RED)}frame a`), ["a"]);
  assert.deepEqual(
    await labelsOf(`${CLEARED}wait 9ms\n${dot(0, 0, RED)}frame a`, { frames: { holdNs: 5e6 } }),
    ["frame", "a"],
  );
  assert.deepEqual(await labelsOf("wait 1s"), []);
});

Deno.test("a cut rule ends frames at writes, or at writes to one window", async () => {
  const log = `${CLEARED}${dot(1, 1, RED)}${fill(0, 0, 2, 2, RED)}${dot(1, 1, BLUE)}cmd 3C\n${
    dot(5, 5, RED)
  }`;
  const bytesOf = async (cut) =>
    (await play(log, { frames: { cut } })).frames.map(({ bytes }) => bytes);
  assert.deepEqual(await bytesOf("writes"), [460817, 14, 23, 15, 14]);
  assert.deepEqual(await bytesOf({ x: 1, y: 1, width: 1, height: 1 }), [460831, 38, 14]);
});

Deno.test("a frame's time leaves out only the holds that the reference has too", async () => {
  const second = async (wait) =>
    (await play(`${CLEARED}frame a\nwait ${wait}\n${dot(0, 0, RED)}frame b`)).frames[1];
  const [quick, held, longer] = [await second("1ms"), await second("60ms"), await second("2s")];
  assert.equal(frameTimeNs(quick), 1_014_000);
  assert.equal(frameTimeNs(longer, held), 14_000);
  assert.equal(frameTimeNs(held, quick), 60_014_000);
  const boot = async (log) => (await play(log)).frames[0];
  const stalled = await boot(CLEARED.replace("cmd 29", "wait 3s\ncmd 29\nwait 1s"));
  assert.equal(frameTimeNs(stalled, await boot(CLEARED)), 4e9 + 460_817_000);
});

Deno.test("statistics match a hand count", async () => {
  const playback = await playbackOf(
    `${CLEARED}frame boot\n${dot(0, 0, RED)}wait 14us\nframe play\n${
      fill(0, 0, 3, 1, RED)
    }frame PLAY`,
  );
  const decoder = new Decoder(playback.setup);
  const statistics = new Statistics(decoder);
  await playAll(playback, decoder);
  assert.deepEqual(statistics.byLabel()[1], {
    label: "play",
    frames: 2,
    bytes: 34,
    worstBytes: 20,
    worstFrame: 1,
    timeNs: 48_000,
    worstTimeNs: 28_000,
    p95TimeNs: 28_000,
    busUse: 34 / 48,
    windowShare: 22 / 34,
    pixels: 4,
    pixelsUnchanged: 1,
  });
});

Deno.test("the 95th percentile is by nearest rank", () => {
  assert.equal(percentile95(Array.from({ length: 100 }, (_, n) => 100 - n)), 95);
  assert.equal(percentile95([3, 10, 2]), 10);
});

Deno.test("frame ranges", () => {
  const read = (text) => Object.values(parseFrameRange(text) ?? {});
  assert.deepEqual(["7", "2-5", "2..5", "3-", "-4", "ALL"].map(read), [
    [7, 7],
    [2, 5],
    [2, 5],
    [3, Infinity],
    [0, 4],
    [0, Infinity],
  ]);
  assert.deepEqual(["", "-", "5-2", "1.5", "x"].flatMap(read), []);
});

const endsOf = async (log, frames) =>
  (await play(log, { frames })).frames.map(({ endedBy, label }) =>
    label === "frame" ? endedBy : label
  );

Deno.test("a picture that stays is one frame, and idle turns are no part of the next", async () => {
  const idle = `${dot(0, 0, RED)}wait 1ms\nframe loop\n`;
  const log = `${CLEARED}frame setup\n${idle}${fill(0, 0, 1, 1, RED)}${idle.repeat(3)}${
    dot(1, 0, RED)
  }frame loop`;
  assert.equal((await endsOf(log, {})).length, 6);
  const { frames } = await play(log, { frames: { by: "marks" } });
  assert.deepEqual(frames.map(({ label }) => label), ["setup", "loop", "loop"]);
  assert.deepEqual(frames[1].worstIdleTurn, { timeNs: 1_028_000, bytes: 28 });
  assert.deepEqual([frameTimeNs(frames[2]), frames[2].idle.bytes], [14_000, 56]);
});

Deno.test("unmarked frames end at pauses, ticks and clears, but not inside a write", async () => {
  const half = `${window(0, 0, 2, 1)}cmd 2C ${BLUE}\ntick\nwait 3ms\ndata ${BLUE}\n`;
  const log = `${CLEARED}${fill(0, 0, 320, 480, GREEN)}wait 3ms\n${dot(0, 0, RED)}tick\n${half}${
    dot(5, 5, RED)
  }`;
  const rule = { by: "ticks", pauseNs: 2e6 };
  assert.deepEqual(await endsOf(log, rule), ["clear", "pause", "tick", "tick", "end"]);
  assert.deepEqual(await endsOf(log, { ...rule, by: "pauses" }), ["clear", "pause", "end"]);
});

Deno.test("a short write to the whole screen ends a frame wherever its batch ends", async () => {
  const start = `${CLEARED}${window(0, 0, 320, 480)}cmd 2C ${RED}\n`;
  for (const rest of ["", dot(5, 5, RED)]) {
    assert.deepEqual(await endsOf(start + rest, { by: "pauses" }), ["clear", "end"]);
  }
});

Deno.test("a name labels the picture on the screen, and a line of text can end a frame", async () => {
  const named = `${CLEARED}screen home\n${
    dot(0, 0, RED)
  }wait 9ms\ncmd 00\nscreen menu\nscreen again`;
  assert.deepEqual(await endsOf(named, { by: "pauses", pauseNs: 2e6 }), ["home", "menu", "again"]);
  const printing = [["do", "ne\n"], ["busy\n"], ["done\n"]].map((parts, x) =>
    dot(x, 0, RED) + parts.map((part) => `serial ${JSON.stringify(part)}\n`).join("")
  );
  assert.deepEqual(await endsOf(CLEARED + printing.join(""), { serial: "done" }), [
    "serial",
    "serial",
  ]);
});
