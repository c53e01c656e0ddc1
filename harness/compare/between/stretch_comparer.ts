// Plays a stretch of two runs, and follows each pixel through its colours on both.

import { UNKNOWN } from "../../panel/colour.ts";
import type { Span } from "../outcome.ts";
import { aloneTimesCpu, type Run } from "../run.ts";
import { REFRESH_NS } from "../visibility.ts";
import { Blinks } from "./blinks.ts";
import { ColourHistory, type StrayListener } from "./colour_history.ts";
import { StayReader } from "./stay_reader.ts";

/** A long stretch is played in laps of this many stays, and only a few laps are remembered. */
const LAP_STAYS = 1 << 20;
/** So the two sides may drift by this many laps either way. */
const LAPS_OF_DRIFT = 2;
const STEP_BYTES = 1 << 16;

/** A stretch of a run, by its counts of bytes. */
export type ByteRange = readonly [from: number, to: number];

/** The pixels on which a colour strayed, and the first such stay by its number on its side. */
export class Strays {
  readonly pixels: Set<number> = new Set();
  firstStay = Infinity;

  readonly add: StrayListener = (pixel, stay) => {
    this.pixels.add(pixel);
    this.firstStay = Math.min(this.firstStay, stay);
  };
}

export interface Stretch {
  readonly expected: ByteRange;
  readonly actual: ByteRange;
  /** The run must show each colour that stays this long in the reference. */
  readonly lostNs: number;
  /** The reference's stretch is only a part of the run's, and its last colours are owed too. */
  readonly isPart?: boolean;
}

export interface Findings extends Record<"flash" | "blink" | "lost-colour", Strays> {
  /** With `isPart`, where the run drew the last colour that it owed. */
  readonly caughtUp: { readonly bytes: number; readonly timeNs: number };
  /** Where each side's picture stood still for longest. */
  readonly stills: { readonly expected: Span; readonly actual: Span };
}

/** Stretches must come in order. Declare it with `await using`. */
export class StretchComparer implements AsyncDisposable {
  readonly #expected: StayReader;
  readonly #actual: StayReader;
  readonly #history: ColourHistory;
  /** Absent where a chip's arithmetic would make the blinks of a PC build longer. */
  readonly #blinks: readonly [expected: Blinks, actual: Blinks] | undefined;

  constructor(expected: Run, actual: Run) {
    this.#expected = new StayReader(expected);
    this.#actual = new StayReader(actual);
    this.#history = new ColourHistory(this.#expected.pixelCount);
    this.#blinks = aloneTimesCpu(actual, expected)
      ? undefined
      : [new Blinks(this.#expected), new Blinks(this.#actual)];
  }

  async compare(stretch: Stretch): Promise<Findings> {
    const [expected, actual, history] = [this.#expected, this.#actual, this.#history];
    const [blinksBefore, blinksAfter] = this.#blinks ?? [];
    const [flash, blink, lost] = [new Strays(), new Strays(), new Strays()];
    const { lostNs, isPart, expected: [from, to], actual: [actualFrom, actualTo] } = stretch;
    const caughtUp = { bytes: actualFrom, timeNs: 0 };
    await expected.begin(from, (pixel, colour, stayedNs) => {
      history.add(pixel, colour, stayedNs >= lostNs);
      blinksBefore?.note(pixel, colour, stayedNs);
    });
    await actual.begin(actualFrom, (pixel, colour, stayedNs, next) => {
      history.noteShown(pixel, colour);
      if (isPart && history.noteShown(pixel, next)) {
        caughtUp.bytes = actual.bytesBefore;
        caughtUp.timeNs = actual.nowNs;
      }
      blinksAfter?.note(pixel, colour, stayedNs);
      if (stayedNs < REFRESH_NS || isPart) return;
      if (!history.reach(pixel, colour, expected.colourAt(pixel))) flash.add(pixel, actual.stays);
    });

    const scale = isPart ? 1 : (actualTo - actualFrom) / (to - from);
    const laps = [{ bytes: from, stays: 0 }];
    for (let bytes = from + STEP_BYTES; bytes < to; bytes += STEP_BYTES) {
      await expected.player.playTo(bytes);
      if (expected.stays < laps.at(-1)!.stays + LAP_STAYS) continue;
      if (laps.push({ bytes, stays: expected.stays }) <= 2 * LAPS_OF_DRIFT + 1) continue;
      laps.shift();
      await this.#follow(
        Math.min(actualTo, actualFrom + (laps[LAPS_OF_DRIFT].bytes - from) * scale),
      );
      history.forgetUpTo(laps[0].stays, lost.add);
    }
    await expected.player.playTo(to);
    for (const pixel of isPart ? expected.touched : []) {
      const colour = expected.colourAt(pixel);
      history.add(pixel, colour, colour !== UNKNOWN);
    }
    await this.#follow(actualTo);
    history.clear(lost.add);
    if (!isPart) blinksAfter?.tellOfNew(blinksBefore!, blink.add);
    blinksBefore?.clear();
    blinksAfter?.clear();
    const stills = { expected: expected.longestStill, actual: actual.longestStill };
    return { flash, blink, "lost-colour": lost, caughtUp, stills };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#expected[Symbol.asyncDispose]();
    await this.#actual[Symbol.asyncDispose]();
  }

  async #follow(bytes: number): Promise<void> {
    await this.#actual.player.playTo(bytes);
    const { touched } = this.#expected;
    for (let nth = 0; nth < touched.length; nth++) {
      this.#history.noteShown(touched[nth], this.#actual.colourAt(touched[nth]));
    }
  }
}
