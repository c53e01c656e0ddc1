// Checks what the screen shows between two frames, whatever the order of the drawing.

import type { Interval } from "../align/intervals.ts";
import { isPauselessLoop } from "../align/showings.ts";
import type { Reading } from "../meter.ts";
import type { Run } from "../run.ts";
import { NOTICED_NS, REFRESH_NS } from "../visibility.ts";
import { withSameTraffic } from "./same_traffic.ts";
import {
  type ByteRange,
  type Findings,
  type Strays,
  type Stretch,
  StretchComparer,
} from "./stretch_comparer.ts";

/** Colours that lasted on one side of an interval, and that the other side did not show there. */
export interface StrayColours {
  readonly kind: "flash" | "blink" | "lost-colour";
  readonly interval: Interval;
  readonly stretch: Stretch;
  readonly strays: Strays;
  /** How many later intervals have some too. */
  later: number;
}

export interface BetweenFrames {
  readonly strays: readonly StrayColours[];
  /** Of a loop that never pauses, which has no frames to time. */
  readonly loop?: Pick<Findings, "stills"> & { readonly interval: Interval };
}

/** The first strays of each kind. An interval is played only if it is long enough to have any. */
export async function lookBetweenFrames(
  expected: Run,
  actual: Run,
  intervals: readonly Interval[],
): Promise<BetweenFrames> {
  const drawsNs = (from: Reading, to: Reading): number => to.timeNs - from.resumedNs;
  // A mark says what is meant to be seen. Without one, so does the time for which a colour stays.
  const lostNsOf = ({ from, to, hasDoubts }: Interval): number => {
    const isMarked = expected.hasMarks && to.expected.frames[0]?.endedBy !== "pause";
    const lacksFrames = hasDoubts || (!isMarked && isPauselessLoop(from.expected, to.expected));
    return lacksFrames ? REFRESH_NS : isMarked ? Infinity : NOTICED_NS;
  };
  const suspects = intervals.filter((interval) =>
    drawsNs(interval.from.actualAt, interval.to.actualAt) >= REFRESH_NS ||
    drawsNs(interval.from.expected.ended, interval.to.expected.ended) >= lostNsOf(interval)
  );
  const same = await withSameTraffic(expected, actual, suspects);
  if (same.size === suspects.length) return { strays: [] };
  await using comparer = new StretchComparer(expected, actual);
  const found = new Map<StrayColours["kind"], StrayColours>();
  let loop: BetweenFrames["loop"];
  for (const interval of suspects) {
    if (same.has(interval)) continue;
    const { from, to } = interval;
    const stretch: Stretch = {
      expected: [from.expected.ended.bytes, to.expected.ended.bytes],
      actual: [from.actualAt.bytes, to.actualAt.bytes],
      lostNs: lostNsOf(interval),
    };
    const all = await comparer.compare(stretch);
    if (isPauselessLoop(from.expected, to.expected)) loop = { interval, stills: all.stills };
    for (const kind of [all.flash.pixels.size > 0 ? "flash" : "blink", "lost-colour"] as const) {
      if (all[kind].pixels.size === 0) continue;
      found.getOrInsert(kind, { kind, interval, stretch, strays: all[kind], later: -1 }).later++;
    }
  }
  return { strays: [...found.values()], loop };
}

type Part = readonly [Run, ByteRange];

/**
 * The moment by which `whole` has shown each colour that `part` shows for `lastingNs` or
 * ends on, at the same pixel and in order. That is all that can be asked of a half-drawn frame.
 */
export async function whereCovered(
  [part, expected]: Part,
  [whole, actual]: Part,
  lastingNs: number,
): Promise<Findings["caughtUp"] | undefined> {
  await using comparer = new StretchComparer(part, whole);
  const found = await comparer.compare({ expected, actual, lostNs: lastingNs, isPart: true });
  return found["lost-colour"].pixels.size === 0 ? found.caughtUp : undefined;
}

export async function isPartOf(part: Part, whole: Part, lastingNs: number): Promise<boolean> {
  return await whereCovered(part, whole, lastingNs) !== undefined;
}
