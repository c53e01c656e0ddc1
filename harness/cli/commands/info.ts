import type { Command } from "commander";
import { summarise, summaryLines } from "../../report/summary.ts";
import {
  INPUT_HELP,
  type InputFlags,
  newCommand,
  playArgument,
  withInputOptions,
} from "../shared_options.ts";
import { allowClosedPipe, paint, print, printJson } from "../terminal.ts";

async function info(argument: string, flags: InputFlags): Promise<void> {
  allowClosedPipe();
  const summary = await summarise((await playArgument(argument, flags)).playback);
  if (flags.json) printJson(summary);
  else print(summaryLines(summary, paint));
}

const command: Command = withInputOptions(
  newCommand("info", "Sum an input up, and show where its bytes and time go", "bench.sr")
    .argument("<input>", INPUT_HELP),
).action(info);

export default command;
