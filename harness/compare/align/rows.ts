// The rows of an alignment, and which frames stand for each other where none is equal.

import type { Reading } from "../meter.ts";
import type { AlignedFrame } from "../outcome.ts";
import type { Run } from "../run.ts";
import { counterparts, type Stretch } from "./pairing.ts";
import type { Showing } from "./showings.ts";

/** A moment at which both sides show the same picture. */
export interface Match {
  readonly expected: Showing;
  readonly actual: Showing;
  /** Where the run stood when the reference ended its frame. */
  readonly actualAt: Reading;
  /** What came since the last match. `doubtful`: frames that only their colours can be asked of. */
  readonly since: "nothing" | "doubtful" | "other-frames";
}

export interface Row {
  readonly status: AlignedFrame["status"];
  readonly expected?: Showing;
  readonly actual?: Showing;
  /** About where the run would show the reference's frame, if it has no picture to match. */
  readonly actualBytes?: number;
  /** The row's own match if it was kept, and otherwise the last one before it. */
  readonly match: Match;
  /** Why it fails, where its pictures do not say. */
  readonly reason?: string;
}

const LIKENESSES: readonly ((showing: Showing) => string)[] = [
  ({ hash }) => hash,
  ({ label, frames: [{ bytes, idle }] }) => `${label} ${bytes - (idle?.bytes ?? 0)}`,
  ({ label }) => `${label}`,
];

/** The rows of the frames after `match` that have no equal on the other side. */
export function rowsOf(stretch: Stretch<Showing>, match: Match, actual: Run): Row[] {
  const mayRunOn = !actual.hasMarks && stretch.expected.length > stretch.actual.length;
  const placed = mayRunOn ? rowsByBytes(stretch, match, actual) : undefined;
  return placed ??
    counterparts(stretch.expected, stretch.actual, LIKENESSES).map(([mine, theirs]) => ({
      status: !mine ? "added" : !theirs ? "removed" : "changed",
      expected: mine,
      actual: theirs,
      match,
    }));
}

/**
 * A run that ends fewer frames has not lost them if it sent the bytes for them. Each frame of the
 * reference then stands for the place that is as far from the last match.
 */
function rowsByBytes(
  { expected, actual, next }: Stretch<Showing>,
  match: Match,
  { end }: Run,
): Row[] | undefined {
  const [from, actualFrom] = [match.expected.ended.bytes, match.actualAt.bytes];
  const wanted = (next?.[0] ?? expected.at(-1)!).ended.bytes - from;
  const sent = (next?.[1].ended ?? end).bytes - actualFrom;
  const frameBytes = (expected.at(-1)!.ended.bytes - from) / expected.length;
  const isShort = sent <= wanted - (expected.length - actual.length) * frameBytes / 2;
  const isCutOff = !next && actual.at(-1)?.doubt === "unfinished";
  if (isShort && !isCutOff && (next || expected.length < 2 * actual.length)) return undefined;
  const scale = next ? sent / wanted : 1;
  const places = expected.map(({ ended }) => actualFrom + (ended.bytes - from) * scale);
  let taken = 0;
  return expected.map((mine, nth) => {
    const endBytes = (places[nth] + (places[nth + 1] ?? Infinity)) / 2;
    const mustTake = actual.length - taken === expected.length - nth;
    const theirs = mustTake || actual[taken]?.ended.bytes <= endBytes ? actual[taken++] : undefined;
    const status = theirs || places[nth] - frameBytes / 2 < end.bytes ? "changed" : "removed";
    const actualBytes = Math.min(Math.round(places[nth]), end.bytes);
    return { status, expected: mine, actual: theirs, actualBytes, match };
  });
}
