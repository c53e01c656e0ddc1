// Writes to the terminal.

import { clearProgress } from "./progress.ts";
import { release } from "../basics/source.ts";
import { fileError } from "../host/file_errors.ts";
import { writeAll } from "../host/write_all.ts";
import { type Paint, painter } from "../report/style.ts";

function wantsColour(stream: { isTerminal(): boolean }): boolean {
  return !Deno.env.get("NO_COLOR") && (stream.isTerminal() || Boolean(Deno.env.get("FORCE_COLOR")));
}

export const paint: Paint = painter(wantsColour(Deno.stdout));
export const paintError: Paint = painter(wantsColour(Deno.stderr));

/** What the shell reports of a process that a closed pipe ended. Never 0: nothing has passed. */
const BROKEN_PIPE_STATUS = 141;

let brokenPipeStatus = BROKEN_PIPE_STATUS;

/** For a command that checks nothing, a reader that has seen enough is no failure. */
export function allowClosedPipe(): void {
  brokenPipeStatus = 0;
}

export function write(
  text: string,
  stream: Pick<typeof Deno.stdout, "writeSync"> = Deno.stdout,
): void {
  clearProgress();
  try {
    const bytes = new TextEncoder().encode(text);
    writeAll(stream, bytes);
    release(bytes);
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) Deno.exit(brokenPipeStatus);
    throw fileError("standard output", "written", error);
  }
}

/** The lines must have been through `paint`. */
export function print(lines: readonly string[]): void {
  if (lines.length > 0) write(`${lines.join("\n")}\n`);
}

export function printJson(document: unknown): void {
  print([JSON.stringify(document, null, 2)]);
}

/** Remarks go to standard error, to keep them out of what is piped on. */
export function remark(notes: readonly string[]): void {
  for (const note of notes) write(`${paintError("dim", note)}\n`, Deno.stderr);
}
