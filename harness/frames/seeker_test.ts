import assert from "assert";
import * as fc from "fast-check";
import { join } from "node:path";
import { collectBytes, memorySource } from "../basics/source.ts";
import { fileSource } from "../host/file_source.ts";
import { CLEARED, dot, fill, GREEN, logOf, RED, window } from "../testing/logs.ts";
import { REPOSITORY } from "../testing/project.ts";
import { openTrace, writeTrace } from "../trace/trace_file.ts";
import { Decoder } from "./decoder.ts";
import { playAll, preparePlayback } from "./playback.ts";
import { Seeker } from "./seeker.ts";

const SNAPSHOT_BYTES = 320 * 480 * 4;

async function seekerOf(recording, mostBytes, options = {}) {
  const source = memorySource("test.trace", await collectBytes(writeTrace(recording)));
  const playback = await preparePlayback("test", await openTrace(source), options);
  const frames = await playAll(playback, new Decoder(playback.setup));
  return { seeker: await Seeker.open(source, playback, mostBytes), frames };
}

async function survey(seeker) {
  return (await Array.fromAsync(seeker.survey(new Decoder(seeker.playback.setup)))).flat();
}

async function assertJump(seeker, frames, index) {
  const cursor = await seeker.cursorAt(index);
  const played = [];
  cursor.decoder.observe({ frame: (frame) => played.push(frame) });
  await cursor.playTo(index + 3);
  assert.deepEqual(played, frames.slice(index, index + 3));
}

Deno.test("any jump in a game equals playing from the start", async () => {
  const game = await openTrace(fileSource(join(REPOSITORY, "traces/asteroids-long-game.trace")));
  const { seeker, frames } = await seekerOf(game);
  await assertJump(seeker, frames, 70);
  assert.deepEqual(await survey(seeker), frames);
  assert(seeker.checkpointCount > 3);
  const anyFrame = fc.nat(frames.length);
  const property = fc.asyncProperty(anyFrame, (index) => assertJump(seeker, frames, index));
  const examples = [[0], [63], [64], [65], [frames.length - 1], [frames.length]];
  await fc.assert(property, { seed: 1, numRuns: 25, examples });
});

Deno.test("a jump lands inside a write, a pixel, a scroll and a hold", async () => {
  // Each mark falls after two of a pixel's three bytes.
  const split = `${window(0, 0, 200, 1)}cmd 2C\n` +
    Array.from({ length: 150 }, (_, nth) => `data ${nth % 90 + 10} 00\nframe\ndata FC\n`).join("");
  const scrolled = Array.from(
    { length: 80 },
    (_, nth) => `cmd 37 00 ${nth + 10}\n${dot(nth, 9, RED)}wait 60ms\n${dot(nth, 9, GREEN)}frame\n`,
  );
  const log = `${CLEARED}${split}cmd 33 00 00 01 E0 00 00\n${scrolled.join("")}${dot(1, 1, RED)}`;
  const { seeker, frames } = await seekerOf(await logOf(log));
  assert.deepEqual(await survey(seeker), frames);
  for (const index of [64, 65, 66, 129, 130, 233, 234, 235, 236, frames.length - 1]) {
    await assertJump(seeker, frames, index);
  }
});

Deno.test("frames that are cut at writes can be reached across blocks", async () => {
  const screens = Array.from({ length: 8 }, (_, nth) => fill(0, 0, 320, 480, `${nth}0 00 00`));
  const options = { frames: { cut: "writes" } };
  const { seeker, frames } = await seekerOf(await logOf(CLEARED + screens.join("")), 1e9, options);
  await survey(seeker);
  assert.equal(frames.length, 9);
  assert(seeker.checkpointCount > 1);
  for (let index = 8; index >= 0; index--) await assertJump(seeker, frames, index);
});

Deno.test("checkpoints are thinned to stay within their memory", async () => {
  const dots = Array.from({ length: 2000 }, (_, n) => `${dot(n % 300, n >> 5, RED)}frame\n`);
  const { seeker, frames } = await seekerOf(
    await logOf(CLEARED + dots.join("")),
    5 * SNAPSHOT_BYTES,
  );
  for await (const _ of seeker.survey(new Decoder(seeker.playback.setup))) {
    assert(seeker.checkpointCount <= 5);
  }
  assert(seeker.checkpointCount >= 3);
  for (const index of [1999, 513, 512, 1]) await assertJump(seeker, frames, index);
});
