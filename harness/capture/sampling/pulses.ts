// Finds pulses of one sample, many samples at a time.

import { fourOf, type Lines } from "./shifter.ts";

/** An `index` counts samples in fours. */
export class PulseFinder {
  readonly #fours: Int32Array;
  readonly #eights: BigUint64Array;
  /** Each line's bit, in each of four samples. */
  readonly #clock: number;
  readonly #idle: number;
  readonly #data: number;
  readonly #controls: number;
  /** All of those, in eight samples. V8 keeps a BigInt in a register if it comes from such an array. */
  readonly #watched: BigUint64Array;

  constructor(samples: Uint8Array, { sck, sckIdle, mosi, cs, dc, rst }: Lines) {
    this.#fours = new Int32Array(samples.buffer, 0, samples.length >> 2);
    this.#eights = new BigUint64Array(samples.buffer, 0, samples.length >> 3);
    this.#clock = fourOf(sck);
    this.#idle = fourOf(sckIdle);
    this.#data = fourOf(mosi);
    this.#controls = fourOf(cs | dc | rst);
    this.#watched = BigUint64Array.of(BigInt(sck | mosi | cs | dc | rst) * 0x0101010101010101n);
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
      if (!isCoarse && (index & 7) === 0) index = this.#skipCalm(index >> 1, end >> 1) << 1;
      const four = fours[index];
      const moves = four ^ four << 8 ^ fours[index - 1 | 0] >>> 24;
      const pulses = moves & (four ^ four >>> 8 ^ fours[index + 1 | 0] << 24);
      if ((pulses & watched) !== 0) return index;
      if (((pulses & data) >>> dataBit & (moves & (four ^ idle)) >>> clockBit) !== 0) return index;
      if ((pulses & clock) !== 0 && this.isAmidRest(index)) return index;
    }
    return end;
  }

  /** Whether the clock keeps one level through the four samples before these, and the four after. */
  isAmidRest(index: number): boolean {
    const before = this.#fours[index - 1 | 0], after = this.#fours[index + 1 | 0];
    return (((before ^ before << 8) >>> 8 | before ^ after) & this.#clock) === 0;
  }

  /** Skips 32 samples at a time while no line has a pulse. It counts in eights, and stops short of `end`. */
  #skipCalm(from: number, end: number): number {
    const eights = this.#eights;
    const watched = this.#watched[0];
    let at = from;
    for (const last = end - 4 | 0; at < last; at = at + 4 | 0) {
      const a = eights[at], b = eights[at + 1 | 0], c = eights[at + 2 | 0], d = eights[at + 3 | 0];
      const pulses = pulsesIn(eights[at - 1 | 0], a, b) | pulsesIn(a, b, c) | pulsesIn(b, c, d) |
        pulsesIn(c, d, eights[at + 4 | 0]);
      if (BigInt.asUintN(64, pulses & watched) !== 0n) break;
    }
    return at;
  }
}

/** In each of eight samples, the lines that differ from both of its neighbours. */
function pulsesIn(before: bigint, eight: bigint, after: bigint): bigint {
  return BigInt.asUintN(
    64,
    (eight ^ eight << 8n ^ before >> 56n) & (eight ^ eight >> 8n ^ after << 56n),
  );
}
