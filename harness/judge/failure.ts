// Every way in which a run can fail.

import { plural } from "../basics/units.ts";
import { crashVerb, START_TICK } from "../bus/crash.ts";
import type { FailureSpec } from "../bus/recording.ts";
import type { Problem, Worded } from "../compare/outcome.ts";
import type { RuleName } from "../rules/finding.ts";

/** The code threw, ended badly, hung or did not build. */
export interface CrashFailure extends Worded {
  readonly kind: "crash";
  readonly crash: FailureSpec;
}

export interface InvariantFailure extends Worded {
  readonly kind: "invariant";
  readonly invariant: string;
  readonly tick: number;
  /** What its check said. */
  readonly cause: string;
}

export interface RuleFailure extends Worded {
  readonly kind: "rule";
  readonly rule: RuleName;
  /** The message of its first finding. */
  readonly cause: string;
}

export interface PlainFailure extends Worded {
  readonly kind:
    | "no-frames"
    /** It ended before its ticks or its steps did. */
    | "unfinished"
    /** Two runs of one input differ. */
    | "unrepeatable"
    /** Another checkout draws other frames. */
    | "differs"
    /** Two inputs set the panel up otherwise, and their pictures cannot show that it is harmless. */
    | "init"
    | "stale"
    | "golden"
    | "expectation";
}

export type Failure =
  | Problem
  | CrashFailure
  | InvariantFailure
  | RuleFailure
  | PlainFailure;

/** A failure as a repro stores it. Its `kind` is what a case's `expect` names. */
export function specOf(failure: Failure): FailureSpec {
  switch (failure.kind) {
    case "crash":
      return failure.crash;
    case "invariant":
      return { kind: `invariant:${failure.invariant}`, message: failure.cause, tick: failure.tick };
    case "rule":
      return { kind: `rule:${failure.rule}`, message: failure.cause };
    case "budget":
      return { kind: `budget:${failure.label}:${failure.limit}`, message: failure.message };
    default:
      return { kind: failure.kind, message: failure.message };
  }
}

/** `invariant:comes-to-rest in tick 400`. */
export function nameFailure({ kind, tick }: FailureSpec): string {
  if (tick === undefined) return kind;
  return tick === START_TICK ? `${kind} as it starts` : `${kind} in tick ${tick}`;
}

export function crashFailure(crash: FailureSpec, frames?: number): CrashFailure {
  const { kind, tick } = crash;
  const [first, ...details] = crash.message.split("\n");
  const when = tick === undefined
    ? ""
    : tick === START_TICK
    ? " as it started"
    : ` in tick ${tick}`;
  const after = frames ? `, after ${plural(frames, "frame")}` : "";
  const message = kind === "build"
    ? `The build failed: ${first}`
    : `The program ${crashVerb(crash)}${when}${after}: ${first}`;
  return { kind: "crash", message, details, crash };
}
