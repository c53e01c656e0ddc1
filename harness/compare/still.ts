// The screen at one moment of a recording, with the write behind each pixel.

import {
  type CommandPlace,
  currentCommand,
  currentWrite,
  type MemoryWrite,
} from "../frames/memory_write.ts";
import type { Playback } from "../frames/playback.ts";
import type { Rotation } from "../panel/glass.ts";
import type { Image } from "../panel/image.ts";
import { scanOf } from "../panel/scan.ts";
import { Player } from "./player.ts";

/** How a pixel came by its colour. */
export interface Origin {
  readonly write: MemoryWrite;
  /** The write came after the last picture that both sides showed. */
  readonly isFresh: boolean;
  /** The other colour that the pixel had before. */
  readonly covered: number;
  /** Its colour in memory. */
  readonly stored: number;
}

/** One part of how the panel shows its memory, and the command that last changed it. */
export interface Mode {
  readonly value?: string;
  readonly command?: CommandPlace;
  readonly isFresh?: boolean;
}

/** In the glass's own orientation. */
export interface Still extends Image {
  readonly rotation: Rotation;
  /** The frame that was being drawn, and the bytes sent so far. */
  readonly frame: number;
  readonly bytes: number;
  readonly modes: ReadonlyMap<string, Mode>;
  originOf(index: number): Origin | undefined;
}

/** The screen after `bytes`. Writes after `sinceBytes` are fresh. */
export async function stillAt(
  playback: Playback,
  sinceBytes: number,
  bytes: number,
): Promise<Still> {
  await using player = new Player(playback);
  const { decoder, decoder: { glass, panel, panel: { memory, registers } } } = player;
  const lastWrites = new Array<MemoryWrite | undefined>(memory.pixels.length).fill(undefined);
  const covered = new Int32Array(memory.pixels.length);
  let write: MemoryWrite | undefined;
  let firstFresh = Infinity;
  const modes = new Map<string, Mode>();
  let modesVersion: number;
  const followModes = (command?: CommandPlace): void => {
    modesVersion = panel.modesVersion;
    for (const [name, part] of Object.entries(scanOf(registers.modes, panel.display))) {
      const value = JSON.stringify(part);
      if (value === modes.get(name)?.value) continue;
      modes.set(name, { value, command, isFresh: firstFresh < Infinity });
    }
  };
  followModes();
  decoder.observe({
    drew(): void {
      if (panel.modesVersion !== modesVersion) followModes(currentCommand(decoder));
    },
    pixel(index, before, after, command): void {
      if (write?.command !== command.index) write = currentWrite(decoder);
      lastWrites[index] = write;
      if (before !== after) covered[index] = before;
    },
  });
  await player.playTo(Math.min(sinceBytes, bytes));
  firstFresh = registers.commands;
  await player.playTo(bytes);
  const { width, height, pixels, rotation } = glass;
  const behind = new Int32Array(pixels.length).fill(-1);
  memory.pixels.forEach((stored, at) => {
    const shown = glass.indexShowing(at);
    if (shown >= 0 && stored !== 0) behind[shown] = at;
  });
  const originOf = (index: number): Origin | undefined => {
    const write = behind[index] < 0 ? undefined : lastWrites[behind[index]];
    return write && {
      write,
      isFresh: write.command >= firstFresh,
      covered: glass.colourShowing(covered[behind[index]]),
      stored: memory.pixels[behind[index]],
    };
  };
  return {
    width,
    height,
    pixels,
    rotation,
    frame: registers.frames,
    bytes: player.bytes,
    modes,
    originOf,
  };
}
