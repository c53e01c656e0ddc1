// The content of a trace's blocks, as docs/formats.md specifies it.

import { release } from "../basics/source.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import { unpackFills } from "./fills.ts";
import { MAX_RECORD_BYTES, TRACE_VERSION } from "./records.ts";
import { signalSpelling } from "./signal_text.ts";
import { VarintReader } from "./varint.ts";

export const MAX_RUNS = 1 << 18;

/** The commands whose parameters the format recodes. They are fixed by it, whatever the display. */
const COLUMNS = 0x2a, ROWS = 0x2b;
/** Room for the usual block. */
const SPARE_BYTES = 1 << 21;

interface Shapes {
  readonly lengths: Int32Array;
  /** A gap and a duration for each. */
  readonly timesNs: Float64Array;
}

type RunColumns = Pick<Batch, "offsets" | "isData" | "startNs" | "endNs">;

/** Arrays that one block after another is unpacked into. Declare them with `using`. */
export type SpareArrays = Omit<Batch, "events"> & { readonly block: Uint8Array } & Disposable;

export function newSpareArrays(): SpareArrays {
  const arrays = {
    ...newRunColumns(MAX_RUNS),
    bytes: new Uint8Array(SPARE_BYTES),
    block: new Uint8Array(SPARE_BYTES),
  };
  return { ...arrays, [Symbol.dispose]: () => Object.values(arrays).forEach(release) };
}

function newRunColumns(runs: number): RunColumns {
  return {
    offsets: new Int32Array(runs + 1),
    isData: new Uint8Array(runs),
    startNs: new Float64Array(runs),
    endNs: new Float64Array(runs),
  };
}

/**
 * Stores each window's start as a step from the one before, and its end as a distance from its
 * start. A shape then has the same bytes wherever it is drawn, which gzip makes the most of.
 */
export class WindowPacker {
  readonly #lastStarts = new Int32Array(2);

  /** Recodes the four data bytes from `at`, if the command just before them sets a window. */
  pack(bytes: DataView, at: number): void {
    const opcode = bytes.getUint8(at - 1);
    if (opcode !== COLUMNS && opcode !== ROWS) return;
    const window = bytes.getInt32(at);
    const start = window >> 16;
    bytes.setInt32(at, start - this.#lastStarts[opcode - COLUMNS] << 16 | window - start & 0xffff);
    this.#lastStarts[opcode - COLUMNS] = start;
  }
}

/** Undoes that at `at`, and gives the window's start. */
function unpackWindow(bytes: DataView, at: number, lastStart: number): number {
  const packed = bytes.getInt32(at);
  const start = (packed >> 16) + lastStart & 0xffff;
  bytes.setInt32(at, start << 16 | packed + start & 0xffff);
  return start;
}

/** The batch in a block, whose bytes it takes over. Throws a RangeError if it is malformed. */
export function unpackBlock(
  block: Uint8Array,
  spare?: SpareArrays,
  version = TRACE_VERSION,
): Batch {
  const reader = new VarintReader(block);
  const [runCount, shapeCount, byteCount] = [reader.read(), reader.read(), reader.read()];
  if (runCount > MAX_RUNS || shapeCount > runCount) throw new RangeError("it has too many runs");
  if (byteCount > MAX_RECORD_BYTES) throw new RangeError("it has too many bytes");
  const shapes = readShapes(reader, shapeCount, byteCount);
  const bytes = version === 1
    ? reader.take(byteCount)
    : unpackFills(reader, byteCount, spare?.bytes);
  const { offsets, isData, startNs, endNs } = spare ?? newRunColumns(runCount);
  const runs = {
    offsets: offsets.subarray(0, runCount + 1),
    isData: isData.subarray(0, runCount),
    startNs: startNs.subarray(0, runCount),
    endNs: endNs.subarray(0, runCount),
  };
  const eventsAt = readRuns(block, reader.position, shapes, bytes, runs);
  if (eventsAt < 0 || offsets[runCount] !== byteCount) {
    throw new RangeError("its runs do not add up to its bytes");
  }
  const events = readEvents(new TextDecoder().decode(block.subarray(eventsAt)), runCount);
  return { bytes, ...runs, events };
}

function readShapes(reader: VarintReader, count: number, byteCount: number): Shapes {
  const shapes = { lengths: new Int32Array(count), timesNs: new Float64Array(2 * count) };
  for (let shape = 0; shape < count; shape++) {
    shapes.lengths[shape] = Math.min(reader.read(), byteCount + 1);
    shapes.timesNs[2 * shape] = reader.read();
    shapes.timesNs[2 * shape + 1] = reader.read();
  }
  return shapes;
}

/**
 * Fills the columns from the shapes' codes, which begin at `block[at]`. Returns where those end, or
 * -1 if one makes no sense. With no call in it, the loop is twice as fast, so it reads its own LEB128.
 */
function readRuns(
  block: Uint8Array,
  at: number,
  { lengths, timesNs }: Shapes,
  bytes: Uint8Array,
  { offsets, isData, startNs, endNs }: RunColumns,
): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const runCount = isData.length | 0, shapeCount = lengths.length | 0;
  const byteCount = bytes.length | 0, blockEnd = block.length | 0;
  let shapesSeen = 0, offset = 0, nowNs = 0, lastLength = 1, column = 0, row = 0;
  at |= 0;
  for (let run = 0; run < runCount; run++) {
    if (at >= blockEnd) return -1;
    let code = block[at++];
    if (code >= 1 << 7) {
      code = code & 0x7f | block[at++] << 7;
      if (code >= 1 << 14) code = code & 0x3fff | block[at++] << 14;
    }
    // 0 stands for the next shape that no run has had yet.
    const shape = code === 0 ? shapesSeen++ : code - 1;
    if (shape >= shapeCount || offset >= byteCount) return -1;
    const length = lengths[shape];
    if (length === 4 && lastLength === 0) {
      const opcode = view.getUint8(offset - 1);
      if (opcode === COLUMNS) column = unpackWindow(view, offset, column);
      else if (opcode === ROWS) row = unpackWindow(view, offset, row);
    }
    isData[run] = length === 0 ? 0 : 1;
    offsets[run + 1] = offset = offset + (length === 0 ? 1 : length) | 0;
    startNs[run] = nowNs += timesNs[shape << 1];
    endNs[run] = nowNs += timesNs[shape << 1 | 1];
    lastLength = length;
  }
  return at > blockEnd ? -1 : at;
}

function readEvents(text: string, runCount: number): BusEvent[] {
  let run = 0;
  let timeNs = 0;
  return (text === "" ? [] : text.split("\n")).map((line) => {
    const [, runs, ns, word, rest] = /^(\d{1,7}) (\d{1,16}) (\S+) ?(.*)$/s.exec(line) ?? [];
    const signal = signalSpelling(word)?.read(rest);
    run += Number(runs);
    timeNs += Number(ns);
    if (!signal || run > runCount) throw new RangeError("it has an event that makes no sense");
    return { ...signal, run, timeNs };
  });
}
