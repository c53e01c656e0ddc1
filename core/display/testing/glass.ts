import type { Picture } from "../../program.ts";

const CASET = 0x2A;
const PASET = 0x2B;
const RAMWR = 0x2C;
const UNKNOWN = -1;

/** Runs of bytes, as a virtual board hands them over. */
export interface Runs {
  readonly bytes: Uint8Array;
  readonly offsets: Int32Array;
  readonly isData: Uint8Array;
}

/** The least decoder that shows what a program drew, so that these tests need no panel model. */
export class Glass implements Picture {
  readonly width = 480;
  readonly height = 320;
  /** 0xRRGGBB as sent, row by row. */
  readonly pixels: Int32Array = new Int32Array(this.width * this.height).fill(UNKNOWN);
  changed = false;
  #columns = [0, 0];
  #rows = [0, 0];

  /** Takes whole commands, each followed by all its data in one run. */
  show({ bytes, offsets, isData }: Runs): void {
    const before = new Map<number, number>();
    for (let run = 1; run < isData.length; run++) {
      if (!isData[run]) continue;
      const opcode = bytes[offsets[run - 1]];
      const data = bytes.subarray(offsets[run], offsets[run + 1]);
      if (opcode === CASET) this.#columns = rangeIn(data);
      if (opcode === PASET) this.#rows = rangeIn(data);
      if (opcode === RAMWR) this.#write(data, before);
    }
    this.changed = before.entries().some(([at, colour]) => this.pixels[at] !== colour);
  }

  colourAt(x: number, y: number): number | undefined {
    const colour = x >= 0 && x < this.width ? this.pixels[y * this.width + x] : UNKNOWN;
    return colour === UNKNOWN ? undefined : colour;
  }

  countLit(): number {
    let count = 0;
    for (let at = 0; at < this.pixels.length; at++) if (this.pixels[at] > 0) count++;
    return count;
  }

  #write(data: Uint8Array, before: Map<number, number>): void {
    const [left, right] = this.#columns;
    const columns = right - left + 1;
    for (let index = 0; index * 3 < data.length; index++) {
      const x = left + index % columns;
      const y = this.#rows[0] + Math.floor(index / columns);
      if (x >= this.width || y >= this.height || y > this.#rows[1]) {
        throw new RangeError(`the pixel (${x}, ${y}) is off the screen or outside its window`);
      }
      const at = y * this.width + x;
      const colour = data[index * 3] << 16 | data[index * 3 + 1] << 8 | data[index * 3 + 2];
      if (colour !== this.pixels[at] && !before.has(at)) before.set(at, this.pixels[at]);
      this.pixels[at] = colour;
    }
  }
}

function rangeIn(data: Uint8Array): number[] {
  return [data[0] << 8 | data[1], data[2] << 8 | data[3]];
}
