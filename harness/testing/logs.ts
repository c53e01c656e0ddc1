// Builds display traffic as text logs, and plays it.

import { memorySource } from "../basics/source.ts";
import { formatBytes } from "../basics/units.ts";
import type { Recording } from "../bus/recording.ts";
import { Decoder } from "../frames/decoder.ts";
import type { Frame } from "../frames/frame.ts";
import type { DecodeOptions } from "../frames/decode_options.ts";
import { playAll, type Playback, preparePlayback } from "../frames/playback.ts";
import { formatColour } from "../panel/colour.ts";
import { type Image, uprightImage } from "../panel/image.ts";
import type { RuleReport } from "../rules/finding.ts";
import { Rules } from "../rules/rules.ts";
import { openTextLog } from "../trace/text_log.ts";

export const RED = "FF 00 00";
export const GREEN = "00 FF 00";
export const BLUE = "00 00 FF";
export const BLACK = "00 00 00";
export const WHITE = "FF FF FF";

/** A reset and an init with proper waits. The defaults are an ILI9488 in portrait. */
export function init(madctl = "48", colmod = "66"): string {
  return `clock 8MHz\nreset\nwait 120ms\ncmd 11\nwait 120ms\ncmd 36 ${madctl}\ncmd 3A ${colmod}\ncmd 29\n`;
}

export function window(x: number, y: number, width: number, height: number): string {
  const range = (start: number, size: number): string =>
    formatBytes([start >> 8, start, start + size - 1 >> 8, start + size - 1]);
  return `cmd 2A ${range(x, width)}\ncmd 2B ${range(y, height)}\n`;
}

export function fill(x: number, y: number, width: number, height: number, pixel: string): string {
  return `${window(x, y, width, height)}cmd 2C\ndata ${pixel} x${width * height}\n`;
}

export function dot(x: number, y: number, pixel: string): string {
  return fill(x, y, 1, 1, pixel);
}

/** An ILI9488 in portrait, cleared to black. */
export const CLEARED: string = init() + fill(0, 0, 320, 480, BLACK);

export function logOf(text: string): Promise<Recording> {
  return openTextLog(memorySource("test.spi", text));
}

export async function playbackOf(
  input: string | Recording,
  options?: DecodeOptions,
): Promise<Playback> {
  return preparePlayback("test", typeof input === "string" ? await logOf(input) : input, options);
}

export interface Played {
  readonly decoder: Decoder;
  readonly frames: Frame[];
  /** The last picture, upright. */
  readonly image: Image;
  readonly report: RuleReport;
  /** A pixel of it, as `#ffa600`, `unknown` or `blank`. */
  at(x: number, y: number): string;
}

export async function play(input: string | Recording, options?: DecodeOptions): Promise<Played> {
  const playback = await playbackOf(input, options);
  const decoder = new Decoder(playback.setup);
  const rules = new Rules(decoder);
  const frames = await playAll(playback, decoder);
  const image = uprightImage(decoder.glass);
  const at = (x: number, y: number): string => formatColour(image.pixels[y * image.width + x]);
  return { decoder, frames, image, report: rules.report(), at };
}
