// The content of a trace's blocks, as docs/formats.md specifies it.

import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import { signalSpelling } from "./signal_text.ts";
import { VarintReader } from "./varint.ts";

export const MAX_RUNS = 1 << 18;
/** In the column of runs, it stands for the next shape that no run has had yet. */
export const NEW_SHAPE = 0;

const CASET = 0x2a;
const PASET = 0x2b;

export type RunColumns = Pick<Batch, "offsets" | "isData" | "startNs" | "endNs">;

export function newRunColumns(runs = MAX_RUNS): RunColumns {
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
export class WindowCoder {
  readonly #lastStarts = new Int32Array(2);

  constructor(private readonly encodes: boolean) {}

  /** Recodes the four data bytes from `at`, if the command just before them sets a window. */
  recode(bytes: Uint8Array, at: number): void {
    const opcode = bytes[at - 1];
    if (opcode !== CASET && opcode !== PASET) return;
    const first = bytes[at] << 8 | bytes[at + 1];
    const second = bytes[at + 2] << 8 | bytes[at + 3];
    const last = this.#lastStarts[opcode - CASET];
    const start = this.#lastStarts[opcode - CASET] = this.encodes ? first : (first + last) & 0xffff;
    const newFirst = this.encodes ? start - last : start;
    const newSecond = this.encodes ? second - start : second + start;
    bytes[at] = newFirst >> 8;
    bytes[at + 1] = newFirst;
    bytes[at + 2] = newSecond >> 8;
    bytes[at + 3] = newSecond;
  }
}

/** The batch in a block, whose bytes it takes over. Throws a RangeError if it is malformed. */
export function unpackBlock(block: Uint8Array, spare?: RunColumns): Batch {
  const reader = new VarintReader(block);
  const [runCount, shapeCount, byteCount] = [reader.read(), reader.read(), reader.read()];
  if (runCount > MAX_RUNS || shapeCount > runCount) throw new RangeError("it has too many runs");
  const shapes = Float64Array.from({ length: 3 * shapeCount }, () => reader.read());
  const bytes = block.subarray(reader.position, reader.position += byteCount);
  const { offsets, isData, startNs, endNs } = spare ?? newRunColumns(runCount);
  const runs = {
    offsets: offsets.subarray(0, runCount + 1),
    isData: isData.subarray(0, runCount),
    startNs: startNs.subarray(0, runCount),
    endNs: endNs.subarray(0, runCount),
  };
  if (readRuns(reader, shapes, bytes, runs) !== byteCount || bytes.length !== byteCount) {
    throw new RangeError("its runs do not add up to its bytes");
  }
  const events = readEvents(new TextDecoder().decode(block.subarray(reader.position)), runCount);
  return { bytes, ...runs, events };
}

/** Fills the columns, and returns the runs' whole length, or NaN if one makes no sense. */
function readRuns(
  reader: VarintReader,
  shapes: Float64Array,
  bytes: Uint8Array,
  runs: RunColumns,
): number {
  const { offsets, isData, startNs, endNs } = runs;
  const windows = new WindowCoder(false);
  let shapesSeen = 0;
  let offset = 0;
  let nowNs = 0;
  let lastLength = 1;
  for (let run = 0; run < isData.length; run++) {
    const code = reader.read();
    const shape = 3 * (code === NEW_SHAPE ? shapesSeen++ : code - 1);
    if (shape >= shapes.length || shapes[shape] > bytes.length - offset) return NaN;
    const length = shapes[shape] | 0;
    if (length === 4 && lastLength === 0) windows.recode(bytes, offset);
    isData[run] = length === 0 ? 0 : 1;
    offsets[run + 1] = offset += length === 0 ? 1 : length;
    startNs[run] = nowNs += shapes[shape + 1];
    endNs[run] = nowNs += shapes[shape + 2];
    lastLength = length;
  }
  return offset;
}

function readEvents(text: string, runCount: number): BusEvent[] {
  let run = 0;
  let timeNs = 0;
  return (text === "" ? [] : text.split("\n")).map((line) => {
    const [, runs, ns, word, rest] = /^(\d{1,7}) (\d{1,16}) (\S+) ?(.*)$/.exec(line) ?? [];
    const signal = signalSpelling(word)?.read(rest);
    run += Number(runs);
    timeNs += Number(ns);
    if (!signal || run > runCount) throw new RangeError("it has an event that makes no sense");
    return { ...signal, run, timeNs };
  });
}
