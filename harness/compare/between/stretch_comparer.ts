// Plays a stretch of two runs, and follows each pixel through its colours on both.

import { UNKNOWN } from "../../panel/colour.ts";
import { aloneTimesCpu, type Run } from "../run.ts";
import { NOTICED_NS, REFRESH_NS } from "../visibility.ts";
import { Blinks } from "./blinks.ts";
import { ColourHistory } from "./colour_history.ts";
import { Glimpses, PixelPalettes } from "./glimpses.ts";
import { StayReader } from "./stay_reader.ts";
import { Strays } from "./strays.ts";
import { UsualColours } from "./usual_colours.ts";

/** A long stretch is played in laps of this many stays, and only a few laps are remembered. */
const LAP_STAYS = 1 << 20;
/** So the two sides may drift by this many laps either way. */
const LAPS_OF_DRIFT = 2;
export const STEP_BYTES = 1 << 16;

/** A stretch of a run, by its counts of bytes. */
export type ByteRange = readonly [from: number, to: number];

/** A place where the sides show the same, though one may be `marginBytes` of the reference ahead. */
export interface Checkpoint {
  readonly expected: number;
  readonly actual: number;
  readonly marginBytes: number;
}

export interface Stretch {
  readonly expected: ByteRange;
  readonly actual: ByteRange;
  /** The run must show each colour that stays this long in the reference. */
  readonly lostNs: number;
  /** The reference's stretch is only a part of the run's, and its last colours are owed too. */
  readonly isPart?: boolean;
  /** The whole run's. With it, brief colours that the run never draws there are missed too. */
  readonly palette?: PixelPalettes;
  /** The last is at its end. Without them, the sides are held together only there. */
  readonly checkpoints?: readonly Checkpoint[];
}

export interface Findings extends Record<"flash" | "blink" | "lost-colour" | "covered", Strays> {
  /** With `isPart`, where the run drew the last colour that it owed. */
  readonly caughtUp: { readonly bytes: number; readonly timeNs: number };
  /** With `isPart`, it lacks only last colours that are too new to tell from a step in drawing. */
  readonly lacksOnlyFresh: boolean;
}

/** Stretches must come in order. Declare it with `await using`. */
export class StretchComparer implements AsyncDisposable {
  readonly #expected: StayReader;
  readonly #actual: StayReader;
  readonly #history: ColourHistory;
  /** Of the reference's stretch. */
  readonly #palette: PixelPalettes;
  /** Absent where a chip's arithmetic would make the blinks of a PC build longer. */
  readonly #blinks: readonly [expected: Blinks, actual: Blinks] | undefined;

  constructor(expected: Run, actual: Run) {
    this.#expected = new StayReader(expected);
    this.#actual = new StayReader(actual);
    this.#history = new ColourHistory(this.#expected.pixelCount);
    this.#palette = new PixelPalettes(this.#expected.pixelCount);
    this.#blinks = aloneTimesCpu(actual, expected)
      ? undefined
      : [new Blinks(this.#expected), new Blinks(this.#actual)];
  }

  async compare(stretch: Stretch): Promise<Findings> {
    const [expected, actual, history] = [this.#expected, this.#actual, this.#history];
    const [blinksBefore, blinksAfter] = this.#blinks ?? [];
    const [flash, blink, lost, covered] = Array.from({ length: 4 }, () => new Strays());
    const { lostNs, isPart, palette, expected: [from, to], actual: [actualFrom, actualTo] } =
      stretch;
    const [gone, added] = [new Glimpses(expected), new Glimpses(actual)];
    const caughtUp = { bytes: actualFrom, timeNs: 0 };
    let isInMargin = false;
    await expected.begin(from, (pixel, colour, stayedNs) => {
      history.add(pixel, colour, stayedNs >= lostNs);
      blinksBefore?.note(pixel, colour, stayedNs);
      usual?.noteExpected(pixel, colour, stayedNs);
      this.#palette.add(pixel, colour);
      if (palette && !isInMargin && stayedNs > 0 && !palette.has(pixel, colour)) {
        gone.add(pixel, stayedNs);
      }
    });
    await actual.begin(actualFrom, (pixel, colour, stayedNs, next) => {
      history.noteShown(pixel, colour);
      if (isPart && history.noteShown(pixel, next)) {
        caughtUp.bytes = actual.bytesBefore;
        caughtUp.timeNs = actual.nowNs;
      }
      blinksAfter?.note(pixel, colour, stayedNs);
      usual?.noteActual(pixel, colour, stayedNs);
      if (stayedNs <= 0 || isPart) return;
      const present = expected.colourAt(pixel);
      if (stayedNs >= REFRESH_NS) {
        if (!history.reach(pixel, colour, present)) flash.add(pixel, actual.stays);
      } else if (colour !== present && !this.#palette.has(pixel, colour)) {
        added.add(pixel, stayedNs);
      }
    });

    const usual = stretch.checkpoints && new UsualColours(expected, actual);

    const end = { expected: to, actual: actualTo, marginBytes: 0 };
    let before = { expected: from, actual: actualFrom, marginBytes: 0 };
    let firstFresh = Infinity;
    for (const next of stretch.checkpoints ?? [end]) {
      isInMargin = false;
      await this.#lead(before, next, isPart, lost);
      if (isPart) firstFresh = this.#oweLastColours(Math.min(lostNs, NOTICED_NS));
      const due = history.count;
      isInMargin = true;
      await expected.player.playTo(next.expected + next.marginBytes);
      usual?.endExpected();
      await this.#follow(next.actual);
      history.forgetUpTo(due, lost.add);
      for (const glimpses of [gone, added]) glimpses.endSpell();
      usual?.tellOfMissed(covered.add);
      before = next;
    }
    history.clear();
    if (!isPart) blinksAfter?.tellOfNew(blinksBefore!, blink.add);
    blinksBefore?.clear();
    blinksAfter?.clear();
    this.#palette.clear(expected.touched);
    return {
      flash: flash.pixels.size > 0 ? flash : added.noticed ?? flash,
      blink,
      "lost-colour": lost.pixels.size > 0 ? lost : gone.noticed ?? lost,
      covered,
      caughtUp,
      lacksOnlyFresh: lost.firstStay >= firstFresh,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#expected[Symbol.asyncDispose]();
    await this.#actual[Symbol.asyncDispose]();
  }

  /** Plays the reference up to what the run must have shown by `to`. The run follows in laps. */
  async #lead(
    from: Checkpoint,
    to: Checkpoint,
    isPart: boolean | undefined,
    lost: Strays,
  ): Promise<void> {
    const expected = this.#expected;
    const scale = isPart ? 1 : (to.actual - from.actual) / (to.expected - from.expected);
    const end = to.expected - to.marginBytes;
    const laps = [{ bytes: from.expected, stays: expected.stays }];
    for (let bytes = from.expected + STEP_BYTES; bytes < end; bytes += STEP_BYTES) {
      await expected.player.playTo(bytes);
      if (expected.stays < laps.at(-1)!.stays + LAP_STAYS) continue;
      if (laps.push({ bytes, stays: expected.stays }) <= 2 * LAPS_OF_DRIFT + 1) continue;
      laps.shift();
      await this.#follow(
        Math.min(to.actual, from.actual + (laps[LAPS_OF_DRIFT].bytes - from.expected) * scale),
      );
      this.#history.forgetUpTo(laps[0].stays, lost.add);
    }
    await expected.player.playTo(end);
  }

  /** Those that have not yet stayed for `lastingNs` come last. It gives the number of the first. */
  #oweLastColours(lastingNs: number): number {
    const reader = this.#expected;
    const owe = (areFresh: boolean): void => {
      for (const pixel of reader.touched) {
        const colour = reader.colourAt(pixel);
        if (reader.ageAt(pixel) < lastingNs !== areFresh) continue;
        this.#history.add(pixel, colour, colour !== UNKNOWN);
      }
    };
    owe(false);
    const firstFresh = this.#history.count;
    owe(true);
    return firstFresh;
  }

  async #follow(bytes: number): Promise<void> {
    await this.#actual.player.playTo(bytes);
    const { touched } = this.#expected;
    for (let nth = 0; nth < touched.length; nth++) {
      this.#history.noteShown(touched[nth], this.#actual.colourAt(touched[nth]));
    }
  }
}
