// The path of a pixel from the bus into memory.

import { repeatedBytes } from "../basics/repeats.ts";
import { UNKNOWN } from "./colour.ts";
import type { CommandRecord } from "./command_record.ts";
import type { FrameMemory } from "./memory.ts";
import type { Observers } from "./observer.ts";
import * as op from "./opcodes.ts";
import { PIXEL_FORMATS, type PixelFormat } from "./pixel_formats.ts";
import { type AddressWindow, UNSET } from "./registers.ts";

const { MV, MX, MY } = op;

/** The window as RAMWR picked it up, and how far the write has come. */
export interface WritePointer extends AddressWindow {
  column: number;
  page: number;
  /** It has been right through the window at least once. */
  filled: boolean;
  /** The bytes of an unfinished group of pixels. */
  readonly pending: Uint8Array;
  pendingBytes: number;
  /** The MADCTL that steered the last pixel, which says which way up the picture is. */
  drawnMadctl: number;
}

/** Small enough to stay in the first-level cache, and even, for formats that come in pairs. */
const CHUNK_PIXELS = 1920;
const FEWEST_FILL_PIXELS = 256;

/** Turns the data of memory writes into pixels, and steers them into memory. */
export class PixelWriter {
  readonly pointer: WritePointer = {
    columnStart: UNSET,
    columnEnd: 0,
    pageStart: UNSET,
    pageEnd: 0,
    column: 0,
    page: 0,
    filled: false,
    pending: new Uint8Array(3),
    pendingBytes: 0,
    drawnMadctl: UNSET,
  };
  /** How many columns and pages memory has under the present MADCTL. */
  columns = 0;
  pages = 0;
  /** The bytes of a pixel, or 0 where `storeLonePixel` cannot take one. */
  lonePixelBytes = 0;
  readonly #chunk = new Int32Array(CHUNK_PIXELS);
  readonly #memory: FrameMemory;
  readonly #command: CommandRecord;
  readonly #observers: Observers;
  readonly #clamps: boolean;
  #format: PixelFormat = PIXEL_FORMATS[18];
  #isDefined = true;
  #madctl = 0;
  #wraps = false;

  constructor(memory: FrameMemory, command: CommandRecord, observers: Observers, clamps: boolean) {
    this.#clamps = clamps;
    this.#memory = memory;
    this.#command = command;
    this.#observers = observers;
  }

  /** At a depth that the controller lacks, each pixel sent leaves an unknown one. */
  configure(madctl: number, format: PixelFormat, isDefined: boolean, wraps: boolean): void {
    const { columns, rows } = this.#memory;
    [this.columns, this.pages] = madctl & MV ? [rows, columns] : [columns, rows];
    this.#madctl = madctl;
    this.#format = format;
    this.#isDefined = isDefined;
    this.#wraps = wraps;
    this.lonePixelBytes = isDefined && format.groupPixels === 1 ? format.groupBytes : 0;
  }

  /** RAMWR. */
  restart(window: AddressWindow): void {
    const pointer = this.pointer;
    pointer.column = pointer.columnStart = window.columnStart;
    pointer.page = pointer.pageStart = window.pageStart;
    const isClamped = window.columnEnd === this.columns && this.#clamps &&
      window.columnStart < this.columns;
    pointer.columnEnd = isClamped ? this.columns - 1 : window.columnEnd;
    pointer.pageEnd = window.pageEnd;
    pointer.filled = false;
    pointer.pendingBytes = 0;
  }

  write(bytes: Uint8Array, from: number, to: number): void {
    const format = this.#format;
    const { groupBytes, groupPixels } = format;
    while (this.pointer.pendingBytes > 0 && from < to) this.#addPending(bytes[from++]);
    while (to - from >= groupBytes) {
      let groups = Math.min((to - from) / groupBytes | 0, CHUNK_PIXELS / 2);
      if (groups >= FEWEST_FILL_PIXELS && groupPixels === 1) {
        const filled = this.#fillRows(bytes, from, to);
        from += filled * groupBytes;
        if (filled > 0) continue;
        // Stop at the end of a row, where a fill can begin.
        const { column, columnStart, columnEnd } = this.pointer;
        const over = (column - columnStart + groups) % (columnEnd - columnStart + 1);
        if (over > 0 && over < groups) groups -= over;
      }
      format.unpack(bytes, from, this.#chunk, groups * groupPixels);
      this.#store(0, groups * groupPixels);
      from += groups * groupBytes;
    }
    while (from < to) this.#addPending(bytes[from++]);
  }

  /** Stores a pixel that lies inside memory. The pointer stays where it is. */
  storeLonePixel(bytes: Uint8Array, at: number, column: number, page: number): void {
    const memory = this.#memory;
    const x = memory.columnAt(this.#madctl, column, page);
    const y = memory.rowAt(this.#madctl, column, page);
    this.#format.unpack(bytes, at, this.#chunk, 1);
    memory.pixels[Math.imul(y, memory.columns) + x | 0] = this.#chunk[0];
    memory.markPixel(x, y);
  }

  /** Leaves the pointer as a write of one pixel to `window` does. */
  passLonePixel(window: AddressWindow): void {
    this.restart(window);
    this.pointer.drawnMadctl = this.#madctl;
    advance(this.pointer, 1);
  }

  /** Stores the whole rows of one colour that begin at `from`, and gives their count of pixels. */
  #fillRows(bytes: Uint8Array, from: number, to: number): number {
    const { pointer } = this;
    const { columnStart, columnEnd, page } = pointer;
    const isPlain = isWritable(pointer) && pointer.column === columnStart && !pointer.filled &&
      columnEnd < this.columns && this.#isDefined && this.#observers.ofPixels.length === 0;
    if (!isPlain) return 0;
    const { groupBytes, unpack } = this.#format;
    const width = columnEnd - columnStart + 1;
    const rowsLeft = Math.min(pointer.pageEnd + 1, this.pages) - page;
    const end = Math.min(to, from + rowsLeft * width * groupBytes);
    const rows = repeatedBytes(bytes, from, end, groupBytes) / (width * groupBytes) | 0;
    if (rows * width < FEWEST_FILL_PIXELS) return 0;
    unpack(bytes, from, this.#chunk, 1);
    const area = { x: columnStart, y: page, width, height: rows };
    this.#memory.fill(pointer.drawnMadctl = this.#madctl, area, this.#chunk[0]);
    this.#command.pixels += rows * width;
    pointer.page += rows - 1;
    advance(pointer, width);
    return rows * width;
  }

  /** Takes a split group a byte at a time. Two bytes of three complete a 12-bit pixel. */
  #addPending(byte: number): void {
    const pointer = this.pointer;
    const { groupBytes, groupPixels, unpack } = this.#format;
    const before = pointer.pendingBytes * groupPixels / groupBytes | 0;
    pointer.pending[pointer.pendingBytes++] = byte;
    const after = pointer.pendingBytes * groupPixels / groupBytes | 0;
    if (pointer.pendingBytes === groupBytes) pointer.pendingBytes = 0;
    if (after === before) return;
    unpack(pointer.pending, 0, this.#chunk, groupPixels);
    this.#store(before, after);
  }

  #store(from: number, to: number): void {
    const pointer = this.pointer;
    const command = this.#command;
    command.pixels += to - from;
    if (!isWritable(pointer)) return;
    if (!this.#isDefined) this.#chunk.fill(UNKNOWN, from, to);
    pointer.drawnMadctl = this.#madctl;
    while (from < to) {
      if (pointer.filled && !this.#wraps) {
        command.pixelsSurplus += to - from;
        return;
      }
      const count = Math.min(to - from, pointer.columnEnd - pointer.column + 1);
      const room = pointer.page < this.pages ? this.columns - pointer.column : 0;
      const inside = Math.max(0, Math.min(count, room));
      if (inside > 0) this.#storeSpan(from, inside);
      command.pixelsOutside += count - inside;
      if (pointer.filled) command.pixelsSurplus += count;
      from += count;
      advance(pointer, count);
    }
  }

  /** Stores pixels along the column counter, whichever way that runs in memory. */
  #storeSpan(from: number, count: number): void {
    const memory = this.#memory;
    const madctl = this.#madctl;
    const exchanged = (madctl & MV) !== 0;
    const column = memory.columnAt(madctl, this.pointer.column, this.pointer.page);
    const row = memory.rowAt(madctl, this.pointer.column, this.pointer.page);
    const direction = madctl & (exchanged ? MY : MX) ? -1 : 1;
    const step = exchanged ? direction * memory.columns : direction;
    const first = row * memory.columns + column;
    if (this.#observers.ofPixels.length > 0) this.#report(from, count, first, step);

    const pixels = memory.pixels;
    const chunk = this.#chunk;
    for (
      let at = from, index = first, end = from + count;
      at < end;
      at++, index = index + step | 0
    ) {
      pixels[index] = chunk[at];
    }
    const back = direction < 0 ? count - 1 : 0;
    if (count === 1) memory.markPixel(column, row);
    else if (exchanged) memory.markWritten(column, column, row - back, row - back + count - 1);
    else memory.markWritten(column - back, column - back + count - 1, row, row);
  }

  #report(from: number, count: number, first: number, step: number): void {
    const pixels = this.#memory.pixels;
    for (const observer of this.#observers.ofPixels) {
      for (let at = from, index = first; at < from + count; at++, index += step) {
        observer.pixel(index, pixels[index], this.#chunk[at], this.#command);
      }
    }
  }
}

/** No datasheet says what a window that runs backwards does, so its pixels are dropped. */
export function isWritable(window: AddressWindow): boolean {
  return window.columnStart !== UNSET && window.pageStart !== UNSET &&
    window.columnStart <= window.columnEnd && window.pageStart <= window.pageEnd;
}

function advance(pointer: WritePointer, count: number): void {
  pointer.column += count;
  if (pointer.column <= pointer.columnEnd) return;
  pointer.column = pointer.columnStart;
  if (++pointer.page <= pointer.pageEnd) return;
  pointer.page = pointer.pageStart;
  pointer.filled = true;
}
