// Budgets: limits on a frame's time and bytes, by label, that only people change.

import { formatCount, formatDuration, NS_PER_MS, plural } from "../basics/units.ts";
import { timesBytes, type Timing } from "../bus/recording.ts";
import type { Budget, Budgets, Expectations } from "../cases/expectations.ts";
import { type Frame, frameTimeNs, groupByLabel, labelKey, percentile95 } from "../frames/frame.ts";
import type { BudgetProblem } from "./outcome.ts";

const HEADROOM = 1.25;
/** With fewer frames, the 95th percentile is just the worst one. */
const MIN_FRAMES_FOR_P95 = 20;

/** What a frame cost, as a budget counts it. */
export interface FrameCost {
  /** Its counterpart in the reference, or else itself. */
  readonly index: number;
  /** Absent where the run ends no frame there, and the cost is worked out from its pictures. */
  readonly actualFrame?: number;
  readonly label: string;
  readonly timeNs: number;
  readonly bytes: number;
}

/** The costs of frames that pair off with the reference's, in order within each label. */
export function* costsOf(
  frames: Iterable<Frame>,
  reference: Iterable<Frame> = [],
): Generator<FrameCost, void> {
  const counterparts = groupByLabel(reference);
  for (const group of counterparts.values()) group.reverse();
  for (const frame of frames) {
    const others = counterparts.get(labelKey(frame.label)) ?? [frame];
    yield costOf(frame, others.length > 1 ? others.pop()! : others[0]);
  }
}

/** The costs of one label's frames. A long run has too many to keep each as an object. */
class Tally {
  readonly timeNs: number[] = [];
  readonly bytes: number[] = [];
  slowest: FrameCost;
  largest: FrameCost;

  constructor(first: FrameCost) {
    this.slowest = this.largest = first;
  }

  add(cost: FrameCost): void {
    this.timeNs.push(cost.timeNs);
    this.bytes.push(cost.bytes);
    if (cost.timeNs > this.slowest.timeNs) this.slowest = cost;
    if (cost.bytes > this.largest.bytes) this.largest = cost;
  }
}

function talliesOf(costs: Iterable<FrameCost>): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const cost of costs) {
    tallies.getOrInsertComputed(labelKey(cost.label), () => new Tally(cost)).add(cost);
  }
  return tallies;
}

/** A frame answers for its own drawing, and for each later turn that draws the same again. */
export function costOf(frame: Frame, counterpart: Frame): FrameCost {
  const { index, label, idle, worstIdleTurn } = frame;
  return {
    index,
    actualFrame: index,
    label,
    timeNs: Math.max(frameTimeNs(frame, counterpart), worstIdleTurn?.timeNs ?? 0),
    bytes: Math.max(frame.bytes - (idle?.bytes ?? 0), worstIdleTurn?.bytes ?? 0),
  };
}

/** The budgets that apply to a recording with such times. */
export function budgetsFor({ budgets, measuredBudgets }: Expectations, timing: Timing): Budgets {
  const entries = [budgets, timing === "measured" ? measuredBudgets : undefined]
    .flatMap((some) => Object.entries(some ?? {}));
  return Object.fromEntries(entries.map(([label, budget]) => [labelKey(label), budget]));
}

/** `unmeasured` frames have no cost that is known. They count towards a p95, as within it. */
export function checkBudgets(
  costs: Iterable<FrameCost>,
  budgets: Budgets,
  timing: Timing,
  isWholeRun = true,
  unmeasured: Iterable<Frame> = [],
): { problems: BudgetProblem[]; notes: string[] } {
  const tallies = talliesOf(costs);
  for (const { label } of unmeasured) tallies.get(labelKey(label))?.timeNs.push(0);
  const problems: BudgetProblem[] = [];
  const notes: string[] = [];
  for (const [label, budget] of Object.entries(budgets)) {
    const tally = tallies.get(label);
    if (!tally) {
      notes.push(`The budget for ${label} was not checked: no such frame could be measured.`);
    } else if (timesBytes(timing)) {
      // The busiest stretch of a run would break its p95 without being any slower.
      problems.push(
        ...breaches(tally, isWholeRun ? budget : { ...budget, p95: undefined }, timing),
      );
      if (isWholeRun || budget.p95 === undefined) continue;
      notes.push(`The p95 budget for ${label} was not checked: only part of the run was seen.`);
    } else {
      problems.push(...breaches(tally, { bytes: budget.bytes }, timing));
      if ((budget.time ?? budget.p95) === undefined) continue;
      notes.push(`The time budget for ${label} was not checked: the input has no times.`);
    }
  }
  return { problems, notes };
}

function breaches(tally: Tally, budget: Budget, timing: Timing): BudgetProblem[] {
  const { slowest, largest } = tally;
  const time = (ns: number): string => formatDuration(ns, 4);
  const p95 = percentile95(tally.timeNs);
  const checks = [
    ["time", `frame time (${timing})`, slowest.timeNs, budget.time, time, slowest, "timeNs"],
    ["p95", `95th-percentile frame time (${timing})`, p95, budget.p95, time, slowest, "timeNs"],
    ["bytes", "bytes a frame", largest.bytes, budget.bytes, formatCount, largest, "bytes"],
  ] as const;
  return checks.flatMap(([limit, what, measured, allowed, format, worst, key]): BudgetProblem[] => {
    if (allowed === undefined || measured <= allowed) return [];
    const over = tally[key].filter((cost) => cost > allowed).length;
    return [{
      kind: "budget",
      message: `Over budget in ${worst.label}: ${what} ${format(measured)}, allowed ${
        format(allowed)
      }.`,
      details: [
        `The worst is frame ${worst.index}, at ${format(worst[key])}. ` +
        `${formatCount(over)} of ${plural(tally[key].length, "frame")} went over.`,
      ],
      frame: worst.index,
      actualFrame: worst.actualFrame,
      label: worst.label,
      limit,
    }];
  });
}

/** Budgets for a new case: what it measured, with headroom, rounded up to three digits. */
export function proposeBudgets(frames: Iterable<Frame>, timing: Timing): Budgets {
  const entries = talliesOf(costsOf(frames)).values().map(({ timeNs, slowest, largest }) => {
    const isTimed = timesBytes(timing);
    const hasP95 = isTimed && timeNs.length >= MIN_FRAMES_FOR_P95;
    const budget: Budget = {
      time: isTimed && timeWithHeadroom(slowest.timeNs) || undefined,
      p95: hasP95 && timeWithHeadroom(percentile95(timeNs)) || undefined,
      bytes: withHeadroom(largest.bytes),
    };
    return [slowest.label, budget];
  });
  return Object.fromEntries(entries);
}

/** Nobody sees a frame take a millisecond longer, and a refactor easily adds microseconds. */
function timeWithHeadroom(timeNs: number): number {
  return timeNs && withHeadroom(timeNs, NS_PER_MS);
}

function withHeadroom(measured: number, least = 0): number {
  const roomy = Math.ceil(Math.max(measured * HEADROOM, measured + least));
  const step = 10 ** Math.max(0, String(roomy).length - 3);
  return Math.ceil(roomy / step) * step;
}
