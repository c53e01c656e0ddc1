import type { Finding } from "../rules/finding.ts";
import type { Evidence, Outcome } from "./outcome.ts";

/** `error`: a file could not be read. `inconclusive`: the capture cannot be trusted. */
export type Status = "passed" | "failed" | "not-run" | "inconclusive" | "error";

/** How one case, or one pair of inputs, came out. It is plain data, and is the JSON report. */
export interface CaseResult extends Partial<Omit<Outcome, "rules" | "evidence">> {
  readonly name: string;
  readonly status: Status;
  readonly problems: Outcome["problems"];
  readonly findings?: readonly Finding[];
  /** Why it could not be checked. */
  readonly error?: string;
  /** Where the pictures of its difference are from. */
  readonly shown?: Evidence["shown"];
  /** The files written to explain a failure. */
  readonly files?: readonly string[];
  /** In real time. */
  readonly durationMs?: number;
}

export function resultOf(
  name: string,
  { rules, evidence, notes, ...outcome }: Outcome,
): CaseResult {
  return {
    name,
    status: rules.inconclusive ? "inconclusive" : outcome.problems.length > 0 ? "failed" : "passed",
    ...outcome,
    notes: [...notes, ...rules.notChecked],
    findings: rules.findings,
    shown: evidence?.shown,
  };
}

/** 0 passed, 1 a check failed, 2 something could not be checked, or nothing was. */
export function exitStatusOf(results: readonly CaseResult[]): 0 | 1 | 2 {
  const has = (status: Status): boolean => results.some((result) => result.status === status);
  if (has("error") || has("inconclusive")) return 2;
  if (has("failed")) return 1;
  return has("not-run") && !has("passed") ? 2 : 0;
}
