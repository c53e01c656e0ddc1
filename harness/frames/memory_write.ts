// Names the command that drew a pixel.

import { formatMoment } from "../basics/units.ts";
import type { Rect } from "../basics/rect.ts";
import { commandName } from "../panel/describe.ts";
import type { Decoder } from "./decoder.ts";

/** A command at its place in a recording. */
export interface CommandPlace {
  /** The frame in which it was sent. */
  readonly frame: number;
  /** Absent where the recording has no times. */
  readonly timeNs?: number;
  /** The command's index, as `dump` numbers them. */
  readonly command: number;
  /** Such as `RAMWR`. */
  readonly name: string;
}

/** Which command wrote a pixel. */
export interface MemoryWrite extends CommandPlace {
  /** In CASET and PASET coordinates. */
  readonly window: Rect;
}

/** There is none at the start, or after a reset. */
export function currentCommand({ panel, setup }: Decoder): CommandPlace | undefined {
  const { index, opcode, startNs } = panel.command;
  if (opcode < 0) return undefined;
  return {
    frame: panel.registers.frames,
    timeNs: setup.header.timing === "absent" ? undefined : startNs,
    command: index,
    name: commandName(opcode, setup.display.controller),
  };
}

/** The memory write in progress. */
export function currentWrite(decoder: Decoder): MemoryWrite {
  const { columnStart: x, columnEnd, pageStart: y, pageEnd } = decoder.panel.writer.pointer;
  const window = { x, y, width: columnEnd - x + 1, height: pageEnd - y + 1 };
  const { frame, timeNs, command, name } = currentCommand(decoder)!;
  return { frame, timeNs, command, name, window };
}

export function formatWindow({ x, y, width, height }: Rect): string {
  return `columns ${x}..${x + width - 1}, pages ${y}..${y + height - 1}`;
}

export function formatCommand({ name, command, timeNs }: CommandPlace): string {
  return `${name} #${command}${timeNs === undefined ? "" : ` at ${formatMoment(timeNs)}`}`;
}

export function formatWrite(write: MemoryWrite): string {
  return `${formatCommand(write)} (${formatWindow(write.window)})`;
}
