// The rules about memory writes: their format, and how they fit their window.

import { formatBytes, plural } from "../basics/units.ts";
import type { Decoder } from "../frames/decoder.ts";
import { type CommandRecord, parametersOf } from "../panel/command_record.ts";
import { chipName } from "../panel/controllers.ts";
import { isMemoryWrite, startsWrite } from "../panel/command_kinds.ts";
import { isWritable } from "../panel/pixel_writer.ts";
import { colmodFor, depthOf, modesAfterReset, windowArea } from "../panel/registers.ts";
import { describeBackwards } from "./command_rules.ts";
import type { CoverageRules } from "./coverage_rules.ts";
import { ExcessPixels, sentColumnEnd } from "./excess_pixels.ts";
import { GarbledPixels, type Write } from "./garbled_pixels.ts";
import type { FindingList, Particulars } from "./finding_list.ts";
import { ShortWrites } from "./short_writes.ts";

/** In a smaller window, two thirds of a payload is as likely to be a shape cut short. */
const SMALLEST_TELLING_AREA = 16;

/** A write that looks wrong so far. A RAMWRC may yet make it right. */
interface Doubt {
  readonly write: Write;
  readonly particulars: Particulars;
}

export class WriteRules {
  #doubt: Doubt | undefined;
  /** Writes and their pixels, since the last reset. */
  count = 0;
  /** The writes among them that filled a window as large as the screen. */
  wholeCount = 0;
  pixelsWritten = 0;
  /** The last write left part of its window unfilled. */
  isUnfinished = false;
  readonly #garbled: GarbledPixels;
  readonly #short: ShortWrites;
  readonly #excess: ExcessPixels;
  readonly #screenArea: number;
  /** Of the last RAMWR and the RAMWRCs after it. */
  #bytes = 0;
  #pixels = 0;
  #hasFilledSoundly = false;
  #endedFrame = false;
  #modesVersion = -1;
  #isSupported = true;
  /** 0 unless the depth is supported, and each pixel has bytes of its own. */
  #pixelBytes = 0;
  /** The bytes a pixel that the firmware may be sending by mistake. */
  #otherPixelBytes = 0;

  constructor(
    private readonly decoder: Decoder,
    private readonly findings: FindingList,
    private readonly coverage: CoverageRules,
  ) {
    this.#short = new ShortWrites(decoder, findings);
    this.#excess = new ExcessPixels(decoder, findings);
    this.#screenArea = decoder.setup.display.width * decoder.setup.display.height;
    this.#garbled = new GarbledPixels(decoder, findings);
  }

  write(command: CommandRecord): void {
    this.#check(command);
    if (this.#endedFrame) this.#lookAtFrame();
  }

  /** A frame's last write is still open when the frame ends, and must be counted first. */
  frame(): void {
    if (isMemoryWrite(this.decoder.panel.command.opcode)) this.#endedFrame = true;
    else this.#lookAtFrame();
  }

  #lookAtFrame(): void {
    this.#endedFrame = false;
    this.settleDoubt();
    this.#garbled.frame();
  }

  /** Lines and text are all lone pixels. After a sound one, the next need only be counted. */
  get expectsLonePixels(): boolean {
    return this.#pixels === 1 && this.#bytes === this.#pixelBytes && this.#doubt === undefined &&
      this.decoder.panel.modesVersion === this.#modesVersion && !this.#garbled.isFollowing &&
      !this.#endedFrame;
  }

  lonePixels(count: number): void {
    this.count += count;
    this.pixelsWritten += count;
    this.isUnfinished = !this.decoder.panel.writer.pointer.filled;
  }

  #check(command: CommandRecord): void {
    const { writer: { pointer }, modesVersion } = this.decoder.panel;
    const isNew = startsWrite(command.opcode);
    if (isNew) {
      this.settleDoubt();
      this.#short.settle();
      this.#bytes = this.#pixels = 0;
    }
    if (command.dataBytes === 0) return;
    if (!isWritable(pointer)) return this.#reportBackwards();
    if (!isNew) this.#checkContinuation();
    if (modesVersion !== this.#modesVersion) this.#followDepth();
    this.#doubt = undefined;
    this.#bytes += command.dataBytes;
    this.#pixels += command.pixels;
    this.count++;
    this.pixelsWritten += command.pixels;
    this.isUnfinished = !pointer.filled;
    const area = windowArea(pointer);
    const fitsOther = this.#bytes === area * this.#otherPixelBytes;
    if (!this.#isSupported || (fitsOther && this.#isOtherDepth(command, area))) {
      return this.#raiseDoubt(area);
    }
    if (this.#pixels === area && area >= SMALLEST_TELLING_AREA) this.#hasFilledSoundly = true;
    if (this.#pixels >= area && area === this.#screenArea) {
      this.wholeCount++;
      this.coverage.wholeWrite(pointer, pointer.drawnMadctl);
    }
    this.#short.check(this.#pixels, this.#bytes);
    if (command.pixelsOutside + command.pixelsSurplus > 0) {
      this.#excess.check(command, this.#pixels);
    }
    if (this.#garbled.isFollowing) this.#garbled.addSound(this.#lastWrite());
  }

  /** The write in doubt has ended for good. */
  settleDoubt(): void {
    if (!this.#doubt) return;
    const { write, particulars } = this.#doubt;
    this.#doubt = undefined;
    this.#garbled.addGarbled(write, particulars);
  }

  end(): void {
    this.settleDoubt();
    this.#short.settle();
    this.#garbled.end();
  }

  #reportBackwards(): void {
    const { pointer, columns, pages } = this.decoder.panel.writer;
    const { columnStart, columnEnd, pageStart, pageEnd } = pointer;
    if (columnStart <= columnEnd && pageStart <= pageEnd) return;
    this.findings.add(
      "window-order",
      "error",
      () =>
        columnStart > columnEnd
          ? describeBackwards("CASET", columnStart, columnEnd, columns)
          : describeBackwards("PASET", pageStart, pageEnd, pages),
    );
  }

  #checkContinuation(): void {
    const { registers: { window }, writer: { pointer } } = this.decoder.panel;
    const isSame = window.columnStart === pointer.columnStart &&
      window.pageStart === pointer.pageStart &&
      window.columnEnd === sentColumnEnd(this.decoder.panel) && window.pageEnd === pointer.pageEnd;
    if (isSame) return;
    this.findings.add("stray-data", "warning", () => ({
      message: "RAMWRC follows a new window with no RAMWR between, so its address is undefined.",
      remedy: "Start each new window with RAMWR (2C).",
    }), "continuation");
  }

  #followDepth(): void {
    const { registers, display, modesVersion } = this.decoder.panel;
    const depth = depthOf(registers.modes.colmod);
    this.#modesVersion = modesVersion;
    this.#isSupported = depth !== undefined && display.controller.depths.includes(depth);
    if (depth === 16) this.#checkRgb565();
    this.#pixelBytes = !this.#isSupported ? 0 : depth === 18 ? 3 : depth === 16 ? 2 : 0;
    this.#otherPixelBytes = depth === 18 || depth === 12 ? 2 : 3;
  }

  /** The display that is drawn takes 16-bit pixels, but the one on the bench may not. */
  #checkRgb565(): void {
    const { controller, recognition } = this.decoder.setup.display;
    const refusing = [controller, ...recognition?.alternatives ?? []]
      .filter(({ depths, converterDepth }) => !depths.includes(16) || converterDepth === 16);
    if (refusing.length === 0 || !this.#isSupported) return;
    this.findings.add("pixel-format", "warning", () => ({
      message: `If this is an ${refusing.map(chipName).join(" or ")} wired straight to SPI, it ` +
        "cannot take these 16-bit pixels, and that is why its screen is white or garbled.",
      remedy: "Then send COLMOD 66 and 3 bytes a pixel. Name the display with --controller.",
    }), "doubt");
  }

  /** A window may be left two thirds full on purpose, so the bytes themselves are weighed. */
  #isOtherDepth(command: CommandRecord, area: number): boolean {
    const bytes = parametersOf(command);
    const [pairs, triples] = [repeatsEvery(2, bytes), repeatsEvery(3, bytes)];
    if (command.pixelsSurplus > 0) return triples || !pairs;
    if (this.#bytes % 3 !== 0) return true;
    if (area < SMALLEST_TELLING_AREA) return false;
    // Black, white and grey read the same at either depth.
    if (pairs && triples) return !this.#hasFilledSoundly;
    // Most drivers leave the two unused bits of each byte clear, which RGB565 does not.
    return pairs || !(triples || bytes.every((byte) => (byte & 3) === 0));
  }

  #lastWrite(): Write {
    const { pointer } = this.decoder.panel.writer;
    return {
      window: { ...pointer },
      madctl: pointer.drawnMadctl,
      pixels: Math.max(1, this.#pixels),
    };
  }

  #raiseDoubt(area: number): void {
    const { display, registers: { modes } } = this.decoder.panel;
    const { controller } = display;
    const depth = depthOf(modes.colmod);
    const usual = controller.depths[0];
    const isAsReset = modes.colmod === modesAfterReset(display).colmod;
    const colmod = `COLMOD ${formatBytes([modes.colmod])}${
      isAsReset ? ", as a reset leaves it," : ""
    }`;
    const advice = `Send COLMOD ${formatBytes([colmodFor(usual)])} and ${
      usual === 18 ? 3 : 2
    } bytes a pixel`;
    const guessed = this.decoder.setup.display.recognition
      ? " If the display has another controller, name it with --controller."
      : "";
    const other = this.#otherPixelBytes === 2 ? "RGB565" : "18-bit pixels";
    const particulars = this.#isSupported
      ? {
        message:
          `A window of ${plural(area, "pixel")} got ${plural(this.#bytes, "byte")}, which is ` +
          `${this.#otherPixelBytes} a pixel: probably ${other}, but ${colmod} sets ${depth}-bit pixels.`,
        remedy: `${advice}, on every path that sends pixels, DMA included.`,
      }
      : {
        message: `${colmod} asks for ${depth ? `${depth}-bit pixels` : "a depth"}, which the ` +
          `${chipName(controller)} cannot take over SPI.`,
        remedy: `${advice}.${guessed}`,
      };
    const place = this.findings.here();
    this.#doubt = { write: this.#lastWrite(), particulars: { ...particulars, place } };
  }
}

function repeatsEvery(period: number, bytes: Uint8Array): boolean {
  return bytes.every((byte, at) => at < period || byte === bytes[at - period]);
}
