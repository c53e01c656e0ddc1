// Finds where in its reference a run begins, and aligns the two from there.

import type { Expectations } from "../cases/expectations.ts";
import { align, type Alignment } from "./align/alignment.ts";
import type { Match } from "./align/rows.ts";
import { withoutFleeting } from "./align/fleeting.ts";
import { likelyStarts, seededAfter } from "./align/locate.ts";
import { comparesLabels, edgeAt, type Showing, showingsOf } from "./align/showings.ts";
import { isPartOf } from "./between/between_frames.ts";
import type { Stops } from "./ending.ts";
import { throughLoop } from "./loop/last_loop.ts";
import { playRun, type Run } from "./run.ts";
import { isSelected } from "./selection.ts";

/** The starts that fit best lie just after a wrong frame, and it is that frame to report. */
const MAX_STEPS_BACK = 4;

export interface Placement {
  readonly alignment: Alignment;
  /** `reset`: it was running already, and was then reset. `unlocated`: late, and no place fits. */
  readonly begins: "alike" | "reset" | "late" | "unlocated";
}

export async function place(...sides: Parameters<typeof placeFrames>): Promise<Placement> {
  const { alignment, begins } = await placeFrames(...sides);
  return { alignment: await throughLoop(alignment), begins };
}

async function placeFrames(
  expected: Run,
  actual: Run,
  expectations: Expectations,
  stops: Stops,
): Promise<Placement> {
  const hasLabels = comparesLabels(expected, actual);
  const [isReferenceLate, isLate] = [expected, actual].map((run) => run.playback.setup.lateStart);
  // A run from power-on knows the pixels that a late reference has yet to draw.
  const first = isReferenceLate && !isLate ? expected.emptyFrames : 0;
  const reference = showingsOf(expected, {
    hasLabels,
    isCutOff: stops.expected,
    selects: ({ index, label }) => index >= first && isSelected(expectations, index, label),
  });
  const alignFrom = async (
    run: Run,
    start: Omit<Match, "since">,
    step: number,
  ): Promise<Alignment> => {
    const showings = showingsOf(run, { hasLabels, isCutOff: stops.actual })
      .filter(({ ended, hash }, nth) =>
        (ended.bytes > start.actualAt.bytes || start.actualAt.bytes === 0) &&
        (nth > 0 || hash !== start.expected.hash)
      );
    return withoutFleeting(
      await align(
        { run: expected, showings: reference.slice(step + 1) },
        { run, showings },
        { ...start, since: "nothing" },
        { expected: stops.actual, actual: stops.expected || stops.endsFree },
      ),
    );
  };

  const reset = isLate && !isReferenceLate ? actual.firstReset : undefined;
  const origin = reset ?? actual.start;
  const whole = await alignFrom(actual, {
    expected: edgeAt(expected.start),
    actual: edgeAt(origin),
    actualAt: origin,
  }, -1);
  if (!isLate || reset) return { alignment: whole, begins: reset ? "reset" : "alike" };
  if (whole.rows.length > 0 && !differs(whole)) return { alignment: whole, begins: "alike" };

  const attempts = new Map<number, Alignment | undefined>();
  const attempt = async (step: number): Promise<Alignment | undefined> => {
    if (attempts.has(step)) return attempts.get(step);
    const playback = await seededAfter(actual.playback, expected, reference[step]);
    const run = { ...await playRun(playback, actual.keptBits), crash: actual.crash };
    const start = {
      expected: reference[step],
      actual: edgeAt(run.start),
      actualAt: run.start,
    };
    const alignment = await alignFrom(run, start, step);
    attempts.set(step, await leadsIn(alignment, reference[step - 1]) ? alignment : undefined);
    return attempts.get(step);
  };
  const starts = await likelyStarts(expected, reference, actual.playback);
  for (const step of starts) {
    const alignment = await attempt(step);
    if (alignment?.rows.length && !differs(alignment)) return { alignment, begins: "late" };
  }
  const earliest = Math.min(...starts);
  for (let step = earliest - 1; step >= Math.max(0, earliest - MAX_STEPS_BACK); step--) {
    if (attempts.values().some((one) => one?.rows.length) || step === Infinity) break;
    await attempt(step);
  }
  const keptCount = (one: Alignment): number => one.matches.length - 1;
  const [best] = [whole, ...attempts.values()].filter((one) => one !== undefined)
    .sort((a, b) => keptCount(b) - keptCount(a) || a.rows.length - b.rows.length);
  if (keptCount(best) > 0) return { alignment: best, begins: best === whole ? "alike" : "late" };
  return { alignment: whole, begins: isReferenceLate ? "alike" : "unlocated" };
}

function differs({ rows }: Alignment): boolean {
  return rows.some(({ status }) => status !== "kept");
}

/** A capture may begin inside a frame. Without this, a later start would hide a wrong frame. */
async function leadsIn(
  { expected, actual, matches, rows }: Alignment,
  before?: Showing,
): Promise<boolean> {
  if (rows[0]?.status !== "kept") return true;
  return await isPartOf(
    [actual.run, [0, matches[1].actual.firstSeen.bytes]],
    [expected.run, [before?.ended.bytes ?? 0, matches[1].expected.ended.bytes]],
    0,
  );
}
