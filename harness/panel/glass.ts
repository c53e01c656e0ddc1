import { BLANK, invert, swapRedAndBlue, toEightColours, UNKNOWN } from "./colour.ts";
import { TILE_SHIFT, TILE_SIZE } from "./memory.ts";
import { MV, MX, MY } from "./opcodes.ts";
import type { Panel } from "./panel.ts";
import { effectiveMadctl, UNSET } from "./registers.ts";
import { leftmostColumn, rowShownAt, type Scan, scanOf } from "./scan.ts";

/** Quarter turns anticlockwise that bring the glass upright. */
export type Rotation = 0 | 1 | 2 | 3;

/** Told of each pixel of the glass that changes, by its index. */
export type GlassListener = (index: number, before: number, after: number) => void;

const NOT_SHOWN = -1;

/** What a panel shows, in the glass's own orientation. It costs only as much as has changed. */
export class Glass {
  readonly width: number;
  readonly height: number;
  /** Row by row. Call `refresh` first. */
  readonly pixels: Int32Array;
  readonly tilesAcross: number;
  /** For each tile, the `version` in which it last changed. */
  readonly tileVersions: Float64Array;
  /** Goes up with each refresh that changes the picture. */
  version = 0;
  listener?: GlassListener;
  readonly #panel: Panel;
  /** For each memory row, the line of the glass that shows it. */
  readonly #lineOfRow: Int32Array;
  #scan!: Scan;
  #scanKey = "";
  #modesVersion = -1;
  #leftmostColumn = 0;
  #recolours = false;
  #changed = false;

  constructor(panel: Panel) {
    const { width, height, rows } = panel.display;
    this.#panel = panel;
    this.width = width;
    this.height = height;
    this.pixels = new Int32Array(width * height);
    this.tilesAcross = Math.ceil(width / TILE_SIZE);
    this.tileVersions = new Float64Array(this.tilesAcross * Math.ceil(height / TILE_SIZE));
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
    for (let index = 0; index < memory.writtenCount; index++) {
      const tile = memory.writtenTiles[index];
      this.#showTile(tile, memory.writtenRows[tile]);
      memory.writtenRows[tile] = 0;
    }
    memory.writtenCount = 0;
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
    const order = this.#drawnOrder();
    if (order & MV) return order & MX ? 1 : 3;
    return order & MY ? 2 : 0;
  }

  /** Whether the firmware's last drawing shows as its mirror image. */
  get isMirrored(): boolean {
    const order = this.#drawnOrder();
    return [MV, MX, MY].filter((bit) => order & bit).length % 2 === 1;
  }

  /** Where a pixel of memory shows, as an index into `pixels`, or -1. Call `refresh` first. */
  indexShowing(memoryIndex: number): number {
    const columns = this.#panel.display.columns;
    const y = this.#lineOfRow[memoryIndex / columns | 0];
    const x = (memoryIndex % columns - this.#leftmostColumn) * (this.#scan.flipsX ? -1 : 1);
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

  /** The MV, MX and MY that lead from the last drawing's coordinates to the glass's. */
  #drawnOrder(): number {
    this.refresh();
    const { writer, registers, display } = this.#panel;
    const drawn = writer.pointer.drawnMadctl;
    const madctl = drawn === UNSET ? effectiveMadctl(registers.modes, display.controller) : drawn;
    return madctl ^ (this.#scan.flipsX ? MX : 0) ^ (this.#scan.flipsY ? MY : 0);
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
    this.#recolours = scan.swapsRedAndBlue || scan.idle || scan.inverts;
    this.#lineOfRow.fill(NOT_SHOWN);
    for (let y = 0; y < this.height; y++) {
      const row = scan.flood === undefined ? rowShownAt(y, scan, display) : NOT_SHOWN;
      if (row === NOT_SHOWN) this.#floodLine(y, scan.flood ?? BLANK);
      else this.#lineOfRow[row] = y;
    }
    memory.markWritten(0, display.columns - 1, 0, display.rows - 1);
  }

  #floodLine(y: number, colour: number): void {
    for (let x = 0, index = y * this.width; x < this.width; x++, index++) {
      const before = this.pixels[index];
      if (before === colour) continue;
      this.pixels[index] = colour;
      this.listener?.(index, before, colour);
      this.#touch(x, y);
    }
  }

  #showTile(tile: number, rowBits: number): void {
    const { columns, tilesAcross } = this.#panel.memory;
    const step = this.#scan.flipsX ? -1 : 1;
    const leftmost = this.#leftmostColumn;
    const lowest = step > 0 ? leftmost : leftmost - this.width + 1;
    const tileColumn = (tile % tilesAcross) << TILE_SHIFT;
    const firstColumn = Math.max(tileColumn, lowest);
    const count = Math.min(tileColumn + TILE_SIZE, lowest + this.width) - firstColumn;
    if (count <= 0) return;
    const firstX = (firstColumn - leftmost) * step;
    const firstRow = (tile / tilesAcross | 0) << TILE_SHIFT;
    for (; rowBits !== 0; rowBits &= rowBits - 1) {
      const row = firstRow + 31 - Math.clz32(rowBits & -rowBits);
      const y = this.#lineOfRow[row];
      if (y === NOT_SHOWN) continue;
      if (this.#showSpan(row * columns + firstColumn, y * this.width + firstX, step, count)) {
        this.#touch(firstX, y);
        this.#touch(firstX + (count - 1) * step, y);
      }
    }
  }

  #showSpan(from: number, index: number, step: number, count: number): boolean {
    const stored = this.#panel.memory.pixels;
    const { pixels, listener } = this;
    const recolours = this.#recolours;
    let differences = 0;
    for (const end = from + count; from < end; from++, index += step) {
      const after = recolours ? this.colourShowing(stored[from]) : stored[from];
      const before = pixels[index];
      pixels[index] = after;
      differences |= before ^ after;
      if (listener !== undefined && before !== after) listener(index, before, after);
    }
    return differences !== 0;
  }

  #touch(x: number, y: number): void {
    this.tileVersions[(y >> TILE_SHIFT) * this.tilesAcross + (x >> TILE_SHIFT)] = this.version + 1;
    this.#changed = true;
  }
}
