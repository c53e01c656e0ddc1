// The one comparison of a run with its reference, for replays and captures alike.

import type { Expectations } from "../cases/expectations.ts";
import type { Frame } from "../frames/frame.ts";
import type { Display } from "../panel/display.ts";
import type { Alignment } from "./align/alignment.ts";
import type { Row } from "./align/rows.ts";
import { intervalsOf } from "./align/intervals.ts";
import { alignedFrames } from "./aligned_frames.ts";
import { problemsBetweenFrames } from "./between/stray_problem.ts";
import { budgetsFor, checkBudgets, type FrameCost } from "./budgets.ts";
import { changedBytes } from "./changed_bytes.ts";
import { coverageOf } from "./coverage.ts";
import { judgeEnding, type Stops } from "./ending.ts";
import { frameProblems } from "./frame_problems.ts";
import { changedSettings, changedTones, changedUnmodelled } from "./hidden_changes.ts";
import type { AlignedFrame, Outcome, Problem } from "./outcome.ts";
import { place } from "./placement.ts";
import { isMeasured, type Run } from "./run.ts";
import { isSelected } from "./selection.ts";
import { costsOfAlignment, costsOfFreeFrames } from "./timing/costs.ts";
import { checkPace } from "./timing/lapses.ts";
import { Pace } from "./timing/pace.ts";

export interface CompareOptions extends Expectations {
  /** Demand the same bytes too. */
  readonly wire?: boolean;
  /** Accept a capture that shows only some of the frames. */
  readonly partial?: boolean;
  /** Both runs were stopped by the clock, and so one may have come further than the other. */
  readonly isStoppedByTime?: boolean;
}

const BEFORE_RESET = "What the capture shows before its reset is not compared.";
const UNTIMED = "What shows between frames was not checked: the input has no times.";

const UNLOCATED: Problem = {
  kind: "picture",
  message: "The capture starts in mid-run, and what it draws matches no one place in the golden.",
  details: [
    "It may be too short, or of another case. Capture two whole frames, or start from reset.",
  ],
};

/** What is wrong with the run by itself is the judge's to say. */
export async function compareRuns(
  expected: Run,
  given: Run,
  options: CompareOptions,
): Promise<Outcome> {
  const stops = stopsOf(expected, given, options);
  const placement = await place(expected, given, options, stops);
  const { alignment, begins } = placement;
  const actual = alignment.actual.run;
  const rules = actual.rules.report(options.allow);
  const bare = {
    warnings: [],
    notes: actual.playback.setup.notes,
    rules,
    expected: expected.totals,
    actual: actual.totals,
  };
  if (rules.inconclusive || actual.totals.bytes === 0) return { ...bare, problems: [] };
  if (begins === "unlocated") return { ...bare, problems: [UNLOCATED] };

  const pace = await Pace.of(expected, actual, options);
  const ending = await judgeEnding(alignment, stops, pace);
  const rows = [...alignment.rows, ...ending.rows ?? []];
  const intervals = intervalsOf([...alignment.matches, ...ending.match ? [ending.match] : []])
    .filter(({ from }) => begins !== "late" || from !== alignment.matches[0]);
  const explained = [
    ...await frameProblems(expected, actual, rows),
    ...await problemsBetweenFrames(pace, intervals),
    ...ending.problem ? [{ problem: ending.problem }] : [],
  ];
  const differs = explained.length > 0;
  // How long a run that was cut off goes on after its last frame says nothing.
  const isCutOff = stops.expected || stops.actual;
  const timed = checkPace(pace, intervals.filter(({ to }) => to !== ending.match || !isCutOff));
  const { covered, problem: partial } = coverageOf(placement, ending.stopsEarly ?? false);
  const isAccepted = (options.partial && covered) || differs || timed.problems.length > 0;
  const isWhole = !partial && !ending.problem;

  const { timing } = actual.totals;
  const budgets = budgetsFor(options, timing);
  const free = expected.frames.values().filter(({ index, label }) =>
    !isSelected(options, index, label)
  ).toArray();
  const freeFrames = [...alignment.freeFrames, ...ending.freeFrames ?? []];
  const costs = costsOfAlignment(alignment, rows, pace, begins !== "late")
    .concat(costsOfFreeFrames(expected, actual, freeFrames, free));
  const budgeted = checkBudgets(costs, budgets, timing, isWhole, unmeasured(alignment, costs));
  const hidden = isWhole && !actual.crash ? hiddenChanges(alignment, rows, stops, options) : [];
  const isCapture = isMeasured(expected) || isMeasured(actual);
  const frames = alignedFrames(rows, costs, budgets, timed.slow);
  return {
    ...bare,
    problems: [
      ...explained.map(({ problem }) => problem),
      ...partial && !isAccepted ? [partial] : [],
      ...isCapture ? [] : hidden,
      ...budgeted.problems,
      ...timed.problems,
      ...options.wire && !actual.crash ? await changedBytes(expected, actual) : [],
    ],
    warnings: isCapture ? hidden.map(({ message }) => message) : [],
    notes: [
      ...bare.notes,
      begins === "reset" && BEFORE_RESET,
      timing === "absent" && expected.totals.timing !== timing && UNTIMED,
      ending.note,
      isAccepted && covered && partial?.message,
      timed.note,
      ...differs ? [] : budgeted.notes,
    ].filter((note) => typeof note === "string"),
    actual: { ...actual.totals, frames: frames.filter(isCompared).length },
    covered,
    ...differs && {
      differingFrames: frames.flatMap(({ status, actual }) =>
        status === "kept" ? [] : actual ?? []
      ),
    },
    alignment: frames,
    evidence: explained.find(({ evidence }) => evidence)?.evidence,
  };
}

/** The frames of the reference that are compared, and to which no cost could be put. */
function unmeasured({ expected }: Alignment, costs: readonly FrameCost[]): Iterable<Frame> {
  const measured = new Set(costs.map(({ index }) => index));
  return expected.showings.values().flatMap(({ frames }) => frames)
    .filter(({ index }) => !measured.has(index));
}

/** A picture that stays for more frames than in the reference counts as often as it does there. */
function isCompared({ status, expected }: AlignedFrame): boolean {
  return status === "added" || (status !== "removed" && expected !== undefined);
}

function stopsOf(
  expected: Run,
  actual: Run,
  { isStoppedByTime, partial, only }: CompareOptions,
): Stops {
  const isCapture = isMeasured(actual) || actual.playback.setup.lateStart !== undefined;
  // A board knows nothing of the count of ticks at which its case ends.
  const outlastsTicks = isCapture && expected.playback.setup.header.run?.ticks !== undefined;
  const last = expected.frames.at(-1);
  return {
    expected: Boolean(isStoppedByTime || isMeasured(expected) || outlastsTicks),
    actual: Boolean(isStoppedByTime || isCapture || partial),
    // A range that names its last frame leaves whatever follows alone, even past the golden's end.
    endsFree: (only?.frames?.last ?? Infinity) < Infinity ||
      (last !== undefined && !isSelected({ only }, last.index, last.label)),
  };
}

function hiddenChanges(
  { expected: { run: expected }, actual: { run: actual } }: Alignment,
  rows: readonly Row[],
  stops: Stops,
  { ignoreSettings, allow }: Expectations,
): Problem[] {
  const sawInit = [expected, actual].every(({ playback }) => !playback.setup.lateStart);
  const hasTones = actual.tones.length > 0 || !isMeasured(actual);
  const { controller } = expected.playback.setup.display;
  // Once the pictures have parted, the tones are sure to, and say nothing new.
  const isSame = rows.every(({ status }) => status === "kept");
  return [
    ...sawInit ? changedSettings(expected, actual, controller, ignoreSettings) : [],
    ...hasTones && isSame ? changedTones(expected, actual, rows, stops.expected) : [],
    ...isSame ? changedUnmodelled(expected, actual, rows, allow) : [],
  ];
}

/** A problem if two recordings' pictures cannot be laid on each other. */
export function displayProblem(expected: Display, actual: Display): Problem | undefined {
  const show = (one: Display): string => `${one.width}x${one.height} on an ${one.controller.name}`;
  const sizes = (one: Display): string => [one.width, one.height, one.columns, one.rows].join();
  if (sizes(expected) === sizes(actual)) return undefined;
  return {
    kind: "display",
    message: `The display changed: expected ${show(expected)}, actual ${show(actual)}.`,
  };
}
