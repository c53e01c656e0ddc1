// The glass: the part of a display that shows the picture.

import { BLANK, invert, swapRedAndBlue, toEightColours, UNKNOWN } from "./colour.ts";
import * as tiles from "./memory.ts";
import { MV, MX, MY } from "./opcodes.ts";
import type { Panel } from "./panel.ts";
import { effectiveMadctl, UNSET } from "./registers.ts";
import {
  isMirrorImage,
  leftmostColumn,
  orderOnGlass,
  rowShownAt,
  type Scan,
  scanOf,
} from "./scan.ts";

const { TILE_SHIFT, TILE_SIZE } = tiles;

/** Quarter turns anticlockwise that bring the glass upright. */
export type Rotation = 0 | 1 | 2 | 3;

/** Told of each pixel of the glass that changes, by its index. */
export type GlassListener = (index: number, before: number, after: number) => void;

const TILE_PIXELS = TILE_SIZE * TILE_SIZE;

const NOT_SHOWN = -1;

/** What a panel shows, in the glass's own orientation. It costs only as much as has changed. */
export class Glass {
  readonly width: number;
  readonly height: number;
  /** Row by row. Call `refresh` first. */
  readonly pixels: Int32Array;
  /** The same pixels, tile by tile, for hashing. */
  readonly tiled: Int32Array;
  /** For each tile, the `version` in which it last changed. */
  readonly tileVersions: Float64Array;
  /** Goes up with each refresh that changes the picture. */
  version = 0;
  listener?: GlassListener;
  readonly #panel: Panel;
  readonly #tilesAcross: number;
  /** For each memory row, the line of the glass that shows it. */
  readonly #lineOfRow: Int32Array;
  readonly #line: Int32Array;
  #scan!: Scan;
  #scanKey = "";
  #modesVersion = -1;
  #leftmostColumn = 0;
  /** From one column of memory to the one on its right. */
  #step = 1;
  #recolours = false;
  #changed = false;

  constructor(panel: Panel) {
    const { width, height, rows } = panel.display;
    this.#panel = panel;
    this.width = width;
    this.height = height;
    this.pixels = new Int32Array(width * height);
    this.#tilesAcross = Math.ceil(width / TILE_SIZE);
    this.tileVersions = new Float64Array(this.#tilesAcross * Math.ceil(height / TILE_SIZE));
    this.tiled = new Int32Array(this.tileVersions.length * TILE_PIXELS);
    this.#line = new Int32Array(width);
    this.#lineOfRow = new Int32Array(rows);
  }

  /** The modes as of the last refresh. */
  get scan(): Scan {
    return this.#scan;
  }

  /** Brings `pixels` up to date with the panel, and says whether any of them changed. */
  refresh(): boolean {
    const { memory, modesVersion } = this.#panel;
    if (modesVersion !== this.#modesVersion) this.#followModes();
    if (memory.writtenCount > 0) this.#showWrittenTiles();
    if (memory.loneCount > 0) this.#showLonePixels();
    memory.writtenCount = memory.loneCount = 0;
    if (!this.#changed) return false;
    this.#changed = false;
    this.version++;
    return true;
  }

  /**
   * The turn that puts the top of the firmware's last drawing at the top. A mirrored picture
   * stays mirrored, left to right.
   */
  get rotation(): Rotation {
    const order = orderOnGlass(this.#drawnMadctl(), this.#scan);
    if (order & MV) return order & MX ? 1 : 3;
    return order & MY ? 2 : 0;
  }

  /** Whether the firmware's last drawing shows as its mirror image. */
  get isMirrored(): boolean {
    return isMirrorImage(this.#drawnMadctl(), this.#scan);
  }

  /** The first and last pixel of each tile that has changed, as indexes into `pixels`. */
  tilesChangedSince(version: number): [number, number][] {
    const { width, height, tileVersions } = this;
    const corners: [number, number][] = [];
    for (let tile = 0; tile < tileVersions.length; tile++) {
      if (tileVersions[tile] <= version) continue;
      const [x, y] = [
        tile % this.#tilesAcross * TILE_SIZE,
        (tile / this.#tilesAcross | 0) * TILE_SIZE,
      ];
      const [right, bottom] = [Math.min(width, x + TILE_SIZE), Math.min(height, y + TILE_SIZE)];
      corners.push([y * width + x, (bottom - 1) * width + right - 1]);
    }
    return corners;
  }

  /** Where a pixel of memory shows, as an index into `pixels`, or -1. Call `refresh` first. */
  indexShowing(memoryIndex: number): number {
    const columns = this.#panel.display.columns;
    const y = this.#lineOfRow[memoryIndex / columns | 0];
    const x = (memoryIndex % columns - this.#leftmostColumn) * this.#step;
    return y === NOT_SHOWN || x < 0 || x >= this.width ? NOT_SHOWN : y * this.width + x;
  }

  /** How a pixel of memory looks under the present modes. Call `refresh` first. */
  colourShowing(stored: number): number {
    if (stored === UNKNOWN) return UNKNOWN;
    const scan = this.#scan;
    let pixel = scan.swapsRedAndBlue ? swapRedAndBlue(stored) : stored;
    if (scan.idle) pixel = toEightColours(pixel);
    return scan.inverts ? invert(pixel) : pixel;
  }

  #drawnMadctl(): number {
    this.refresh();
    const { writer, registers, display } = this.#panel;
    const drawn = writer.pointer.drawnMadctl;
    const present = effectiveMadctl(registers.modes, display.controller);
    // Drivers flip one axis for a BMP file, whose rows run from the bottom up, and then put it back.
    const wasFlipped = isMirrorImage(drawn, this.#scan) && !isMirrorImage(present, this.#scan) &&
      ((drawn ^ present) & MV) === 0;
    return drawn === UNSET || wasFlipped ? present : drawn;
  }

  #followModes(): void {
    const { registers, display, memory, modesVersion } = this.#panel;
    this.#modesVersion = modesVersion;
    const scan = scanOf(registers.modes, display);
    const key = JSON.stringify(scan);
    if (key === this.#scanKey) return;
    this.#scan = scan;
    this.#scanKey = key;
    this.#leftmostColumn = leftmostColumn(scan, display);
    this.#step = scan.flipsX ? -1 : 1;
    this.#recolours = scan.swapsRedAndBlue || scan.idle || scan.inverts;
    this.#lineOfRow.fill(NOT_SHOWN);
    for (let y = 0; y < this.height; y++) {
      const row = scan.flood === undefined ? rowShownAt(y, scan, display) : NOT_SHOWN;
      if (row === NOT_SHOWN) this.#floodLine(y, scan.flood ?? BLANK);
      else this.#lineOfRow[row] = y;
    }
    memory.markWritten(0, display.columns - 1, 0, display.rows - 1);
  }

  /** Where a pixel of the glass lies in `tiled`. */
  tiledIndex(x: number, y: number): number {
    const tile = Math.imul(y >> TILE_SHIFT, this.#tilesAcross) + (x >> TILE_SHIFT);
    return (tile << TILE_SHIFT | y & TILE_SIZE - 1) << TILE_SHIFT | x & TILE_SIZE - 1;
  }

  #floodLine(y: number, colour: number): void {
    this.#paint(this.#line.fill(colour), 0, 1, 0, y, this.width);
  }

  /** Tiles side by side that have the same rows written go together, as longer spans. */
  #showWrittenTiles(): void {
    const { tilesAcross, writtenRows, writtenTiles, writtenCount } = this.#panel.memory;
    for (let index = 0; index < writtenCount; index++) {
      const tile = writtenTiles[index];
      const bandEnd = tile - tile % tilesAcross + tilesAcross;
      let rowBits = writtenRows[tile];
      if (rowBits === 0) continue;
      let end = tile;
      while (end < bandEnd && writtenRows[end] === rowBits) writtenRows[end++] = 0;
      const column = (tile % tilesAcross) << TILE_SHIFT;
      const firstRow = (tile / tilesAcross | 0) << TILE_SHIFT;
      for (; rowBits !== 0; rowBits &= rowBits - 1) {
        const row = firstRow + 31 - Math.clz32(rowBits & -rowBits);
        this.#showSpan(column, row, (end - tile) << TILE_SHIFT);
      }
    }
  }

  #showLonePixels(): void {
    const { pixels: stored, columns, lonePixels, loneCount } = this.#panel.memory;
    const { pixels, tiled, tileVersions, width, listener } = this;
    const lineOfRow = this.#lineOfRow, leftmost = this.#leftmostColumn, step = this.#step;
    const recolours = this.#recolours, version = this.version + 1;
    for (let nth = 0; nth < loneCount; nth++) {
      const column = lonePixels[nth] & 0xffff, row = lonePixels[nth] >> 16;
      const x = Math.imul(column - leftmost, step), y = lineOfRow[row];
      if (y === NOT_SHOWN || x < 0 || x >= width) continue;
      const index = Math.imul(y, width) + x | 0;
      const colour = stored[Math.imul(row, columns) + column | 0];
      const after = recolours ? this.colourShowing(colour) : colour;
      if (pixels[index] === after) continue;
      listener?.(index, pixels[index], after);
      const tiledIndex = this.tiledIndex(x, y);
      pixels[index] = tiled[tiledIndex] = after;
      tileVersions[tiledIndex >> 2 * TILE_SHIFT] = version;
      this.#changed = true;
    }
  }

  /** Shows part of one row of memory, as far as the glass reaches. */
  #showSpan(column: number, row: number, count: number): void {
    const y = this.#lineOfRow[row];
    if (y === NOT_SHOWN) return;
    const { pixels: stored, columns } = this.#panel.memory;
    const step = this.#step;
    const leftmost = this.#leftmostColumn;
    const firstX = step > 0 ? column - leftmost : leftmost - (column + count - 1);
    const x = Math.max(0, firstX);
    const length = Math.min(this.width, firstX + count) - x;
    const from = row * columns + leftmost + x * step;
    if (this.#recolours) this.#paint(this.#recoloured(from, length), 0, 1, x, y, length);
    else this.#paint(stored, from, step, x, y, length);
  }

  #recoloured(from: number, count: number): Int32Array {
    const stored = this.#panel.memory.pixels;
    for (let nth = 0; nth < count; nth++) {
      this.#line[nth] = this.colourShowing(stored[from + nth * this.#step]);
    }
    return this.#line;
  }

  /** Sets pixels from x, y rightwards. */
  #paint(
    colours: Int32Array,
    from: number,
    step: number,
    x: number,
    y: number,
    count: number,
  ): void {
    const { pixels, tiled, listener, tileVersions } = this;
    const lineStart = y * this.width | 0;
    const end = lineStart + x + count | 0;
    // `| 0` spares the overflow checks, which are a large part of so short a loop.
    for (let plain = lineStart + x | 0; plain < end;) {
      const same = countSame(pixels, plain, colours, from, step, end - plain | 0);
      plain = plain + same | 0;
      from = from + Math.imul(same, step) | 0;
      if (plain === end) return;
      let to = this.tiledIndex(plain - lineStart, y);
      const tileEnd = Math.min(end, plain + TILE_SIZE - (to & TILE_SIZE - 1) | 0);
      tileVersions[to >> 2 * TILE_SHIFT] = this.version + 1;
      this.#changed = true;
      if (listener !== undefined) {
        for (let index = plain, at = from; index < tileEnd; index++, at += step) {
          if (pixels[index] !== colours[at]) listener(index, pixels[index], colours[at]);
        }
      }
      for (; plain < tileEnd; plain = plain + 1 | 0, to = to + 1 | 0, from = from + step | 0) {
        pixels[plain] = tiled[to] = colours[from];
      }
    }
  }
}

/** How many pixels have their colours already. After a fill, most often nearly all do. */
function countSame(
  pixels: Int32Array,
  at: number,
  colours: Int32Array,
  from: number,
  step: number,
  most: number,
): number {
  let count = 0;
  for (; count < most && pixels[at + count | 0] === colours[from]; count = count + 1 | 0) {
    from = from + step | 0;
  }
  return count;
}
