import { InputError, quote } from "../basics/errors.ts";
import type { FailureSpec } from "../bus/recording.ts";
import type { CaseResult } from "../compare/case_result.ts";
import type { Problem } from "../compare/outcome.ts";
import { openPath } from "../input/open_input.ts";
import { DIFFERS, familyOf, nameFailure } from "../repro/failures.ts";
import { invariantKind } from "../repro/invariants.ts";
import { runIn, type Target, traceTarget } from "./target.ts";
import { programOf } from "./trial_jobs.ts";
import { Trials } from "./trials.ts";

/** Plays a trace's run again, and says whether its bug is still there or its pictures changed. */
export async function verifyTraceFile(root: string, path: string): Promise<CaseResult> {
  const { header } = (await openPath(path)).recording;
  const run = runIn(header, path);
  using trials = new Trials(await traceTarget(root, header, path));
  const { failure } = header;
  if (!failure || failure.kind === DIFFERS) return await trials.compareWithTrace(run, path);

  await requireCheck(trials.target, failure, path);
  const failures = await trials.failuresOf(run, true);
  const problems = failures.map((one): Problem => ({
    kind: "expectation",
    message: `${one.kind === failure.kind ? "The bug is still there" : "Another failure shows"}: ${
      nameFailure(one)
    }.`,
    details: [one.message],
  }));
  const isGone = !failures.some(({ kind }) => kind === failure.kind);
  const notes = isGone ? [`The run no longer fails with ${failure.kind}.`] : [];
  return { name: path, status: problems.length > 0 ? "failed" : "passed", problems, notes };
}

/** A bug is not gone just because nothing looks for it any more. */
async function requireCheck(target: Target, { kind }: FailureSpec, path: string): Promise<void> {
  if (familyOf(kind) !== "invariant") return;
  if ((await programOf(target))?.invariants?.map(invariantKind).includes(kind)) return;
  const cause = `it shows ${quote(kind)}, and its program has no such invariant`;
  throw new InputError(path, cause, "Restore the invariant, or hunt again.");
}
