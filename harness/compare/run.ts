// Plays a recording once, and keeps what a comparison needs of it.

import { formatBytes } from "../basics/units.ts";
import type { Batch } from "../bus/batch.ts";
import { type FailureSpec, timesBytes } from "../bus/recording.ts";
import type { Golden } from "../cases/golden.ts";
import { Decoder } from "../frames/decoder.ts";
import type { Frame } from "../frames/frame.ts";
import { newFrameList, newPictureList, type Picture } from "../frames/frame_list.ts";
import type { List, PackedList } from "../frames/packed_list.ts";
import { PictureHasher } from "../frames/picture_hash.ts";
import { type Playback, quietly } from "../frames/playback.ts";
import { ProgramCrash } from "../bus/crash.ts";
import { isDrawn } from "../panel/colour.ts";
import { Rules } from "../rules/rules.ts";
import { Meter, newReadingList, type Reading } from "./meter.ts";
import type { Totals } from "./outcome.ts";

/** A recording that has been played to its end, and all that a comparison needs of it. */
export interface Run extends Golden {
  /** It ends quietly where the program crashed. */
  readonly playback: Playback;
  readonly frames: PackedList<Frame>;
  /** The frames again, each with its hash under the masks and depth. */
  readonly compared: List<Picture>;
  readonly keptBits?: Int32Array;
  /** Where it began, where each frame ended, and where it ended. */
  readonly start: Reading;
  readonly readings: PackedList<Reading>;
  readonly end: Reading;
  /** A hash of the bytes of each frame, and then of those after the last. */
  readonly byteHashes: readonly number[];
  /** Where the reset line first fell. */
  readonly firstReset?: Reading;
  readonly inputsNs: readonly number[];
  /** How many frames at its start show nothing drawn, or, if it began late, not yet everything. */
  readonly emptyFrames: number;
  readonly totals: Totals;
  /** Marks ended some of its frames. */
  readonly hasMarks: boolean;
  readonly rules: Rules;
  readonly crash?: FailureSpec;
}

/** Plays it all. `watch` may add observers. `feed` gives `play` each of the playback's batches. */
export async function playRun(
  crashing: Playback,
  keptBits?: Int32Array,
  watch?: (decoder: Decoder) => void,
  feed = async (play: (batch: Batch) => void): Promise<void> => {
    for await (const batch of crashing.batches(true)) play(batch);
  },
): Promise<Run> {
  const playback = quietly(crashing);
  const decoder = new Decoder(playback.setup);
  const rules = new Rules(decoder);
  const hasher = keptBits && new PictureHasher(decoder.glass, keptBits);
  const masked = newPictureList();
  const { glass, panel: { registers } } = decoder;
  const meter = new Meter();
  const start = meter.read(0);
  const frames = newFrameList();
  const readings = newReadingList();
  const byteHashes: number[] = [];
  let firstReset: Reading | undefined;
  let firstDrawn: number | undefined;
  let hasMarks = false;
  decoder.observe({
    frame(frame): void {
      const { index, label } = frame;
      frames.push(frame);
      if (hasher) masked.push({ label, hash: hasher.hash() });
      readings.push(meter.read(registers.bytes));
      byteHashes.push(meter.takeHash());
      if (firstDrawn !== undefined) return;
      const { pixels } = glass;
      if (playback.setup.lateStart ? pixels.every(isDrawn) : pixels.some(isDrawn)) {
        firstDrawn = index;
      }
    },
    event({ kind }): void {
      hasMarks ||= kind === "frame";
      if (kind === "reset") firstReset ??= meter.read(registers.bytes);
    },
  });
  watch?.(decoder);
  let crash: FailureSpec | undefined;
  try {
    await feed((batch) => meter.play(batch, decoder));
  } catch (error) {
    if (!(error instanceof ProgramCrash)) throw error;
    crash = error.failure;
  }
  Array.from(decoder.finish());
  const { settings, bytes } = registers;
  const end = meter.read(bytes);
  byteHashes.push(meter.takeHash());
  meter.resume(decoder.nowNs);
  const { timing } = playback.setup.header;
  const timeNs = timesBytes(timing) ? decoder.nowNs : undefined;
  return {
    playback,
    frames,
    compared: hasher ? masked : frames,
    keptBits,
    start,
    readings,
    end,
    byteHashes,
    firstReset,
    inputsNs: meter.inputsNs,
    emptyFrames: firstDrawn ?? 0,
    rotation: glass.rotation,
    settings: new Map(settings.entries().map(([opcode, sent]) => [opcode, formatBytes(sent)])),
    tones: decoder.tones,
    totals: { frames: frames.length, bytes, timeNs, timing },
    hasMarks,
    rules,
    crash,
  };
}

/** How many of its frames have ended within this count of bytes. */
export function framesWithin({ readings }: Run, bytes: number): number {
  return readings.values().reduce((count, one) => count + Number(one.bytes <= bytes), 0);
}

export function isMeasured({ totals }: Run): boolean {
  return totals.timing === "measured";
}

/** Whether the firmware's arithmetic took time in `one`, as on a chip, and none in `other`. */
export function aloneTimesCpu(one: Run, other: Run): boolean {
  const timesCpu = (run: Run): boolean =>
    isMeasured(run) || Boolean(run.playback.setup.header.timesCpu);
  return timesCpu(one) && !timesCpu(other);
}
