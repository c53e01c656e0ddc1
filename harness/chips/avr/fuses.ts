// An AVR's fuses, where the image has them, as it does after avr-libc's `FUSES`.

import type { PowerOn } from "../chip.ts";
import { copyFromImage } from "../firmware_image.ts";

const FUSE_SPACE = 0x820000;
/** For an image with none: a crystal that is not divided, and no watchdog or brown-out reset. */
const ERASED = 0xff;
export const DEFAULT_CRYSTAL_HZ = 16e6;

// The low fuse. A bit is programmed when it is 0.
const CKSEL = 0x0f;
const CKDIV8 = 0x80;
// The high fuse, and the extended one.
const WDTON = 0x10;
const BODLEVEL = 0x07;
const BROWN_OUT_AT_4V3 = 4;

export const RC_OSCILLATOR_HZ = 8e6;
/** By CKSEL, those that are not the board's own crystal or clock. */
const SOURCES_HZ: Readonly<Record<number, number>> = {
  2: RC_OSCILLATOR_HZ,
  3: 128e3,
  4: 32768,
  5: 32768,
};

/** How the chip starts. The board is told of fuses that are not emulated. */
export function readFuses({ image, board, clockHz = DEFAULT_CRYSTAL_HZ }: PowerOn): {
  sourceHz: number;
  /** CLKPR's value after a reset. */
  prescaler: number;
  forcesWatchdog: boolean;
} {
  const fuses = new Uint8Array(3).fill(ERASED);
  copyFromImage(image, FUSE_SPACE, fuses);
  const [low, high, extended] = fuses;
  if ((extended & BODLEVEL) === BROWN_OUT_AT_4V3) {
    board.unmodelled("a brown-out reset at 4.3 V, which stops a 3.3 V board");
  }
  return {
    sourceHz: SOURCES_HZ[low & CKSEL] ?? clockHz,
    prescaler: low & CKDIV8 ? 0 : 3,
    forcesWatchdog: !(high & WDTON),
  };
}
