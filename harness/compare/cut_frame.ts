// Judges a last frame that the reference's stop cut in half, where the run never shows that picture.

import type { Alignment } from "./align/alignment.ts";
import type { Row } from "./align/rows.ts";
import { isLoop } from "./align/showings.ts";
import { isPartOf, lookForPart } from "./between/between_frames.ts";
import type { ByteRange } from "./between/stretch_comparer.ts";
import { firstChangedByte } from "./changed_bytes.ts";
import { type EarlyEnd, isFinished, judgeEarlyEnd } from "./early_end.ts";
import { isWaypoint, partedRow } from "./loop/waypoints.ts";
import { nameFrame } from "./outcome.ts";
import { isMeasured } from "./run.ts";
import { lagProblem } from "./timing/lapses.ts";
import type { Pace } from "./timing/pace.ts";
import { NOTICED_NS, REFRESH_NS } from "./visibility.ts";

/** A run that has sent this many times the bytes of a frame has had its chance at the half one. */
const AMPLE_BYTES_RATIO = 1.4;
/** In many turns of a loop, another drawing order can explain only what comes after this. */
const CHECKED_SHARE = 0.9;

const UNDECIDED = "The golden stops in the middle of this frame, so what the run adds might be " +
  "drawn later in it. If only the order changed, accept it with `spiglass update`.";

export interface CutFrame extends EarlyEnd {
  readonly rows?: readonly Row[];
  readonly note?: string;
}

export async function judgeCutFrame(alignment: Alignment, pace: Pace): Promise<CutFrame> {
  const { expected: { run: expected }, actual: { run: actual }, matches, rest } = alignment;
  const match = matches.at(-1)!;
  const [cut] = rest.expected;
  if (isWaypoint(match) && match.partedBytes) {
    return { rows: [partedRow(cut, match, match.partedBytes)] };
  }
  const mine: ByteRange = [match.expected.ended.bytes, expected.end.bytes];
  const [from, bytes] = [match.actualAt.bytes, mine[1] - mine[0]];
  const ample = rest.actual.filter((one) => isFinished(one) && one.ended.bytes - from >= bytes);
  const to = (ample.at(1)?.ended ?? actual.end).bytes;
  const addsNothing = (upTo: number): Promise<boolean> =>
    isPartOf([actual, [from, upTo]], [expected, mine], REFRESH_NS);
  const { index, label } = cut.frames.at(0)!;
  const passed: CutFrame = {
    note: `The golden stops in the middle of ${nameFrame(index, label)}, ` +
      "so only the colours drawn so far were compared there.",
    rows: isWaypoint(match) ? [{ status: "kept", expected: cut, actual: match.actual, match }] : [],
  };
  const isInLoop = isLoop(expected, cut);
  const hasManyTurns = isInLoop && (!isWaypoint(match) ||
    (bytes > 2 * match.turnBytes &&
      expected.end.timeNs - match.expected.ended.timeNs > NOTICED_NS));
  const changed = (reason?: string): CutFrame => {
    // Where a loop first went wrong says more than its last picture.
    if (hasManyTurns && isWaypoint(match)) {
      return { rows: [partedRow(cut, match, mine[0] + 2 * match.turnBytes)] };
    }
    const actualBytes = Math.min(from + bytes, to);
    return { rows: [{ status: "changed", expected: cut, actualBytes, match, reason }] };
  };
  const { expected: { ended: first }, actualAt: actualFirst } = matches.at(1) ?? matches[0];

  const isOutOfStep = matches.some((one) => isWaypoint(one) && !one.isInStep);
  if (isOutOfStep && expected.end.timeNs - match.expected.ended.timeNs < REFRESH_NS) return passed;

  const lostNs = expected.hasMarks ? Infinity : isInLoop ? REFRESH_NS : NOTICED_NS;
  const found = await lookForPart([expected, mine], [actual, [from, to]], lostNs);
  if (found["lost-colour"].pixels.size > 0) {
    // A run that draws otherwise before may spare an erase that the golden was about to cover.
    const maySpare = found.lacksOnlyFresh &&
      (isOutOfStep || from - actualFirst.bytes !== mine[0] - first.bytes);
    const { wasNs, isNs } = pace.since(match, expected.end.timeNs, actual.end.resumedNs);
    // In another order, what is missing may be yet to come. A longer run will tell.
    const wholeBytes = Math.max(bytes, isInLoop ? 0 : expected.frames.get(index - 1)?.bytes ?? 0);
    const isStillDrawing = actual.frames.at(-1)?.endedBy === "end" && ample.length === 0 &&
      to - from < AMPLE_BYTES_RATIO * wholeBytes;
    if (maySpare) {
      if (isNs < pace.allowedNs(wasNs) && !isMeasured(actual)) return { stopsEarly: true };
    } else if (rest.actual.length === 0) {
      return await judgeEarlyEnd(alignment, [cut], pace) ?? changed();
    } else if (!isStillDrawing) return changed();
    else if (!isMeasured(actual)) return { stopsEarly: true };
    else return !await addsNothing(to) ? changed() : isInLoop ? { stopsEarly: true } : passed;
  }
  if (hasManyTurns) {
    const { bytes: coveredBytes, timeNs } = found.caughtUp;
    if (!await addsNothing(from + CHECKED_SHARE * (coveredBytes - from))) return changed();
    const problem = lagProblem(pace, pace.withoutWaiting(match, expected.end.timeNs, timeNs));
    if (problem) return { problem };
  }
  // Something added looks like something drawn sooner. Only the frames before can tell them apart.
  if (isOutOfStep && !hasManyTurns) return passed;
  const { offset = Infinity } =
    await firstChangedByte([expected, first.bytes], [actual, actualFirst.bytes]) ?? {};
  const wasReordered = offset < mine[0] + (hasManyTurns ? bytes / 2 : 0);
  return wasReordered || offset >= mine[1] ? passed : changed(UNDECIDED);
}
