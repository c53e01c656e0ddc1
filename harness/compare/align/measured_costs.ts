// What each frame of a capture cost, though nothing on the bus says where a frame ends.

import { clamp } from "../../basics/clamp.ts";
import { Decoder } from "../../frames/decoder.ts";
import {
  type Frame,
  frameTimeNs,
  groupByLabel,
  type Hold,
  sharedHoldsNs,
  sumNs,
} from "../../frames/frame.ts";
import { playAll } from "../../frames/playback.ts";
import type { FrameCost } from "../budgets.ts";
import type { Run } from "../run.ts";
import type { Attempt } from "./attempt.ts";
import { Follower, type Position, type TimedShowing } from "./follower.ts";
import { BEFORE_FIRST_STEP, type Match, pathTo } from "./matcher.ts";
import type { Script, ScriptStep } from "./script.ts";

type Path = readonly Match<TimedShowing>[];

interface Amount {
  readonly timeNs: number;
  readonly bytes: number;
}

const NOTHING: Amount = { timeNs: 0, bytes: 0 };

export async function measuredCosts(
  script: Script,
  { run, follower }: Attempt,
): Promise<FrameCost[]> {
  const path = pathTo(follower.failure?.reached ?? follower.reached);
  const startsLate = follower.start !== BEFORE_FIRST_STEP;
  const stall = follower.failure ? [] : costOfLastHold(script, path.at(-1)!);
  if (run.playback.setup.header.markerChannel) {
    const [first, ...rest] = run.frames;
    return [
      ...costsOfCutFrames(
        script,
        run,
        startsLate || !first ? rest : [fromOrigin(first, follower), ...rest],
      ),
      ...stall,
    ];
  }
  const steps = costsOfSteps(script, path, await sharesOfShowings(script), follower);
  // Nothing says when the first step of a late capture began.
  return [
    ...steps.slice(startsLate ? 1 : 0).flat(),
    ...costsOfFreeFrames(script, run, path),
    ...stall,
  ];
}

/** A capture that ends early, idling where the reference goes on, has spent that on the next frame. */
function costOfLastHold({ steps }: Script, { step, showing }: Match<TimedShowing>): FrameCost[] {
  const next = steps[step + 1]?.frames[0];
  if (!showing || !next || steps[step].heldNs > 0 || steps[step].isFreeAfter) return [];
  const timeNs = showing.end.heldNs - showing.start.heldNs;
  return timeNs > 0 ? [{ index: next.index, label: next.label, timeNs, bytes: 0 }] : [];
}

/** The first frame without the wait for its first byte, and without the waits of its init. */
function fromOrigin(frame: Frame, { origin }: Follower): Frame {
  const isLeading = ({ place }: Hold): boolean => place !== "within";
  const shortWaitNs = (origin?.timeNs ?? 0) - (origin?.heldNs ?? 0);
  const startNs = shortWaitNs + sumNs(frame.holds.filter(isLeading));
  return { ...frame, startNs, holds: frame.holds.filter((hold) => !isLeading(hold)) };
}

/**
 * While a picture stays on the glass, one frame is finishing and the next is starting. This gives
 * the share of that stretch that is the first one's, for each step, as it is in the reference.
 */
async function sharesOfShowings(script: Script): Promise<Map<number, Amount>> {
  const { playback } = script.run;
  const decoder = new Decoder(playback.setup);
  const follower = new Follower(decoder, script);
  const ends: Position[] = [];
  decoder.observe({ frame: ({ endNs }) => void ends.push(follower.positionAt(endNs)) });
  await playAll(playback, decoder);
  return new Map(
    pathTo(follower.reached).flatMap(({ step, showing }) => {
      if (!showing) return [];
      const whole = between(showing.start, showing.end);
      const own = between(showing.start, ends[script.steps[step].frames.at(-1)!.index]);
      const shareOf = (key: keyof Amount): number => clamp(own[key] / whole[key] || 0, 0, 1);
      return [[step, { timeNs: shareOf("timeNs"), bytes: shareOf("bytes") }]];
    }),
  );
}

/** Holds are left out. */
function between(from: Position, to: Position): Amount {
  return {
    timeNs: to.timeNs - from.timeNs - (to.heldNs - from.heldNs),
    bytes: to.bytes - from.bytes,
  };
}

/** A step runs from the end of the one before to its own end, and its frames share it. */
function costsOfSteps(
  script: Script,
  path: Path,
  shares: ReadonlyMap<number, Amount>,
  follower: Follower,
): FrameCost[][] {
  let lastEnd = follower.origin;
  let carried = NOTHING;
  return path.flatMap(({ step: index, showing }, nth) => {
    if (!showing) return [];
    const step = script.steps[index];
    const frames = index === 0
      ? script.run.frames.slice(0, step.frames.at(-1)!.index + 1)
      : step.frames;
    if (index === 0) carried = { timeNs: newEarlyHoldsNs(follower, frames), bytes: 0 };
    const drawing = between(lastEnd ?? showing.start, showing.start);
    const mayHold = step.heldNs > 0 || step.isFreeAfter || nth === path.length - 1;
    const shown = chargedWhileShown(showing, mayHold, follower.holdNs);
    const own = shares.get(index) ?? NOTHING;
    const total = (key: keyof Amount): number =>
      carried[key] + drawing[key] + own[key] * shown[key];
    const follows = index === 0 ? !script.isFreeAtStart : !script.steps[index - 1].isFreeAfter;
    const costs = follows ? share(frames, total("timeNs"), total("bytes")) : [];
    carried = { timeNs: (1 - own.timeNs) * shown.timeNs, bytes: (1 - own.bytes) * shown.bytes };
    lastEnd = showing.end;
    return [costs];
  });
}

/** Pictures before the first whole one are optional, but a stall among them is still a stall. */
function newEarlyHoldsNs({ earlyHolds }: Follower, reference: readonly Frame[]): number {
  const lit = reference.flatMap(({ holds }) => holds).filter(({ place }) => place !== "dark");
  return sumNs(earlyHolds) -
    sharedHoldsNs(earlyHolds, lit.map(({ ns }) => ({ place: "within", ns })));
}

/** A hold is left out only where the reference held too, even if here it falls just short of one. */
function chargedWhileShown({ start, end }: TimedShowing, mayHold: boolean, holdNs: number): Amount {
  const wholeNs = end.timeNs - start.timeNs;
  const excusedNs = mayHold ? end.heldNs - start.heldNs || Math.min(holdNs, wholeNs) : 0;
  return { timeNs: wholeNs - excusedNs, bytes: end.bytes - start.bytes };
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
  path: Path,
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
    [index, index + 1].every((at) =>
      at === 0 || (script.run.frames[at]?.holds.some(({ place }) => place === "before") ?? true)
    );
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
    const { index, label } = counterpart;
    return [{ index, label, timeNs: frameTimeNs(frame, counterpart), bytes: frame.bytes }];
  });
}
