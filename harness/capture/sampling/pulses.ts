// Finds pulses of one sample, many samples at a time.

import { fourOf, type Lines } from "./shifter.ts";

/** An `index` counts samples in fours. */
export class PulseFinder {
  readonly #fours: Int32Array;
  /** Each line's bit, in each of four samples. */
  readonly #clock: number;
  readonly #idle: number;
  readonly #data: number;
  readonly #controls: number;

  constructor(samples: Uint8Array, { sck, sckIdle, mosi, cs, dc, rst }: Lines) {
    this.#fours = new Int32Array(samples.buffer, 0, samples.length >> 2);
    this.#clock = fourOf(sck);
    this.#idle = fourOf(sckIdle);
    this.#data = fourOf(mosi);
    this.#controls = fourOf(cs | dc | rst);
  }

  /**
   * The next four samples with a pulse that could change what is read, or else `end`. MOSI's must
   * meet a sampling edge. A coarse clock's own must come amid a rest.
   */
  next(from: number, end: number, isCoarse: boolean): number {
    const fours = this.#fours;
    const clock = this.#clock, data = this.#data, idle = this.#idle;
    const watched = isCoarse ? this.#controls : this.#controls | clock;
    const clockBit = 31 - Math.clz32(clock & 0xff), dataBit = 31 - Math.clz32(data & 0xff);
    for (let index = from; index < end; index = index + 1 | 0) {
      if (!isCoarse && (index & 7) === 0) index = this.#skipCalm(index, end);
      const before = fours[index - 1 | 0], four = fours[index];
      const pulses = pulsesIn(before, four, fours[index + 1 | 0]);
      const samplingEdges = movesIn(before, four) & (four ^ idle);
      if ((pulses & watched) !== 0) return index;
      if (((pulses & data) >>> dataBit & samplingEdges >>> clockBit) !== 0) return index;
      if ((pulses & clock) !== 0 && this.isAmidRest(index)) return index;
    }
    return end;
  }

  /** Whether the clock keeps one level through the four samples before these, and the four after. */
  isAmidRest(index: number): boolean {
    const before = this.#fours[index - 1 | 0], after = this.#fours[index + 1 | 0];
    return (((before ^ before << 8) >>> 8 | before ^ after) & this.#clock) === 0;
  }

  /** Skips 32 samples at a time while no line has a pulse. It stops short of `end`. */
  #skipCalm(from: number, end: number): number {
    const fours = this.#fours;
    const watched = this.#clock | this.#data | this.#controls;
    let index = from;
    for (const last = end - 8 | 0; index < last; index = index + 8 | 0) {
      const a = fours[index], b = fours[index + 1 | 0];
      const c = fours[index + 2 | 0], d = fours[index + 3 | 0];
      const e = fours[index + 4 | 0], f = fours[index + 5 | 0];
      const g = fours[index + 6 | 0], h = fours[index + 7 | 0];
      const pulses = pulsesIn(fours[index - 1 | 0], a, b) | pulsesIn(a, b, c) | pulsesIn(b, c, d) |
        pulsesIn(c, d, e) | pulsesIn(d, e, f) | pulsesIn(e, f, g) | pulsesIn(f, g, h) |
        pulsesIn(g, h, fours[index + 8 | 0]);
      if ((pulses & watched) !== 0) break;
    }
    return index;
  }
}

/** In each of four samples, the lines that differ from the sample before. */
function movesIn(before: number, four: number): number {
  return four ^ four << 8 ^ before >>> 24;
}

/** In each of four samples, the lines that differ from both of its neighbours. */
function pulsesIn(before: number, four: number, after: number): number {
  return movesIn(before, four) & (four ^ four >>> 8 ^ after << 24);
}
