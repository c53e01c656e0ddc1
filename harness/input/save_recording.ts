// Writes traffic in the format that a file's ending names.

import { extname } from "node:path";
import { InputError } from "../basics/errors.ts";
import type { Recording } from "../bus/recording.ts";
import type { ExportOptions } from "../capture/export/layout.ts";
import { writeAtomically } from "../host/atomic_file.ts";
import { writeTextLog } from "../trace/text_log_writer.ts";
import { writeTrace } from "../trace/trace_file.ts";

/** Each chunk is written before the next is asked for, so it may be borrowed. */
type Writer = (recording: Recording, options: ExportOptions) => AsyncIterable<Uint8Array>;

const WRITERS: ReadonlyMap<string, Writer> = new Map<string, Writer>([
  [".trace", (recording) => writeTrace(recording)],
  [".spi", (recording) => writeTextLog(recording, true)],
  [".sr", async function* (recording, options) {
    yield* (await import("../capture/mod.ts")).writeSigrok(recording, options);
  }],
  [".vcd", async function* (recording, options) {
    yield* (await import("../capture/mod.ts")).writeVcd(recording, options);
  }],
  [".bin", async function* (recording) {
    for await (const batch of recording.batches(true)) yield batch.bytes;
  }],
]);

/** The path's ending in lower case, if it is one of `known`. */
export function endingOf(path: string, known: readonly string[] = [...WRITERS.keys()]): string {
  const ending = extname(path).toLowerCase();
  if (known.includes(ending)) return ending;
  throw new InputError(
    path,
    "its ending does not say what to write",
    `End it with ${known.join(", ")}.`,
  );
}

/** Writes a recording in the format that the path's ending names. */
export async function saveRecording(
  path: string,
  recording: Recording,
  options: ExportOptions = {},
): Promise<void> {
  await writeAtomically(path, WRITERS.get(endingOf(path))!(recording, options));
}
