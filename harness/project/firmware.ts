import type { Recording } from "../bus/recording.ts";
import type { Case, CommandSource } from "../cases/case.ts";
import { spool } from "../host/file_source.ts";
import { openTextLog } from "../trace/text_log.ts";
import type { CasePaths } from "./project.ts";

/** Runs a case's build command, if it has one. A failed build throws `ProgramCrash`. */
export async function buildFirmware({ root }: CasePaths, { source }: Case): Promise<void> {
  if (!("command" in source) || !source.build) return;
  const [program, ...args] = source.build;
  await new Deno.Command(program, { args, cwd: root }).output();
}

/** Runs firmware that is already built, and takes what it prints as a text log. */
export async function runFirmware(
  { root }: CasePaths,
  _spec: Case,
  source: CommandSource,
): Promise<Recording> {
  const [program, ...args] = source.command;
  const child = new Deno.Command(program, { args, cwd: root, stdout: "piped" }).spawn();
  return openTextLog(await spool(program, child.stdout));
}
