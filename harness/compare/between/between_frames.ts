// Checks what the screen shows between two frames, whatever the order of the drawing.

import type { Interval } from "../align/intervals.ts";
import { isWaypoint, type Waypoint } from "../loop/waypoints.ts";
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

/** The first strays of each kind. An interval is played only if it is long enough to have any. */
export async function lookBetweenFrames(
  expected: Run,
  actual: Run,
  intervals: readonly Interval[],
): Promise<StrayColours[]> {
  const drawsNs = (from: Reading, to: Reading): number => to.timeNs - from.resumedNs;
  // A mark says what is meant to be seen. Without one, so does the time for which a colour stays.
  const lostNsOf = ({ to, hasDoubts }: Interval): number => {
    const isMarked = expected.hasMarks && to.expected.frames[0]?.endedBy !== "pause";
    return hasDoubts ? REFRESH_NS : isMarked ? Infinity : NOTICED_NS;
  };
  const suspects = intervals.filter((interval) =>
    drawsNs(interval.from.actualAt, interval.to.actualAt) >= REFRESH_NS ||
    drawsNs(interval.from.expected.ended, interval.to.expected.ended) >= lostNsOf(interval)
  );
  const same = await withSameTraffic(expected, actual, suspects);
  if (same.size === suspects.length) return [];
  await using comparer = new StretchComparer(expected, actual);
  const found = new Map<StrayColours["kind"], StrayColours>();
  for (const legs of joinLegs(suspects.filter((one) => !same.has(one)))) {
    const [{ from }, { to, hasDoubts }] = [legs[0], legs.at(-1)!];
    const interval = { from, to, hasDoubts };
    const stretch: Stretch = {
      expected: [from.expected.ended.bytes, to.expected.ended.bytes],
      actual: [from.actualAt.bytes, to.actualAt.bytes],
      lostNs: lostNsOf(interval),
      ...isWaypoint(to) &&
        { palette: to.palette, checkpoints: legs.map((leg) => checkpointAt(leg.to as Waypoint)) },
    };
    const all = await comparer.compare(stretch);
    for (const kinds of [["flash", "blink"], ["lost-colour", "covered"]] as const) {
      const kind = kinds.find((one) => all[one].pixels.size > 0);
      if (!kind) continue;
      found.getOrInsert(kind, { kind, interval, stretch, strays: all[kind], later: -1 }).later++;
    }
  }
  return [...found.values()];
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

function checkpointAt({ expected, actualAt, marginBytes }: Waypoint): Checkpoint {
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
