import type { Case } from "../cases/case.ts";
import type { CaseResult } from "../compare/case_result.ts";
import { statOf } from "../host/file_errors.ts";
import type { CheckOptions } from "./check_case.ts";
import { buildFirmware } from "./firmware.ts";
import { JOBS, newPool } from "./jobs.ts";
import { type CasePaths, loadCase, pathsOf } from "./project.ts";
import { resultOfError } from "./settle.ts";

export interface RunOptions extends CheckOptions {
  /** How many cases run at once. */
  readonly jobs: number;
}

/** Checks or updates cases on all cores, and yields their results in the order of `names`. */
export async function* runCases(
  job: "check" | "update",
  root: string,
  names: readonly string[],
  options: RunOptions,
): AsyncGenerator<CaseResult, void> {
  const builds = new Map<string, Promise<void>>();
  const prepared: { paths: CasePaths; spec: Case | CaseResult }[] = [];
  for (const name of names) {
    const paths = pathsOf(root, name);
    prepared.push({ paths, spec: await prepare(paths, options, builds) });
  }

  using pool = newPool(options.jobs);
  const results = new Map<string, Promise<CaseResult>>();
  // The longest first, or one core would finish it alone.
  for (const { paths, spec } of prepared.toSorted((a, b) => sizeOf(b.paths) - sizeOf(a.paths))) {
    const result = "status" in spec
      ? Promise.resolve(spec)
      // Only a worker can be stopped when a user's module hangs. Otherwise one case needs none.
      : options.capture || (names.length === 1 && !("module" in spec.source))
      ? JOBS[job](paths, spec, options)
      : pool.run(job, paths, spec, options).catch((error) => resultOfError(paths.name, error));
    results.set(paths.name, result);
  }
  for (const name of names) yield results.get(name)!;
}

function sizeOf({ trace }: CasePaths): number {
  return statOf(trace)?.size ?? 0;
}

/** Reads a case and builds it. Builds run one at a time and once each, since they share files. */
async function prepare(
  paths: CasePaths,
  { capture }: CheckOptions,
  builds: Map<string, Promise<void>>,
): Promise<Case | CaseResult> {
  if (!statOf(paths.case)) {
    const message = `The golden ${paths.golden} has no case.`;
    const details = [`Restore ${paths.case}, or delete the golden and its trace.`];
    return { name: paths.name, status: "failed", problems: [{ kind: "golden", message, details }] };
  }
  try {
    const spec = await loadCase(paths);
    if (capture || !("build" in spec.source)) return spec;
    const key = JSON.stringify(spec.source.build);
    if (!builds.has(key)) builds.set(key, buildFirmware(paths, spec));
    await builds.get(key);
    return spec;
  } catch (error) {
    return resultOfError(paths.name, error);
  }
}

/** The `index`th of `count` equal shares of the names, counted from 1. */
export function shardOf(names: readonly string[], index: number, count: number): string[] {
  return names.filter((_, nth) => nth % count === index - 1);
}
