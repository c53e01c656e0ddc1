// Where one side showed colours that the other did not.

import type { StrayListener } from "./colour_history.ts";

/** The pixels on which a colour strayed, and the first such stay by its number on its side. */
export class Strays {
  readonly pixels: Set<number> = new Set();
  firstStay = Infinity;

  readonly add: StrayListener = (pixel, stay) => {
    this.pixels.add(pixel);
    this.firstStay = Math.min(this.firstStay, stay);
  };
}
