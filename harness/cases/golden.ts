// The golden file: each frame's label and hash, the tones, and the controller's settings.

import { InputError, NewerFormatError, quote } from "../basics/errors.ts";
import { formatBytes } from "../basics/units.ts";
import type { Tone } from "../frames/frame.ts";
import { newPictureList, type Picture } from "../frames/frame_list.ts";
import type { List, PackedList } from "../frames/packed_list.ts";
import type { Controller } from "../panel/controllers.ts";
import type { Rotation } from "../panel/glass.ts";
import { signalSpelling, writeSignal } from "../trace/signal_text.ts";
import { splitStatement, statementOf } from "../trace/text_log_parser.ts";

export const GOLDEN_VERSION = 2;

/** A line takes several times its length in memory until it is joined to others. */
const LINES_JOINED_AT_ONCE = 1000;

/** It has no number, so that a new frame is one new line. */
const FRAME = /^(?<label>.*\S)\s+(?<hash>[0-9a-f]{16})$/i;
/** As version 1 spells it. */
const NUMBERED_FRAME = /^(?<index>\d+)\s+(?<hash>[0-9a-f]{16})\s+(?<label>.+)$/i;

/** What a run must keep to. It holds no times. */
export interface Golden {
  /** Of the last frame. Masks are given in the picture that is upright under it. */
  readonly rotation: Rotation;
  /** The final parameters of each configuration command, as `00 12 80`, by opcode. */
  readonly settings: ReadonlyMap<number, string>;
  readonly frames: List<Picture>;
  readonly tones: readonly Tone[];
}

export function formatGolden(golden: Golden, controller: Controller): string {
  const lines = [`spiglass golden ${GOLDEN_VERSION}`, `rotation ${golden.rotation}`, ""];
  let text = "";
  for (const [opcode, parameters] of [...golden.settings].sort(([a], [b]) => a - b)) {
    const name = controller.commands.get(opcode)?.name;
    lines.push(
      `setting ${formatBytes([opcode])} ${parameters}`.trimEnd() + (name ? `  # ${name}` : ""),
    );
  }
  lines.push("");
  const tones = Map.groupBy(golden.tones, (tone) => tone.frame);
  for (let index = 0; index <= golden.frames.length; index++) {
    for (const { hz } of tones.get(index) ?? []) lines.push(writeSignal({ kind: "tone", hz }));
    const frame = golden.frames.at(index);
    if (!frame) break;
    const label = writeSignal({ kind: "frame", label: frame.label }).slice("frame ".length);
    lines.push(`frame ${label} ${frame.hash}`);
    if (lines.length >= LINES_JOINED_AT_ONCE) text += lines.splice(0, Infinity, "").join("\n");
  }
  return `${text}${lines.join("\n")}\n`;
}

export function parseGolden(text: string, fileName: string): Golden {
  const golden = {
    rotation: 0 as Rotation,
    settings: new Map<number, string>(),
    frames: newPictureList(),
    tones: [] as Tone[],
  };
  let version: number | undefined;
  let lineNumber = 0;
  for (const [, line] of text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    lineNumber++;
    const [word, rest] = splitStatement(statementOf(line));
    if (word === "") continue;
    const place = `${fileName}, line ${lineNumber}`;
    const isRead = version === undefined
      ? (version = readVersion(`${word} ${rest}`, place)) !== undefined
      : readLine(word, rest, version, golden);
    if (isRead) continue;
    const isConflict = /^(<{7}|={7}|>{7}|\|{7})/.test(line);
    const cause = isConflict
      ? "it holds a merge conflict"
      : `${quote(line)} is no line of a golden`;
    throw new InputError(place, cause, "Run `spiglass update` to write the golden again.");
  }
  if (version !== undefined) return golden;
  throw new InputError(fileName, "it is empty", "Run `spiglass update` to write the golden again.");
}

function readVersion(statement: string, place: string): number | undefined {
  const version = Number(/^spiglass golden\s+([1-9]\d*)$/i.exec(statement)?.[1]) || undefined;
  if (version === undefined || version <= GOLDEN_VERSION) return version;
  throw new NewerFormatError(place, "golden", version, GOLDEN_VERSION);
}

function readLine(
  word: string,
  rest: string,
  version: number,
  golden: {
    rotation: Rotation;
    settings: Map<number, string>;
    frames: PackedList<Picture>;
    tones: Tone[];
  },
): boolean {
  if (word === "frame") {
    const { index, hash, label } = (version === 1 ? NUMBERED_FRAME : FRAME).exec(rest)?.groups ??
      {};
    const signal = label === undefined ? undefined : signalSpelling("frame")!.read(label);
    if (signal?.kind !== "frame" || (index && Number(index) !== golden.frames.length)) return false;
    golden.frames.push({ label: signal.label, hash: hash.toLowerCase() });
  } else if (word === "tone") {
    const signal = signalSpelling("tone")!.read(rest);
    if (signal?.kind !== "tone") return false;
    golden.tones.push({ frame: golden.frames.length, hz: signal.hz });
  } else if (word === "setting") {
    const [opcode, ...parameters] = rest.toUpperCase().split(/\s+/);
    if (![opcode, ...parameters].every((byte) => /^[0-9A-F]{2}$/.test(byte))) return false;
    golden.settings.set(parseInt(opcode, 16), parameters.join(" "));
  } else if (word === "rotation" && /^[0-3]$/.test(rest)) {
    golden.rotation = Number(rest) as Rotation;
  } else return false;
  return true;
}
