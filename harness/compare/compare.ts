import { plural } from "../basics/units.ts";
import type { FailureSpec } from "../bus/recording.ts";
import type { Expectations } from "../cases/case.ts";
import type { Playback } from "../frames/playback.ts";
import type { Display } from "../panel/display.ts";
import { START_TICK } from "../replay/replay.ts";
import { errorsOf } from "../rules/finding.ts";
import type { Script } from "./align/script.ts";
import { budgetsFor, checkBudgets } from "./budgets.ts";
import { changedBytes, changedSettings, changedTones } from "./hidden_changes.ts";
import { compareInStep, type PictureOutcome } from "./in_step.ts";
import type { Outcome, Problem } from "./outcome.ts";
import type { Run } from "./run.ts";

export interface CompareOptions extends Expectations {
  /** Demand the same bytes too. */
  readonly wire?: boolean;
  /** Accept a capture that shows only some of the frames. */
  readonly partial?: boolean;
}

/** Holds a replay against its reference, frame for frame. */
export async function compareReplay(
  expected: Run,
  actual: Run,
  options: CompareOptions,
  keptBits?: Int32Array,
): Promise<Outcome> {
  const pictures = await compareInStep(expected, actual, options, keptBits);
  const { controller } = expected.playback.setup.display;
  const hidden = actual.crash ? [] : [
    ...changedSettings(expected, actual, controller),
    // Once the pictures have parted, the tones are sure to, and say nothing new.
    ...pictures.problems.length > 0 ? [] : changedTones(expected, actual),
  ];
  return conclude(
    expected,
    actual,
    { ...pictures, problems: [...pictures.problems, ...hidden] },
    options,
  );
}

/** Holds a capture against its reference, picture by picture. */
export async function compareCapture(
  script: Script,
  capture: Playback,
  options: CompareOptions,
): Promise<Outcome> {
  const { compareAligned } = await import("./align/align.ts");
  const { run, ...pictures } = await compareAligned(script, capture, {
    allowsPartial: options.partial ?? false,
    hasBudgets: Boolean(options.budgets ?? options.measuredBudgets),
  });
  const expected = script.run;
  const sawInit = !capture.setup.lateStart && !expected.playback.setup.lateStart;
  const hidden = run.rules.report().inconclusive || pictures.covered ? [] : [
    ...sawInit ? changedSettings(expected, run, capture.setup.display.controller) : [],
    ...run.tones.length > 0 && pictures.problems.length === 0 ? changedTones(expected, run) : [],
  ];
  const warnings = [...pictures.warnings ?? [], ...hidden.map(({ message }) => message)];
  return conclude(expected, run, { ...pictures, warnings }, options);
}

async function conclude(
  expected: Run,
  actual: Run,
  { costs, problems, warnings = [], notes = [], ...rest }: PictureOutcome,
  options: CompareOptions,
): Promise<Outcome> {
  const { header: { timing }, notes: assumptions } = actual.playback.setup;
  const rules = actual.rules.report(options.allow);
  const isWhole = actual.totals.frames >= expected.frames.length;
  const budgets = checkBudgets(costs, budgetsFor(options, timing), timing, isWhole);
  const faults = faultsOf(actual, options);
  const all = [
    ...faults.filter(({ kind }) => kind !== "rule"),
    ...problems,
    ...faults.filter(({ kind }) => kind === "rule"),
    ...budgets.problems,
    ...options.wire && !actual.crash ? await changedBytes(expected, actual) : [],
  ];
  return {
    problems: rules.inconclusive ? [] : all,
    warnings,
    notes: [
      ...assumptions,
      ...notes,
      ...all.some(isAboutPictures) || rules.inconclusive ? [] : budgets.notes,
    ],
    rules,
    expected: expected.totals,
    actual: actual.totals,
    ...rest,
  };
}

function isAboutPictures({ kind }: Problem): boolean {
  return kind === "picture" || kind === "missing-frame" || kind === "extra-frame";
}

/** What is wrong with a run whatever it is compared with. */
export function faultsOf(run: Run, { allow }: Expectations): Problem[] {
  if (run.crash) return [crashProblem(run.crash, run.frames.length)];
  if (run.frames.length === 0 || run.totals.bytes === 0) {
    return [{
      kind: "no-frames",
      message: "There is no display traffic, and so no frame to check.",
    }];
  }
  const errors = errorsOf(run.rules.report(allow).findings);
  if (errors.length === 0) return [];
  const names = [...new Set(errors.map(({ rule }) => rule))];
  const message = `The traffic breaks ${plural(names.length, "protocol rule")}: ${
    names.join(", ")
  }.`;
  return [{ kind: "rule", message }];
}

export function crashProblem({ kind, message, tick }: FailureSpec, frames?: number): Problem {
  const [first, ...details] = message.split("\n");
  const when = tick === undefined
    ? ""
    : tick === START_TICK
    ? " as it started"
    : ` in tick ${tick}`;
  const after = frames ? `, after ${plural(frames, "frame")}` : "";
  if (kind === "build") return { kind: "crash", message: `The build failed: ${first}`, details };
  const verb = kind === "endless-tick" ? "hung" : "crashed";
  return { kind: "crash", message: `The program ${verb}${when}${after}: ${first}`, details };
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
