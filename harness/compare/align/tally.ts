import { isDrawn } from "../../panel/colour.ts";
import type { Glass, GlassListener } from "../../panel/glass.ts";

/** A pixel's share of a picture's sum. An unknown or masked pixel has none. */
export function termOf(index: number, pixel: number): number {
  if (pixel === 0) return 0;
  const mixed = Math.imul(pixel ^ Math.imul(index, 0x9e3779b1), 0x85ebca6b);
  return Math.imul(mixed ^ mixed >>> 15, 0xc2b2ae35);
}

/**
 * Running figures for the compared part of the glass, at a fixed cost for each changed pixel. The
 * sum only tells when the real hash is worth taking, and never decides a match.
 */
export class Tally {
  sum = 0;
  /** Compared pixels that are unknown or blank. */
  undrawn = 0;
  /** How many times a compared pixel has changed. */
  changes = 0;

  /** Becomes the glass's listener. `onChange` gets just the compared bits of compared pixels. */
  constructor(glass: Glass, keptBits: Int32Array | undefined, onChange?: GlassListener) {
    glass.refresh();
    glass.pixels.forEach((pixel, index) => {
      const kept = keptBits?.[index] ?? -1;
      this.sum = this.sum + termOf(index, pixel & kept) | 0;
      if (kept !== 0 && !isDrawn(pixel)) this.undrawn++;
    });
    glass.listener = (index, wholeBefore, wholeAfter) => {
      const kept = keptBits === undefined ? -1 : keptBits[index];
      const before = wholeBefore & kept;
      const after = wholeAfter & kept;
      if (before === after) return;
      this.sum = this.sum + termOf(index, after) - termOf(index, before) | 0;
      this.undrawn += Number(isDrawn(before)) - Number(isDrawn(after));
      this.changes++;
      onChange?.(index, before, after);
    };
  }
}

/** A pixel's place and colour as one exact number. */
export function strokeOf(index: number, pixel: number): number {
  return index * 2 ** 32 + (pixel >>> 0);
}

const STROKE_FILTER_BITS = 26;

/** Which colours were ever drawn where. It may take a new stroke for a known one, never the reverse. */
export class StrokeFilter {
  readonly #words = new Int32Array(1 << STROKE_FILTER_BITS - 5);

  add(index: number, pixel: number): void {
    const bit = termOf(index, pixel) >>> 32 - STROKE_FILTER_BITS;
    this.#words[bit >> 5] |= 1 << bit;
  }

  has(index: number, pixel: number): boolean {
    const bit = termOf(index, pixel) >>> 32 - STROKE_FILTER_BITS;
    return (this.#words[bit >> 5] & 1 << bit) !== 0;
  }
}
