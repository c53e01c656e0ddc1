// How long a run may take for what its reference did, and which of its time it answers for.

import { firstIndexAbove } from "../../basics/sorted.ts";
import { NS_PER_MS } from "../../basics/units.ts";
import { timesBytes } from "../../bus/recording.ts";
import type { Expectations } from "../../cases/expectations.ts";
import { type Interval, isCutAlike } from "../align/intervals.ts";
import type { Match } from "../align/rows.ts";
import type { Span } from "../outcome.ts";
import { aloneTimesCpu, isMeasured, type Run } from "../run.ts";
import { REFRESH_NS } from "../visibility.ts";
import { inputReadsNs } from "./input_reads.ts";

export const DEFAULT_SLACK = 0.25;
const MIN_SLACK_NS = NS_PER_MS;
/** How many times as long a chip may take as a PC build, whose arithmetic takes no time. */
const CHIP_RATIO = 4;

const NO_TIME: Span = { startNs: 0, endNs: 0 };

/** One piece of work on both sides: where it lies, and how much of that time counts. */
export interface Times {
  readonly expected: Span;
  readonly actual: Span;
  readonly wasNs: number;
  readonly isNs: number;
}

export function lengthOf({ startNs, endNs }: Span): number {
  return endNs - startNs;
}

function timesOf(expected: Span, actual: Span): Times {
  return { expected, actual, wasNs: lengthOf(expected), isNs: lengthOf(actual) };
}

export class Pace {
  /** Times of the two sides can be set against each other. */
  readonly isComparable: boolean;
  readonly isChipAgainstPc: boolean;
  readonly #slack: number;
  readonly #isPersons: boolean;

  static async of(expected: Run, actual: Run, expectations: Expectations): Promise<Pace> {
    const readsNs = actual.inputsNs.length === 0 ? await inputReadsNs(expected) : [];
    return new Pace(expected, actual, expectations, readsNs);
  }

  private constructor(
    readonly expected: Run,
    readonly actual: Run,
    { slack = DEFAULT_SLACK, pace }: Expectations,
    private readonly readsNs: readonly number[],
  ) {
    const [mine, theirs] = [expected.totals.timing, actual.totals.timing];
    this.isComparable = mine === "waits" ? theirs === mine : timesBytes(mine) && timesBytes(theirs);
    this.isChipAgainstPc = aloneTimesCpu(actual, expected);
    this.#slack = this.isChipAgainstPc ? Math.max(slack, CHIP_RATIO - 1) : slack;
    this.#isPersons = pace === "person";
  }

  get limitInWords(): string {
    return this.isChipAgainstPc
      ? `A chip may take ${1 + this.#slack} times as long as a run on a PC.`
      : `The "slack" allows ${Number((this.#slack * 100).toFixed(1))}% more.`;
  }

  /** The longest that something may take which took the reference `wasNs`. */
  allowedNs(wasNs: number): number {
    return wasNs + Math.max(this.isChipAgainstPc ? REFRESH_NS : MIN_SLACK_NS, wasNs * this.#slack);
  }

  /** All the time from a match to these moments. Before its first byte, an analyser only waited. */
  since({ expected: { ended }, actualAt }: Match, expectedNs: number, actualNs: number): Times {
    const isFirstByte = ended.bytes === 0 && [this.expected, this.actual].some(isMeasured);
    const start = isFirstByte ? "resumedNs" : "timeNs";
    return timesOf({ startNs: ended[start], endNs: expectedNs }, {
      startNs: actualAt[start],
      endNs: actualNs,
    });
  }

  /** From one match to another, less any wait for a person. */
  periodOf(from: Match, to: Match): Times {
    return this.withoutWaiting(from, to.expected.ended.timeNs, to.actualAt.timeNs);
  }

  /** The part of the time from a match to these moments that the firmware answers for. */
  withoutWaiting(from: Match, expectedNs: number, actualNs: number): Times {
    if (this.#isPersons || !this.isComparable) return timesOf(NO_TIME, NO_TIME);
    const period = this.since(from, expectedNs, actualNs);
    const { expected, actual } = period;
    if (this.actual.inputsNs.length === 0) {
      return this.#mayWaitForPerson(from, expected) ? timesOf(NO_TIME, NO_TIME) : period;
    }
    const input = causeIn(this.expected.inputsNs, expected, from.expected.left.resumedNs);
    if (input < 0) return period;
    const [mine, theirs] = [this.expected.inputsNs[input], this.actual.inputsNs[input]];
    // Faster firmware waits longer for an input at a fixed time. A later input is no such wait.
    const isInTime = theirs >= actual.startNs &&
      theirs <= Math.min(actual.endNs, mine + MIN_SLACK_NS);
    if (!isInTime) return period;
    const response = timesOf({ ...expected, startNs: mine }, { ...actual, startNs: theirs });
    // An input that came sooner may only have waited for the same turn of the loop.
    const isAsBefore = theirs < mine - MIN_SLACK_NS && period.isNs <= this.allowedNs(period.wasNs);
    return isAsBefore ? period : response;
  }

  /**
   * A person may let go long after the case did. So the period after a frame waits for one too, if
   * the release came while that frame was drawn, or followed its press before the drawing began.
   * So does the one in which the firmware next looks at its controls.
   */
  #mayWaitForPerson({ expected: { frames, ended } }: Match, period: Span): boolean {
    if (lastIn(this.readsNs, period) >= 0) return true;
    const { inputsNs, readings, start } = this.expected;
    const before = frames.length === 0 ? ended : readings.get(frames.at(0)!.index - 1) ?? start;
    const last = lastIn(inputsNs, { ...period, startNs: before.timeNs });
    const drawnNs = Math.min(ended.timeNs, before.resumedNs);
    return inputsNs[last] >= drawnNs || inputsNs[last - 1] >= before.timeNs;
  }
}

/** The index of the last moment in the span, or -1. */
function lastIn(sortedNs: readonly number[], { startNs, endNs }: Span): number {
  const index = firstIndexAbove(sortedNs, endNs) - 1;
  return sortedNs[index] >= startNs ? index : -1;
}

/**
 * The index of the input that a period's frame answers, or -1. It is the last before the drawing
 * began, since one amid the drawing is mostly a release. If none came so soon, it is the first.
 */
function causeIn(inputsNs: readonly number[], period: Span, drawingStartNs: number): number {
  const before = lastIn(inputsNs, { ...period, endNs: Math.min(period.endNs, drawingStartNs) });
  if (before >= 0) return before;
  const first = firstIndexAbove(inputsNs, period.startNs);
  return inputsNs[first] <= period.endNs ? first : -1;
}

/** Where the run ends no frames of its own, only the least that its drawing can be is known. */
export function drawingOf(
  interval: Pick<Interval, "from" | "to">,
): Times & { readonly wasBytes: number; readonly isBytes: number } {
  const { from, to } = interval;
  const [began, ended] = [from.expected.left, to.expected.ended];
  const [actualBegan, actualEnded] = isCutAlike(interval)
    ? [from.actual.left, to.actual.ended]
    : [from.actual.lastSeen, to.actual.firstSeen];
  return {
    expected: { startNs: began.resumedNs, endNs: ended.timeNs },
    actual: { startNs: actualBegan.resumedNs, endNs: actualEnded.timeNs },
    wasNs: ended.workNs - began.workNs,
    isNs: actualEnded.workNs - actualBegan.workNs,
    wasBytes: ended.bytes - began.bytes,
    isBytes: actualEnded.bytes - actualBegan.bytes,
  };
}
