// `spiglass view`.

import type { Command } from "commander";
import { collectBytes } from "../../basics/source.ts";
import { writeAtomically } from "../../host/atomic_file.ts";
import { refuseOverwriting } from "../../input/overwriting.ts";
import { endingOf } from "../../input/save_recording.ts";
import { servePage } from "../../serve/server.ts";
import { viewPage } from "../../serve/view_page.ts";
import { announce, type ServeFlags, withServeOptions } from "../serving.ts";
import {
  decodeOptionsOf,
  INPUT_HELP,
  type InputFlags,
  newCommand,
  playArgument,
  withInputOptions,
} from "../shared_options.ts";
import { paint, print, printJson } from "../terminal.ts";

interface Flags extends InputFlags, ServeFlags {
  readonly output?: string;
}

async function view(argument: string, flags: Flags): Promise<void> {
  const { output } = flags;
  if (output !== undefined) endingOf(output, [".html", ".htm"]);
  const { input, playback } = await playArgument(argument, flags);
  if (output !== undefined) refuseOverwriting(output, input.paths);
  const html = await viewPage(input, playback, decodeOptionsOf(flags));
  if (output === undefined) {
    return announce(servePage(await collectBytes(html), flags.port ?? 0), flags);
  }
  await writeAtomically(output, html);
  if (flags.json) printJson({ files: [output], notes: playback.setup.notes });
  else print([paint("plain", output)]);
}

const command: Command = withInputOptions(withServeOptions(
  newCommand(
    "view",
    "Look through frames, commands and pixels in the browser",
    "menu",
    "bench.sr -o bug.html",
  )
    .argument("<input>", INPUT_HELP)
    .option("-o, --output <file>", "write one .html file that works offline, and open nothing"),
)).action(view);

export default command;
