// What the viewer's page holds beside its script, as JSON.

import type { CommandStacks } from "../bus/firmware_code.ts";
import type { Expectations } from "../cases/expectations.ts";
import type { CaseResult } from "../judge/case_result.ts";
import type { AlignedFrame } from "../compare/outcome.ts";
import type { DecodeOptions } from "../frames/decode_options.ts";
import type { Rotation } from "../panel/glass.ts";

/** One input, or one failed case. In the page, a `File` is a string of base64. */
export interface Subject<File = string> {
  readonly name: string;
  /** A failure that left none has only its words. */
  readonly trace?: File;
  readonly options?: DecodeOptions;
  readonly expectations?: Expectations;
  readonly notes?: readonly string[];
  /** The calls that sent its commands, where the firmware was at hand. */
  readonly stacks?: CommandStacks;
  /** For a case: its frames as they were paired with those of its trace, and timed. */
  readonly alignment?: readonly AlignedFrame[];
  readonly result?: CaseResult;
  /** The case's committed trace, and the rotation that its masks are given in. */
  readonly reference?: { readonly trace: File; readonly rotation: Rotation };
}

export interface ViewerData<File = string> {
  readonly subjects: readonly Subject<File>[];
  /** Given in a failure report. `omitted` counts the failures that it had no room for. */
  readonly run?: { readonly summary: string; readonly omitted: number };
}

export function subjectOf(name: string | undefined, subjects: readonly Subject[]): Subject {
  return subjects.find((subject) => subject.name === name) ?? subjects[0];
}
