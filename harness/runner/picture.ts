// The picture that invariants look at.

import type { Picture } from "../../core/program.ts";
import { BLACK, isDrawn, toRgb888 } from "../panel/colour.ts";
import type { Glass, Rotation } from "../panel/glass.ts";
import { Turn } from "../panel/image.ts";

function litness(pixel: number): number {
  return isDrawn(pixel) && pixel !== BLACK ? 1 : 0;
}

/** The glass as invariants see it. Its counts follow each change, so that no tick scans it. */
export class GlassPicture implements Picture {
  changed = false;
  readonly #glass: Glass;
  /** For each pixel, the last tick that changed it, and its colour before that tick. */
  readonly #lastChanges: Int32Array;
  #tick = 1;
  #differing = 0;
  #lit = 0;
  #rotation: Rotation = 0;
  #turn: Turn;

  /** The glass must not have shown anything yet. */
  constructor(glass: Glass) {
    this.#glass = glass;
    this.#lastChanges = new Int32Array(2 * glass.pixels.length);
    this.#turn = new Turn(glass, this.#rotation);
    glass.listener = (index, before, after) => this.#follow(index, before, after);
  }

  get width(): number {
    return this.#turn.width;
  }

  get height(): number {
    return this.#turn.height;
  }

  /** Catches up with the panel. Call it once after each tick. */
  endTick(): void {
    this.#glass.refresh();
    const { rotation } = this.#glass;
    if (rotation !== this.#rotation) this.#turn = new Turn(this.#glass, this.#rotation = rotation);
    this.changed = this.#differing > 0;
    this.#differing = 0;
    this.#tick++;
  }

  colourAt(x: number, y: number): number | undefined {
    if (!this.#turn.contains(x, y)) return undefined;
    const pixel = this.#glass.pixels[this.#turn.indexOf(Math.floor(x), Math.floor(y))];
    return isDrawn(pixel) ? toRgb888(pixel) : undefined;
  }

  countLit(): number {
    return this.#lit;
  }

  #follow(index: number, before: number, after: number): void {
    this.#lit += litness(after) - litness(before);
    const changes = this.#lastChanges, at = index << 1;
    if (changes[at] !== this.#tick) {
      changes[at] = this.#tick;
      changes[at | 1] = before;
    }
    const earlier = changes[at | 1];
    if (before === earlier) this.#differing++;
    else if (after === earlier) this.#differing--;
  }
}
