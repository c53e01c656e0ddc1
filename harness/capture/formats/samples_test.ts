import assert from "assert";
import { sampledWaveform } from "./samples.ts";

/** The samples of a reading, until it has `most` bytes of them. */
async function read(waveform, most = Infinity) {
  const parts = [];
  let length = 0;
  for await (const { samples, startTick } of waveform.read([]).blocks) {
    assert.equal(startTick * 2, length);
    parts.push(samples.slice());
    if ((length += samples.length) >= most) break;
  }
  return Buffer.concat(parts);
}

Deno.test("a second reading takes the file up where the kept start ends", async () => {
  const bytes = Buffer.from(new Uint8Array(8 << 20).map((_, at) => at * 7 + (at >> 11)));
  const starts = [];
  const waveform = sampledWaveform({
    name: "a",
    channels: [],
    width: 2,
    size: bytes.length,
    async *chunks(start) {
      starts.push(start);
      // A chunk is lent, and may end inside a sample.
      const lent = new Uint8Array(999_999);
      for (let at = start; at < bytes.length; at += lent.length) {
        yield lent.subarray(0, bytes.copy(lent, 0, at));
        lent.fill(0);
      }
    },
  });
  const first = await read(waveform, 1);
  assert(first.equals(bytes.subarray(0, first.length)));
  assert((await read(waveform)).equals(bytes));
  assert((await read(waveform)).equals(bytes));
  assert.deepEqual(starts.slice(0, 2), [0, 999_998]);
  assert(starts[2] > starts[1] && starts[2] < bytes.length);
});
