import type { Role } from "../waveform.ts";

/** Multiplies a byte's mask out over the four samples of a 32-bit word. */
const FOUR_SAMPLES = 0x01010101;
/** The most samples that are scanned at once. */
export const PIECE_SAMPLES = 1 << 16;
/** A word takes 8 clocks, and a clock 2 samples. */
const MOST_WORDS = PIECE_SAMPLES / 16 + 1;

/** Each line's bit in a one-byte sample, or 0 for a line that is absent. */
export type Masks = Readonly<Record<Role, number>>;

/** The panel's shift register, and the words that it has made of the current samples. */
export class Shifter {
  /** The last sample seen. */
  level = 0;
  /** The bits so far, behind a leading 1. */
  shift = 1;
  /** The sample of this word's first edge, or -1 if it came before the current samples. */
  firstAt = -1;
  count = 0;
  /** Each word behind its leading 1, and the samples of its first and last edges. */
  readonly words = new Int32Array(MOST_WORDS);
  readonly firstAts = new Int32Array(MOST_WORDS);
  readonly lastAts = new Int32Array(MOST_WORDS);

  /** `sckIdle` is the clock's bit before a sampling edge, and `full` a whole word's leading 1. */
  constructor(
    private readonly masks: Masks,
    private readonly sckIdle: number,
    private readonly full: number,
  ) {}

  /** Takes the bit at a sampling edge, and tells whether it ended a word. */
  clock(level: number, at: number): boolean {
    if (this.shift === 1) this.firstAt = at;
    this.shift = this.shift << 1 | (level & this.masks.mosi ? 1 : 0);
    if (this.shift < this.full) return false;
    this.words[this.count] = this.shift;
    this.firstAts[this.count] = this.firstAt;
    this.lastAts[this.count++] = at;
    this.shift = 1;
    return true;
  }

  /**
   * The hot loop: does the work of `clock` on four samples at a time, from `fours[from]` until one
   * of the `watched` lines moves. Gives the index at which it stopped.
   */
  scan(fours: Int32Array, from: number, watched: number, isSelected: boolean): number {
    const { full, words, firstAts, lastAts, masks: { sck, mosi } } = this;
    const stops = Math.imul(watched, FOUR_SAMPLES);
    const clocks = isSelected ? Math.imul(sck, FOUR_SAMPLES) : 0;
    const idle = Math.imul(this.sckIdle, FOUR_SAMPLES);
    // Rotating by this lays MOSI's bits over the clock's.
    const turn = Math.clz32(sck) - Math.clz32(mosi) & 31;
    let level = this.level | 0;
    let shift = this.shift | 0;
    let firstAt = this.firstAt | 0;
    let count = this.count | 0;
    let index = from | 0;
    for (const end = fours.length | 0; index < end; index++) {
      const four = fours[index];
      const changed = four ^ (four << 8 | level);
      if ((changed & stops) !== 0) break;
      level = four >>> 24;
      let edges = changed & (four ^ idle) & clocks;
      if (edges === 0) {
        if (changed === 0) index = lastOfSame(fours, index, four) | 0;
        continue;
      }
      const bits = four >>> turn | four << 32 - turn;
      do {
        const edge = edges & -edges;
        edges ^= edge;
        if (shift === 1) firstAt = index << 2 | (31 - Math.clz32(edge)) >> 3;
        shift = shift << 1 | (0 - (bits & edge)) >>> 31;
        if (shift >= full) {
          words[count] = shift;
          firstAts[count] = firstAt;
          lastAts[count] = index << 2 | (31 - Math.clz32(edge)) >> 3;
          count = count + 1 | 0;
          shift = 1;
        }
      } while (edges !== 0);
    }
    this.level = level;
    this.shift = shift;
    this.firstAt = firstAt;
    this.count = count;
    return index;
  }
}

/** Skips an idle stretch, 16 samples at a time. */
function lastOfSame(fours: Int32Array, from: number, four: number): number {
  let index = from;
  for (const end = fours.length - 4; index < end; index += 4) {
    const differences = fours[index + 1] ^ four | fours[index + 2] ^ four |
      fours[index + 3] ^ four | fours[index + 4] ^ four;
    if (differences !== 0) break;
  }
  return index;
}
