import { InputError } from "../basics/errors.ts";
import type { Recording } from "../bus/recording.ts";
import { type Case, runOf } from "../cases/case.ts";
import { formatCase } from "../cases/case_file.ts";
import { proposeBudgets } from "../compare/budgets.ts";
import type { CaseResult } from "../compare/case_result.ts";
import { faultsOf } from "../compare/compare.ts";
import type { Run } from "../compare/run.ts";
import { type Playback, preparePlayback } from "../frames/playback.ts";
import { StagedFile } from "../host/atomic_file.ts";
import { statOf } from "../host/file_errors.ts";
import { ProgramCrash, replayHeader, upToCrash } from "../replay/replay.ts";
import { caseRecording } from "./case_recording.ts";
import { type CheckOptions, openCaseCapture } from "./check_case.ts";
import { isCrash } from "./expectation.ts";
import { buildFirmware } from "./firmware.ts";
import type { CasePaths } from "./project.ts";
import { StagedReference } from "./reference.ts";

/** A result, and whether the case's files were written on the way to it. */
export interface WriteResult extends CaseResult {
  readonly written: boolean;
}

/** Like `caseRecording`, but only its batches ever throw `ProgramCrash`. */
export async function crashingRecording(paths: CasePaths, spec: Case): Promise<Recording> {
  try {
    return await caseRecording(paths, spec);
  } catch (error) {
    if (!(error instanceof ProgramCrash)) throw error;
    const { display, frames } = spec;
    const batches = (): never => {
      throw error;
    };
    return { header: { ...replayHeader(runOf(paths.name, spec)!), display, frames }, batches };
  }
}

/** What a case's trace is to be made from now. A crash that it does not expect is thrown. */
export async function freshPlayback(
  paths: CasePaths,
  spec: Case,
  options: CheckOptions,
): Promise<Playback> {
  if (options.capture) return openCaseCapture(spec, options);
  const recording = upToCrash(await crashingRecording(paths, spec), (failure) => {
    if (failure.kind !== spec.expect) throw new ProgramCrash(failure);
  });
  return preparePlayback(paths.name, recording, options);
}

/** How a run stands by itself. Unless it is `usable`, it must not become a golden. */
export function judgeRun(
  name: string,
  run: Run,
  spec: Case,
): { result: CaseResult; usable: boolean } {
  const { findings, inconclusive } = run.rules.report(spec.allow);
  // A run that is meant to crash may well stop before it has drawn anything sound.
  const isExcused = spec.expect !== undefined && isCrash(spec.expect);
  const problems = inconclusive || isExcused ? [] : faultsOf(run, spec);
  const status = inconclusive ? "inconclusive" : problems.length > 0 ? "failed" : "passed";
  const usable = !inconclusive && problems.every(({ kind }) => kind === "rule");
  return { result: { name, status, problems, findings, actual: run.totals }, usable };
}

/** Makes a new case, with its trace, its golden and proposed budgets. It replaces nothing. */
export async function recordCase(
  paths: CasePaths,
  spec: Case,
  options: CheckOptions = {},
): Promise<WriteResult> {
  const taken = [paths.case, paths.golden, paths.trace].find(statOf);
  if (taken) {
    const remedy =
      `Choose another name, or accept a change with \`spiglass update ${paths.name}\`.`;
    throw new InputError(taken, "it exists already", remedy);
  }
  await buildFirmware(paths, spec);
  const playback = await freshPlayback(paths, spec, options);
  const { display, frames, notes, header } = playback.setup;
  await using reference = await StagedReference.write(paths, playback);
  const { result, usable } = judgeRun(paths.name, reference.run, spec);
  if (!usable) return { ...result, notes, written: false };
  const budgets = spec.budgets ?? proposeBudgets(reference.run.frames, header.timing);
  const text = formatCase({ ...spec, display: display.spec, frames, budgets });
  await using caseFile = await StagedFile.write(paths.case, text);
  await caseFile.commitAsNew();
  await reference.commit();
  return { ...result, notes, written: true, files: [paths.case, paths.trace, paths.golden] };
}
