// The one judge: it turns a run into its failures, for verify, record, hunt and shrink alike.

import { formatCount, plural } from "../basics/units.ts";
import { budgetsFor, checkBudgets, costsOf } from "../compare/budgets.ts";
import { type CompareOptions, compareRuns } from "../compare/compare.ts";
import type { Outcome } from "../compare/outcome.ts";
import { isMeasured, type Run } from "../compare/run.ts";
import type { Frame } from "../frames/frame.ts";
import { errorsOf } from "../rules/finding.ts";
import { crashFailure, type Failure, nameFailure, specOf } from "./failure.ts";
import type { RunReport } from "./run_report.ts";

const MAX_STEPS_LISTED = 8;
const MAX_SERIAL_LINES = 10;

/** What a run is held to. */
export interface Standard extends CompareOptions {
  /** The accepted run. Without it, pictures are not compared. */
  readonly reference?: Run;
  /** Without a reference, the frames that say which pauses a budget leaves out. */
  readonly usualFrames?: readonly Frame[];
  /** How many ticks it must reach. */
  readonly ticks?: number;
  /** The failures that it must show, and that then do not count. */
  readonly expect?: readonly string[];
}

export interface Verdict extends Omit<Outcome, "problems" | "expected"> {
  readonly failures: readonly Failure[];
  readonly expected?: Outcome["expected"];
}

/** `report` is the runner's, where the run was made here. */
export async function judge(
  run: Run,
  report: RunReport | undefined,
  standard: Standard,
): Promise<Verdict> {
  const { reference } = standard;
  if (!reference) return verdictOn(run, report, standard, byItself(run, standard));
  // A run that is its own reference needs aligning only to show a failure, and that takes memory.
  if (reference.frames === run.frames && !standard.only && !run.crash && !isMeasured(run)) {
    const alone = verdictOn(run, report, standard, byItself(run, standard));
    if (alone.failures.length === 0) return { ...alone, expected: reference.totals };
  }
  return verdictOn(run, report, standard, await compareRuns(reference, run, standard));
}

function verdictOn(
  run: Run,
  report: RunReport | undefined,
  standard: Standard,
  { problems, ...outcome }: Omit<Outcome, "expected">,
): Verdict {
  if (outcome.rules.inconclusive) return { ...outcome, failures: [] };
  const failures = [
    ...run.crash
      ? [crashFailure(run.crash, run.frames.length)]
      : faultsOfWholeRun(run, report, standard),
    ...invariantFailures(report),
    ...problems,
    // What a crash leaves half done is no fault of its own.
    ...run.crash ? [] : ruleFailures(outcome),
  ];
  const warnings = [...outcome.warnings, ...report ? stepWarnings(report) : []];
  const verdict = excusing({ ...outcome, warnings, failures }, standard.expect ?? []);
  return verdict.failures.length > 0 && report?.serial.trim()
    ? withSerial(verdict, report.serial)
    : verdict;
}

function byItself(run: Run, standard: Standard): Omit<Outcome, "expected"> {
  const { timing } = run.totals;
  const costs = costsOf(run.frames, standard.usualFrames);
  const { problems, notes } = checkBudgets(
    costs,
    run.crash ? {} : budgetsFor(standard, timing),
    timing,
  );
  return {
    problems,
    warnings: [],
    notes: [...run.playback.setup.notes, ...notes],
    rules: run.rules.report(standard.allow),
    actual: run.totals,
  };
}

function faultsOfWholeRun(
  run: Run,
  report: RunReport | undefined,
  { ticks = 0 }: Standard,
): Failure[] {
  const failures: Failure[] = [];
  if (run.frames.length === 0 || run.totals.bytes === 0) {
    failures.push({
      kind: "no-frames",
      message: "There is no display traffic, and so no frame to check.",
    });
  }
  if (report?.endedBy === "itself" && report.ticks < ticks) {
    failures.push({
      kind: "unfinished",
      message: `The firmware ended after ${formatCount(report.ticks)} of its ${
        plural(ticks, "tick")
      }.`,
      details: ["If it is meant to end there, lower or delete `ticks` in the case."],
    });
  } else if (report?.unmadeSteps.length) {
    failures.push({
      kind: "unfinished",
      message: `The run ended before ${listSteps(report.unmadeSteps)} came.`,
      details: [
        'Let it run for longer. A step with "when" waits until the picture stops changing.',
      ],
    });
  }
  return failures;
}

function invariantFailures(report: RunReport | undefined): Failure[] {
  return (report?.breaches ?? []).map(({ name, message: cause, tick }) => ({
    kind: "invariant",
    message: `The invariant ${name} is broken in tick ${tick}: ${cause}`,
    invariant: name,
    tick,
    cause,
  }));
}

function ruleFailures({ rules }: Pick<Outcome, "rules">): Failure[] {
  return [...Map.groupBy(errorsOf(rules.findings), ({ rule }) => rule)].map(([rule, [first]]) => ({
    kind: "rule",
    message: `The traffic breaks a protocol rule: ${rule}.`,
    rule,
    cause: first.message,
  }));
}

function listSteps(steps: readonly number[]): string {
  const more = steps.length > MAX_STEPS_LISTED
    ? ` and ${formatCount(steps.length - MAX_STEPS_LISTED)} more`
    : "";
  return steps.slice(0, MAX_STEPS_LISTED).map((step) => `inputs[${step}]`).join(", ") + more;
}

function stepWarnings({ unreadSteps }: RunReport): string[] {
  return unreadSteps.length > 0
    ? [`The firmware never read what ${listSteps(unreadSteps)} changed.`]
    : [];
}

/** Takes the expected failures out, and adds one for each that did not show. */
function excusing(verdict: Verdict, expect: readonly string[]): Verdict {
  const seen = verdict.failures.map(specOf);
  const failures = verdict.failures.filter((_, nth) => !expect.includes(seen[nth].kind));
  const notes = [...verdict.notes];
  for (const kind of expect) {
    const shown = seen.find((one) => one.kind === kind);
    if (shown) {
      notes.push(`It still fails as expected, with ${nameFailure(shown)}: ${shown.message}`);
    } else {
      failures.push({
        kind: "expectation",
        message: `It no longer fails with ${kind}.`,
        details: [
          'If the bug is mended, delete it from "expect" in the case, and run `spiglass update`.',
        ],
      });
    }
  }
  const findings = verdict.rules.findings.filter(({ rule }) => !expect.includes(`rule:${rule}`));
  return { ...verdict, failures, notes, rules: { ...verdict.rules, findings } };
}

function withSerial(verdict: Verdict, printed: string): Verdict {
  const lines = printed.trimEnd().split(/\r?\n/).slice(-MAX_SERIAL_LINES).map((line) =>
    `  ${line}`
  );
  return { ...verdict, notes: [...verdict.notes, "Its serial output ends:", ...lines] };
}
