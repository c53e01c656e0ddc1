// Turns timed words into batches.

import { NS_PER_S, NS_PER_US } from "../../basics/units.ts";
import { type Batch, BatchBuilder } from "../../bus/batch.ts";
import type { BusSignal } from "../../bus/events.ts";
import { type Clock, statedHz } from "./clock_meter.ts";
import { MAX_WORDS } from "./shifter.ts";

/** The bit of a word that holds D/C, as on a 3-wire bus. */
export const DATA_BIT = 0x100;

const ENOUGH_WORDS = 1 << 12;
const CAPACITY = ENOUGH_WORDS + MAX_WORDS;
const ALWAYS_A_PAUSE_NS = 100 * NS_PER_US;

/** Turns timed words into batches. It holds some back, so that a clock is known before its bytes. */
export class WordQueue {
  readonly #builder = new BatchBuilder();
  /** They always have room for the words of a piece. */
  readonly columns = {
    bytes: new Uint8Array(CAPACITY),
    isData: new Uint8Array(CAPACITY),
    firstTicks: new Float64Array(CAPACITY),
    lastTicks: new Float64Array(CAPACITY),
  } as const;
  #signals: { signal: BusSignal; tick: number; before: number }[] = [];
  #count = 0;
  #drained = 0;
  #nowNs = 0;
  #lastTick = 0;
  #usualGap = 0;
  #hz = 0;

  /** A word's ticks are those of its first and last sampling edges, or with `NO_CLOCK` its ends. */
  constructor(private readonly nsPerTick: number, private readonly clock: Clock) {}

  get isFull(): boolean {
    return this.#builder.isFull;
  }

  /** The ticks from the first edge to the last, of the last word given. */
  get lastSpan(): number {
    const at = (this.#count || this.#drained) - 1;
    return this.columns.lastTicks[at] - this.columns.firstTicks[at];
  }

  /** Where the next word goes in the columns. */
  get count(): number {
    return this.#count;
  }

  word(word: number, firstTick: number, lastTick: number): void {
    const { bytes, isData, firstTicks, lastTicks } = this.columns;
    const at = this.#count;
    bytes[at] = word;
    isData[at] = word >> 8;
    firstTicks[at] = firstTick;
    lastTicks[at] = lastTick;
    this.added(1);
  }

  /** So many more words have been put in the columns. */
  added(count: number): void {
    this.#count += count;
    if (this.#count >= ENOUGH_WORDS) this.#drain();
  }

  signal(signal: BusSignal, tick: number): void {
    if (this.#signals.push({ signal, tick, before: this.#count }) >= ENOUGH_WORDS) this.#drain();
  }

  take(borrow = false): Batch {
    return this.#builder.take(borrow);
  }

  /** The last batch. */
  finish(endTick: number): Batch {
    this.signal({ kind: "idle" }, endTick);
    this.#drain();
    return this.take();
  }

  #drain(): void {
    this.#builder.preload(this.columns.bytes.subarray(0, this.#count));
    let done = 0;
    for (const { signal, tick, before } of this.#signals) {
      this.#addWords(done, before);
      done = before;
      this.#addSignal(signal, tick);
    }
    this.#addWords(done, this.#count);
    this.#signals = [];
    this.#drained = this.#count || this.#drained;
    this.#count = 0;
  }

  #addSignal(signal: BusSignal, tick: number): void {
    this.#nowNs = Math.max(this.#nowNs, tick * this.nsPerTick);
    this.#builder.event(signal, this.#nowNs);
  }

  /** Times are in ticks here, and a gap runs from one word's last edge to the next one's first. */
  #addWords(from: number, to: number): void {
    const { clock, nsPerTick } = this;
    const builder = this.#builder;
    const { isData, firstTicks, lastTicks } = this.columns;
    // The signs keep these as plain doubles, where the engine would otherwise box one for each word.
    let nowNs = +this.#nowNs;
    let lastTick = +this.#lastTick;
    let usualGap = +this.#usualGap;
    const pauseTicks = ALWAYS_A_PAUSE_NS / nsPerTick;
    let periodTicks = +clock.periodTicks;
    let shortestSpan = +clock.shortestSpan, longestSpan = +clock.longestSpan;
    for (let at = from | 0, end = to | 0; at < end;) {
      const start = at;
      const firstSpan = lastTicks[at] - firstTicks[at];
      const retuned = (firstSpan < shortestSpan || firstSpan > longestSpan) &&
        clock.retune(firstTicks, lastTicks, at, this.#count);
      if (retuned) {
        periodTicks = +clock.periodTicks;
        shortestSpan = +clock.shortestSpan;
        longestSpan = +clock.longestSpan;
      }
      const longestGap = pauseTicks + periodTicks;
      const level = isData[at] as 0 | 1;
      do {
        if (level === 1) {
          const gap = firstTicks[at] - lastTick;
          const span = lastTicks[at] - firstTicks[at];
          const isPause = gap > longestGap || gap > 3 * usualGap + 2 * span;
          if (at > start && (isPause || span < shortestSpan || span > longestSpan)) break;
          if (isPause) builder.pause();
          if (gap <= longestGap) usualGap += (gap - usualGap) / 4;
        }
        lastTick = lastTicks[at];
        at = at + 1 | 0;
      } while (at < end && (level & isData[at]) === 1);
      const startNs = Math.max(nowNs, (firstTicks[start] - periodTicks / 2) * nsPerTick);
      nowNs = Math.max(startNs, (lastTick + periodTicks / 2) * nsPerTick);
      if (retuned) this.#announceClock(periodTicks, startNs);
      builder.takeRun(level, at - start | 0, startNs, nowNs);
    }
    this.#nowNs = nowNs;
    this.#lastTick = lastTick;
    this.#usualGap = usualGap;
  }

  #announceClock(periodTicks: number, timeNs: number): void {
    const hz = statedHz(NS_PER_S / (periodTicks * this.nsPerTick));
    if (hz !== this.#hz) this.#builder.event({ kind: "clock", hz }, timeNs);
    this.#hz = hz;
  }
}
