// Finds the cases that differ between two project folders, from their files and goldens alone.

import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { diffLines } from "diff";
import { InputError } from "../basics/errors.ts";
import { readText } from "../basics/text.ts";
import { formatBytes } from "../basics/units.ts";
import type { Golden } from "../cases/golden.ts";
import { alignGoldens } from "../compare/align_goldens.ts";
import { haveSameBytes } from "../host/atomic_file.ts";
import { statOf } from "../host/file_errors.ts";
import { fileSource } from "../host/file_source.ts";
import { type CasePaths, pathsOf } from "../project/project.ts";
import { loadGolden } from "../verify/reference.ts";
import type { CaseReview, FrameChange } from "../report/review.ts";

/** Beyond this, a list of lines is no help, and finding it takes long. */
const MAX_EDITED_LINES = 400;

/** A case's review, before its traces have been played. Each side is given if it has a golden. */
export interface ChangedCase extends CaseReview {
  readonly earlier?: CasePaths;
  readonly later?: CasePaths;
}

export async function changedCases(
  earlierRoot: string,
  root: string,
  names: readonly string[],
): Promise<ChangedCase[]> {
  const cases: ChangedCase[] = [];
  for (const name of names) {
    const [earlier, later] = [pathsOf(earlierRoot, name), pathsOf(root, name)];
    if (!await areAlike(earlier, later, "golden", "trace", "case")) {
      cases.push(await changeOf(earlier, later));
    }
  }
  for (const gone of cases.filter(({ status, earlier }) => status === "removed" && earlier)) {
    for (const [nth, { status, later }] of cases.entries()) {
      if (status !== "added" || !later || !await areAlike(gone.earlier!, later, "trace")) continue;
      const moved = await changeOf(gone.earlier!, later);
      cases[nth] = { ...moved, status: "renamed", notes: [`It was ${gone.name}.`, ...moved.notes] };
      cases.splice(cases.indexOf(gone), 1);
      break;
    }
  }
  return cases;
}

async function areAlike(
  earlier: CasePaths,
  later: CasePaths,
  ...files: ("golden" | "trace" | "case")[]
): Promise<boolean> {
  for (const file of files) {
    const isAlike = statOf(earlier[file])
      ? await haveSameBytes(earlier[file], later[file])
      : !statOf(later[file]);
    if (!isAlike) return false;
  }
  return true;
}

async function changeOf(earlier: CasePaths, later: CasePaths): Promise<ChangedCase> {
  const { name } = later;
  const notes: string[] = [];
  const read = async ({ golden }: CasePaths): Promise<Golden | InputError | undefined> =>
    statOf(golden) &&
    await loadGolden(golden, `goldens/${name}.golden`).catch((error) =>
      error instanceof InputError ? error : Promise.reject(error)
    );
  let before = await read(earlier);
  const after = await read(later);
  if (after instanceof InputError) {
    return { name, status: "unreadable", frames: [], notes: [after.message], edits: [] };
  }
  if (before instanceof InputError) {
    notes.push("Its earlier golden cannot be read, so all of its frames count as added.");
    before = undefined;
  }
  if (!after && statOf(later.case)) notes.push("It has no golden.");
  if (after && !statOf(later.case)) notes.push(`It has no ${basename(later.case)}.`);
  if (before && after) notes.push(...otherChanges(before, after));
  const exists = (paths: CasePaths): boolean => Boolean(statOf(paths.case) ?? statOf(paths.golden));
  const status = !exists(earlier) ? "added" : !exists(later) ? "removed" : "changed";
  return {
    name,
    status,
    frames: frameChanges(name, before?.frames ?? [], after?.frames ?? []),
    notes,
    edits: status === "changed" ? await editsOf(earlier.case, later.case) : [],
    earlier: before && earlier,
    later: after && later,
  };
}

function frameChanges(
  name: string,
  earlier: Golden["frames"],
  later: Golden["frames"],
): FrameChange[] {
  // A golden of version 1 repeats a picture for as long as it stays.
  const [olds, news] = [earlier, later].map((frames) =>
    [...frames].flatMap((frame, index) =>
      frame.hash === frames.at(index - 1)!.hash && index > 0 ? [] : { ...frame, index }
    )
  );
  return alignGoldens(olds, news).flatMap(({ status, label, expected, actual }) => {
    if (status === "kept") return [];
    const [was, is] = [olds[expected!], news[actual!]];
    const key = [was?.hash, is?.hash].join();
    return [{ case: name, status, label, before: was?.index, after: is?.index, key }];
  });
}

function otherChanges(before: Golden, after: Golden): string[] {
  const opcodes = new Set([...before.settings.keys(), ...after.settings.keys()]);
  const notes = [...opcodes].flatMap((opcode) => {
    const [was, is] = [before, after].map(({ settings }) => settings.get(opcode) ?? "not sent");
    return was === is ? [] : [`Setting ${formatBytes([opcode])} was ${was}, and is ${is}.`];
  });
  const [tonesBefore, tonesAfter] = [before, after].map(({ tones }) => tones.map(({ hz }) => hz));
  if (!isDeepStrictEqual(tonesBefore, tonesAfter)) notes.push("Its tones changed.");
  if (before.rotation !== after.rotation) {
    notes.push(`Its rotation was ${before.rotation}, and is ${after.rotation}.`);
  }
  const [was, is] = [before, after].map(({ frames }) =>
    new Set(frames.values().map(({ label }) => label))
  );
  for (
    const [verb, labels] of [["gone", was.difference(is)], ["new", is.difference(was)]] as const
  ) {
    if (labels.size > 0) notes.push(`Labels ${verb}: ${[...labels].join(", ")}.`);
  }
  return notes;
}

/** The lines that went and came. A looser budget or a new mask matters as much as a picture. */
export async function editsOf(earlier: string, later: string): Promise<string[]> {
  const [before, after] = await Promise.all(
    [earlier, later].map((path) => statOf(path) ? readText(fileSource(path)) : ""),
  );
  const parts = diffLines(before, after, {
    ignoreWhitespace: true,
    maxEditLength: MAX_EDITED_LINES,
  });
  return parts?.filter(({ added, removed }) => added || removed).flatMap(({ added, value }) =>
    value.trimEnd().split("\n").map((line) => `${added ? "+" : "-"} ${line.trim()}`)
  ) ?? [`More than ${MAX_EDITED_LINES} lines changed.`];
}
