// Packs batches into the blocks of a trace.

import { joinBytes, release } from "../basics/source.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import { MAX_RUNS, WindowPacker } from "./block.ts";
import { packFills } from "./fills.ts";
import { MAX_RECORD_BYTES } from "./records.ts";
import { writeSignal } from "./signal_text.ts";
import { VarintWriter } from "./varint.ts";

/** Large enough that gzip's tables cost little, small enough to seek by. */
const FULL_BYTES = 1 << 20;
const FULL_EVENTS = 1 << 14;
const NEW_SHAPE = 0;
const SLOT_BITS = 14;

/** The lengths, gaps and durations that a block's runs have. Most runs repeat one of a few. */
class Shapes {
  count = 0;
  readonly written = new VarintWriter();
  /** A shape and its code in each. Two that want one slot push each other out, and are rewritten. */
  readonly slots = new Float64Array(4 << SLOT_BITS);

  codeOf(length: number, gapNs: number, durationNs: number): number {
    const { slots } = this;
    const at = (Math.imul(length + gapNs * 61 + durationNs * 3571, 0x9e3779b1) >>> 32 - SLOT_BITS) *
      4;
    const isKnown = slots[at] === length && slots[at + 1] === gapNs && slots[at + 2] === durationNs;
    if (isKnown && slots[at + 3] !== NEW_SHAPE) return slots[at + 3];
    slots[at + 3] = ++this.count;
    this.written.write(slots[at] = length);
    this.written.write(slots[at + 1] = gapNs);
    this.written.write(slots[at + 2] = durationNs);
    return NEW_SHAPE;
  }
}

/** One block in the making. */
class OpenBlock {
  runCount = 0;
  readonly #shapes = new Shapes();
  readonly #codes = new VarintWriter();
  readonly #windows = new WindowPacker();
  readonly #bytes: Uint8Array[] = [];
  readonly #events: string[] = [];
  #byteCount = 0;
  #lastRunEndNs = 0;
  #lastLength = 1;
  #lastEvent = { run: 0, timeNs: 0 };

  get isEmpty(): boolean {
    return this.runCount === 0 && this.#events.length === 0;
  }

  get isFull(): boolean {
    return this.runCount === MAX_RUNS || this.#byteCount >= FULL_BYTES ||
      this.#events.length >= FULL_EVENTS;
  }

  addRuns({ bytes, offsets, isData, startNs, endNs }: Batch, from: number, to: number): void {
    // The byte before them may be the command whose window they are.
    const own = joinBytes([
      this.#bytes.at(-1)?.subarray(-1) ?? new Uint8Array(1),
      bytes.subarray(offsets[from], offsets[to]),
    ]);
    const view = new DataView(own.buffer);
    let lastNs = this.#lastRunEndNs;
    for (let run = from; run < to; run++) {
      const start = Math.max(lastNs, Math.round(startNs[run]));
      const end = Math.max(start, Math.round(endNs[run]));
      const length = isData[run] ? offsets[run + 1] - offsets[run] : 0;
      if (length === 4 && this.#lastLength === 0) {
        this.#windows.pack(view, 1 + offsets[run] - offsets[from]);
      }
      this.#codes.write(this.#shapes.codeOf(length, start - lastNs, end - start));
      this.#lastLength = length;
      lastNs = end;
    }
    this.#lastRunEndNs = lastNs;
    if (to > from) this.#bytes.push(own.subarray(1));
    this.#byteCount += own.length - 1;
    this.runCount += to - from;
  }

  addEvent(event: BusEvent, run: number): void {
    const last = this.#lastEvent;
    const timeNs = Math.max(last.timeNs, Math.round(event.timeNs));
    this.#events.push(`${run - last.run} ${timeNs - last.timeNs} ${writeSignal(event)}`);
    this.#lastEvent = { run, timeNs };
  }

  pack(): Uint8Array {
    if (this.#byteCount > MAX_RECORD_BYTES) {
      throw new RangeError("A batch is too large for a trace");
    }
    const counts = new VarintWriter();
    for (const count of [this.runCount, this.#shapes.count, this.#byteCount]) counts.write(count);
    const events = new TextEncoder().encode(this.#events.join("\n"));
    const bytes = joinBytes(this.#bytes);
    const block = joinBytes([
      counts.bytes,
      this.#shapes.written.bytes,
      ...packFills(bytes),
      this.#codes.bytes,
      events,
    ]);
    for (const spent of [bytes, ...this.#bytes, this.#shapes.slots]) release(spent);
    return block;
  }
}

/** Packs batches into the contents of blocks. It keeps no batch, so they may be borrowed. */
export async function* packBlocks(
  batches: AsyncIterable<Batch> | Iterable<Batch>,
): AsyncGenerator<Uint8Array, void> {
  let block = new OpenBlock();
  for await (const batch of batches) {
    const { events, isData: { length: runs } } = batch;
    let [from, next] = [0, 0];
    do {
      const to = Math.min(runs, from + MAX_RUNS - block.runCount);
      for (; next < events.length && events[next].run <= to; next++) {
        block.addEvent(events[next], block.runCount + events[next].run - from);
      }
      block.addRuns(batch, from, to);
      from = to;
      if (!block.isFull) continue;
      yield block.pack();
      block = new OpenBlock();
    } while (from < runs);
  }
  if (!block.isEmpty) yield block.pack();
}
