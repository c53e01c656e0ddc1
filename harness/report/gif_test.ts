import assert from "assert";
import { GifReader } from "omggif";
import { collectBytes } from "../basics/source.ts";
import { encodeGif } from "./gif.ts";

const BLACK = 0xff000000 | 0;
const picture = (colourAt) => ({
  width: 32,
  height: 16,
  pixels: Int32Array.from({ length: 512 }, (_, at) => colourAt(at)),
});

/** Encodes pictures with their times in milliseconds, and plays the GIF as a browser would. */
async function roundTrip(timed, endMs) {
  const images = ReadableStream.from(timed.map(([image, ms]) => ({ image, timeNs: ms * 1e6 })));
  const reader = new GifReader(await collectBytes(encodeGif(images, () => endMs * 1e6)));
  const canvas = new Int32Array(512);
  return Array.from({ length: reader.numFrames() }, (_, nth) => {
    const { delay, disposal, height } = reader.frameInfo(nth);
    reader.decodeAndBlitFrameRGBA(nth, new Uint8Array(canvas.buffer));
    const pixels = canvas.slice();
    if (disposal === 2) canvas.fill(0, 0, height * 32);
    return { delay, height, pixels };
  });
}

Deno.test("a GIF has exact colours up to 256, and unknown pixels stay transparent", async () => {
  const images = [
    picture((at) => BLACK | at & 255),
    picture((at) => BLACK | (at < 256 ? at << 8 : (at & 255) << 8)),
    picture((at) => at < 9 ? BLACK : 0),
    picture((at) => at < 40 ? BLACK | 7 : 0),
  ];
  const frames = await roundTrip(images.map((image, nth) => [image, 100 * nth]), 400);
  assert.deepEqual(frames.map(({ pixels }) => pixels), images.map(({ pixels }) => pixels));
  assert.equal(frames[3].height, 2);
});

Deno.test("more colours than a GIF has come out close", async () => {
  const image = picture((at) => BLACK | (at & 31) << 3 | (at >> 5) << 12);
  const [{ pixels }] = await roundTrip([[image, 0]], 0);
  const wanted = new Uint8Array(image.pixels.buffer);
  assert.ok(new Uint8Array(pixels.buffer).every((byte, at) => Math.abs(byte - wanted[at]) <= 16));
});

Deno.test("a GIF keeps the real pace, with no delay that a browser would stretch", async () => {
  const timed = Array.from({ length: 100 }, (_, nth) => [picture(() => BLACK | nth), 7 * nth]);
  const frames = await roundTrip(timed, 1_000_000);
  const delays = frames.map(({ delay }) => delay);
  assert.ok(delays.every((delay) => delay >= 2) && delays.length > 30);
  assert.equal(delays.reduce((sum, delay) => sum + delay), 100_000);
  assert.equal(frames.at(-1).pixels[0], BLACK | 99);
});
