// The quick way through plain windows and single pixels, which are all that lines and text are.

import type { Batch } from "../bus/batch.ts";
import { type Display, isWholeScreen } from "./display.ts";
import * as op from "./opcodes.ts";
import type { PixelWriter } from "./pixel_writer.ts";
import type { AddressWindow } from "./registers.ts";

const { CASET, PASET, RAMWR } = op;

const LARGEST_PLAIN_BOUND = 0xfff;

/**
 * Takes commands that need no record. Each has one run of data, and another command follows with no
 * pause. A plain window is whole and in order. A lone pixel is all that a write sends, and lies
 * inside memory, in a window that is not the whole screen.
 */
export class PlainDrawing {
  /** How many lone pixels the last `take` stored. */
  pixels = 0;
  /** The window of the last of them. */
  readonly #written: AddressWindow = { columnStart: 0, columnEnd: 0, pageStart: 0, pageEnd: 0 };

  constructor(
    private readonly display: Display,
    private readonly registers: { readonly window: AddressWindow },
    private readonly writer: PixelWriter,
  ) {}

  /** Returns the run at which it stopped. With a `pixelBytes` of 0, it stops at any write. */
  take(batch: Batch, run: number, to: number, pauseNs: number, pixelBytes: number): number {
    const { bytes, offsets, isData, startNs, endNs } = batch;
    const { registers: { window }, writer } = this;
    const written = this.#written;
    const { columns, pages } = writer;
    let { columnStart, columnEnd, pageStart, pageEnd } = window;
    let pixels = 0;
    for (; (run + 2 | 0) < to; run = run + 2 | 0) {
      if (isData[run + 1 | 0] <= isData[run + 2 | 0]) break;
      if (startNs[run + 2 | 0] - endNs[run] >= pauseNs) break;
      const at = offsets[run];
      const length = offsets[run + 2 | 0] - at - 1 | 0;
      const opcode = bytes[at];
      if (opcode === RAMWR) {
        const isLone = length === pixelBytes && columnStart >= 0 && pageStart >= 0 &&
          columnStart <= columnEnd && pageStart <= pageEnd &&
          columnStart < columns && pageStart < pages;
        if (!isLone) break;
        const mayClear = columnStart < columnEnd &&
          isWholeScreen(this.display, columnEnd - columnStart + 1, pageEnd - pageStart + 1);
        if (mayClear) break;
        writer.storeLonePixel(bytes, at + 1 | 0, columnStart, pageStart);
        written.columnStart = columnStart;
        written.columnEnd = columnEnd;
        written.pageStart = pageStart;
        written.pageEnd = pageEnd;
        pixels = pixels + 1 | 0;
        continue;
      }
      if (length !== 4 || (opcode !== CASET && opcode !== PASET)) break;
      const start = bytes[at + 1 | 0] << 8 | bytes[at + 2 | 0];
      const end = bytes[at + 3 | 0] << 8 | bytes[at + 4 | 0];
      if (start > end || end > LARGEST_PLAIN_BOUND) break;
      if (opcode === CASET) {
        columnStart = start;
        columnEnd = end;
      } else {
        pageStart = start;
        pageEnd = end;
      }
    }
    window.columnStart = columnStart;
    window.columnEnd = columnEnd;
    window.pageStart = pageStart;
    window.pageEnd = pageEnd;
    this.pixels = pixels;
    if (pixels > 0) writer.passLonePixel(written);
    return run;
  }
}
