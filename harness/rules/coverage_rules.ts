// The rules about parts of the screen that no write reaches, and why.

import type { Rect } from "../basics/rect.ts";
import { formatCount, NS_PER_S, plural } from "../basics/units.ts";
import type { Decoder } from "../frames/decoder.ts";
import { isDrawn, UNKNOWN } from "../panel/colour.ts";
import { type Display, visibleArea } from "../panel/display.ts";
import { windowInFirmware, windowInMemory } from "../panel/evidence.ts";
import { Bounds } from "../panel/image.ts";
import { type AddressWindow, isLit, UNSET, windowSize } from "../panel/registers.ts";
import { rowShownAt, scanOf } from "../panel/scan.ts";
import type { Place, Severity } from "./finding.ts";
import type { FindingList } from "./finding_list.ts";

/** Noise that outlasts both of these is more than a screen that is slow to fill. */
const LASTING_FRAMES = 3;
const LASTING_NS = NS_PER_S;
/** A graphics library with two buffers fills both before it waits. */
const MAX_STALLED_STRIPS = 2;

/** What the other rules know of how the recording began and ended. */
interface Circumstances {
  readonly sawReset: boolean;
  /** The analyser may have stopped before the firmware had finished. */
  readonly mayBeCutShort: boolean;
  /** Since the last reset: all of them, and those that filled a window of the screen's size. */
  readonly writes: number;
  readonly wholeWrites: number;
}

/** A drawing of just the screen's size, in the coordinates of CASET and PASET. */
interface WholeDrawing {
  readonly window: Rect;
  readonly madctl: number;
  readonly place: Place;
}

export class CoverageRules {
  #whenLit: { count: number; place: Place } | undefined;
  /** The frames from the first on that have shown unwritten pixels. */
  #noisy: { count: number; place: Place; frames: number; sinceNs: number; ns: number } | undefined;
  /** No pixel before this one is unwritten. */
  #searchFrom = 0;
  /** The last whole drawing, if it missed the screen, and the first such that a frame showed. */
  #misplaced: WholeDrawing | undefined;
  #shownMisplaced: WholeDrawing | undefined;
  readonly #display: Display;

  constructor(private readonly decoder: Decoder, private readonly findings: FindingList) {
    this.#display = decoder.setup.display;
  }

  /** The display has come on. */
  lit(): void {
    this.#whenLit ??= { count: this.#countUnwritten(), place: this.findings.here() };
  }

  /** A write has filled a window that is as large as the screen. */
  wholeWrite(filled: AddressWindow, madctl: number): void {
    const [width, height] = windowSize(filled);
    const window = { x: filled.columnStart, y: filled.pageStart, width, height };
    const drawn = windowInMemory(window, madctl, this.#display);
    if (!this.#hasScreenSize(drawn)) return;
    const isMisplaced = !this.#isOnScreen(drawn) && this.#display.glassIsSmaller;
    this.#misplaced = isMisplaced ? { window, madctl, place: this.findings.here() } : undefined;
    // A frame's last write is told of only after the frame.
    if (this.decoder.panel.command.frame < this.decoder.panel.registers.frames) {
      this.#noteShown();
    }
  }

  frame(): void {
    const { glass, panel, nowNs } = this.decoder;
    this.#noteShown();
    if (this.#searchFrom === glass.pixels.length) return;
    if (!isLit(panel.registers.modes) || panel.writer.pointer.drawnMadctl === UNSET) return;
    this.#searchFrom = this.#nextUnwritten(this.#searchFrom);
    if (this.#searchFrom === glass.pixels.length) return;
    const noisy = this.#noisy ??= {
      count: this.#countUnwritten(),
      place: this.findings.here(),
      frames: 0,
      sinceNs: nowNs,
      ns: 0,
    };
    noisy.frames++;
    noisy.ns = nowNs - noisy.sinceNs;
  }

  end(circumstances: Circumstances): void {
    const { sawReset, mayBeCutShort } = circumstances;
    const { sizeIsStated, recognition, width, height } = this.#display;
    const sawStart = sawReset || !this.decoder.setup.lateStart;
    const count = sawStart ? this.#countUnwritten() : 0;
    const isSure = sawReset && !mayBeCutShort;
    const total = formatCount(width * height);
    const doubt = sizeIsStated ? "" : " If the screen is smaller, state it with --module.";
    const remedy = `Clear the whole screen after the init, and check the offset.${doubt}`;
    const noisy = this.#noisy;
    this.#checkOffset(count > 0, isSure);
    if (sawStart) this.#checkStalled(circumstances, count > 0);
    if (count > 0) {
      if (isSure) this.findings.confirmUnwritten();
      const isCertain = isSure && sizeIsStated && !recognition;
      this.findings.add("unwritten-pixels", isCertain ? "error" : "warning", () => ({
        message: `${
          formatCount(count)
        } of ${total} visible pixels were never written, and show noise.`,
        remedy,
      }));
    } else if (sawStart && noisy && noisy.frames >= LASTING_FRAMES && noisy.ns >= LASTING_NS) {
      this.findings.add("unwritten-pixels", "warning", () => ({
        message: `A band of the screen stayed unwritten, and showed noise, for ${noisy.frames} ` +
          `frames. At first it was ${formatCount(noisy.count)} of ${total} pixels.`,
        remedy,
        place: noisy.place,
      }));
    } else if (this.#whenLit?.count) {
      const { count, place } = this.#whenLit;
      this.findings.add("unwritten-pixels", "note", () => ({
        message: `The display came on with ${plural(count, "visible pixel")} unwritten.`,
        remedy: "Nearly every driver does this. For no flash of noise, clear before DISPON.",
        place,
      }));
    }
  }

  #noteShown(): void {
    if (this.#misplaced && !this.#isScrolledOnScreen(this.#misplaced)) {
      this.#shownMisplaced ??= this.#misplaced;
    }
  }

  /** Some drivers scroll by the offset, and add none to their windows. */
  #isScrolledOnScreen({ window, madctl }: WholeDrawing): boolean {
    const display = this.#display;
    const scan = scanOf(this.decoder.panel.registers.modes, display);
    const { x, y } = windowInMemory(window, madctl, display);
    const edges = [0, display.height - 1].map((line) => rowShownAt(line, scan, display));
    return scan.scroll !== undefined && x === display.firstColumn && Math.min(...edges) === y;
  }

  #checkOffset(showsNoise: boolean, isSure: boolean): void {
    const usual = this.#display.recognition?.usual;
    const drawing = this.#shownMisplaced ?? this.#misplaced ??
      (showsNoise || usual ? this.#allDrawn() : undefined);
    if (!drawing || (!this.#shownMisplaced && this.#isScrolledOnScreen(drawing))) return;
    const { window, madctl, place } = drawing;
    const report = (display: Display, severity: Severity, proviso = ""): void => {
      const { x, y } = windowInFirmware(visibleArea(display), madctl, display);
      if (x === window.x && y === window.y) return;
      this.findings.add("screen-offset", severity, () => ({
        message: `A ${window.width}x${window.height} picture was drawn at column ${window.x}, ` +
          `row ${window.y}. In this rotation, ${proviso ? "the usual" : "the"} screen of that ` +
          `size starts at column ${x}, row ${y}.`,
        remedy: `Start the windows at column ${x} and row ${y}.${proviso}`,
        place,
        explains: ["unwritten-pixels"],
      }));
    };
    const proviso = " If your module has another offset, state it with --size and --offset.";
    const isMisplaced = !this.#isOnScreen(windowInMemory(window, madctl, this.#display));
    if (isMisplaced) {
      report(this.#display, showsNoise && isSure ? "error" : "warning", usual && proviso);
    } else if (usual) report(usual, "warning", proviso);
  }

  /** All that was drawn, if it has just the size of a screen that is smaller than memory. */
  #allDrawn(): WholeDrawing | undefined {
    const { memory: { pixels, columns }, writer: { pointer } } = this.decoder.panel;
    if (!this.#display.glassIsSmaller) return undefined;
    const bounds = new Bounds();
    pixels.forEach((pixel, at) => isDrawn(pixel) && bounds.add(at % columns, at / columns | 0));
    const { rect } = bounds;
    if (!rect || !this.#hasScreenSize(rect)) return undefined;
    const madctl = pointer.drawnMadctl;
    const window = windowInFirmware(rect, madctl, this.#display);
    return { window, madctl, place: this.findings.here() };
  }

  #hasScreenSize({ width, height }: Rect): boolean {
    return width === this.#display.width && height === this.#display.height;
  }

  #isOnScreen({ x, y }: Rect): boolean {
    return x === this.#display.firstColumn && y === this.#display.firstRow;
  }

  #checkStalled({ sawReset, writes, wholeWrites }: Circumstances, showsNoise: boolean): void {
    const { panel: { writer: { pointer }, registers }, nowNs } = this.decoder;
    const strips = writes - wholeWrites;
    if (strips < 1 || strips > MAX_STALLED_STRIPS || !pointer.filled) return;
    const screen = windowInFirmware(visibleArea(this.#display), pointer.drawnMadctl, this.#display);
    const [width, height] = windowSize(pointer);
    const rows = strips * height;
    const isTop = pointer.columnStart === screen.x && width === screen.width &&
      pointer.pageEnd === screen.y + rows - 1 && rows <= screen.height / 2;
    const hasStopped = sawReset && nowNs - registers.busyUntilNs >= LASTING_NS;
    // On a screen that was cleared, the strip may be a title bar.
    if (!isTop || !(showsNoise || hasStopped)) return;
    const severity = !showsNoise ? "note" : hasStopped ? "error" : "warning";
    this.findings.add("stalled-drawing", severity, () => ({
      message: `Drawing stopped after ${strips === 1 ? "one strip" : "two strips"}: the top ` +
        `${plural(rows, "row")} of ${screen.height}.`,
      remedy: "The firmware may be waiting for the end of that transfer. With LVGL, call " +
        "lv_display_flush_ready after each flush. With DMA, enable its interrupt.",
      explains: ["unwritten-pixels"],
    }));
  }

  /** The index of the first visible one from `index` on, or else the count of pixels. */
  #nextUnwritten(index: number): number {
    const { pixels } = this.decoder.glass;
    const { width, round } = this.#display;
    const radius = width / 2;
    for (; index < pixels.length; index++) {
      if (pixels[index] !== UNKNOWN) continue;
      const isHidden = round &&
        Math.hypot(index % width + 0.5 - radius, (index / width | 0) + 0.5 - radius) > radius - 1;
      if (!isHidden) break;
    }
    return index;
  }

  #countUnwritten(): number {
    const { glass } = this.decoder;
    glass.refresh();
    let count = 0;
    for (let at = this.#nextUnwritten(0); at < glass.pixels.length; count++) {
      at = this.#nextUnwritten(at + 1);
    }
    return count;
  }
}
