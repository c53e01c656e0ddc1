// Measures how far a recording has come, in bytes, in time and in the work of its bus.

import { hash64, startHash64 } from "../basics/hash.ts";
import { firstIndexAbove } from "../basics/sorted.ts";
import { NS_PER_MS } from "../basics/units.ts";
import type { Batch } from "../bus/batch.ts";
import type { Decoder } from "../frames/decoder.ts";
import { PackedList } from "../frames/packed_list.ts";

/** A gap counts as work up to here, so that no threshold makes faster code look slower. */
const MAX_WORKING_GAP_NS = 0.5 * NS_PER_MS;

/** A pause of this much could leave a half-drawn picture to be seen, if a few came together. */
const MIN_HASHED_PAUSE_NS = 4 * NS_PER_MS;

/** A place between two runs of bytes. */
export interface Reading {
  readonly bytes: number;
  /** When the last of them ended. */
  readonly timeNs: number;
  /** The time so far in which the bus was busy, or about to be. */
  readonly workNs: number;
  /** When the next byte began, or else the recording ended. */
  readonly resumedNs: number;
}

export function packReading({ bytes, timeNs, workNs, resumedNs }: Reading): number[] {
  return [bytes, timeNs, workNs, resumedNs];
}

export function unpackReading(numbers: Float64Array, at: number): Reading {
  return {
    bytes: numbers[at],
    timeNs: numbers[at + 1],
    workNs: numbers[at + 2],
    resumedNs: numbers[at + 3],
  };
}

export function newReadingList(): PackedList<Reading> {
  return new PackedList<Reading>({
    width: 4,
    pack: packReading,
    unpack: unpackReading,
    isOpen: ({ resumedNs }) => Number.isNaN(resumedNs),
  });
}

export class Meter {
  /** When a control was moved. */
  readonly inputsNs: number[] = [];
  #batch: Batch | undefined;
  #run = 0;
  #bytesBefore = 0;
  #hashed = 0;
  #hasher: ReturnType<typeof startHash64> | undefined;
  /** The count of bytes at which the hash began, and a hash of the pauses since. */
  #hashFrom = 0;
  #pauses = 0;
  #timeNs = 0;
  #workNs = 0;
  /** Readings at the end of a batch, which learn from the next when the bus resumed. */
  #waiting: { resumedNs: number }[] = [];

  /** Plays the next batch. The decoder's observers can take readings as it plays. */
  play(batch: Batch, decoder: Decoder): void {
    this.measure(batch, () => {
      for (const _ of decoder.feed(batch));
    });
  }

  /** Passes over the next batch. `takeReadings` can take any that lie in it. */
  measure(batch: Batch, takeReadings: () => void): void {
    if (batch.startNs.length > 0) this.resume(batch.startNs[0]);
    for (const { kind, timeNs } of batch.events) if (kind === "input") this.inputsNs.push(timeNs);
    [this.#batch, this.#run, this.#hashed] = [batch, 0, 0];
    takeReadings();
    this.#advance(batch, Infinity);
    if (this.#hashed < batch.bytes.length) {
      (this.#hasher ??= startHash64()).update(batch.bytes.subarray(this.#hashed));
    }
    this.#bytesBefore += batch.bytes.length;
    this.#batch = undefined;
  }

  /** The place after the last run that ends within this count of bytes. It never goes back. */
  read(bytes: number): Reading {
    const batch = this.#batch;
    if (batch) this.#advance(batch, bytes - this.#bytesBefore);
    const reading = {
      bytes: this.#bytesBefore + (batch?.offsets[this.#run] ?? 0),
      timeNs: this.#timeNs,
      workNs: this.#workNs,
      resumedNs: batch?.startNs[this.#run] ?? NaN,
    };
    if (Number.isNaN(reading.resumedNs)) this.#waiting.push(reading);
    return reading;
  }

  /** A hash of the bytes from the last call up to the last reading, and of the pauses among them. */
  takeHash(): number {
    const start = this.#hashed;
    this.#hashed = this.#batch?.offsets[this.#run] ?? 0;
    const bytes = this.#batch?.bytes.subarray(start, this.#hashed) ?? new Uint8Array();
    const hasher = this.#hasher;
    this.#hasher = undefined;
    hasher?.update(bytes);
    const pauses = this.#pauses;
    [this.#hashFrom, this.#pauses] = [this.#bytesBefore + this.#hashed, 0];
    return Number(BigInt.asUintN(53, hasher?.digest() ?? hash64(bytes)) ^ BigInt(pauses));
  }

  /** Call it with the time at which the recording ends, after the last reading. */
  resume(timeNs: number): void {
    for (const reading of this.#waiting.splice(0)) reading.resumedNs = timeNs;
  }

  #advance(batch: Batch, offset: number): void {
    const end = Math.max(this.#run, firstIndexAbove(batch.offsets, offset) - 1);
    while (this.#run < end) {
      const gapNs = batch.startNs[this.#run] - this.#timeNs;
      if (gapNs >= MIN_HASHED_PAUSE_NS) this.#notePause(batch.offsets[this.#run], gapNs);
      this.#workUpToPause(batch, end);
    }
  }

  /** It takes one run at least. With no call in it, the loop is twice as fast. */
  #workUpToPause({ startNs, endNs }: Batch, end: number): void {
    const mostGapNs = MAX_WORKING_GAP_NS, pauseNs = MIN_HASHED_PAUSE_NS;
    let run = this.#run, timeNs = this.#timeNs, workNs = this.#workNs;
    let gapNs = startNs[run] - timeNs;
    do {
      timeNs = endNs[run];
      workNs += timeNs - startNs[run] + (gapNs < mostGapNs ? gapNs : mostGapNs);
    } while (++run < end && (gapNs = startNs[run] - timeNs) < pauseNs);
    this.#run = run;
    this.#timeNs = timeNs;
    this.#workNs = workNs;
  }

  /** Its place counts, and its length to within a factor of two. */
  #notePause(offset: number, gapNs: number): void {
    const place = this.#bytesBefore + offset - this.#hashFrom;
    if (place === 0) return;
    const size = Math.floor(Math.log2(gapNs));
    this.#pauses = Math.imul(this.#pauses ^ place, 0x9e3779b1) + size >>> 0;
  }
}

/** A place between two readings, as if the bus had worked evenly from the first. */
export function readingBetween(from: Reading, to: Reading, bytes: number): Reading {
  if (bytes <= from.bytes) return from;
  if (bytes >= to.bytes) return to;
  const workNs = (to.workNs - from.workNs) * (bytes - from.bytes) / (to.bytes - from.bytes);
  const timeNs = from.timeNs + workNs;
  return { bytes, timeNs, workNs: from.workNs + workNs, resumedNs: timeNs };
}
