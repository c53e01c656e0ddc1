// Checks what the screen shows between two frames, whatever the order of the drawing.

import type { Interval } from "../align/intervals.ts";
import type { Match, Row } from "../align/rows.ts";
import { MIN_LOOP_NS } from "../align/showings.ts";
import { TurnCounter } from "../loop/turn_counter.ts";
import { isWaypoint, LoopFollower, partedRow, type Waypoint } from "../loop/waypoints.ts";
import type { Reading } from "../meter.ts";
import type { Run } from "../run.ts";
import { NOTICED_NS, REFRESH_NS } from "../visibility.ts";
import { withSameTraffic } from "./same_traffic.ts";
import {
  type ByteRange,
  type Checkpoint,
  type Findings,
  type Stretch,
  StretchComparer,
} from "./stretch_comparer.ts";
import type { Strays } from "./strays.ts";

/** Colours that lasted on one side of an interval, and that the other side did not show there. */
export interface StrayColours {
  readonly kind: "flash" | "blink" | "lost-colour" | "covered";
  readonly interval: Interval;
  readonly stretch: Stretch;
  readonly strays: Strays;
  /** How many later intervals have some too. */
  later: number;
}

export interface BetweenFrames {
  readonly strays: readonly StrayColours[];
  /** The frames that end a loop in which the pictures differed. */
  readonly parted: readonly Row[];
}

/** The first strays of each kind. An interval is played only if it is long enough to have any. */
export async function lookBetweenFrames(
  expected: Run,
  actual: Run,
  intervals: readonly Interval[],
): Promise<BetweenFrames> {
  const drawsNs = (from: Reading, to: Reading): number => to.timeNs - from.resumedNs;
  // A mark says what is meant to be seen. Without one, so does the time for which a colour stays.
  const lostNsOf = ({ to, hasDoubts }: Interval): number => {
    const isMarked = expected.hasMarks && to.expected.frames.at(0)?.endedBy !== "pause";
    return hasDoubts ? REFRESH_NS : isMarked ? Infinity : NOTICED_NS;
  };
  const suspects = intervals.filter((interval) =>
    drawsNs(interval.from.actualAt, interval.to.actualAt) >= REFRESH_NS ||
    drawsNs(interval.from.expected.ended, interval.to.expected.ended) >= lostNsOf(interval)
  );
  const same = await withSameTraffic(expected, actual, suspects);
  if (same.size === suspects.length) return { strays: [], parted: [] };
  await using comparer = new StretchComparer(expected, actual);
  await using turns = new TurnCounter(expected);
  await using loops = new AsyncDisposableStack();
  let follower: LoopFollower | undefined;
  const parted: Row[] = [];
  const found = new Map<StrayColours["kind"], StrayColours>();
  for (const legs of joinLegs(suspects.filter((one) => !same.has(one)))) {
    const [{ from }, { to, hasDoubts }] = [legs[0], legs.at(-1)!];
    const interval = { from, to, hasDoubts };
    let stretch: Stretch = {
      expected: [from.expected.ended.bytes, to.expected.ended.bytes],
      actual: [from.actualAt.bytes, to.actualAt.bytes],
      lostNs: lostNsOf(interval),
    };
    const mayLoop = !isWaypoint(to) && stretch.lostNs < Infinity && to.expected.frames.length > 0 &&
      drawsNs(from.expected.left, to.expected.ended) >= MIN_LOOP_NS;
    if (isWaypoint(to)) {
      const checkpoints = legs.map((leg) => checkpointAt(leg.to as Waypoint));
      stretch = { ...stretch, palette: to.palette, checkpoints };
    } else if (mayLoop && await turns.manyBy(...stretch.expected)) {
      // A loop that ends by itself was aligned and timed as one frame.
      follower ??= loops.use(new LoopFollower(expected, actual));
      const waypoints = await follower.waypoints(from, to.expected, to.actualAt.bytes);
      const last = waypoints.pop();
      if (last?.partedBytes) {
        parted.push(partedRow(to.expected, last, last.partedBytes));
        continue;
      }
      const checkpoints = [...waypoints, { ...to, marginBytes: 0 }].map(checkpointAt);
      stretch = { ...stretch, palette: last?.palette, checkpoints };
    }
    const all = await comparer.compare(stretch);
    for (const kinds of [["flash", "blink"], ["lost-colour", "covered"]] as const) {
      const kind = kinds.find((one) => all[one].pixels.size > 0);
      if (!kind) continue;
      found.getOrInsert(kind, { kind, interval, stretch, strays: all[kind], later: -1 }).later++;
    }
  }
  return { strays: [...found.values()], parted };
}

/** A loop's legs are played as one stretch, since a colour may stray over a waypoint. */
function joinLegs(intervals: readonly Interval[]): Interval[][] {
  const groups: Interval[][] = [];
  for (const interval of intervals) {
    const { from, to } = interval;
    const last = groups.at(-1);
    if (isWaypoint(from) && isWaypoint(to) && last?.at(-1)?.to === from) last.push(interval);
    else groups.push([interval]);
  }
  return groups;
}

function checkpointAt(
  { expected, actualAt, marginBytes }: Match & Pick<Waypoint, "marginBytes">,
): Checkpoint {
  return { expected: expected.ended.bytes, actual: actualAt.bytes, marginBytes };
}

type Part = readonly [Run, ByteRange];

/**
 * Looks in `whole` for each colour that `part` shows for `lastingNs` or ends on, at the same pixel
 * and in order. That is all that can be asked of a half-drawn frame.
 */
export async function lookForPart(
  [part, expected]: Part,
  [whole, actual]: Part,
  lastingNs: number,
): Promise<Findings> {
  await using comparer = new StretchComparer(part, whole);
  return await comparer.compare({ expected, actual, lostNs: lastingNs, isPart: true });
}

export async function isPartOf(part: Part, whole: Part, lastingNs: number): Promise<boolean> {
  return (await lookForPart(part, whole, lastingNs))["lost-colour"].pixels.size === 0;
}
