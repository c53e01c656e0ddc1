// Makes the page of `spiglass view`.

import { basename } from "node:path";
import { InputError } from "../basics/errors.ts";
import { joinBytes, memorySource, readRange } from "../basics/source.ts";
import type { Case } from "../project/case.ts";
import type { Expectations } from "../cases/expectations.ts";
import { compareRuns, displayProblem } from "../compare/compare.ts";
import { playRun } from "../compare/run.ts";
import { keptBitsOf } from "../compare/selection.ts";
import { firstStacks } from "../frames/call_stacks.ts";
import type { DecodeOptions } from "../frames/decode_options.ts";
import type { Playback } from "../frames/playback.ts";
import { statOf } from "../host/file_errors.ts";
import { fileSource } from "../host/file_source.ts";
import type { CaseOrInput } from "../project/open_any.ts";
import { looksLikeTrace } from "../trace/records.ts";
import { writeTrace } from "../trace/trace_file.ts";
import { standardOf } from "../verify/check_case.ts";
import { loadReference } from "../verify/reference.ts";
import type { Subject, ViewerData } from "../viewer/page_data.ts";
import { assemblePage, type Page, PageFile } from "./page.ts";

/** In base64 it must fit in one of a browser's strings, with room to decode it. */
const MAX_TRACE_BYTES = 256 << 20;

/** The parts of a case that a page uses. Its commands and paths stay at home. */
export function expectationsOf(spec: Case): Expectations {
  const { masks, depth, budgets, measuredBudgets, allow } = spec;
  return { masks, depth, budgets, measuredBudgets, allow };
}

/** The viewer with one input in it. `playback` must have been prepared with `options`. */
export async function viewPage(
  input: CaseOrInput,
  playback: Playback,
  options: DecodeOptions,
): Promise<Page> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of await traceOf(input, playback)) {
    parts.push(part);
    if ((size += part.length) <= MAX_TRACE_BYTES) continue;
    const cause = `as a trace it is over the viewer's limit of ${MAX_TRACE_BYTES >> 20} MiB`;
    throw new InputError(input.name, cause, "Cut the part that matters out with `spiglass trim`.");
  }
  const subject = {
    name: basename(input.name),
    trace: new PageFile(memorySource(input.name, joinBytes(parts))),
    options: { ...options, frames: playback.setup.frames },
    expectations: input.case && expectationsOf(input.case),
    notes: playback.setup.notes,
    alignment: await alignmentOf(input, playback),
    stacks: await firstStacks(playback.setup),
  };
  return assemblePage("viewer", { subjects: [subject] } satisfies ViewerData<PageFile>);
}

/** A case's frames are timed as `verify` times them, which excuses only the pauses of its trace. */
async function alignmentOf(
  { case: spec, casePaths: paths }: CaseOrInput,
  playback: Playback,
): Promise<Subject["alignment"]> {
  if (!spec || !paths) return undefined;
  try {
    const { golden, playback: accepted } = await loadReference(paths);
    const { display } = accepted.setup;
    if (displayProblem(display, playback.setup.display)) return undefined;
    const keptBits = keptBitsOf(spec, display, golden.rotation, paths.case);
    const [reference, run] = [await playRun(accepted, keptBits), await playRun(playback, keptBits)];
    return (await compareRuns(reference, run, standardOf(spec))).alignment;
  } catch (error) {
    // A case can be looked at before it has a trace and a golden.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A trace goes in as it is, which saves packing it again. */
async function traceOf(
  { case: spec, paths }: CaseOrInput,
  { setup, batches }: Playback,
): Promise<AsyncIterable<Uint8Array>> {
  const file = !spec && paths.length === 1 && statOf(paths[0])?.isFile && fileSource(paths[0]);
  if (file && looksLikeTrace(await readRange(file, 0, 8))) return file.stream();
  return writeTrace({ header: setup.header, batches });
}
