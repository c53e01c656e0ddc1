// What each frame of a capture cost, though nothing on the bus says where a frame ends.

import { type Frame, frameTimeNs, groupByLabel } from "../../frames/frame.ts";
import type { FrameCost } from "../budgets.ts";
import type { Run } from "../run.ts";
import type { Attempt } from "./attempt.ts";
import type { Position, TimedShowing } from "./follower.ts";
import { type Match, pathTo } from "./matcher.ts";
import type { Script, ScriptStep } from "./script.ts";

export function measuredCosts(
  script: Script,
  { run, follower }: Attempt,
  holdNs: number,
): FrameCost[] {
  if (run.playback.setup.header.markerChannel) return costsOfCutFrames(script, run, run.frames);
  const path = pathTo(follower.failure?.reached ?? follower.reached);
  return [
    ...costsOfSteps(script, path, holdNs, follower.origin),
    ...costsOfFreeFrames(script, run, path),
  ];
}

/** A step runs from the end of the one before to its own end, and its frames share it. */
function costsOfSteps(
  script: Script,
  path: readonly Match<TimedShowing>[],
  holdNs: number,
  origin: Position,
): FrameCost[] {
  let boundary = origin;
  let excusedNs = 0;
  let stalledNs = 0;
  return path.flatMap(({ step: index, showing }) => {
    if (!showing) return [];
    const step = script.steps[index];
    const isFirst = index === 0;
    const follows = isFirst ? !script.isFreeAtStart : !script.steps[index - 1].isFreeAfter;
    const earlier = isFirst ? script.run.frames.slice(0, step.frames[0].index) : [];
    const frames = follows ? [...earlier, ...step.frames] : [];
    const end = endOf(showing, boundary.bytes + sumOf(frames, (frame) => frame.bytes));
    const timeNs = busyNs(end) - busyNs(boundary) + stalledNs - excusedNs;
    const costs = share(frames, Math.max(0, timeNs), end.bytes - boundary.bytes);
    const heldNs = showing.end.heldNs - showing.start.heldNs;
    stalledNs = step.heldNs > 0 ? 0 : heldNs;
    // The reference's hold may come out just too short to count as one here.
    const isShortHold = step.heldNs > 0 && heldNs === 0;
    excusedNs = isShortHold ? Math.min(holdNs, step.heldNs) : 0;
    boundary = end;
    return costs;
  });
}

function busyNs({ timeNs, heldNs }: Position): number {
  return timeNs - heldNs;
}

/** Bytes that change nothing may end one frame or begin the next: take the reference's split. */
function endOf({ start, end }: TimedShowing, likelyBytes: number): Position {
  const bytes = Math.min(end.bytes, Math.max(start.bytes, likelyBytes));
  const part = (bytes - start.bytes) / (end.bytes - start.bytes || 1);
  const timeNs = start.timeNs + part * (busyNs(end) - busyNs(start));
  return { timeNs, bytes, heldNs: start.heldNs };
}

function sumOf(frames: readonly Frame[], value: (frame: Frame) => number): number {
  return frames.reduce((total, frame) => total + value(frame), 0);
}

/** Equal frames cannot be told apart on the bus, so they share as they did in the reference. */
function share(frames: readonly Frame[], timeNs: number, bytes: number): FrameCost[] {
  const allTimeNs = sumOf(frames, frameTimeNs);
  const allBytes = sumOf(frames, (frame) => frame.bytes);
  return frames.map((frame) => {
    const byBytes = allBytes > 0 ? frame.bytes / allBytes : 1 / frames.length;
    const byTime = allTimeNs > 0 ? frameTimeNs(frame) / allTimeNs : byBytes;
    const { index, label } = frame;
    return { index, label, timeNs: timeNs * byTime, bytes: Math.round(bytes * byBytes) };
  });
}

/** Where pictures are not compared, only holds or a `cut` rule can say where frames end. */
function costsOfFreeFrames(
  script: Script,
  run: Run,
  path: readonly Match<TimedShowing>[],
): FrameCost[] {
  const stretches = path.flatMap(({ step, showing }, nth) => {
    const isFree = (script.steps[step] as ScriptStep | undefined)?.isFreeAfter ??
      script.isFreeAtStart;
    const toNs = path[nth + 1]?.showing?.start.timeNs ?? Infinity;
    return isFree ? [{ fromNs: showing?.end.timeNs ?? 0, toNs }] : [];
  });
  const frames = run.frames.filter(({ endNs }) =>
    stretches.some(({ fromNs, toNs }) => endNs > fromNs && endNs < toNs)
  );
  const costs = costsOfCutFrames(script, run, frames);
  if (run.playback.setup.frames.cut) return costs;
  // Frames that follow each other with no hold run together, and the lump has no budget.
  const isCutAlone = (index: number): boolean =>
    [index, index + 1].every((at) => at === 0 || script.run.frames[at]?.holdBeforeNs !== 0);
  return costs.filter(({ index }) => isCutAlone(index));
}

/** Each frame stands for the reference's next with its picture, or else one of about its size. */
function costsOfCutFrames(script: Script, run: Run, frames: readonly Frame[]): FrameCost[] {
  const { comparedHashes, frames: reference } = script.run;
  const waiting = Map.groupBy(reference.toReversed(), (frame) => comparedHashes[frame.index]);
  const typical = [...groupByLabel(script.freeFrames).values()]
    .map((group) => group.toSorted((a, b) => a.bytes - b.bytes)[group.length >> 1]);
  let next = 0;
  return frames.flatMap((frame) => {
    const same = waiting.get(run.comparedHashes[frame.index]) ?? [];
    while (same.length > 1 && same.at(-1)!.index < next) same.pop();
    const distance = (other: Frame): number =>
      Math.abs(Math.log((frame.bytes + 1) / (other.bytes + 1)));
    const counterpart = same.at(-1) ?? typical.toSorted((a, b) => distance(a) - distance(b))[0];
    if (!counterpart) return [];
    if (same.length > 0) next = counterpart.index + 1;
    // However long the analyser waited for the first byte, that is not the firmware's time.
    const holds = frame.index === 0 ? frame : counterpart;
    const { index, label } = counterpart;
    return [{ index, label, timeNs: frameTimeNs(frame, holds), bytes: frame.bytes }];
  });
}
