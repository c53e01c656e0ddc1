// Reads evenly spaced samples.

import { InputError } from "../../basics/errors.ts";
import { MAX_SAMPLE_BYTES } from "../../basics/limits.ts";
import { joinBytes, type Source } from "../../basics/source.ts";
import { NS_PER_S } from "../../basics/units.ts";
import type { CaptureOptions, Progress } from "../options.ts";
import { type Channel, isFlat, type LevelBlock, type Waveform } from "../waveform.ts";

const BLOCK_SAMPLES = 1 << 18;
const MAX_HEAD_BYTES = 6 << 20;
const BLOCK_OVERHEAD_BYTES = 300;

/** The first blocks, kept because finding the pins reads them too. An idle one takes no room. */
interface Head {
  readonly blocks: LevelBlock[];
  bytes: number;
}

/** Evenly spaced samples, with channel `n` in bit `n`. */
export interface SampleFile {
  readonly name: string;
  readonly channels: readonly Channel[];
  readonly width: number;
  readonly sampleHz: number | undefined;
  /** For progress only. */
  readonly size: number;
  /** The bytes from `start` on. A chunk need only last until the next is asked for. */
  chunks(start: number): AsyncIterable<Uint8Array>;
}

export function checkSampleWidth(place: string, width: number, remedy: string): void {
  if (Number.isInteger(width) && width >= 1 && width <= MAX_SAMPLE_BYTES) return;
  throw new InputError(place, `a sample must be 1 to ${MAX_SAMPLE_BYTES} bytes wide`, remedy);
}

export function sampledWaveform(file: SampleFile): Waveform {
  const head: Head = { blocks: [], bytes: 0 };
  return {
    name: file.name,
    channels: file.channels,
    nsPerTick: file.sampleHz ? NS_PER_S / file.sampleHz : 0,
    ticksPerSample: 1,
    read: (channels, onProgress) => ({
      width: file.width,
      bits: channels.map((channel) => channel.number!),
      blocks: sampleBlocks(file, head, onProgress),
    }),
  };
}

/** A file of samples and nothing else. */
export function openBareSamples(source: Source, options: CaptureOptions): Waveform {
  const width = options.sampleBytes ?? 1;
  checkSampleWidth(source.name, width, "Correct --sample-bytes.");
  return sampledWaveform({
    name: source.name,
    channels: Array.from({ length: width * 8 }, (_, number) => ({ name: `${number}`, number })),
    width,
    sampleHz: options.sampleHz,
    size: source.size,
    chunks: (start) => source.stream(start),
  });
}

async function* sampleBlocks(
  file: SampleFile,
  head: Head,
  onProgress?: Progress,
): AsyncGenerator<LevelBlock> {
  const { width } = file;
  let endTick = 0;
  for (const block of head.blocks) {
    endTick = block.endTick;
    yield block;
  }
  let rest: Uint8Array = new Uint8Array();
  for await (const chunk of file.chunks(endTick * width)) {
    const bytes = rest.length > 0 ? joinBytes([rest, chunk]) : chunk;
    const length = bytes.length - bytes.length % width;
    rest = bytes.slice(length);
    const blocks = blocksOf(bytes.subarray(0, length), width, endTick);
    // The reader may stop in the middle of a chunk, which has been unpacked whole.
    for (const block of blocks) keep(head, block);
    yield* blocks;
    endTick += length / width;
    onProgress?.(Math.min(1, endTick * width / file.size));
  }
}

/** An idle block has one sample. */
function blocksOf(bytes: Uint8Array, width: number, startTick: number): LevelBlock[] {
  const size = BLOCK_SAMPLES * width;
  const blocks: LevelBlock[] = [];
  for (let at = 0; at < bytes.length; at += size) {
    const samples = bytes.subarray(at, at + size);
    blocks.push({
      samples: isFlat(samples, width) ? samples.slice(0, width) : samples,
      startTick,
      endTick: startTick += samples.length / width,
    });
  }
  return blocks;
}

function keep(head: Head, block: LevelBlock): void {
  const isNext = block.startTick === (head.blocks.at(-1)?.endTick ?? 0);
  if (!isNext || head.bytes >= MAX_HEAD_BYTES) return;
  head.blocks.push({ ...block, samples: block.samples.slice() });
  head.bytes += block.samples.length + BLOCK_OVERHEAD_BYTES;
}
