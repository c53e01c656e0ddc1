import type { Command } from "commander";
import { InputError } from "../../basics/errors.ts";
import { plural } from "../../basics/units.ts";
import { Decoder } from "../../frames/decoder.ts";
import type { FrameRange } from "../../frames/frame_range.ts";
import { framesOf, playAll, type Playback } from "../../frames/playback.ts";
import { refuseOverwriting, writeAtomically } from "../../host/atomic_file.ts";
import { endingOf } from "../../input/save_recording.ts";
import { uprightImage } from "../../panel/image.ts";
import { encodePng } from "../../report/png.ts";
import { errorsOf } from "../../rules/finding.ts";
import { Rules } from "../../rules/rules.ts";
import {
  INPUT_HELP,
  type InputFlags,
  newCommand,
  playArgument,
  withInputOptions,
} from "../shared_options.ts";
import { paint, print, printJson, remark } from "../terminal.ts";
import * as values from "../values.ts";

interface Flags extends InputFlags {
  readonly output: string;
  readonly frames?: FrameRange;
}

/** `out.png` becomes `out-0007.png`. */
function numbered(path: string, index: number): string {
  return path.replace(/(?=\.png$)/i, `-${String(index).padStart(4, "0")}`);
}

/** The paths of the pictures to write, each given while the glass shows its picture. */
async function* picturePaths(
  playback: Playback,
  decoder: Decoder,
  { output, frames }: Flags,
): AsyncGenerator<string> {
  if (!frames) {
    if ((await playAll(playback, decoder)).length > 0) yield output;
    return;
  }
  for await (const { index } of framesOf(playback, decoder)) {
    if (index >= frames.first) {
      yield frames.first === frames.last ? output : numbered(output, index);
    }
    if (index === frames.last) return;
  }
}

async function render(argument: string, flags: Flags): Promise<void> {
  endingOf(flags.output, [".png"]);
  const { input, playback } = await playArgument(argument, flags);
  const decoder = new Decoder(playback.setup);
  const rules = new Rules(decoder);
  const files: string[] = [];
  for await (const path of picturePaths(playback, decoder, flags)) {
    refuseOverwriting(path, input.paths);
    await writeAtomically(path, encodePng(uprightImage(decoder.glass)));
    files.push(path);
  }
  const count = decoder.panel.registers.frames;
  if (files.length === 0) {
    throw count === 0
      ? new InputError(
        input.name,
        "it has no display traffic, and so no frame",
        "Run `spiglass check` on it.",
      )
      : new InputError(
        input.name,
        `it has only ${plural(count, "frame")}`,
        `Choose from 0 to ${count - 1}.`,
      );
  }
  const { findings, inconclusive } = rules.report(input.case?.allow);
  const doubts = [
    ...new Set((inconclusive ? findings : errorsOf(findings)).map(({ rule }) => rule)),
  ];
  const notes = doubts.length > 0
    ? [`A real panel may show something else (${doubts.join(", ")}). \`spiglass check\` says why.`]
    : [];
  if (flags.json) return printJson({ files, notes: [...playback.setup.notes, ...notes] });
  remark(notes);
  print([paint("plain", files.length > 1 ? `${files[0]} to ${files.at(-1)}` : files[0])]);
}

const command: Command = withInputOptions(
  newCommand(
    "render",
    "Draw frames as PNG files",
    "bench.sr -o screen.png",
    "menu -o frame.png --frames 0-9",
  )
    .argument("<input>", INPUT_HELP)
    .requiredOption("-o, --output <file>", "a .png, which is numbered for a range of frames")
    .option("--frames <range>", "12, 10-20, 10- or all (default: the last)", values.frameRange),
).action(render);

export default command;
