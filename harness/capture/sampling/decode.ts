import { InputError, quote } from "../../basics/errors.ts";
import { formatMoment } from "../../basics/units.ts";
import type { Batch } from "../../bus/batch.ts";
import type { Recording } from "../../bus/recording.ts";
import type { CaptureOptions } from "../options.ts";
import { pinText } from "../pins/names.ts";
import { doubtReset } from "../pins/reset_line.ts";
import { findWiring, type Wiring } from "../pins/wiring.ts";
import {
  laneTables,
  type LevelBlock,
  type Levels,
  type Role,
  ROLES,
  type Waveform,
} from "../waveform.ts";
import { ClockMeter, NO_CLOCK } from "./clock_meter.ts";
import { Sampler } from "./sampler.ts";
import { PIECE_SAMPLES } from "./shifter.ts";
import { WordQueue } from "./word_queue.ts";

/** Finds the display's lines in a waveform, and gives their traffic. */
export async function decodeWaveform(
  waveform: Waveform,
  options: CaptureOptions,
): Promise<Recording> {
  const wiring = await findWiring(waveform, options);
  const { dc, rst, marker } = wiring.pins;
  return {
    header: {
      timing: waveform.nsPerTick > 0 ? "measured" : "absent",
      resetObserved: rst !== undefined,
      markerChannel: marker !== undefined,
      lacksDataCommand: dc === undefined && wiring.wordBits === 8,
      notes: wiring.notes,
    },
    batches(borrow): AsyncIterable<Batch> {
      const batches = sample(waveform, wiring, options, borrow);
      return rst && wiring.resetIsGuessed ? doubtReset(waveform.name, rst, batches) : batches;
    },
  };
}

async function* sample(
  waveform: Waveform,
  { pins, wordBits, cutBits, csIsUnproven }: Wiring,
  options: CaptureOptions,
  borrow: boolean | undefined,
): AsyncGenerator<Batch> {
  const roles = ROLES.filter((role) => pins[role]);
  const levels = waveform.read(roles.map((role) => pins[role]!), options.onProgress);
  const masks: Record<Role, number> = { sck: 0, mosi: 0, cs: 0, dc: 0, rst: 0, marker: 0 };
  roles.forEach((role, lane) => masks[role] = 1 << (levels.width === 1 ? levels.bits[lane] : lane));
  const { nsPerTick, ticksPerSample } = waveform;
  const clock = nsPerTick > 0 ? new ClockMeter(wordBits - 1, ticksPerSample) : NO_CLOCK;
  const queue = new WordQueue(nsPerTick, clock);
  const doubtCs = (tick: number): never => {
    const { name, channels } = waveform;
    throw new InputError(
      `${name}, at ${formatMoment(tick * nsPerTick)}`,
      `channel ${quote(pins.cs!.name)} looked like CS, but the clock runs on without it`,
      `Say which it is, with --pins cs=${pinText(pins.cs!, channels)} or --pins cs=none.`,
    );
  };
  const setup = { masks, wordBits, cutBits, doubtCs: csIsUnproven ? doubtCs : undefined };
  const sampler = new Sampler(waveform, setup, options, queue);
  const pieceOf = pieceMaker(levels);
  let endTick = 0;
  for await (const block of levels.blocks) {
    const count = block.samples.length / levels.width;
    for (let from = 0; from < count; from += PIECE_SAMPLES) {
      sampler.feed(pieceOf(block, from, Math.min(count, from + PIECE_SAMPLES)));
      if (queue.isFull) yield queue.take(borrow);
    }
    endTick = block.endTick;
  }
  sampler.finish(endTick);
  options.onProgress?.(1);
  yield queue.finish(endTick);
}

/** Gives a function that cuts a piece from a block, and narrows wide samples to a byte each. */
function pieceMaker(levels: Levels): (block: LevelBlock, from: number, to: number) => LevelBlock {
  const { width } = levels;
  const lanes = width > 1 ? laneTables(levels) : [];
  const narrow = new Uint8Array(PIECE_SAMPLES);
  return ({ samples, ticks, startTick, endTick }, from, to) => {
    const count = to - from;
    const isReady = width === 1 && samples.byteOffset % 4 === 0;
    if (width > 1) narrow.fill(0, 0, count);
    else if (!isReady) narrow.set(samples.subarray(from, to));
    for (const { offset, table } of lanes) {
      for (let index = 0, at = from * width + offset; index < count; index++, at += width) {
        narrow[index] |= table[samples[at]];
      }
    }
    return {
      samples: isReady ? samples.subarray(from, to) : narrow.subarray(0, count),
      ticks: ticks?.subarray(from, to),
      startTick: startTick + from,
      endTick,
    };
  };
}
