// The hot loop of a capture: shifts MOSI in at the clock's edges, 16 samples at a time.

import { type CaptureOptions, samplesOnFallingEdge } from "../options.ts";
import type { Role } from "../waveform.ts";
import { PIECE_SAMPLES } from "./pieces.ts";

/** Multiplies a byte's mask out over a 32-bit word. Exported, it would be loaded at each use. */
const FOUR_SAMPLES = 0x01010101;
/** With room to spare: a word takes 8 clocks, and a clock 2 samples. */
export const MAX_WORDS = PIECE_SAMPLES / 8;

/** The samples that the hot loop takes at once. With eight edges at most, they end one word at most. */
export const GROUP_SAMPLES = 16;
/** Where the shifter's columns begin. They share an array, which leaves the hot loop more registers. */
const FIRST_ATS = MAX_WORDS;
const LAST_ATS = 2 * MAX_WORDS;

/** By half a group's edges, a bit for each sample, and then by a count: the sample of that edge. */
const EDGE_PLACES = new Uint8Array(256 * 4);
/** By half a group's edges, then by MOSI's levels: the bits taken, above their count in three bits. */
const BITS_AT_EDGES = new Uint8Array(256 * 256);

for (let edges = 1; edges < 256; edges++) {
  if (edges & edges << 1) continue;
  const places = [0, 1, 2, 3, 4, 5, 6, 7].filter((place) => edges >> place & 1);
  EDGE_PLACES.set(places, edges << 2);
  for (let levels = 0; levels < 256; levels++) {
    let bits = 0;
    for (let edge = 0; edge < places.length; edge++) bits = bits << 1 | levels >> places[edge] & 1;
    BITS_AT_EDGES[edges << 8 | levels] = bits << 3 | places.length;
  }
}

/** The same byte in each of the four samples of a 32-bit word. */
export function fourOf(sample: number): number {
  return Math.imul(sample, FOUR_SAMPLES);
}

/** Each line's bit in a one-byte sample, or 0 for a line that is absent. */
export class Lines implements Readonly<Record<Role, number>> {
  readonly sck: number;
  readonly mosi: number;
  readonly cs: number;
  readonly dc: number;
  readonly rst: number;
  readonly marker: number;
  /** The clock's bit just before a sampling edge. */
  readonly sckIdle: number;
  readonly #csActive: number;

  constructor(maskOf: (role: Role) => number, options: CaptureOptions) {
    this.sck = maskOf("sck");
    this.mosi = maskOf("mosi");
    this.cs = maskOf("cs");
    this.dc = maskOf("dc");
    this.rst = maskOf("rst");
    this.marker = maskOf("marker");
    this.sckIdle = samplesOnFallingEdge(options) ? this.sck : 0;
    this.#csActive = options.csActiveHigh ? this.cs : 0;
  }

  selects(level: number): boolean {
    return (level & this.cs) === this.#csActive;
  }
}

/** The panel's shift register, and the words that it has made of the current samples. */
export class Shifter {
  /** The last sample seen. */
  level = 0;
  /** The bits so far, behind a leading 1. */
  shift = 1;
  /** The sample of this word's first edge, or -1 if it came before the current samples. */
  firstAt = -1;
  count = 0;
  readonly #columns = new Int32Array(3 * MAX_WORDS);
  /** Each word behind its leading 1, and the samples of its first and last edges. */
  readonly words = this.#columns.subarray(0, FIRST_ATS);
  readonly firstAts = this.#columns.subarray(FIRST_ATS, LAST_ATS);
  readonly lastAts = this.#columns.subarray(LAST_ATS);

  /** `full` is a whole word's leading 1. */
  constructor(private readonly lines: Lines, private readonly full: number) {}

  /** Takes the bit at a sampling edge, and tells whether it ended a word. */
  clock(level: number, at: number): boolean {
    if (this.shift === 1) this.firstAt = at;
    this.shift = this.shift << 1 | (level & this.lines.mosi ? 1 : 0);
    if (this.shift < this.full) return false;
    this.words[this.count] = this.shift;
    this.firstAts[this.count] = this.firstAt;
    this.lastAts[this.count++] = at;
    this.shift = 1;
    return true;
  }

  /**
   * The hot loop: does the work of `clock` on a group of samples at a time, from sample `from` until
   * one of the `watched` lines moves, or D/C does inside a word. Gives the sample at which it stopped.
   */
  scan(fours: Int32Array, from: number, watched: number, isSelected: boolean): number {
    const { lines } = this;
    const columns = this.#columns;
    const full = this.full | 0;
    let steady = Math.imul(this.level, FOUR_SAMPLES);
    const stops = Math.imul(watched, FOUR_SAMPLES);
    const stopsAndDc = Math.imul(watched | lines.dc, FOUR_SAMPLES);
    const dc = 31 - Math.clz32(lines.dc);
    const sck = 31 - Math.clz32(lines.sck);
    const mosi = 31 - Math.clz32(lines.mosi);
    const invert = lines.sckIdle ? 0xffff : 0;
    const enable = isSelected ? 0xffff : 0;
    const fullZeros = Math.clz32(full);
    let wasActive = (this.level >> sck ^ invert) & 1;
    let shift = this.shift | 0;
    let firstAt = this.firstAt | 0;
    let count = this.count | 0;
    let index = from >> 2;
    for (const end = fours.length - 3 | 0; index < end; index = index + 4 | 0) {
      const a = fours[index], b = fours[index + 1 | 0];
      const c = fours[index + 2 | 0], d = fours[index + 3 | 0];
      const moved = a ^ steady | b ^ steady | c ^ steady | d ^ steady;
      const active = (gather(a, b, sck) | gather(c, d, sck) << 8) ^ invert;
      const edges = active & ~(active << 1 | wasActive) & enable;
      const early = BITS_AT_EDGES[(edges & 0xff) << 8 | gather(a, b, mosi)];
      const late = BITS_AT_EDGES[edges & 0xff00 | gather(c, d, mosi)];
      if ((moved & stopsAndDc) !== 0) {
        if ((moved & stops) !== 0) break;
        const levels = gather(a, b, dc) | gather(c, d, dc) << 8;
        const moves = (levels ^ (levels << 1 | steady >> dc & 1)) & 0xffff;
        const bitsLeft = shift === 1 ? 0 : Math.clz32(shift) - fullZeros;
        if (!areBetweenWords(moves, edges, bitsLeft)) break;
        steady = Math.imul(d >>> 24, FOUR_SAMPLES);
      }
      wasActive = active >> 15;
      if (edges === 0) {
        if (a === d) index = lastGroupOfSame(fours, index, d) | 0;
        continue;
      }
      if (shift === 1) firstAt = (index << 2) + 31 - Math.clz32(edges & -edges) | 0;
      shift = (shift << (early & 7) | early >> 3) << (late & 7) | late >> 3;
      if (shift < full) continue;
      const over = fullZeros - Math.clz32(shift) | 0;
      const nthLate = (late & 7) - over - 1 | 0;
      const last = nthLate < 0
        ? EDGE_PLACES[(edges & 0xff) << 2 | (early & 7) + nthLate]
        : EDGE_PLACES[edges >> 8 << 2 | nthLate] | 8;
      const lastAt = (index << 2) + last | 0;
      const later = edges >> last >> 1;
      columns[count] = shift >> over;
      columns[FIRST_ATS + count | 0] = firstAt;
      columns[LAST_ATS + count | 0] = lastAt;
      count = count + 1 | 0;
      firstAt = lastAt + 32 - Math.clz32(later & -later) | 0;
      shift = 1 << over | shift & (1 << over) - 1;
    }
    if (index << 2 > from) this.level = fours[index - 1] >>> 24;
    this.shift = shift;
    this.firstAt = firstAt;
    this.count = count;
    return index << 2;
  }
}

/** One line's levels in eight samples, the earliest in bit 0. The product moves each into place. */
function gather(early: number, late: number, bit: number): number {
  const spread = early >>> bit & FOUR_SAMPLES | (late >>> bit & FOUR_SAMPLES) << 4;
  return Math.imul(spread, 0x01020408) >>> 24;
}

/** Whether a group's `moves` all come after its first `bitsLeft` edges, and by the next one. */
function areBetweenWords(moves: number, edges: number, bitsLeft: number): boolean {
  const beforeFirst = ~moves & moves - 1;
  const beforeLast = 0x7fffffff >> Math.clz32(moves);
  return (edges & (beforeFirst ^ beforeLast)) === 0 && countOf(edges & beforeFirst) === bitsLeft;
}

function countOf(edges: number): number {
  return (BITS_AT_EDGES[(edges & 0xff) << 8] & 7) + (BITS_AT_EDGES[edges & 0xff00] & 7) | 0;
}

/** Skips an idle stretch. */
function lastGroupOfSame(fours: Int32Array, from: number, four: number): number {
  if (four !== (four << 8 | four >>> 24)) return from;
  let index = from;
  for (const end = fours.length - 7 | 0; index < end; index = index + 4 | 0) {
    const differences = fours[index + 4 | 0] ^ four | fours[index + 5 | 0] ^ four |
      fours[index + 6 | 0] ^ four | fours[index + 7 | 0] ^ four;
    if (differences !== 0) break;
  }
  return index;
}
