// Finds colours that stay on no pixel for long, and are seen all the same, as a fast sprite is.

import { termOf } from "../align/picture_sum.ts";
import { NOTICED_NS } from "../visibility.ts";
import type { StayReader } from "./stay_reader.ts";
import { Strays } from "./strays.ts";

/** The colours that each pixel has had. It may claim one that it has not, and denies none. */
export class PixelPalettes {
  readonly #bits: Int32Array;

  constructor(pixelCount: number) {
    this.#bits = new Int32Array(pixelCount);
  }

  add(pixel: number, colour: number): void {
    this.#bits[pixel] |= bitOf(pixel, colour);
  }

  has(pixel: number, colour: number): boolean {
    return (this.#bits[pixel] & bitOf(pixel, colour)) !== 0;
  }

  clear(pixels: Int32Array): void {
    for (let nth = 0; nth < pixels.length; nth++) this.#bits[pixels[nth]] = 0;
  }
}

function bitOf(pixel: number, colour: number): number {
  return 1 << (termOf(pixel, colour) >>> 27);
}

/** One side's brief stays of colours that the other side does not draw on that pixel. */
export class Glimpses {
  #strays = new Strays();
  /** The time in which any of them was on the screen, and when the last one left. */
  #shownNs = 0;
  #leftNs = -Infinity;

  constructor(private readonly reader: StayReader) {}

  add(pixel: number, stayedNs: number): void {
    const { nowNs, stays } = this.reader;
    this.#shownNs += Math.min(stayedNs, nowNs - this.#leftNs);
    this.#leftNs = nowNs;
    this.#strays.add(pixel, stays);
  }

  /** Those so far are forgotten, unless together they have lasted long enough to be noticed. */
  endSpell(): void {
    if (!this.noticed) [this.#strays, this.#shownNs] = [new Strays(), 0];
  }

  get noticed(): Strays | undefined {
    return this.#shownNs >= NOTICED_NS ? this.#strays : undefined;
  }
}
