// The work of hunting that runs the code under test, and so can go to a worker.

import { basename } from "node:path";
import type { Options } from "../../core/program.ts";
import { InputError } from "../basics/errors.ts";
import type { FailureSpec, RunSpec } from "../bus/recording.ts";
import { displayProblem } from "../compare/compare.ts";
import { playRun, type Run } from "../compare/run.ts";
import { keptBitsOf } from "../compare/selection.ts";
import type { ControlSet } from "../controls/control.ts";
import { resolveInputs } from "../controls/resolve.ts";
import { asRecording, preparePlayback } from "../frames/playback.ts";
import { writeAtomically } from "../host/atomic_file.ts";
import { openPath } from "../input/open_input.ts";
import { type CaseResult, failedResult, resultOf } from "../judge/case_result.ts";
import { type Failure, specOf } from "../judge/failure.ts";
import { judge } from "../judge/judge.ts";
import { firstDifference, type Outline } from "../judge/two_runs.ts";
import { Turn } from "../panel/image.ts";
import { pathsOf } from "../project/project.ts";
import { loadCode, usedControlsOf } from "../project/run_case.ts";
import type { Keeping } from "../runner/spool.ts";
import type { LoadedSource } from "../sources/source_kind.ts";
import { writeTrace } from "../trace/trace_file.ts";
import { withEvidence } from "../verify/evidence_files.ts";
import { type Played, Subject } from "../verify/subject.ts";
import type { Repro } from "./shrink.ts";
import { caseFor, type Target } from "./target.ts";

/** What a hunt must know of the code before it can make up runs. */
export interface Description {
  /** All of them, and those worth moving. */
  readonly controls: ControlSet;
  readonly usedControls: ControlSet;
  readonly invariants: readonly string[];
  readonly options?: Options;
}

/** How the case's own run went. */
export interface Survey {
  readonly width: number;
  readonly height: number;
  readonly timeNs: number;
  readonly isSteerable: boolean;
}

/** A target as one `Trials` sends it. Its code is loaded once for each `key`. */
export interface KeyedTarget extends Target {
  readonly key: string;
}

const loaded = new Map<string, Promise<LoadedSource>>();

function codeOf({ paths, spec }: Target, key: string): Promise<LoadedSource> {
  return loaded.getOrInsertComputed(
    `${key} ${paths.root}`,
    // Looking for unset RAM can take most of a run's time.
    () => loadCode(paths, spec, { picturesOnly: spec.allow?.includes("uninitialised-ram") }),
  );
}

/** Plays a run, and lends it to `use` while the traffic that was kept can still be read. */
async function withPlayed<T>(
  target: Target,
  key: string,
  run: RunSpec,
  keeping: Keeping,
  use: (played: Played) => T | Promise<T>,
): Promise<T> {
  const spec = caseFor(target, run);
  await using subject = await Subject.ofRun(target.paths, spec, await codeOf(target, key));
  return await use(await subject.play(await subject.playback(spec), undefined, keeping));
}

async function describe(target: KeyedTarget, options: Options | undefined): Promise<Description> {
  const code = await codeOf(target, target.key);
  if (options && !code.resolveOptions) {
    throw new InputError(
      target.paths.case,
      `a ${target.spec.source.kind} has no options`,
      "Drop --option.",
    );
  }
  resolveInputs(target.spec.inputs, code.controls, `${target.paths.case}, inputs`);
  return {
    controls: code.controls,
    usedControls: usedControlsOf(target.spec, code),
    invariants: code.invariants?.map(({ name }) => name) ?? [],
    options: options && code.resolveOptions!(options),
  };
}

function survey(target: KeyedTarget, run: RunSpec): Promise<Survey> {
  return withPlayed(
    target,
    target.key,
    run,
    "nothing",
    ({ run: { playback, rotation, totals }, report }) => {
      const { width, height } = new Turn(playback.setup.display, rotation);
      return { width, height, timeNs: totals.timeNs ?? 0, isSteerable: report!.isSteerable };
    },
  );
}

/** Both runs, with hashes that leave out what the case does not compare. */
async function underMasks({ spec, paths }: Target, one: Run, other: Run): Promise<[Run, Run]> {
  const keptBits = keptBitsOf(spec, one.playback.setup.display, one.rotation, paths.case);
  const masked = async (run: Run): Promise<Run> =>
    keptBits ? { ...await playRun(run.playback, keptBits), crash: run.crash } : run;
  return [await masked(one), await masked(other)];
}

/** A frame that changed only under a mask is none, since the other run may lack it. */
function asCompared(run: Run): Outline {
  if (!run.keptBits) return run;
  const frames = Array.from(
    run.frames,
    (frame, at) => ({ ...frame, hash: run.compared.at(at)!.hash }),
  )
    .filter(({ hash, label }, at, all) =>
      hash !== all[at - 1]?.hash || label !== all[at - 1].label
    );
  return { crash: run.crash, frames };
}

/** Each way in which a run fails, once. With `twice`, it is also held against a second run. */
function trial(target: KeyedTarget, run: RunSpec, twice: boolean): Promise<FailureSpec[]> {
  const { key, spec, other, reference: usualFrames } = target;
  const keeping = spec.masks?.length || spec.depth ? "all" : "nothing";
  return withPlayed(target, key, run, keeping, async ({ run: mine, report }) => {
    const against = (
      whose: Target,
      fields: Parameters<typeof firstDifference>[2],
    ): Promise<string | undefined> =>
      withPlayed(
        whose,
        key,
        run,
        keeping,
        async ({ run: theirs }) => {
          const [one, other] = (await underMasks(target, mine, theirs)).map(asCompared);
          return firstDifference(one, other, fields);
        },
      );
    if (other) {
      const how = await against(other, ["hash", "label"]);
      return how ? [{ kind: "differs", message: `this checkout and the other ${how}` }] : [];
    }
    // Random steps may well fall after the end, and only a case's own ticks must be reached.
    const ticks = spec.source.ticks === undefined ? undefined : run.ticks;
    const { failures } = await judge(mine, { ...report!, unmadeSteps: [] }, {
      ...spec,
      expect: undefined,
      ticks,
      usualFrames,
    });
    const mayDiffer = twice && !(await codeOf(target, key)).isRepeatable;
    const how = mayDiffer && await against(target, ["hash", "label", "bytes", "endNs"]);
    const unrepeatable: Failure[] = how
      ? [{ kind: "unrepeatable", message: `two runs of the same input ${how}` }]
      : [];
    return [...failures, ...unrepeatable].map(specOf);
  });
}

/** Writes a repro's trace. For a difference it has the other checkout's frames, to compare with. */
function saveRepro(target: KeyedTarget, { run, failure }: Repro, path: string): Promise<void> {
  return withPlayed(target.other ?? target, target.key, run, "all", async (played) => {
    const { header, batches } = asRecording(played.run.playback);
    await writeAtomically(path, writeTrace({ header: { ...header, run, failure }, batches }));
  });
}

/** Plays a trace's run again, and holds it against the trace's own pictures. */
async function compareWithTrace(
  target: KeyedTarget,
  run: RunSpec,
  path: string,
): Promise<CaseResult> {
  const traced = await preparePlayback(path, (await openPath(path)).recording);
  const spec = {
    ...target.spec,
    display: target.spec.display ?? traced.setup.display.spec,
    frames: traced.setup.frames,
  };
  return withPlayed(
    { ...target, spec },
    target.key,
    run,
    "all",
    async ({ run: actual, report }) => {
      const changed = displayProblem(traced.setup.display, actual.playback.setup.display);
      if (changed) return failedResult(path, changed);
      const isStoppedByTime = Boolean(caseFor(target, run).source.stop);
      const [reference, compared] = await underMasks(target, await playRun(traced), actual);
      const { allow, masks, depth } = spec;
      const standard = { allow, masks, depth, isStoppedByTime, reference };
      const verdict = await judge(compared, report, standard);
      const { output } = pathsOf(target.paths.root, basename(path));
      return withEvidence(output, resultOf(path, verdict), verdict.evidence, actual.playback);
    },
  );
}

export const TRIAL_JOBS = { describe, survey, trial, saveRepro, compareWithTrace } as const;
