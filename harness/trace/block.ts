// The content of a trace's blocks, as docs/formats.md specifies it.

import { joinBytes } from "../basics/source.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import { signalSpelling, writeSignal } from "./signal_text.ts";
import { VarintReader, VarintWriter } from "./varint.ts";

/** Large enough that gzip's tables cost little, small enough to seek by. */
const FULL_BYTES = 1 << 20;
const MAX_RUNS = 1 << 18;
const FULL_EVENTS = 1 << 14;
const CASET = 0x2a;
const PASET = 0x2b;

/** Gathers batches, and packs them into blocks. */
export class BlockPacker {
  #lengths = new VarintWriter();
  #gaps = new VarintWriter();
  #durations = new VarintWriter();
  #bytes: Uint8Array[] = [];
  #events: string[] = [];
  #byteCount = 0;
  #runCount = 0;
  #lastRunEndNs = 0;
  #lastEvent = { run: 0, timeNs: 0 };

  /** Yields the blocks that the batch fills. */
  *add(batch: Batch): Generator<Uint8Array, void> {
    const runs = batch.isData.length;
    let event = 0;
    let from = 0;
    do {
      const to = Math.min(runs, from + MAX_RUNS - this.#runCount);
      for (; event < batch.events.length && batch.events[event].run <= to; event++) {
        this.#addEvent(batch.events[event], this.#runCount - from);
      }
      this.#addRuns(batch, from, to);
      from = to;
      const isFull = this.#runCount === MAX_RUNS || this.#byteCount >= FULL_BYTES ||
        this.#events.length >= FULL_EVENTS;
      if (isFull) yield* this.flush();
    } while (from < runs);
  }

  /** Yields what is left, if anything is. */
  *flush(): Generator<Uint8Array, void> {
    if (this.#runCount === 0 && this.#events.length === 0) return;
    const lengths = this.#lengths.take();
    const bytes = joinBytes(this.#bytes);
    recodeWindows(bytes, readRuns(new VarintReader(lengths), this.#runCount), "encode");
    const count = new VarintWriter();
    count.write(this.#runCount);
    const events = new TextEncoder().encode(this.#events.join("\n"));
    const times = [this.#gaps.take(), this.#durations.take()];
    yield joinBytes([count.take(), lengths, ...times, bytes, events]);
    this.#bytes = [];
    this.#events = [];
    this.#byteCount = this.#runCount = this.#lastRunEndNs = 0;
    this.#lastEvent = { run: 0, timeNs: 0 };
  }

  #addRuns({ bytes, offsets, isData, startNs, endNs }: Batch, from: number, to: number): void {
    let lastNs = this.#lastRunEndNs;
    for (let run = from; run < to; run++) {
      const start = Math.max(lastNs, Math.round(startNs[run]));
      const end = Math.max(start, Math.round(endNs[run]));
      this.#lengths.write(isData[run] ? offsets[run + 1] - offsets[run] : 0);
      this.#gaps.write(start - lastNs);
      this.#durations.write(end - start);
      lastNs = end;
    }
    this.#lastRunEndNs = lastNs;
    this.#bytes.push(bytes.subarray(offsets[from], offsets[to]));
    this.#byteCount += offsets[to] - offsets[from];
    this.#runCount += to - from;
  }

  #addEvent(event: BusEvent, firstRun: number): void {
    const last = this.#lastEvent;
    const [run, timeNs] = [firstRun + event.run, Math.max(last.timeNs, Math.round(event.timeNs))];
    this.#events.push(`${run - last.run} ${timeNs - last.timeNs} ${writeSignal(event)}`);
    this.#lastEvent = { run, timeNs };
  }
}

/** The batch in a block, whose bytes it takes over. Throws a RangeError if it is malformed. */
export function unpackBlock(block: Uint8Array): Batch {
  const reader = new VarintReader(block);
  const runCount = reader.read();
  if (runCount > MAX_RUNS) throw new RangeError("it has too many runs");
  const runs = readRuns(reader, runCount);
  const startNs = new Float64Array(runCount);
  const endNs = new Float64Array(runCount);
  for (let run = 0; run < runCount; run++) startNs[run] = reader.read();
  for (let run = 0, nowNs = 0; run < runCount; run++) {
    startNs[run] = nowNs += startNs[run];
    endNs[run] = nowNs += reader.read();
  }
  const bytesEnd = reader.position + runs.offsets[runCount];
  if (bytesEnd > block.length) throw new RangeError("it has fewer bytes than its runs need");
  const bytes = block.subarray(reader.position, bytesEnd);
  recodeWindows(bytes, runs, "decode");
  const events = readEvents(new TextDecoder().decode(block.subarray(bytesEnd)), runCount);
  return { bytes, offsets: runs.offsets, isData: runs.isData, startNs, endNs, events };
}

type Runs = Pick<Batch, "offsets" | "isData">;

function readRuns(reader: VarintReader, runCount: number): Runs {
  const offsets = new Int32Array(runCount + 1);
  const isData = new Uint8Array(runCount);
  let total = 0;
  for (let run = 0; run < runCount; run++) {
    const length = reader.read();
    isData[run] = length === 0 ? 0 : 1;
    offsets[run + 1] = total += length || 1;
  }
  if (total !== offsets[runCount]) throw new RangeError("its runs are too long");
  return { offsets, isData };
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

/**
 * Stores each window's start as a step from the one before, and its end as a distance from its
 * start. A shape then has the same bytes wherever it is drawn, which gzip makes the most of.
 */
function recodeWindows(bytes: Uint8Array, runs: Runs, direction: "encode" | "decode"): void {
  const { offsets, isData } = runs;
  const encodes = direction === "encode";
  const lastStarts = [0, 0];
  for (let run = 1; run < isData.length; run++) {
    const at = offsets[run];
    if (offsets[run + 1] - at !== 4 || isData[run - 1] === 1) continue;
    const opcode = bytes[at - 1];
    if (opcode !== CASET && opcode !== PASET) continue;
    const first = bytes[at] << 8 | bytes[at + 1];
    const second = bytes[at + 2] << 8 | bytes[at + 3];
    const last = lastStarts[opcode - CASET];
    const start = lastStarts[opcode - CASET] = encodes ? first : (first + last) & 0xffff;
    const newFirst = encodes ? start - last : start;
    const newSecond = encodes ? second - start : second + start;
    bytes[at] = newFirst >> 8;
    bytes[at + 1] = newFirst;
    bytes[at + 2] = newSecond >> 8;
    bytes[at + 3] = newSecond;
  }
}
