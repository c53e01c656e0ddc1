// Judges two runs that ought to be the same.

import { plural } from "../basics/units.ts";
import { type CompareOptions, compareRuns } from "../compare/compare.ts";
import { nameFrame } from "../compare/outcome.ts";
import type { Run } from "../compare/run.ts";
import type { Frame } from "../frames/frame.ts";
import type { List } from "../frames/packed_list.ts";
import type { Failure } from "./failure.ts";

const USUAL_CAUSES =
  "Look for memory that is read before it is written, a real clock, a random seed, or state that outlives a run.";

const SETTING_REMEDY =
  'To leave a setting out, name it with `record --ignore-setting`, or in the case\'s "ignoreSettings".';

export type Outline = Pick<Run, "crash"> & { readonly frames: List<Frame> };

/** Where two runs first differ in any of these `fields` of a frame, or in how they end. */
export function firstDifference(
  one: Outline,
  other: Outline,
  fields: readonly (keyof Frame)[],
): string | undefined {
  const frame = one.frames.values().take(other.frames.length).find((mine, at) =>
    fields.some((field) => mine[field] !== other.frames.at(at)![field])
  );
  if (frame) return `differ in ${nameFrame(frame.index, frame.label)}`;
  const [mine, theirs] = [one, other].map(({ frames, crash }) =>
    plural(frames.length, "frame") + (crash ? ` and ${crash.kind}` : "")
  );
  return mine === theirs ? undefined : `end differently: with ${mine}, and with ${theirs}`;
}

/** A failure if `again` would not pass with `first` as its reference. */
export async function unrepeatable(
  first: Run,
  again: Run,
  { masks, depth, only, slack, pace, ignoreSettings }: CompareOptions,
): Promise<Failure | undefined> {
  const { problems } = await compareRuns(first, again, {
    masks,
    depth,
    only,
    slack,
    pace,
    ignoreSettings,
  });
  const details = problems.flatMap(({ message, details = [] }) => [message, ...details]);
  if (again.crash?.kind !== first.crash?.kind) {
    details.unshift(`They ${firstDifference(first, again, [])}.`);
  }
  if (details.length === 0) return undefined;
  const remedy = problems.some(({ kind }) => kind === "setting") ? [SETTING_REMEDY] : [];
  const message = "Two runs of the same firmware and inputs differ, so no golden could be kept to.";
  return { kind: "unrepeatable", message, details: [...details, USUAL_CAUSES, ...remedy] };
}
