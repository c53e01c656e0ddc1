// Bus traffic in bulk: the batch, and how to build and walk one.

import { repeatBytes } from "../basics/repeats.ts";
import { release } from "../basics/source.ts";
import type { BusEvent, BusSignal } from "./events.ts";

/**
 * A stretch of bus traffic. Its bytes are grouped in runs: one command byte, or data bytes that
 * follow each other with no pause and no event. A long run may carry on in the next batch. Times
 * never go back.
 */
export interface Batch {
  /** Commands and data, in bus order. */
  readonly bytes: Uint8Array;
  /** Run `n` is `bytes[offsets[n]]` up to `bytes[offsets[n + 1]]`. No run is empty. */
  readonly offsets: Int32Array;
  /** Each run's D/C level: 1 for data, 0 for a command. Its length is the count of runs. */
  readonly isData: Uint8Array;
  /** When each run's first byte began. */
  readonly startNs: Float64Array;
  /** When each run's last byte ended. */
  readonly endNs: Float64Array;
  /** In order. */
  readonly events: readonly BusEvent[];
}

export function copyOfBatch({ bytes, offsets, isData, startNs, endNs, events }: Batch): Batch {
  return {
    bytes: bytes.slice(),
    offsets: offsets.slice(),
    isData: isData.slice(),
    startNs: startNs.slice(),
    endNs: endNs.slice(),
    events,
  };
}

/** Frees a copy that nothing else refers to. */
export function releaseBatch({ bytes, offsets, isData, startNs, endNs }: Batch): void {
  for (const column of [bytes, offsets, isData, startNs, endNs]) release(column);
}

/** A view of some whole runs and events. Its `bytes` are still the whole batch's. */
export function runsOf(
  batch: Batch,
  firstRun: number,
  endRun: number,
  firstEvent: number,
  endEvent: number,
): Batch {
  return {
    bytes: batch.bytes,
    offsets: batch.offsets.subarray(firstRun, endRun + 1),
    isData: batch.isData.subarray(firstRun, endRun),
    startNs: batch.startNs.subarray(firstRun, endRun),
    endNs: batch.endNs.subarray(firstRun, endRun),
    events: batch.events.slice(firstEvent, endEvent)
      .map((event) => ({ ...event, run: event.run - firstRun })),
  };
}

/** Sizes that keep a batch in the processor's cache. */
const FULL_BYTES = 1 << 19;
const FULL_RUNS = 1 << 14;
const FULL_EVENTS = 1 << 12;

/** Up to here, a loop is quicker than a call that copies. */
const SHORT_BYTES = 64;

function grown<T extends Uint8Array | Int32Array | Float64Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/** Gathers bytes and events into batches. It grows as needed; take a batch when `isFull`. */
export class BatchBuilder {
  #bytes = new Uint8Array(1 << 12);
  #offsets = new Int32Array(1 << 10);
  #isData = new Uint8Array(1 << 10);
  #startNs = new Float64Array(1 << 10);
  #endNs = new Float64Array(1 << 10);
  /** The last offset is for the batch's end. A hot loop reads this faster than a `length`. */
  #maxRuns = this.#offsets.length - 1;
  #events: BusEvent[] = [];
  #byteCount = 0;
  #runCount = 0;
  #dataRunIsOpen = false;

  get isFull(): boolean {
    return this.#byteCount >= FULL_BYTES || this.#runCount >= FULL_RUNS ||
      this.#events.length >= FULL_EVENTS;
  }

  command(opcode: number, startNs: number, endNs: number): void {
    this.#openRun(0, startNs);
    this.#append(opcode, endNs);
  }

  /** Adds a data byte to the open run of data, or to a new one that begins at `startNs`. */
  data(byte: number, startNs: number, endNs: number): void {
    if (!this.#dataRunIsOpen) this.#openRun(1, startNs);
    this.#append(byte, endNs);
  }

  /** Like `data`, for `pattern` sent `count` times over. */
  repeatData(pattern: Uint8Array, count: number, startNs: number, endNs: number): void {
    if (pattern.length * count <= 0) return;
    if (!this.#dataRunIsOpen) this.#openRun(1, startNs);
    this.#endNs[this.#runCount - 1] = endNs;
    this.#appendRepeats(pattern, count);
  }

  /** Copies bytes in for `takeRun`, which must take them all before any other bytes are added. */
  preload(source: Uint8Array): void {
    this.#bytesWithRoom(source.length).set(source, this.#byteCount);
    // A first growth inside the caller's hot loop would cost it its optimised code.
    while (this.#runCount + source.length > this.#maxRuns) this.#growRuns();
  }

  /** Like `command` or `data`, for the next `count` bytes that were preloaded. */
  takeRun(isData: 0 | 1, count: number, startNs: number, endNs: number): void {
    if (isData === 0 || !this.#dataRunIsOpen) this.#openRun(isData, startNs);
    this.#endNs[this.#runCount - 1 | 0] = endNs;
    this.#byteCount = this.#byteCount + count | 0;
  }

  /** The bus paused: the next data byte begins a run of its own. */
  pause(): void {
    this.#dataRunIsOpen = false;
  }

  event(signal: BusSignal, timeNs: number): void {
    this.#events.push({ ...signal, run: this.#runCount, timeNs });
    this.pause();
  }

  /** Hands over everything gathered since the last call. A borrowed batch lasts until more is added. */
  take(borrow = false): Batch {
    const runs = this.#runCount;
    this.#offsets[runs] = this.#byteCount;
    const batch: Batch = {
      bytes: this.#bytes.subarray(0, this.#byteCount),
      offsets: this.#offsets.subarray(0, runs + 1),
      isData: this.#isData.subarray(0, runs),
      startNs: this.#startNs.subarray(0, runs),
      endNs: this.#endNs.subarray(0, runs),
      events: this.#events,
    };
    this.#events = [];
    this.#byteCount = this.#runCount = 0;
    this.pause();
    return borrow ? batch : copyOfBatch(batch);
  }

  #openRun(isData: 0 | 1, startNs: number): void {
    const run = this.#runCount++;
    if (run === this.#maxRuns) this.#growRuns();
    this.#offsets[run] = this.#byteCount;
    this.#isData[run] = isData;
    this.#startNs[run] = startNs;
    this.#dataRunIsOpen = isData === 1;
  }

  #append(byte: number, endNs: number): void {
    const at = this.#byteCount++;
    if (at === this.#bytes.length) this.#bytes = grown(this.#bytes, at * 2);
    this.#bytes[at] = byte;
    this.#endNs[this.#runCount - 1] = endNs;
  }

  #appendRepeats(pattern: Uint8Array, count: number): void {
    const period = pattern.length, first = this.#byteCount;
    const bytes = this.#bytesWithRoom(period * count);
    const end = this.#byteCount += period * count;
    if (end - first > SHORT_BYTES) {
      bytes.set(pattern, first);
      return repeatBytes(bytes, first, first + period, end);
    }
    for (let at = first, nth = 0; at < end; at = at + 1 | 0) {
      bytes[at] = pattern[nth];
      if ((nth = nth + 1 | 0) === period) nth = 0;
    }
  }

  #bytesWithRoom(count: number): Uint8Array {
    const end = this.#byteCount + count;
    if (end > this.#bytes.length) this.#bytes = grown(this.#bytes, end * 2);
    return this.#bytes;
  }

  #growRuns(): void {
    const length = this.#offsets.length * 2;
    this.#maxRuns = length - 1;
    this.#offsets = grown(this.#offsets, length);
    this.#isData = grown(this.#isData, length);
    this.#startNs = grown(this.#startNs, length);
    this.#endNs = grown(this.#endNs, length);
  }
}

/** What `visitBatch` calls. */
export interface BatchVisitor {
  run(bytes: Uint8Array, isData: boolean, startNs: number, endNs: number): void;
  event(event: BusEvent): void;
}

/** Walks a batch's runs and events in bus order, for code that can afford a view of each run. */
export function visitBatch(batch: Batch, visitor: BatchVisitor): void {
  const { bytes, offsets, isData, startNs, endNs, events } = batch;
  let next = 0;
  for (let run = 0; run <= isData.length; run++) {
    while (next < events.length && events[next].run === run) visitor.event(events[next++]);
    if (run === isData.length) break;
    const view = bytes.subarray(offsets[run], offsets[run + 1]);
    visitor.run(view, isData[run] === 1, startNs[run], endNs[run]);
  }
}
