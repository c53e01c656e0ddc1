// Aligns two runs by their pictures, into frames that were kept, changed, added and removed.

import { readingBetween } from "../meter.ts";
import { NOTICED_NS, REFRESH_NS } from "../visibility.ts";
import { type OpenEnds, pairOff, type Stretch, stretchesOf } from "./pairing.ts";
import { type Side, withPasses } from "./passes.ts";
import { type Match, type Row, rowsOf } from "./rows.ts";
import { isEdge, isFrame, isLoop, type Showing, shownNs } from "./showings.ts";

/** How many doubtful frames of a side may go unpaired on the way to a frame that is beyond doubt. */
const MAX_DOUBTFUL_IN_A_ROW = 64;

type Paired = readonly [expected: Showing, actual: Showing];

export interface Alignment {
  readonly expected: Side;
  readonly actual: Side;
  /** The first is where the comparison starts. */
  readonly matches: readonly Match[];
  readonly rows: readonly Row[];
  /** The run's frames at places where the reference's are not compared. */
  readonly freeFrames: readonly Showing[];
  /** The frames after the last match, which have no rows. */
  readonly rest: Stretch<Showing>;
}

export async function align(
  givenExpected: Side,
  givenActual: Side,
  start: Match,
  openEnds: OpenEnds,
): Promise<Alignment> {
  let [expected, actual] = [givenExpected, givenActual];
  const isMarkedAlike = expected.run.hasMarks === actual.run.hasMarks;
  let stretches = pairedStretches(expected, actual, openEnds);
  // A loop is followed picture by picture later on.
  const hasLeftovers = stretches.some((one) =>
    one.expected.some((frame) => !isLoop(expected.run, frame)) ||
    (one.next && one.actual.length > 0)
  );
  if (hasLeftovers || !isMarkedAlike) {
    [expected, actual] = await withPasses(expected, actual);
    stretches = pairedStretches(expected, actual, openEnds);
  }
  stretches = withoutChancePasses(stretches, start, isMarkedAlike, openEnds);

  const [matches, rows, freeFrames] = [[start], [] as Row[], [] as Showing[]];
  for (const stretch of stretches) {
    if (!stretch.next) break;
    const [before, [mine, theirs]] = [matches.at(-1)!, stretch.next];
    const isFree = [mine, ...stretch.expected].some((one) => one.followsFreeStretch);
    const since = isFree ? "other-frames" : contentOf(stretch, [before.expected, before.actual]);
    if (since === "other-frames") {
      for (const row of rowsOf(stretch, before, actual.run)) {
        if (isFree && row.status === "added") freeFrames.push(row.actual!);
        else rows.push(row);
      }
    }
    const dueBytes = before.actualAt.bytes + mine.ended.bytes - before.expected.ended.bytes;
    const actualAt = isFrame(theirs) && isMarkedAlike
      ? theirs.ended
      : readingBetween(theirs.firstSeen, theirs.lastSeen, dueBytes);
    const match: Match = { expected: mine, actual: theirs, actualAt, since };
    matches.push(match);
    rows.push({ status: "kept", expected: mine, actual: theirs, match });
  }
  return { expected, actual, matches, rows, freeFrames, rest: stretches.at(-1)! };
}

function pairedStretches(expected: Side, actual: Side, openEnds: OpenEnds): Stretch<Showing>[] {
  const pairs = pairOff(expected.showings, actual.showings, openEnds);
  return Array.from(stretchesOf(expected.showings, actual.showings, pairs), (stretch) => ({
    expected: stretch.expected.filter(isFrame),
    actual: stretch.actual.filter(isFrame),
    next: stretch.next,
  }));
}

/**
 * Doubtful frames may go unpaired on the way to one that is beyond doubt. In a loop that never
 * rests every frame is doubtful, and just one may, between two at which both sides paused.
 */
function contentOf({ expected, actual, next }: Stretch<Showing>, before: Paired): Match["since"] {
  if (expected.length + actual.length === 0) return "nothing";
  if (!next) return "other-frames";
  const isEnclosed = [...before, ...next].every((one) => isFrame(one) || isEdge(one));
  const allowed = next.every(({ doubt }) => !doubt) ? MAX_DOUBTFUL_IN_A_ROW : Number(isEnclosed);
  const isExcused = [expected, actual].every((side) =>
    side.every(({ doubt }) => doubt) &&
    side.filter(({ doubt }) => doubt !== "empty").length <= allowed
  );
  return isExcused ? "doubtful" : "other-frames";
}

/**
 * A frame with one thing more passes through the frame without it, and so does a loop that pauses
 * at the wrong moment. Such a pair is undone, so that the two frames stand for each other.
 */
function withoutChancePasses(
  stretches: readonly Stretch<Showing>[],
  start: Match,
  isMarkedAlike: boolean,
  openEnds: OpenEnds,
): Stretch<Showing>[] {
  const isGlimpse = (pass: Showing, frame: Showing): boolean =>
    !isFrame(pass) && shownNs(pass) < REFRESH_NS && (isMarkedAlike || shownNs(frame) >= REFRESH_NS);
  const countsOf = (stretch: Stretch<Showing>, before: Paired): number[] =>
    [stretch.expected, stretch.actual].map((side) =>
      contentOf(stretch, before) === "doubtful"
        ? 0
        : side.length - Number(side.at(-1)?.doubt === "unfinished")
    );

  const kept = [stretches[0]];
  for (const stretch of stretches.slice(1)) {
    const before = kept.at(-1)!;
    const [mine, theirs] = before.next!;
    if (isFrame(mine) && isFrame(theirs)) {
      kept.push(stretch);
      continue;
    }
    const earlier = kept.at(-2)?.next ?? [start.expected, start.actual];
    const [removed, added] = countsOf(stretch, before.next!);
    const [removedBefore, addedBefore] = countsOf(before, earlier);
    const surplus = added + addedBefore - removed - removedBefore;
    const mayGoOn = !stretch.next && openEnds.actual && removed === 0 && shownNs(mine) < NOTICED_NS;
    // A run that ends fewer frames than the reference may have no surplus, and still one too many.
    const hasOneMore = !mayGoOn && (surplus > 0 || (!isMarkedAlike && added > 0));
    const mayStop = !stretch.next && openEnds.expected && added === 0 &&
      shownNs(theirs) < NOTICED_NS;
    const isChance = (hasOneMore && isGlimpse(theirs, mine)) ||
      (!mayStop && surplus < 0 && isGlimpse(mine, theirs)) ||
      (stretch.next && isMovedPause(before.next!, stretch.next));
    if (!isChance) {
      kept.push(stretch);
      continue;
    }
    for (const one of [mine, ...stretch.expected]) if (isFrame(one)) before.expected.push(one);
    for (const one of [theirs, ...stretch.actual]) if (isFrame(one)) before.actual.push(one);
    kept[kept.length - 1] = { ...before, next: stretch.next };
  }
  return kept;
}

/** Whether the reference pauses only at one of two neighbouring pictures, and the run at the other. */
function isMovedPause(first: Paired, second: Paired): boolean {
  const pausesAlone = (frame: Showing, pass: Showing): boolean =>
    !isFrame(pass) && !frame.doubt && shownNs(frame) >= REFRESH_NS / 4 &&
    shownNs(pass) < shownNs(frame) / 4;
  return [[first, second], [second, first]].some(([[mine, passed], [alsoPassed, theirs]]) =>
    pausesAlone(mine, passed) && pausesAlone(theirs, alsoPassed) &&
    shownNs(theirs) >= shownNs(mine) / 2
  );
}
