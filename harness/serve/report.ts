// Writes the page that shows the failures of a run.

import { basename, dirname, join } from "node:path";
import { InputError, messageOf } from "../basics/errors.ts";
import { collectBytes, memorySource } from "../basics/source.ts";
import { formatCount } from "../basics/units.ts";
import type { CaseResult } from "../judge/case_result.ts";
import { writeAtomically } from "../host/atomic_file.ts";
import { statOf } from "../host/file_errors.ts";
import { fileSource } from "../host/file_source.ts";
import { ACTUAL_STACKS, ACTUAL_TRACE } from "../verify/evidence_files.ts";
import { OUTPUT_FOLDER, pathsOf, reportPath } from "../project/project.ts";
import { loadCase } from "../project/load_case.ts";
import { loadGolden } from "../verify/reference.ts";
import { openTrace, writeTrace } from "../trace/trace_file.ts";
import type { Subject as PageSubject, ViewerData } from "../viewer/page_data.ts";
import { cutAsJudged, isPassedThrough } from "./judged_frames.ts";
import { assemblePage, PageFile } from "./page.ts";
import { expectationsOf } from "./view_page.ts";

type Subject = PageSubject<PageFile>;

/** How many characters a report gives to the failures' words, and to their traces. */
export interface Room {
  readonly words: number;
  readonly traces: number;
}

/** Together they stay under the 25 MB that mail and issue trackers take. */
const ROOM: Room = { words: 2 << 20, traces: 20 << 20 };
const MAX_TEXT_CHARACTERS = 4000;
const MAX_DETAILS = 60;

/**
 * Writes one page for all that failed in a run, and returns its path. Nothing is written if
 * nothing failed. If the page cannot be made, it tells `onTrouble` why and leaves no stale one.
 */
export async function writeFailureReport(
  root: string,
  results: readonly CaseResult[],
  onTrouble?: (message: string) => void,
): Promise<string | undefined> {
  const path = reportPath(root);
  try {
    const data = await reportData(root, results);
    if (data.subjects.length === 0) return undefined;
    await writeAtomically(path, await assemblePage("viewer", data));
    return path;
  } catch (error) {
    await Deno.remove(path).catch(() => {});
    onTrouble?.(`The HTML report was not written. ${messageOf(error)}`);
    return undefined;
  }
}

export async function reportData(
  root: string,
  results: readonly CaseResult[],
  room: Room = ROOM,
): Promise<ViewerData<PageFile>> {
  const failures = results.filter(({ status }) => status !== "passed" && status !== "not-run")
    // The page opens at the first, and pictures have the first claim on the room.
    .sort((a, b) => Number(!a.shown) - Number(!b.shown));
  const subjects: Subject[] = [];
  let { words, traces } = room;
  for (const result of failures) {
    const brief = { name: result.name, result: shortened(result) };
    words -= JSON.stringify(brief).length;
    if (words < 0 && subjects.length > 0) break;
    const subject = await withTraces(root, brief, result, traces);
    if (subject.trace) traces -= lengthOf(subject);
    subjects.push(subject);
  }
  const passed = results.filter(({ status }) => status === "passed").length;
  const summary = `${formatCount(failures.length)} failed, ${formatCount(passed)} passed`;
  return { subjects, run: { summary, omitted: failures.length - subjects.length } };
}

/** As JSON. */
function lengthOf({ trace, reference, ...rest }: Subject): number {
  return JSON.stringify(rest).length + (trace?.characters ?? 0) +
    (reference?.trace.characters ?? 0);
}

/** A program's output can be of any length. Paths are left out, since the page gets passed on. */
function shortened(result: CaseResult): Subject["result"] {
  const clip = (text: string): string =>
    text.length > MAX_TEXT_CHARACTERS ? `${text.slice(0, MAX_TEXT_CHARACTERS)}...` : text;
  const problems = result.problems.map(({ message, details, ...rest }) => ({
    ...rest,
    message: clip(message),
    details: details?.slice(0, MAX_DETAILS + 1)
      .map((detail, nth) => nth < MAX_DETAILS ? clip(detail) : "..."),
  }));
  const leftOut = { files: undefined, differingFrames: undefined, alignment: undefined };
  return { ...result, problems, ...leftOut };
}

async function withTraces(
  root: string,
  brief: Subject,
  result: CaseResult,
  room: number,
): Promise<Subject> {
  const { name, files } = result;
  const paths = pathsOf(root, name);
  const actual = files?.find((file) => basename(file) === ACTUAL_TRACE);
  if (actual === undefined) return brief;
  try {
    const bytes = (statOf(actual)?.size ?? 0) + (statOf(paths.trace)?.size ?? 0);
    if (bytes * 4 / 3 > room) {
      const note = "This report has no room for the case's traces. To see the failing run, use " +
        `\`spiglass view\` on ${join(OUTPUT_FOLDER, "failures", name, ACTUAL_TRACE)}.`;
      return { ...brief, notes: [note] };
    }
    const stacks = join(dirname(actual), ACTUAL_STACKS);
    const hasStacks = (statOf(stacks)?.size ?? Infinity) <= room - bytes * 4 / 3;
    const { rotation } = await loadGolden(paths.golden);
    return {
      ...brief,
      ...await failingRun(actual, result),
      expectations: expectationsOf(await loadCase(paths)),
      stacks: hasStacks ? JSON.parse(await Deno.readTextFile(stacks)) : undefined,
      reference: { trace: new PageFile(fileSource(paths.trace)), rotation },
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...brief, notes: [error.message] };
  }
}

/** A run of code keeps its own frames, which messages and `dump` refer to. */
async function failingRun(path: string, given: CaseResult): Promise<Partial<Subject>> {
  const source = fileSource(path);
  const stored = await openTrace(source);
  if (stored.header.run || !given.alignment?.some(isPassedThrough)) {
    return { trace: new PageFile(source), alignment: given.alignment };
  }
  const { recording, result } = await cutAsJudged(stored, given);
  const trace = new PageFile(memorySource(path, await collectBytes(writeTrace(recording))));
  return { trace, result: shortened(result), alignment: result.alignment };
}
