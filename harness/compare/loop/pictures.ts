// Reads every picture that a run passes through, a little at a time.

import type { Batch } from "../../bus/batch.ts";
import { Decoder } from "../../frames/decoder.ts";
import { termOf } from "../align/picture_sum.ts";
import { Palette } from "../between/glimpses.ts";
import { Meter, type Reading } from "../meter.ts";
import { onEachChange, onKeptBits } from "../player.ts";
import type { Run } from "../run.ts";

export interface Picture {
  /** It has 52 bits, since among so many pictures 32 would be equal by chance. */
  readonly sum: number;
  readonly firstSeen: Reading;
  readonly lastSeen: Reading;
}

async function* batchesOf({ playback }: Run): AsyncGenerator<Batch, void> {
  yield* playback.batches(true);
}

/** Declare it with `await using`. */
export class Pictures implements AsyncDisposable {
  /** Of all that it has played. */
  readonly palette: Palette;
  readonly #batches: AsyncGenerator<Batch, void>;
  readonly #decoder: Decoder;
  readonly #meter = new Meter();
  readonly #queue: Picture[] = [];
  #passed = 0;
  #shown: Omit<Picture, "lastSeen"> | undefined;

  /** It leaves out the pictures within `fromBytes`. */
  constructor(readonly run: Run, fromBytes: number) {
    this.#batches = batchesOf(run);
    this.#decoder = new Decoder({ ...run.playback.setup, frames: { holdNs: Infinity } });
    const { glass, panel: { registers } } = this.#decoder;
    const palette = this.palette = new Palette(glass.pixels.length);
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
      if (registers.bytes <= fromBytes) return;
      this.#leave(this.#meter.read(registers.bytes - 1));
      this.#shown = { sum, firstSeen: this.#meter.read(registers.bytes) };
    });
  }

  /** The picture so many places ahead, if it has been read. */
  at(ahead: number): Picture | undefined {
    return this.#queue[this.#passed + ahead];
  }

  /** Reads on to it. There is none past the run's end. */
  async read(ahead: number): Promise<Picture | undefined> {
    this.#queue.splice(0, this.#passed);
    this.#passed = 0;
    while (ahead >= this.#queue.length) {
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
    this.#passed += count;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#batches.return();
  }

  #leave(lastSeen: Reading): void {
    const shown = this.#shown;
    if (shown) this.#queue.push({ sum: shown.sum, firstSeen: shown.firstSeen, lastSeen });
    this.#shown = undefined;
  }
}
