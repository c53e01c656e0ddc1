// What each frame of a run cost, as the budgets of its counterpart's label count it.

import { type Frame, groupByLabel, sharedHoldsNs, sumNs } from "../../frames/frame.ts";
import type { Alignment } from "../align/alignment.ts";
import type { Match, Row } from "../align/rows.ts";
import { isCutAlike } from "../align/intervals.ts";
import { comparesLabels, isFrame, type Showing } from "../align/showings.ts";
import { costOf, costsOf, type FrameCost } from "../budgets.ts";
import { isWaypoint } from "../loop/waypoints.ts";
import { isMeasured, type Run } from "../run.ts";
import { drawingOf, type Pace } from "./pace.ts";

/** `isFirstTimed`: the run was seen from the start of its first frame. */
export function costsOfAlignment(
  { expected: { run: expected }, actual: { run: actual }, matches }: Alignment,
  rows: readonly Row[],
  pace: Pace,
  isFirstTimed: boolean,
): FrameCost[] {
  const hasOwnFrames = expected.hasMarks === actual.hasMarks;
  const costs = rows.flatMap(({ status, expected: mine, actual: theirs, actualBytes }) =>
    status !== "kept" && theirs && actualBytes === undefined && comparesLabels(expected, actual)
      ? ownCosts(actual, theirs, mine)
      : []
  );
  // The frame after one that the run does not end may have taken over its drawing.
  const beforeLosses = new Set(
    rows.filter(({ status, actual }) => status !== "kept" && !actual).map(({ match }) => match),
  );
  let from = matches[0];
  for (const to of matches.slice(1)) {
    if (to.since !== "other-frames" && !isFrame(to.expected)) continue;
    if (isWaypoint(to) && to.expected.doubt !== "unfinished") continue;
    const isFirst = from === matches[0];
    const isWhole = (to.since === "nothing" || isWaypoint(to)) && (isFirstTimed || !isFirst);
    const isOwn = to.since === "other-frames"
      ? comparesLabels(expected, actual) && !beforeLosses.has(from)
      : hasOwnFrames && isCutAlike({ from, to }) && !(isFirst && isMeasured(actual));
    if (isOwn) { for (const cost of ownCosts(actual, to.actual, to.expected)) costs.push(cost); }
    else if (isWhole) { for (const cost of estimatedCosts(from, to, pace)) costs.push(cost); }
    from = to;
  }
  return costs;
}

function ownCosts(run: Run, own: Showing, reference?: Showing): FrameCost[] {
  return Array.from(own.frames, (frame, nth) => {
    const counterpart = reference?.frames.at(nth) ?? reference?.frames.at(-1);
    const cost = costOf(frame, counterpart ?? frame);
    if (!counterpart) return cost;
    // A delay that has become too short to count as a hold is still the same wait.
    const lostHoldsNs = sumNs(counterpart.holds) - sharedHoldsNs(counterpart.holds, frame.holds);
    const workNs = run.readings.get(frame.index).workNs -
      (run.readings.get(frame.index - 1)?.workNs ?? 0);
    const timeNs = Math.max(cost.timeNs - lostHoldsNs, Math.min(cost.timeNs, workNs));
    return { ...cost, index: counterpart.index, label: counterpart.label, timeNs };
  });
}

/** The reference's own costs, and what the run took beyond them on the way to the same picture. */
function estimatedCosts(from: Match, to: Match, pace: Pace): FrameCost[] {
  const frames = [...from.expected.frames.values().drop(1), to.expected.frames.at(0)!];
  const costs = frames.map((frame) => ({ ...costOf(frame, frame), actualFrame: undefined }));
  if (frames.some(({ holds, idle }) => holds.length > 0 || idle)) {
    // How long it waited is a matter of its pace. Only its drawing is charged here.
    const { wasNs, isNs, wasBytes, isBytes } = drawingOf({ from, to });
    const last = costs.at(-1)!;
    last.timeNs += Math.max(0, isNs - wasNs);
    last.bytes += Math.max(0, isBytes - wasBytes);
    return costs;
  }
  const { wasNs, isNs } = pace.since(from, to.expected.ended.timeNs, to.actualAt.timeNs);
  const extraNs = isNs - wasNs;
  const extraBytes = to.actualAt.bytes - from.actualAt.bytes -
    (to.expected.ended.bytes - from.expected.ended.bytes);
  const sumOf = (key: "timeNs" | "bytes"): number => costs.reduce((sum, one) => sum + one[key], 0);
  const [allNs, allBytes] = [sumOf("timeNs"), sumOf("bytes")];
  return costs.map((cost) => ({
    ...cost,
    timeNs: cost.timeNs + extraNs * (cost.timeNs / allNs || 0),
    bytes: cost.bytes + Math.round(extraBytes * (cost.bytes / allBytes || 0)),
  }));
}

/**
 * The costs of frames whose pictures are not compared. One with no label of its own takes that of
 * the reference's `free` frames which are most like it in size.
 */
export function costsOfFreeFrames(
  expected: Run,
  actual: Run,
  showings: readonly Showing[],
  free: readonly Frame[],
): FrameCost[] {
  const frames = showings.flatMap((showing) => [...showing.frames]);
  if (comparesLabels(expected, actual)) return [...costsOf(frames, free)];
  // Frames that follow each other with no pause run together, and the lump has no budget.
  const standsAlone = ({ index }: Frame): boolean =>
    [index, index + 1].every((at) =>
      at === 0 || (expected.frames.at(at)?.holds.some(({ place }) => place === "before") ?? true)
    );
  const isCutAlike = expected.hasMarks === actual.hasMarks || actual.playback.setup.frames.cut;
  const typical = [...groupByLabel(free).values()]
    .map((group) => group.toSorted((a, b) => a.bytes - b.bytes)[group.length >> 1]);
  return frames.flatMap((frame) => {
    const distance = ({ bytes }: Frame): number =>
      Math.abs(Math.log((frame.bytes + 1) / (bytes + 1)));
    const [like] = typical.toSorted((a, b) => distance(a) - distance(b));
    if (!like || !(isCutAlike || standsAlone(like))) return [];
    return [{ ...costOf(frame, like), index: like.index, label: like.label }];
  });
}
