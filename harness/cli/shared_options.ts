// The options that say how to read an INPUT, and opening one with them.

import { Command } from "commander";
import type { FrameRule } from "../bus/frame_rule.ts";
import type { DisplaySpec } from "../bus/display_spec.ts";
import type { CaptureOptions } from "../capture/options.ts";
import type { DecodeOptions } from "../frames/decode_options.ts";
import { type Playback, preparePlayback } from "../frames/playback.ts";
import { type CaseOrInput, openAny } from "../project/open_any.ts";
import { crashVerb, upToCrash } from "../bus/crash.ts";
import { InputError } from "../basics/errors.ts";
import { withChosenFrames } from "../frames/choose_frames.ts";
import { findRoot, ignoreOutputFolder } from "../project/project.ts";
import { spooled } from "../runner/spool.ts";
import { type CaseSource, SOURCE_KINDS } from "../sources/kinds.ts";
import {
  caseOfFlags,
  pathFrom,
  type SourceFlags,
  strayOption,
  withSourceOptions,
} from "./source_options.ts";
import { progressBar } from "./progress.ts";
import { remark } from "./terminal.ts";
import * as values from "./values.ts";

/** The path from here to the project's folder. */
export const ROOT: string = findRoot();

addEventListener("unload", () => ignoreOutputFolder(ROOT));

/** The options that say how to read an INPUT, as commander gives them. */
export interface InputFlags
  extends SourceFlags, DisplaySpec, Omit<CaptureOptions, "sampleHz" | "onProgress"> {
  readonly sampleRate?: number;
  readonly hold?: number;
  readonly cut?: FrameRule["cut"];
  readonly frameSerial?: string;
  readonly json?: boolean;
}

/** A command with its one-line summary, and the examples that end its help. */
export function newCommand(name: string, summary: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  spiglass ${name} ${example}`.trimEnd());
  return new Command(name).description(summary)
    .addHelpText("after", `\nExample${lines.length > 1 ? "s" : ""}:\n${lines.join("\n")}`);
}

export const INPUT_HELP =
  "a case's name, a firmware image, a capture, a trace, a text log, or - for standard input";

export function withJson(command: Command): Command {
  return command.option("--json", "print one JSON document and nothing else");
}

/** For a command that takes an INPUT, which may be firmware to run. */
export function withInputOptions(command: Command): Command {
  const kinds = Object.entries(SOURCE_KINDS).filter(([, { recognises }]) => recognises).map((
    [kind],
  ) => kind as CaseSource["kind"]);
  return withSourceOptions(withReadingOptions(command).optionsGroup("Firmware images:"), kinds, [
    ...kinds,
    "build",
  ]);
}

export function withDisplayOptions(command: Command): Command {
  return command
    .optionsGroup("Display:")
    .option("--controller <name>", "such as ili9488 or st7789; alone, it shows the whole memory")
    .option("--module <name>", "a controller with its screen, such as st7789-135x240")
    .option("--size <WxH>", "the visible area's size in rotation 0", values.pair)
    .option("--offset <X,Y>", "the memory column and row at which it starts", values.pair)
    .option("--mirrored", "the screen shows memory flipped left to right")
    .option("--no-mirrored", "it does not")
    .option("--colour-order <rgb|bgr>", "the screen's colour filters", values.oneOf(["rgb", "bgr"]))
    .option("--inverted", "the screen needs INVON for true colours")
    .option("--no-inverted", "it does not")
    .option(
      "--overrun <wrap|ignore>",
      "pixels past the window's end",
      values.oneOf(["wrap", "ignore"]),
    );
}

export function withReadingOptions(command: Command): Command {
  return withDisplayOptions(withJson(command))
    .optionsGroup("Frames:")
    .option(
      "--hold <time>",
      "a pause this long ends a frame (default: chosen from the run)",
      values.duration,
    )
    .option("--cut <writes|X,Y,W,H>", "end a frame at each write, or each to this window", readCut)
    .option("--frame-serial <text>", "end a frame at each line of serial output with this text")
    .optionsGroup("Captures:")
    .option("--pins <roles>", "by name or number: sck=0,mosi=1,cs=2,dc=3,rst=4,marker=5")
    .option("--sample-rate <rate>", "for files that store none, such as 24MHz", values.frequency)
    .option(
      "--sample-bytes <n>",
      "the width of a bare sample (default: 1)",
      values.wholeNumber(1, 8),
    )
    .option("--spi-mode <0-3>", "1 and 2 sample on the falling edge", values.wholeNumber(0, 3))
    .option("--lsb-first", "each byte's lowest bit comes first")
    .option("--cs-active-high", "the display is selected while CS is high")
    .option("--word-bits <8|9>", "9 for a 3-wire bus", values.wholeNumber(8, 9))
    .option("--analyser <name>", "the one to read, in a Saleae table of several");
}

function readCut(text: string): FrameRule["cut"] {
  return /^\d/.test(text) ? values.rect(text) : values.oneOf(["writes"])(text);
}

export function decodeOptionsOf(flags: InputFlags): DecodeOptions {
  const { controller, module, size, offset, mirrored, colourOrder, inverted, overrun } = flags;
  return {
    display: { controller, module, size, offset, mirrored, colourOrder, inverted, overrun },
    frames: { holdNs: flags.hold, cut: flags.cut, serial: flags.frameSerial },
  };
}

export async function captureOptionsOf(flags: InputFlags): Promise<CaptureOptions> {
  const { pins, sampleRate, sampleBytes, spiMode, lsbFirst, csActiveHigh, wordBits, analyser } =
    flags;
  const reading = { pins, sampleBytes, spiMode, lsbFirst, csActiveHigh, wordBits, analyser };
  return { ...reading, sampleHz: sampleRate, onProgress: await progressBar() };
}

/** What a command wants of its INPUT, beside the pictures. */
export interface Needs {
  /** False lets a source skip work that serves only the rules. */
  readonly findings?: boolean;
  /** False saves choosing where frames end, which reads the input once more. */
  readonly frames?: boolean;
}

/** Opens an INPUT. If it is a case whose program crashes, it ends there and the command fails. */
export async function openArgument(
  argument: string,
  flags: InputFlags,
  needs: Needs = {},
): Promise<CaseOrInput> {
  const input = await openAny(ROOT, argument, {
    capture: await captureOptionsOf(flags),
    decode: decodeOptionsOf(flags),
    picturesOnly: needs.findings === false,
    caseForFile: (kind, path) => caseOfFlags(ROOT, argument, kind, pathFrom(ROOT, path), flags),
  });
  const recording = upToCrash(input.recording, (crash) => {
    if (Deno.exitCode === 0) {
      remark([`The program ${crashVerb(crash)}, and the traffic ends there: ${crash.message}`]);
    }
    Deno.exitCode = 1;
  });
  return { ...input, recording };
}

/** Opens an INPUT for decoding, and tells the user what was assumed. */
export async function playArgument(
  argument: string,
  flags: InputFlags,
  needs: Needs = {},
): Promise<{ input: CaseOrInput; playback: Playback }> {
  const input = await openArgument(argument, flags, needs);
  const stray = input.case && input.name === input.casePaths?.case
    ? undefined
    : strayOption(undefined, flags);
  if (stray) {
    throw new InputError(argument, `${stray} applies only to a firmware image`, "Leave it out.");
  }
  const choosesFrames = needs.frames !== false;
  const recording = choosesFrames && input.captureSources
    ? spooled(input.recording)
    : input.recording;
  const prepared = await preparePlayback(input.name, recording, decodeOptionsOf(flags));
  const playback = choosesFrames ? await withChosenFrames(prepared) : prepared;
  if (!flags.json) remark(playback.setup.notes);
  return { input, playback };
}
