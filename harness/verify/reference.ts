// A case's committed trace and golden.

import { isDeepStrictEqual } from "node:util";
import { readText } from "../basics/text.ts";
import { formatGolden, type Golden, parseGolden } from "../cases/golden.ts";
import type { Failure } from "../judge/failure.ts";
import { playRun, type Run } from "../compare/run.ts";
import type { Setup } from "../frames/decoder.ts";
import { labelKey } from "../frames/frame.ts";
import { keepProfile } from "../frames/kept_profile.ts";
import { asRecording, onFirstModel, type Playback, preparePlayback } from "../frames/playback.ts";
import { StagedFile } from "../host/atomic_file.ts";
import { statOf } from "../host/file_errors.ts";
import { fileSource } from "../host/file_source.ts";
import { openTrace, writeTrace } from "../trace/trace_file.ts";
import type { CasePaths } from "../project/project.ts";

/** A million frames with long labels come to this. */
const MAX_GOLDEN_BYTES = 256 << 20;

export interface Reference {
  readonly golden: Golden;
  readonly playback: Playback;
  /** The `TrafficDigest` of the run that the trace was made from. */
  readonly digest: string;
}

export function missingReference(paths: CasePaths): Failure | undefined {
  const missing = [paths.golden, paths.trace].filter((path) => !statOf(path));
  if (missing.length === 0) return undefined;
  const what = missing[0] === paths.golden ? "golden" : "trace";
  return {
    kind: "golden",
    message: `There is no ${what} to check against: ${missing.join(" and ")} cannot be found.`,
    details: [
      `Look at the run with \`spiglass view\`, and accept it with \`spiglass update ${paths.name}\`.`,
    ],
  };
}

export async function loadGolden(path: string, name: string = path): Promise<Golden> {
  return parseGolden(await readText(fileSource(path, name), MAX_GOLDEN_BYTES), name);
}

export async function loadReference(paths: CasePaths): Promise<Reference> {
  const golden = await loadGolden(paths.golden);
  const trace = await openTrace(fileSource(paths.trace));
  return { golden, playback: await preparePlayback(paths.trace, trace), digest: trace.digest };
}

/** Whether equal traffic would give equal frames under both. */
export function readAlike(one: Setup, other: Setup): boolean {
  const essence = ({ display, frames, lateStart, header }: Setup): unknown =>
    JSON.parse(
      JSON.stringify([display.spec, frames, lateStart, header.timing, header.markerChannel]),
    );
  return isDeepStrictEqual(essence(one), essence(other));
}

/** Like `disagreement`. A golden that the first panel model agrees with has not been tampered with. */
export async function goldenFailure(
  paths: CasePaths,
  golden: Golden,
  run: Run,
): Promise<Failure | undefined> {
  const failure = disagreement(paths, golden, run);
  return failure && disagreement(paths, golden, await playRun(onFirstModel(run.playback))) &&
    failure;
}

/** A failure unless the trace, played as `run`, gives just what the golden says. */
function disagreement(paths: CasePaths, golden: Golden, run: Run): Failure | undefined {
  const frame = run.frames.values().take(golden.frames.length).find(({ index, hash, label }) => {
    const stored = golden.frames.at(index)!;
    return hash !== stored.hash || labelKey(label) !== labelKey(stored.label);
  })?.index ?? (golden.frames.length > run.frames.length ? run.frames.length : -1);
  const where = frame >= 0
    ? `at frame ${frame}`
    : golden.frames.length !== run.frames.length
    ? `at frame ${golden.frames.length}`
    : (["settings", "tones", "rotation"] as const)
      .filter((part) => !isDeepStrictEqual(golden[part], run[part]))
      .map((part) => `in its ${part}`)[0];
  if (where === undefined) return undefined;
  return {
    kind: "golden",
    message: `The golden disagrees with its trace, ${where}.`,
    details: [
      `One of ${paths.golden} and ${paths.trace} was changed without the other.`,
      `Restore them, or write both again with \`spiglass update ${paths.name}\`.`,
    ],
    frame: frame >= 0 ? frame : undefined,
  };
}

/** A new trace and golden, complete on disk but not yet in their places. */
export class StagedReference implements AsyncDisposable {
  private constructor(
    /** The new trace as it reads back, which is what `verify` will see. */
    readonly run: Run,
    private readonly trace: StagedFile,
    private readonly golden: StagedFile,
  ) {}

  static async write(
    paths: CasePaths,
    { playback, frames }: Run,
    digest: string,
  ): Promise<StagedReference> {
    const { header, batches } = asRecording(playback);
    const profile = await keepProfile(playback.setup, frames);
    const recording = { header: { ...header, profile }, batches };
    await using files = new AsyncDisposableStack();
    const trace = files.use(await StagedFile.write(paths.trace, writeTrace(recording, digest)));
    const written = await openTrace(fileSource(trace.path, paths.trace));
    const run = await playRun(await preparePlayback(paths.trace, written));
    const text = formatGolden(run, playback.setup.display.controller);
    const golden = files.use(await StagedFile.write(paths.golden, text));
    files.move();
    return new StagedReference(run, trace, golden);
  }

  /** The trace goes first, so an interrupted pair disagrees and `verify` says so. */
  async commit(): Promise<boolean> {
    return [await this.trace.commit(), await this.golden.commit()].includes(true);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.trace[Symbol.asyncDispose]();
    await this.golden[Symbol.asyncDispose]();
  }
}
