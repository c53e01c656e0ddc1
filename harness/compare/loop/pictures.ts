// Reads every picture that a run passes through, a little at a time.

import type { Batch } from "../../bus/batch.ts";
import { Decoder } from "../../frames/decoder.ts";
import { termOf } from "../align/picture_sum.ts";
import { PixelPalettes } from "../between/glimpses.ts";
import { Meter, packReading, type Reading, unpackReading } from "../meter.ts";
import { onEachChange, onKeptBits } from "../player.ts";
import type { Run } from "../run.ts";

/** A picture in the queue is its sum and two readings. As objects, they would fill the heap. */
const [SUM, FIRST_SEEN, LAST_SEEN, WIDTH] = [0, 1, 5, 9];

export interface Picture {
  /** It has 52 bits, since among so many pictures 32 would be equal by chance. */
  readonly sum: number;
  readonly firstSeen: Reading;
  readonly lastSeen: Reading;
}

async function* batchesOf({ playback }: Run): AsyncGenerator<Batch, void> {
  for await (const batch of playback.batches(true)) {
    // Only a reset changes the picture, and any other event could end a frame, which costs a hash.
    yield { ...batch, events: batch.events.filter(({ kind }) => kind === "reset") };
  }
}

/** Declare it with `await using`. */
export class Pictures implements AsyncDisposable {
  /** Of all that it has played. */
  readonly palette: PixelPalettes;
  readonly #batches: AsyncGenerator<Batch, void>;
  readonly #decoder: Decoder;
  readonly #meter = new Meter();
  #queue = new Float64Array(WIDTH << 12);
  #start = 0;
  #end = 0;
  #fromBytes = 0;
  #toBytes = Infinity;
  #shown: Omit<Picture, "lastSeen"> | undefined;

  constructor(private readonly run: Run) {
    this.#batches = batchesOf(run);
    this.#decoder = new Decoder({ ...run.playback.setup, frames: { holdNs: Infinity } });
    const { glass, panel: { registers } } = this.#decoder;
    const palette = this.palette = new PixelPalettes(glass.pixels.length);
    const sums = new Int32Array(2);
    glass.listener = onKeptBits((pixel, before, after) => {
      sums[0] += termOf(pixel, after) - termOf(pixel, before);
      sums[1] += termOf(~pixel, after) - termOf(~pixel, before);
      palette.add(pixel, after);
    }, run.keptBits);
    let lastSum = 0;
    onEachChange(this.#decoder, () => {
      const sum = sums[0] * 2 ** 20 + (sums[1] >>> 12);
      if (sum === lastSum) return;
      lastSum = sum;
      if (registers.bytes <= this.#fromBytes) return;
      this.#leave(this.#meter.read(registers.bytes - 1));
      this.#shown = { sum, firstSeen: this.#meter.read(registers.bytes) };
    });
  }

  /** Leaves out the pictures that are drawn outside this stretch, which must be after the last. */
  keepTo(fromBytes: number, toBytes: number): void {
    [this.#fromBytes, this.#toBytes] = [fromBytes, toBytes];
    while (this.#start < this.#end && this.#queue[this.#start + FIRST_SEEN] <= fromBytes) {
      this.pass(1);
    }
    if (this.#shown && this.#shown.firstSeen.bytes <= fromBytes) this.#shown = undefined;
  }

  /** The picture so many places ahead, if it has been read. */
  at(ahead: number): Picture | undefined {
    const at = this.#start + WIDTH * ahead;
    if (at >= this.#end || this.#queue[at + FIRST_SEEN] > this.#toBytes) return undefined;
    return {
      sum: this.#queue[at + SUM],
      firstSeen: unpackReading(this.#queue, at + FIRST_SEEN),
      lastSeen: unpackReading(this.#queue, at + LAST_SEEN),
    };
  }

  /** Reads on to it. There is none past the run's end. */
  async read(ahead: number): Promise<Picture | undefined> {
    this.#queue.copyWithin(0, this.#start, this.#end);
    [this.#start, this.#end] = [0, this.#end - this.#start];
    while (WIDTH * ahead >= this.#end) {
      const { done, value: batch } = await this.#batches.next();
      if (done) {
        this.#meter.resume(this.run.end.resumedNs);
        this.#leave(this.run.end);
        break;
      }
      this.#meter.play(batch, this.#decoder);
    }
    return this.at(ahead);
  }

  pass(count: number): void {
    this.#start += WIDTH * count;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#batches.return();
  }

  #leave(lastSeen: Reading): void {
    const shown = this.#shown;
    if (!shown) return;
    if (this.#end === this.#queue.length) {
      this.#queue = new Float64Array(this.#queue.buffer.transfer(2 * this.#queue.byteLength));
    }
    this.#queue[this.#end + SUM] = shown.sum;
    this.#queue.set(packReading(shown.firstSeen), this.#end + FIRST_SEEN);
    this.#queue.set(packReading(lastSeen), this.#end + LAST_SEEN);
    this.#end += WIDTH;
    this.#shown = undefined;
  }
}
