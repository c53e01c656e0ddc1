// Plays a stretch of a run, and tells how long each colour stays on each pixel.

import type { Batch } from "../../bus/batch.ts";
import { NS_PER_MS } from "../../basics/units.ts";
import { withShortRuns } from "../../bus/short_runs.ts";
import type { Playback } from "../../frames/playback.ts";
import { UNKNOWN } from "../../panel/colour.ts";
import { onKeptBits, Player } from "../player.ts";
import type { Run } from "../run.ts";

/** A long fill reaches its pixels one after another. Their times are told to within this. */
export const TIME_STEP_NS = 4 * NS_PER_MS;
/** The length of a stay that began before the stretch did, or of no colour at all. */
export const UNTIMED = -1;

/** Told of a colour as it leaves a pixel. */
export type StayListener = (pixel: number, colour: number, stayedNs: number, next: number) => void;

/** The traffic with nothing in it that would end a frame, since that costs a hash. */
function forTimingPixels(playback: Playback): Playback {
  async function* batches(borrow?: boolean): AsyncGenerator<Batch, void> {
    for await (const batch of playback.batches(borrow)) {
      const events = batch.events.filter(({ kind }) => kind === "reset");
      yield withShortRuns({ ...batch, events }, TIME_STEP_NS);
    }
  }
  return { ...playback, batches, setup: { ...playback.setup, frames: { holdNs: Infinity } } };
}

/** Declare it with `await using`. */
export class StayReader implements AsyncDisposable {
  readonly player: Player;
  readonly pixelCount: number;
  /** How many stays of the stretch have ended. While the listener is told of one, its number. */
  stays = 0;
  /** The time of the latest drawing, and the count of bytes before it. */
  nowNs = 0;
  bytesBefore = 0;
  readonly #keptBits: Int32Array | undefined;
  readonly #sinceNs: Float64Array;
  readonly #touched: Int32Array;
  #touchedCount = 0;

  constructor({ playback, keptBits }: Run) {
    this.player = new Player(forTimingPixels(playback));
    const { decoder, decoder: { glass } } = this.player;
    this.pixelCount = glass.pixels.length;
    this.#keptBits = keptBits;
    this.#sinceNs = new Float64Array(this.pixelCount).fill(UNTIMED);
    this.#touched = new Int32Array(this.pixelCount);
    decoder.observe({
      drew: (timeNs) => {
        if (!glass.listener) return;
        this.nowNs = timeNs;
        glass.refresh();
        this.bytesBefore = this.player.bytes;
      },
    });
  }

  /** The pixels that have changed in the stretch, earliest first. */
  get touched(): Int32Array {
    return this.#touched.subarray(0, this.#touchedCount);
  }

  /** Forgets the last stretch, and goes to the start of a later one. `player` then plays it. */
  async begin(bytes: number, listener: StayListener): Promise<void> {
    const { glass } = this.player.decoder;
    const sinceNs = this.#sinceNs;
    for (let nth = 0; nth < this.#touchedCount; nth++) sinceNs[this.#touched[nth]] = UNTIMED;
    this.#touchedCount = this.stays = 0;
    glass.listener = undefined;
    await this.player.playTo(bytes);
    glass.listener = onKeptBits((pixel, colour, next) => {
      const isFirst = sinceNs[pixel] === UNTIMED;
      if (isFirst) this.#touched[this.#touchedCount++] = pixel;
      const stayedNs = isFirst || colour === UNKNOWN ? UNTIMED : this.nowNs - sinceNs[pixel];
      listener(pixel, colour, stayedNs, next);
      sinceNs[pixel] = this.nowNs;
      this.stays++;
    }, this.#keptBits);
  }

  /** The colour that a pixel has now. */
  colourAt(pixel: number): number {
    return this.player.decoder.glass.pixels[pixel] & (this.#keptBits?.[pixel] ?? -1);
  }

  /** How long a touched pixel has had it. */
  ageAt(pixel: number): number {
    return this.player.decoder.nowNs - this.#sinceNs[pixel];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.player[Symbol.asyncDispose]();
  }
}
