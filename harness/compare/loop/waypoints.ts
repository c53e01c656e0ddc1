// A loop that never pauses ends no frames. Pictures that both runs pass through stand in for them.

import { formatMoment, NS_PER_MS } from "../../basics/units.ts";
import type { Match, Row } from "../align/rows.ts";
import { passing, type Showing } from "../align/showings.ts";
import type { PixelPalettes } from "../between/glimpses.ts";
import type { Run } from "../run.ts";
import { eachMeeting, type Meeting, stayedNs } from "./meetings.ts";
import { Pictures } from "./pictures.ts";
import { TurnCounter } from "./turn_counter.ts";

/** Over less than this, another drawing order could explain why a picture comes later. */
export const MIN_LEG_NS = 250 * NS_PER_MS;
/** The meetings in this much time compete to be a waypoint. */
const CHOICE_NS = 100 * NS_PER_MS;
const MARGIN_TURNS = 1.5;

/** The most that lies between two meetings: of the reference's bytes, and of each side's time. */
interface Gaps {
  readonly turnBytes: number;
  readonly turnNs: number;
  readonly actualTurnNs: number;
}

const NO_GAPS: Gaps = { turnBytes: 0, turnNs: 0, actualTurnNs: 0 };

/** A match inside a loop. The way to it from the match before is a leg. */
export interface Waypoint extends Match, Gaps {
  /** The leg has just the reference's pictures, each for about as long. */
  readonly isInStep: boolean;
  /** In another order, a picture may come a turn sooner. So much of the reference is in doubt. */
  readonly marginBytes: number;
  /** If the runs go on from here to differ, the reference's count of bytes by which they do. */
  readonly partedBytes?: number;
  /** Of the run. */
  readonly palette: PixelPalettes;
}

export function isWaypoint(match: Match): match is Waypoint {
  return "turnBytes" in match;
}

/** The way to a meeting from the last that was chosen. */
interface Leg extends Gaps {
  readonly end: Meeting;
  readonly partedBytes?: number;
}

/** Loops must come in order. Declare it with `await using`. */
export class LoopFollower implements AsyncDisposable {
  readonly #mine: Pictures;
  readonly #theirs: Pictures;
  readonly #turns: TurnCounter;

  constructor(private readonly expected: Run, actual: Run) {
    [this.#mine, this.#theirs] = [new Pictures(expected), new Pictures(actual)];
    this.#turns = new TurnCounter(expected);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const part of [this.#mine, this.#theirs, this.#turns]) await part[Symbol.asyncDispose]();
  }

  /** From a match to the end of the reference's `loop`, in the run as far as `actualBytes`. */
  async waypoints(from: Match, loop: Showing, actualBytes: number): Promise<Waypoint[]> {
    const [{ expected }, mine, theirs] = [this, this.#mine, this.#theirs];
    mine.keepTo(from.expected.ended.bytes, loop.ended.bytes);
    theirs.keepTo(from.actualAt.bytes, actualBytes);
    const legs = await legsOf(mine, theirs, this.#turns, from.expected.left.resumedNs);
    const bytesAt = (nth: number): number =>
      nth < 0 ? from.expected.ended.bytes : legs.at(nth)?.end.expected.firstSeen.bytes ?? Infinity;
    const isInStep = (nth: number): boolean =>
      legs.at(nth)?.end.departures === (legs[nth - 1]?.end.departures ?? 0);
    return legs.map(({ end, ...leg }, nth) => {
      const { expected: { firstSeen, lastSeen }, actual: shown } = end;
      // A wrong picture keeps the runs apart too, but seldom in two legs running.
      const turnBytes = Math.min(
        leg.turnBytes,
        (legs[nth - 1] ?? legs[1] ?? legs[0]).turnBytes,
      );
      const room = Math.min(bytesAt(nth) - bytesAt(nth - 1), bytesAt(nth + 1) - bytesAt(nth)) / 2;
      const isSure = isInStep(nth + 1) || (legs.length === 1 && turnBytes > room);
      return {
        expected: lastSeen.bytes === expected.end.bytes
          ? loop
          : { ...passing(loop.hash, firstSeen), frames: loop.frames },
        actual: passing(loop.hash, shown.firstSeen, shown.lastSeen),
        actualAt: shown.firstSeen,
        since: "doubtful",
        isInStep: isInStep(nth),
        ...leg,
        turnBytes,
        marginBytes: isSure ? 0 : Math.min(MARGIN_TURNS * turnBytes, room),
        palette: theirs.palette,
      };
    });
  }
}

/** The loop's frame as changed, with the picture that the reference has after so many `bytes`. */
export function partedRow(loop: Showing, match: Match, bytes: number): Row {
  const expected = { ...loop, ended: { ...loop.ended, bytes } };
  const actualBytes = match.actualAt.bytes + bytes - match.expected.ended.bytes;
  const since = formatMoment(match.actualAt.timeNs);
  const reason = `In this loop, the pictures differ from ${since} on.`;
  return { status: "changed", expected, actualBytes, match, reason };
}

/** The last ends at the last meeting, and only a lone one may be short. */
async function legsOf(
  mine: Pictures,
  theirs: Pictures,
  turns: TurnCounter,
  startNs: number,
): Promise<Leg[]> {
  // A half-drawn picture may equal a finished one by chance. One that stays on both sides is surer.
  const weightOf = (one: Meeting): number => Math.min(stayedNs(one.expected), stayedNs(one.actual));
  const legs: Leg[] = [];
  let [best, last]: (Meeting | undefined)[] = [];
  let gaps = NO_GAPS;
  const isLater = ({ expected }: Meeting, ns: number): boolean =>
    expected.firstSeen.timeNs - (legs.at(-1)?.end.expected.firstSeen.timeNs ?? startNs) >= ns;
  const partedBytes = await eachMeeting(mine, theirs, turns, (meeting) => {
    const gap = last ? gapBetween(last, meeting) : NO_GAPS;
    gaps = wider(gaps, gap);
    last = meeting;
    if (best && isLater(meeting, MIN_LEG_NS + CHOICE_NS)) {
      legs.push({ end: best, ...gaps });
      [best, gaps] = [undefined, gap];
    }
    if (!isLater(meeting, MIN_LEG_NS)) return;
    if (!best || weightOf(meeting) > weightOf(best)) best = meeting;
  });
  if (!best) gaps = wider(gaps, legs.pop() ?? NO_GAPS);
  return last ? [...legs, { end: last, ...gaps, partedBytes }] : [];
}

function gapBetween(from: Meeting, to: Meeting): Gaps {
  return {
    turnBytes: to.expected.firstSeen.bytes - from.expected.firstSeen.bytes,
    turnNs: to.expected.firstSeen.timeNs - from.expected.firstSeen.timeNs,
    actualTurnNs: to.actual.firstSeen.timeNs - from.actual.firstSeen.timeNs,
  };
}

function wider(one: Gaps, other: Gaps): Gaps {
  return {
    turnBytes: Math.max(one.turnBytes, other.turnBytes),
    turnNs: Math.max(one.turnNs, other.turnNs),
    actualTurnNs: Math.max(one.actualTurnNs, other.actualTurnNs),
  };
}
