import { NS_PER_S, NS_PER_US } from "../../basics/units.ts";
import { type Batch, BatchBuilder } from "../../bus/batch.ts";
import type { BusSignal } from "../../bus/events.ts";
import { type ClockMeter, statedHz } from "./clock_meter.ts";

/** The bit of a word that holds D/C, as on a 3-wire bus. */
export const DATA_BIT = 0x100;

const CAPACITY = 1 << 12;
const ALWAYS_A_PAUSE_NS = 100 * NS_PER_US;

/** Turns timed words into batches. It holds some back, so that a clock is known before its bytes. */
export class WordQueue {
  readonly #builder = new BatchBuilder();
  readonly #words = new Uint16Array(CAPACITY);
  readonly #firstTicks = new Float64Array(CAPACITY);
  readonly #lastTicks = new Float64Array(CAPACITY);
  #signals: { signal: BusSignal; tick: number; before: number }[] = [];
  #count = 0;
  #nowNs = 0;
  #usualGapNs = 0;
  #hz = 0;

  /** With a `clock`, a word's ticks are those of its sampling edges, and otherwise its two ends. */
  constructor(private readonly nsPerTick: number, private readonly clock?: ClockMeter) {}

  get isFull(): boolean {
    return this.#builder.isFull;
  }

  word(word: number, firstTick: number, lastTick: number): void {
    const at = this.#count++;
    this.#words[at] = word;
    this.#firstTicks[at] = firstTick;
    this.#lastTicks[at] = lastTick;
    if (at === CAPACITY - 1) this.#drain();
  }

  signal(signal: BusSignal, tick: number): void {
    if (this.#signals.push({ signal, tick, before: this.#count }) >= CAPACITY) this.#drain();
  }

  take(): Batch {
    return this.#builder.take();
  }

  /** The last batch. */
  finish(endTick: number): Batch {
    this.signal({ kind: "idle" }, endTick);
    this.#drain();
    return this.take();
  }

  #drain(): void {
    let done = 0;
    for (const { signal, tick, before } of this.#signals) {
      this.#addWords(done, before);
      done = before;
      this.#addSignal(signal, tick);
    }
    this.#addWords(done, this.#count);
    this.#signals = [];
    this.#count = 0;
  }

  #addSignal(signal: BusSignal, tick: number): void {
    this.#nowNs = Math.max(this.#nowNs, tick * this.nsPerTick);
    this.#builder.event(signal, this.#nowNs);
  }

  #addWords(from: number, to: number): void {
    const { clock, nsPerTick } = this;
    const builder = this.#builder;
    let nowNs = this.#nowNs;
    let usualGapNs = this.#usualGapNs;
    for (let at = from; at < to; at++) {
      const firstTick = this.#firstTicks[at];
      const lastTick = this.#lastTicks[at];
      const retuned = clock !== undefined && !clock.fits(lastTick - firstTick) &&
        clock.retune(this.#firstTicks, this.#lastTicks, at, this.#count);
      const halfPeriod = clock === undefined ? 0 : clock.periodTicks / 2;
      const startNs = Math.max(nowNs, (firstTick - halfPeriod) * nsPerTick);
      const endNs = Math.max(startNs, (lastTick + halfPeriod) * nsPerTick);
      if (retuned) this.#announceClock(clock.periodTicks, startNs);
      const word = this.#words[at];
      if (word & DATA_BIT) {
        const gapNs = startNs - nowNs;
        if (gapNs > ALWAYS_A_PAUSE_NS) builder.pause();
        else {
          if (gapNs > 3 * usualGapNs + 2 * (endNs - startNs)) builder.pause();
          usualGapNs += (gapNs - usualGapNs) / 4;
        }
        builder.data(word & 0xff, startNs, endNs);
      } else builder.command(word, startNs, endNs);
      nowNs = endNs;
    }
    this.#nowNs = nowNs;
    this.#usualGapNs = usualGapNs;
  }

  #announceClock(periodTicks: number, timeNs: number): void {
    const hz = statedHz(NS_PER_S / (periodTicks * this.nsPerTick));
    if (hz !== this.#hz) this.#builder.event({ kind: "clock", hz }, timeNs);
    this.#hz = hz;
  }
}
