import assert from "assert";
import { BLUE, CLEARED, dot, play, playbackOf, RED } from "../testing/logs.ts";
import { Decoder } from "./decoder.ts";
import { newFrameList } from "./frame_list.ts";
import { playWhileNeeded } from "./playback.ts";

Deno.test("packed frames read back as the decoder made them, with what it learnt later", async () => {
  const turn = (n) =>
    `${dot(n % 300, 0, n % 600 < 300 ? RED : BLUE)}wait ${n % 3 * 30 + 3}ms\n`.repeat(1 + n % 2) +
    (n % 7 ? "" : `frame mark${n % 5}\n`);
  const log = CLEARED + Array.from({ length: 1200 }, (_, n) => turn(n)).join("");
  const options = { frames: { by: "pauses", pauseNs: 2e6 } };
  const playback = await playbackOf(log, options);
  const [decoder, list] = [new Decoder(playback.setup), newFrameList()];
  decoder.observe({ frame: (frame) => list.push(frame) });
  await playWhileNeeded(playback, decoder);
  const { frames } = await play(log, options);
  assert.ok(frames.some(({ worstIdleTurn }) => worstIdleTurn) && frames.length > 1200);
  assert.deepEqual(JSON.parse(JSON.stringify([...list])), JSON.parse(JSON.stringify(frames)));
  assert.deepEqual([list.get(-1), list.get(list.length)], [undefined, undefined]);
  assert.equal(list.at(-2).hash, frames.at(-2).hash);
});
