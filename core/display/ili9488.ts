// The programs' ILI9488 driver.

import type { Board } from "../board.ts";
import type { Rgb565, Surface } from "./surface.ts";

/** Quarter turns from portrait. 1 and 3 are landscape. */
export type Rotation = 0 | 1 | 2 | 3;

const SLPOUT = 0x11;
const DISPON = 0x29;
const CASET = 0x2A;
const PASET = 0x2B;
const RAMWR = 0x2C;
const MADCTL = 0x36;
const COLMOD = 0x3A;
const IFMODE = 0xB0;
const FRMCTR1 = 0xB1;
const INVTR = 0xB4;
const DISCTRL = 0xB6;
const PWCTRL1 = 0xC0;
const PWCTRL2 = 0xC1;
const VMCTRL = 0xC5;
const PGAMCTRL = 0xE0;
const NGAMCTRL = 0xE1;
const SETIMAGE = 0xE9;
const ADJCTRL3 = 0xF7;

const COLUMNS = 320;
const PAGES = 480;
const MADCTL_BY_ROTATION = [0x48, 0x28, 0x88, 0xE8];

// deno-fmt-ignore
const SETTINGS = [
  [PGAMCTRL, 0x00, 0x03, 0x09, 0x08, 0x16, 0x0A, 0x3F, 0x78, 0x4C, 0x09, 0x0A, 0x08, 0x16, 0x1A, 0x0F],
  [NGAMCTRL, 0x00, 0x16, 0x19, 0x03, 0x0F, 0x05, 0x32, 0x45, 0x46, 0x04, 0x0E, 0x0D, 0x35, 0x37, 0x0F],
  [PWCTRL1, 0x17, 0x15],
  [PWCTRL2, 0x41],
  [VMCTRL, 0x00, 0x12, 0x80],
  [MADCTL, MADCTL_BY_ROTATION[0]],
  [COLMOD, 0x66],
  [IFMODE, 0x80],
  [FRMCTR1, 0xA0],
  [INVTR, 0x02],
  [DISCTRL, 0x02, 0x02],
  [SETIMAGE, 0x00],
  [ADJCTRL3, 0xA9, 0x51, 0x2C, 0x82],
];

const BEFORE_RESET_MS = 5;
const RESET_MS = 20;
const AFTER_RESET_MS = 150;
const AFTER_SLPOUT_MS = 120;

/** Three multiplications and divisions in software. Black is the cheapest colour. */
const WIDEN_BLACK_CYCLES = 1617;
const WIDEN_CYCLES = 1886;
/** An estimate for one drawing call: its caller's loop, its arguments and its clipping. */
const CALL_CYCLES = 350;

/**
 * An ILI9488 on four-wire SPI, in 18-bit colour. It sends the bytes of the common Arduino driver,
 * but clips on all four sides. Fractions of a pixel are dropped.
 */
export class Ili9488 implements Surface {
  readonly #board: Board;
  readonly #columns = new Uint8Array(4);
  readonly #pages = new Uint8Array(4);
  /** The last colour used, and its three bytes. */
  #colour: Rgb565 = -1;
  readonly #pixel = new Uint8Array(3);
  /** The commands of any drawing call, each with its data. */
  readonly #drawing = [
    { opcode: CASET, data: this.#columns },
    { opcode: PASET, data: this.#pages },
    { opcode: RAMWR, data: this.#pixel },
  ];
  #width = COLUMNS;
  #height = PAGES;

  /** Sends nothing until {@linkcode Ili9488.init}. */
  constructor(board: Board) {
    this.#board = board;
  }

  /** In pixels, under the present rotation. */
  get width(): number {
    return this.#width;
  }

  /** In pixels, under the present rotation. */
  get height(): number {
    return this.#height;
  }

  /** Resets, configures, wakes and switches on the panel, in portrait. Memory is not cleared. */
  init(): void {
    const board = this.#board;
    board.setReset(false);
    board.delayMs(BEFORE_RESET_MS);
    board.setReset(true);
    board.delayMs(RESET_MS);
    board.setReset(false);
    board.delayMs(AFTER_RESET_MS);
    for (const [opcode, ...parameters] of SETTINGS) this.send(opcode, ...parameters);
    this.send(SLPOUT);
    board.delayMs(AFTER_SLPOUT_MS);
    this.send(DISPON);
    [this.#width, this.#height] = [COLUMNS, PAGES];
  }

  /** Sends any command with its parameters. */
  send(opcode: number, ...parameters: number[]): void {
    this.#board.command(opcode);
    for (const parameter of parameters) this.#board.data(parameter);
  }

  /** Turns later drawing. What is on the glass stays as it is. */
  setRotation(rotation: Rotation): void {
    const madctl = MADCTL_BY_ROTATION[rotation];
    if (madctl === undefined) throw new RangeError(`a rotation is 0 to 3, not ${rotation}`);
    this.send(MADCTL, madctl);
    [this.#width, this.#height] = rotation % 2 === 0 ? [COLUMNS, PAGES] : [PAGES, COLUMNS];
  }

  /** Sets one pixel in 14 bytes. As in the Arduino driver, its window is two pixels square. */
  drawPixel(x: number, y: number, colour: Rgb565): void {
    this.#board.spend(CALL_CYCLES);
    if (!(x >= 0 && x < this.#width && y >= 0 && y < this.#height)) return;
    this.#widen(colour);
    this.#draw(x, y, x + 1, y + 1, 1);
  }

  /** Fills a rectangle in 11 bytes, and three for each pixel on the screen. */
  fillRect(x: number, y: number, width: number, height: number, colour: Rgb565): void {
    this.#board.spend(CALL_CYCLES);
    const left = Math.max(Math.floor(x), 0);
    const top = Math.max(Math.floor(y), 0);
    const columns = Math.min(Math.floor(x) + Math.floor(width), this.#width) - left;
    const rows = Math.min(Math.floor(y) + Math.floor(height), this.#height) - top;
    if (!(columns > 0 && rows > 0)) return;
    this.#widen(colour);
    this.#draw(left, top, left + columns - 1, top + rows - 1, columns * rows);
  }

  /** Fills the whole screen, in 460,811 bytes. */
  fillScreen(colour: Rgb565): void {
    this.fillRect(0, 0, this.#width, this.#height, colour);
  }

  /** Opens a window, and sends the last colour `count` times. */
  #draw(left: number, top: number, right: number, bottom: number, count: number): void {
    const board = this.#board, drawing = this.#drawing;
    setRange(this.#columns, left, right);
    setRange(this.#pages, top, bottom);
    for (let nth = 0; nth < drawing.length; nth++) {
      const { opcode, data } = drawing[nth];
      board.command(opcode);
      board.repeatData(data, opcode === RAMWR ? count : 1);
    }
  }

  /** Widening costs four times a pixel's 14 bytes, so it is done only when the colour changes. */
  #widen(colour: Rgb565): void {
    if (colour === this.#colour) return;
    this.#colour = colour;
    this.#board.spend(colour === 0 ? WIDEN_BLACK_CYCLES : WIDEN_CYCLES);
    this.#pixel[0] = (colour >> 11 & 31) * 255 / 31;
    this.#pixel[1] = (colour >> 5 & 63) * 255 / 63;
    this.#pixel[2] = (colour & 31) * 255 / 31;
  }
}

function setRange(range: Uint8Array, first: number, last: number): void {
  range[0] = first >> 8;
  range[1] = first;
  range[2] = last >> 8;
  range[3] = last;
}
