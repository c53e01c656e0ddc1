// A loop may draw a pixel anew in each turn. What a person sees is the colour that it mostly has.

import { NOTICED_NS } from "../visibility.ts";
import type { StrayListener } from "./colour_history.ts";
import { type StayReader, UNTIMED } from "./stay_reader.ts";

/** A usual colour is missed if all others had under this share of the time, and it now has. */
const SMALL_SHARE = 0.2;
/** With fewer changes it may only have been drawn sooner or later, and not over and over. */
const MIN_STAYS = 4;

/** Finds each pixel's usual colour in a spell of the reference, and times it in the run's. */
export class UsualColours {
  /** By a running majority vote: the colour, its lead over all others, and one of its stays. */
  readonly #colours: Int32Array;
  readonly #leadNs: Float32Array;
  readonly #stays: Uint32Array;
  readonly #counts: Uint8ClampedArray;
  /** In the run: how long it showed, and what last showed in its place. */
  readonly #shownNs: Float32Array;
  readonly #rivals: Int32Array;
  readonly #mine: Spell;
  readonly #theirs: Spell;

  constructor(expected: StayReader, actual: StayReader) {
    const count = expected.pixelCount;
    [this.#colours, this.#rivals] = [new Int32Array(count), new Int32Array(count)];
    [this.#leadNs, this.#shownNs] = [new Float32Array(count), new Float32Array(count)];
    [this.#stays, this.#counts] = [new Uint32Array(count), new Uint8ClampedArray(count)];
    [this.#mine, this.#theirs] = [new Spell(expected), new Spell(actual)];
  }

  noteExpected(pixel: number, colour: number, stayedNs: number): void {
    this.#vote(pixel, colour, this.#mine.partOf(stayedNs));
    this.#counts[pixel]++;
    if (colour === this.#colours[pixel]) this.#stays[pixel] = this.#mine.reader.stays;
  }

  noteActual(pixel: number, colour: number, stayedNs: number): void {
    this.#time(pixel, colour, this.#theirs.partOf(stayedNs));
  }

  /** Call it before the run plays its spell. */
  endExpected(): void {
    const { touched } = this.#mine.reader;
    this.#mine.end(touched, (pixel, colour, timeNs) => this.#vote(pixel, colour, timeNs));
  }

  /** Ends the run's spell, and tells of the usual colours that it hardly showed. */
  tellOfMissed(found: StrayListener): void {
    const leastNs = Math.max(NOTICED_NS, (1 - 2 * SMALL_SHARE) * this.#mine.lastNs);
    const usual = this.#mine.reader.touched
      .filter((pixel) => this.#counts[pixel] >= MIN_STAYS && this.#leadNs[pixel] >= leastNs);
    this.#theirs.end(usual, (pixel, colour, timeNs) => this.#time(pixel, colour, timeNs));
    const missed = usual.filter((pixel) =>
      this.#shownNs[pixel] < SMALL_SHARE * this.#theirs.lastNs
    );
    // Another drawing order keeps some pixels erased for longer, so that others wait less.
    const colours = new Set(missed.map((pixel) => this.#colours[pixel]));
    const isReordered = missed.some((pixel) => colours.has(this.#rivals[pixel]));
    for (const pixel of isReordered ? [] : missed) found(pixel, this.#stays[pixel]);
    for (const sums of [this.#leadNs, this.#counts, this.#shownNs]) sums.fill(0);
  }

  #vote(pixel: number, colour: number, timeNs: number): void {
    const leadNs = this.#leadNs[pixel] + (colour === this.#colours[pixel] ? timeNs : -timeNs);
    if (leadNs < 0) this.#colours[pixel] = colour;
    this.#leadNs[pixel] = Math.abs(leadNs);
  }

  #time(pixel: number, colour: number, timeNs: number): void {
    if (colour === this.#colours[pixel]) this.#shownNs[pixel] += timeNs;
    else this.#rivals[pixel] = colour;
  }
}

/** One side's time from one checkpoint to the next. */
class Spell {
  /** The length of the last that ended. */
  lastNs = 0;
  #startNs: number;

  constructor(readonly reader: StayReader) {
    this.#startNs = reader.player.decoder.nowNs;
  }

  /** How much of a stay that ends now lies in it. */
  partOf(stayedNs: number): number {
    return Math.min(stayedNs === UNTIMED ? Infinity : stayedNs, this.reader.nowNs - this.#startNs);
  }

  /** Tells of the colours that these pixels have now, and begins the next. */
  end(pixels: Int32Array, note: (pixel: number, colour: number, timeNs: number) => void): void {
    const { reader } = this;
    this.lastNs = reader.player.decoder.nowNs - this.#startNs;
    this.#startNs += this.lastNs;
    for (const pixel of pixels) {
      note(pixel, reader.colourAt(pixel), Math.min(reader.ageAt(pixel), this.lastNs));
    }
  }
}
