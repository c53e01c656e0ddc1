// Finds where a run sends just the reference's bytes with its pauses, and so can show nothing new.

import type { Interval } from "../align/intervals.ts";
import { isEdge, type Showing } from "../align/showings.ts";
import { isWaypoint } from "../loop/waypoints.ts";
import { Meter } from "../meter.ts";
import type { Run } from "../run.ts";

/** A place in the run, and the hash that the bytes up to it must have. The first of each has none. */
interface Check {
  readonly interval: Interval;
  readonly bytes: number;
  readonly hash?: number;
}

/** Where the run has other frames than the reference, it reads its bytes again, and decodes none. */
export async function withSameTraffic(
  expected: Run,
  actual: Run,
  intervals: readonly Interval[],
): Promise<Set<Interval>> {
  const same = new Set<Interval>();
  const checks: Check[] = [];
  for (const interval of intervals) {
    const { from, to } = interval;
    if (isWaypoint(to)) {
      if (to.isInStep) same.add(interval);
      continue;
    }
    const shift = from.actualAt.bytes - from.expected.ended.bytes;
    if (to.actualAt.bytes - to.expected.ended.bytes !== shift) continue;
    const mine = framesBetween(expected, from.expected, to.expected);
    if (mine.length === 0) continue;
    const theirs = framesBetween(actual, from.actual, to.actual);
    const isCutAlike = theirs.length === mine.length &&
      [from, to].every((match) => match.actualAt === match.actual.ended);
    if (!isCutAlike) {
      checks.push({ interval, bytes: from.actualAt.bytes });
      for (const index of mine) {
        const { bytes } = expected.readings.at(index) ?? expected.end;
        checks.push({ interval, bytes: bytes + shift, hash: expected.byteHashes[index] });
      }
    } else if (
      mine.some((one, nth) => expected.byteHashes[one] !== actual.byteHashes[theirs[nth]])
    ) {
      continue;
    }
    same.add(interval);
  }
  if (checks.length > 0) await makeChecks(actual, checks, (interval) => same.delete(interval));
  return same;
}

/** Their indexes. What follows the last frame counts as one more. */
function framesBetween(run: Run, from: Showing, to: Showing): number[] {
  const before = isEdge(from) ? -1 : from.frames.at(0)?.index ?? Infinity;
  const last = isEdge(to) ? run.frames.length : to.frames.at(0)?.index ?? -1;
  return Array.from({ length: Math.max(0, last - before) }, (_, nth) => before + 1 + nth);
}

async function makeChecks(
  { playback }: Run,
  checks: readonly Check[],
  failed: (interval: Interval) => void,
): Promise<void> {
  const meter = new Meter();
  let [next, passedBytes] = [0, 0];
  const takeReadings = (): void => {
    for (; checks[next]?.bytes <= passedBytes; next++) {
      const { interval, bytes, hash } = checks[next];
      const isThere = meter.read(bytes).bytes === bytes;
      const taken = meter.takeHash();
      if (!isThere || (hash ?? taken) !== taken) failed(interval);
    }
  };
  for await (const batch of playback.batches(true)) {
    passedBytes += batch.bytes.length;
    meter.measure(batch, takeReadings);
    if (next === checks.length) break;
  }
}
