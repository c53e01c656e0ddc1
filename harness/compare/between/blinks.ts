// Finds pixels that are erased and drawn again, too quickly to be seen on one side and not on the other.

import { REFRESH_NS } from "../visibility.ts";
import type { StrayListener } from "./colour_history.ts";
import { type StayReader, TIME_STEP_NS, UNTIMED } from "./stay_reader.ts";

/** A blink is new if it has become this many times as long. */
const MIN_GROWTH = 4;

/** For each pixel, its longest time away from the colour with which a stretch began. */
export class Blinks {
  readonly #firstColours: Int32Array;
  readonly #longestNs: Float32Array;
  /** A return takes off only as long as it lasts, since a sprite may itself be erased in each turn. */
  readonly #awayNs: Float32Array;
  readonly #stays: Float64Array;

  constructor(private readonly reader: StayReader) {
    this.#firstColours = new Int32Array(reader.pixelCount);
    this.#longestNs = new Float32Array(reader.pixelCount).fill(UNTIMED);
    this.#awayNs = new Float32Array(reader.pixelCount);
    this.#stays = new Float64Array(reader.pixelCount);
  }

  note(pixel: number, colour: number, stayedNs: number): void {
    if (this.#longestNs[pixel] === UNTIMED) {
      this.#firstColours[pixel] = colour;
      this.#longestNs[pixel] = this.#awayNs[pixel] = 0;
    } else if (colour === this.#firstColours[pixel]) {
      this.#awayNs[pixel] = Math.max(0, this.#awayNs[pixel] - stayedNs);
    } else if (stayedNs > 0 && (this.#awayNs[pixel] += stayedNs) > this.#longestNs[pixel]) {
      this.#longestNs[pixel] = this.#awayNs[pixel];
      this.#stays[pixel] = this.reader.stays;
    }
  }

  /** Another drawing order keeps some pixels waiting so that others wait less, and adds no blink. */
  tellOfNew(reference: Blinks, found: StrayListener): void {
    const [was, is] = [reference.#longestNs, this.#longestNs];
    const added = this.reader.touched.filter((pixel) =>
      is[pixel] >= Math.max(REFRESH_NS, MIN_GROWTH * was[pixel]) && was[pixel] < REFRESH_NS &&
      this.#firstColours[pixel] === this.reader.colourAt(pixel)
    );
    if (added.length === 0) return;
    const relieved = reference.reader.touched.filter((pixel) =>
      was[pixel] >= REFRESH_NS && is[pixel] < was[pixel] - TIME_STEP_NS
    );
    if (relieved.length >= added.length) return;
    for (const pixel of added) found(pixel, this.#stays[pixel]);
  }

  clear(): void {
    const { touched } = this.reader;
    for (let nth = 0; nth < touched.length; nth++) this.#longestNs[touched[nth]] = UNTIMED;
  }
}
