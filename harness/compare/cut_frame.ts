// Judges a last frame that the reference's stop cut in half, where the run never shows that picture.

import type { Alignment } from "./align/alignment.ts";
import type { Row } from "./align/rows.ts";
import { isPauselessLoop } from "./align/showings.ts";
import { isPartOf, whereCovered } from "./between/between_frames.ts";
import type { ByteRange } from "./between/stretch_comparer.ts";
import { firstChangedByte } from "./changed_bytes.ts";
import { type EarlyEnd, isFinished } from "./early_end.ts";
import { nameFrame } from "./outcome.ts";
import { isMeasured } from "./run.ts";
import { lagProblem } from "./timing/lapses.ts";
import type { Pace } from "./timing/pace.ts";
import { NOTICED_NS, REFRESH_NS } from "./visibility.ts";

/** A run that has sent this many times the bytes of the half frame has had its chance at it. */
const AMPLE_BYTES_RATIO = 1.4;
/** In a loop that never pauses, another drawing order can explain only what comes after this. */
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
  const mine: ByteRange = [match.expected.ended.bytes, expected.end.bytes];
  const [from, bytes] = [match.actualAt.bytes, mine[1] - mine[0]];
  const ample = rest.actual.filter((one) => isFinished(one) && one.ended.bytes - from >= bytes);
  const to = (ample.at(1)?.ended ?? actual.end).bytes;
  const addsNothing = (upTo: number): Promise<boolean> =>
    isPartOf([actual, [from, upTo]], [expected, mine], REFRESH_NS);
  const actualBytes = Math.min(from + bytes, to);
  const changed = (reason?: string): CutFrame => ({
    rows: [{ status: "changed", expected: cut, actualBytes, match, reason }],
  });
  const { index, label } = cut.frames[0];
  const note = `The golden stops in the middle of ${nameFrame(index, label)}, ` +
    "so only the colours drawn so far were compared there.";
  const isLoop = isPauselessLoop(match.expected, cut);

  const lostNs = expected.hasMarks ? Infinity : isLoop ? REFRESH_NS : NOTICED_NS;
  const coveredAt = await whereCovered([expected, mine], [actual, [from, to]], lostNs);
  if (coveredAt === undefined) {
    // In another order, what is missing may be yet to come. A longer run will tell.
    const isStillDrawing = actual.frames.at(-1)?.endedBy === "end" && ample.length === 0 &&
      to - from < AMPLE_BYTES_RATIO * bytes;
    if (isStillDrawing && !isMeasured(actual)) return { stopsEarly: true };
    if (!isStillDrawing || !await addsNothing(to)) return changed();
    return isLoop ? { stopsEarly: true } : { note };
  }
  if (isLoop && !await addsNothing(from + CHECKED_SHARE * (coveredAt.bytes - from))) {
    return changed();
  }
  const problem = isLoop &&
    lagProblem(pace, pace.withoutWaiting(match, expected.end.timeNs, coveredAt.timeNs));
  if (problem) return { problem };
  // Something added looks like something drawn sooner. Only the frames before can tell them apart.
  const { expected: { ended }, actualAt } = matches.at(1) ?? matches[0];
  const { offset = Infinity } =
    await firstChangedByte([expected, ended.bytes], [actual, actualAt.bytes]) ?? {};
  const wasReordered = offset < mine[0] + (isLoop ? bytes / 2 : 0);
  return wasReordered || offset >= mine[1] ? { note } : changed(UNDECIDED);
}
