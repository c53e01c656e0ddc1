// Finds where in the golden a capture begins, when it has missed the start. It looks at the panel's
// memory and not at the screen, where scrolling would move every pixel that is known.

import { Decoder } from "../../frames/decoder.ts";
import { type Playback, playWhileNeeded } from "../../frames/playback.ts";
import { UNKNOWN } from "../../panel/colour.ts";
import type { LateStart } from "../../panel/opening.ts";
import { Player } from "../player.ts";
import type { Run } from "../run.ts";
import { termOf } from "./picture_sum.ts";
import type { Showing } from "./showings.ts";

const MAX_CANDIDATES = 4;
const MAX_STARTING_STATES = 4;
const MIN_MOMENTS = 8192;
/** Bounds the steps times the moments, which is the work of one search. */
const MAX_WORK = 2e8;
/** Stands for a scroll position that the capture has not yet set. */
const UNSCROLLED = -1;

const TAKEN_FROM_GOLDEN =
  "No reset or init comes first, so the panel's modes are taken from the golden.";

/** One of the reference's pictures. */
interface Step {
  readonly hash: string;
  readonly sum: number;
  readonly state: LateStart;
}

/** The first changes of a capture's memory, which began unknown. */
interface Opening {
  /** For each moment, the sum of the cells known by then. */
  readonly sums: number[];
  /** For each cell, the moment at which it became known, or -1. */
  readonly knownAt: Int32Array;
}

interface Candidate {
  readonly step: number;
  /** How many steps followed it in the opening, and the last moment at which one was shown. */
  readonly followed: number;
  readonly lastMoment: number;
}

type CellListener = (cell: number, before: number, after: number) => void;

/** The capture as it would be read if the panel stood so when it began. */
export function startingAfter(capture: Playback, { state }: Pick<Step, "state">): Playback {
  const window = capture.opening.windowTakenFrom(state.window);
  const notes = [...capture.setup.header.notes ?? [], TAKEN_FROM_GOLDEN];
  return {
    ...capture,
    setup: { ...capture.setup, lateStart: { modes: state.modes, window }, notes },
  };
}

/** Likewise, and what the capture never draws is as the reference has it in that showing. */
export async function seededAfter(
  capture: Playback,
  reference: Run,
  { ended }: Showing,
): Promise<Playback> {
  await using player = new Player(reference.playback);
  await player.playTo(ended.bytes);
  const { registers, memory } = player.decoder.panel;
  const { setup } = startingAfter(capture, { state: registers });
  return {
    ...capture,
    setup: { ...setup, lateStart: { ...setup.lateStart!, memory: memory.pixels } },
  };
}

/**
 * The showings whose picture most likely fills what the capture leaves unknown. There are none if
 * it shows no whole frame, and the little that it draws would fit several pictures.
 */
export async function likelyStarts(
  reference: Run,
  showings: readonly Showing[],
  capture: Playback,
): Promise<number[]> {
  const { steps, keptBits } = await readSteps(reference, showings);
  const unscrolled = ({ state }: Step): Playback =>
    startingAfter(capture, {
      state: { ...state, modes: { ...state.modes, scrollStart: UNSCROLLED } },
    });
  const byStart = Map.groupBy(steps, (step) => JSON.stringify(unscrolled(step).setup.lateStart));
  const commonest = [...byStart.values()].sort((a, b) => b.length - a.length);
  const mostCommands = reference.frames.values().reduce(
    (most, { commands }) => Math.max(most, commands),
    0,
  );
  const moments = Math.max(MIN_MOMENTS, Math.min(mostCommands, MAX_WORK / steps.length));
  const candidates: Candidate[] = [];
  for (const [step] of commonest.slice(0, MAX_STARTING_STATES)) {
    const opening = await readOpening(unscrolled(step), keptBits, moments);
    const replaced = new Int32Array(opening.sums.length);
    await walk(reference, showings, keptBits, (cell, before, after) => {
      const moment = opening.knownAt[cell];
      if (moment >= 0) replaced[moment] += termOf(cell, after) - termOf(cell, before);
    }, (nth) => {
      const candidate = score(steps, opening.sums, replaced, nth);
      if (candidate.lastMoment >= 0) candidates.push(candidate);
    });
  }
  candidates.sort((a, b) =>
    b.followed - a.followed || b.lastMoment - a.lastMoment || a.step - b.step
  );
  const [best] = candidates;
  const isRival = ({ step, lastMoment }: Candidate): boolean =>
    lastMoment === best.lastMoment && steps[step].hash !== steps[best.step].hash;
  if (best?.followed === 0 && candidates.some(isRival)) return [];
  return [...new Set(candidates.map(({ step }) => step))].slice(0, MAX_CANDIDATES);
}

/** A cell is a pixel of memory. The scroll position is one more, after the last. */
function watchCells(
  decoder: Decoder,
  keptBits: Int32Array | undefined,
  listener: CellListener,
): void {
  const { memory, registers: { modes } } = decoder.panel;
  let scroll = UNKNOWN;
  decoder.observe({
    pixel(cell, before, after): void {
      const kept = keptBits?.[cell] ?? -1;
      if ((before ^ after) & kept) listener(cell, before & kept, after & kept);
    },
    drew(): void {
      const now = modes.scrollStart - UNSCROLLED;
      if (now !== scroll) listener(memory.pixels.length, scroll, scroll = now);
    },
  });
}

/** Plays the reference, and calls back at each showing. */
async function walk(
  { playback }: Run,
  showings: readonly Showing[],
  keptBits: Int32Array | undefined,
  listener: CellListener,
  atShowing: (nth: number, decoder: Decoder) => void,
): Promise<void> {
  const decoder = new Decoder(playback.setup);
  let nth = 0;
  watchCells(decoder, keptBits, listener);
  decoder.observe({
    frame({ index }): void {
      if (index === showings[nth]?.frames.at(0)?.index) atShowing(nth++, decoder);
    },
  });
  await playWhileNeeded(playback, decoder, () => nth === showings.length);
}

async function readSteps(
  reference: Run,
  showings: readonly Showing[],
): Promise<{ steps: Step[]; keptBits?: Int32Array }> {
  let keptBits: Int32Array | undefined;
  if (reference.keptBits) {
    await using player = new Player(reference.playback);
    await player.playTo(Infinity);
    const { glass, panel: { memory } } = player.decoder;
    keptBits = memory.pixels.map((_, cell) => reference.keptBits![glass.indexShowing(cell)] ?? 0);
  }
  const steps: Step[] = [];
  let sum = 0;
  await walk(reference, showings, keptBits, (cell, before, after) => {
    sum = sum + termOf(cell, after) - termOf(cell, before) | 0;
  }, (nth, { panel: { registers: { modes, window } } }) => {
    steps.push({
      hash: showings[nth].hash,
      sum,
      state: { modes: { ...modes }, window: { ...window } },
    });
  });
  return { steps, keptBits };
}

async function readOpening(
  capture: Playback,
  keptBits: Int32Array | undefined,
  moments: number,
): Promise<Opening> {
  const decoder = new Decoder(capture.setup);
  const sums: number[] = [];
  const knownAt = new Int32Array(decoder.panel.memory.pixels.length + 1).fill(-1);
  const isDone = (): boolean => sums.length >= moments;
  let sum = 0;
  watchCells(decoder, keptBits, (cell, before, after) => {
    sum = sum + termOf(cell, after) - termOf(cell, before) | 0;
    if (knownAt[cell] < 0 && !isDone()) knownAt[cell] = sums.length;
  });
  decoder.observe({ drew: () => void (isDone() || sum === (sums.at(-1) ?? 0) || sums.push(sum)) });
  await playWhileNeeded(capture, decoder, isDone);
  return { sums, knownAt };
}

/**
 * Follows the opening as if memory had held `step`, with sums standing in for pictures. For each
 * moment, `replaced` is that step's sum over the cells which the moment makes known.
 */
function score(
  steps: readonly Step[],
  sums: readonly number[],
  replaced: Int32Array,
  step: number,
): Candidate {
  let unreplaced = steps[step].sum;
  let reached = step;
  let [current, next] = [steps[step].sum, steps[step + 1]?.sum ?? steps[step].sum];
  let lastMoment = -1;
  for (let moment = 0; moment < sums.length; moment++) {
    unreplaced = unreplaced - replaced[moment] | 0;
    const sum = unreplaced + sums[moment] | 0;
    while (sum === next && reached + 1 < steps.length) {
      reached++;
      [current, next] = [next, steps[reached + 1]?.sum ?? next];
    }
    if (sum === current) lastMoment = moment;
  }
  return { step, followed: reached - step, lastMoment };
}
