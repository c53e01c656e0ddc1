import { InputError, NewerFormatError } from "../basics/errors.ts";
import type { Case } from "../cases/case.ts";
import type { CaseResult } from "../compare/case_result.ts";
import type { Problem, ProblemKind } from "../compare/outcome.ts";
import { statOf } from "../host/file_errors.ts";
import { fileSource } from "../host/file_source.ts";
import { openTrace } from "../trace/trace_file.ts";
import { checkCase, type CheckOptions } from "./check_case.ts";
import { isCrash } from "./expectation.ts";
import type { CasePaths } from "./project.ts";
import { freshPlayback, judgeRun, type WriteResult } from "./record_case.ts";
import { loadGolden, StagedReference } from "./reference.ts";

/** A new golden cures none of these, and would hide a new stall from its budget. */
const NOT_FOR_UPDATE: readonly ProblemKind[] = ["budget", "rule", "expectation"];

/** Accepts what changed in a case. One that passes is left alone, and so is its case file. */
export async function updateCase(
  paths: CasePaths,
  spec: Case,
  given: CheckOptions,
): Promise<WriteResult> {
  const options = { ...given, withoutEvidence: true };
  if (options.capture && !("capture" in spec.source)) {
    throw new InputError(
      paths.case,
      "its golden comes from its own source, not from a capture",
      "Run `update` without --capture, or make another case with `record NAME --capture FILE`.",
    );
  }
  const before = await isReadable(paths) ? await checkCase(paths, spec, options) : undefined;
  const changes = before ? changesIn(before, spec) : [];
  if (before && changes.length === 0 && !before.warnings?.length) {
    return { ...before, written: false };
  }

  await using reference = await StagedReference.write(
    paths,
    await freshPlayback(paths, spec, options),
  );
  const { result, usable } = judgeRun(paths.name, reference.run, spec);
  if (!usable) return { ...result, written: false };
  const written = await reference.commit();
  const notes = changes.map(({ message }) => `Accepted: ${message}`);
  return { ...await checkCase(paths, spec, options), notes, written };
}

/** The problems that a new golden would accept. An expected crash is no change. */
function changesIn({ problems }: CaseResult, { expect }: Case): Problem[] {
  const expectsCrash = expect !== undefined && isCrash(expect);
  return problems.filter(({ kind }) =>
    !NOT_FOR_UPDATE.includes(kind) && !(kind === "crash" && expectsCrash)
  );
}

/** False where a file is absent, damaged or in a merge conflict. A newer one is never replaced. */
async function isReadable(paths: CasePaths): Promise<boolean> {
  const readers = [
    [paths.golden, loadGolden],
    [paths.trace, (path: string) => openTrace(fileSource(path))],
  ] as const;
  let isWhole = true;
  for (const [path, read] of readers) {
    try {
      if (statOf(path)) await read(path);
      else isWhole = false;
    } catch (error) {
      if (error instanceof NewerFormatError || !(error instanceof InputError)) throw error;
      isWhole = false;
    }
  }
  return isWhole;
}
