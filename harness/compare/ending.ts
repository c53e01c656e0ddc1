// Judges how a run ends: with its reference, beyond it, or short of it.

import { formatMoment } from "../basics/units.ts";
import type { Alignment } from "./align/alignment.ts";
import { type Match, type Row, rowsOf } from "./align/rows.ts";
import { edgeAt, type Showing, shownNs } from "./align/showings.ts";
import { type CutFrame, judgeCutFrame } from "./cut_frame.ts";
import { isFinished, judgeEarlyEnd } from "./early_end.ts";
import type { Pace } from "./timing/pace.ts";
import { REFRESH_NS } from "./visibility.ts";

/** How much of the reference's last wait a run must keep to: once it is at rest, and otherwise. */
const SHARE_OF_REST = 0.8;
const SHARE_OF_WAIT = 0.25;

/** Which sides were stopped from outside, at a moment that says nothing of the firmware. */
export interface Stops {
  readonly expected: boolean;
  readonly actual: boolean;
  /** Nothing after the last frame that is compared counts. */
  readonly endsFree: boolean;
}

export interface Ending extends CutFrame {
  /** Where both sides end, if all that follows the last match can be compared. */
  readonly match?: Match;
  readonly freeFrames?: readonly Showing[];
}

export async function judgeEnding(alignment: Alignment, stops: Stops, pace: Pace): Promise<Ending> {
  const { actual, matches, rest } = alignment;
  const rowsWith = (mine: Showing[], theirs: Showing[]): Row[] =>
    rowsOf({ expected: mine, actual: theirs }, matches.at(-1)!, actual.run);
  if (actual.run.crash) {
    // The frames that never came, and the one left half drawn, say nothing more.
    const last = actual.run.frames.length - 1;
    const whole = rest.actual.filter(({ frames }) => frames.at(0)!.index < last);
    return { rows: rowsWith(rest.expected.slice(0, whole.length), whole) };
  }
  const due = rest.expected.filter(isFinished);
  if (due.length === 0) {
    if (stops.endsFree) return { freeFrames: rest.actual };
    if (rest.expected.length === 0) return judgeFurther(alignment, stops);
    return judgeCutFrame(alignment, pace);
  }
  const early = stops.actual && await judgeEarlyEnd(alignment, due, pace);
  if (early) return early;
  // Where one side was cut off, the other's further frames have nothing to stand against.
  const rows = rowsWith(due, stops.expected ? rest.actual.slice(0, due.length) : rest.actual);
  const isFree = stops.endsFree || due.some((one) => one.followsFreeStretch);
  const lastChanged = rows.findLastIndex(({ status }) => status === "changed");
  const isBeyond = ({ status }: Row, nth: number): boolean =>
    status === "added" ? isFree : stops.actual && lastChanged >= 0 && nth > lastChanged;
  return { rows: rows.filter((row, nth) => !isBeyond(row, nth)) };
}

/** The run has shown every frame. Its further ones count if the reference was seen to have none. */
function judgeFurther({ expected, actual, matches, rest }: Alignment, stops: Stops): Ending {
  const match = matches.at(-1)!;
  if (rest.actual.length === 0) {
    const [mine, theirs] = [edgeAt(expected.run.end), edgeAt(actual.run.end)];
    return { match: { expected: mine, actual: theirs, actualAt: theirs.ended, since: "nothing" } };
  }
  const { end, frames } = expected.run;
  const watchedNs = end.resumedNs - match.expected.ended.timeNs;
  const waits = matches.slice(1, -1).filter((one) => shownNs(one.expected) >= REFRESH_NS);
  // A reference that is still sending may be in the middle of a frame that has changed nothing yet.
  const isSending = end.resumedNs - end.timeNs < REFRESH_NS;
  const isAtRest = waits.every((one) => shownNs(one.expected) < watchedNs) &&
    !(isSending &&
      frames.values().some(({ bytes }) => 2 * bytes > end.bytes - match.expected.ended.bytes));
  const busSpeed = match.actualAt.workNs / match.expected.ended.workNs;
  const speed = waits.reduce(
    (least, one) => Math.min(least, shownNs(one.actual) / shownNs(one.expected)),
    isSending && busSpeed < 1 ? busSpeed : 1,
  );
  const leftNs = match.actual.lastSeen.resumedNs;
  const stillNs = watchedNs * speed * (isAtRest ? SHARE_OF_REST : SHARE_OF_WAIT);
  if (!stops.expected || (watchedNs >= REFRESH_NS && leftNs - match.actualAt.timeNs < stillNs)) {
    return { rows: rest.actual.map((one) => ({ status: "added", actual: one, match })) };
  }
  const since = formatMoment(leftNs);
  return { note: `What it draws from ${since} on is not compared: the golden stops before that.` };
}
