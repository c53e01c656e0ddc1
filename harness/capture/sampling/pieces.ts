// Cuts a capture's levels into pieces of one-byte samples, each with a view of its surroundings.

import { isFlat, laneTables, type LevelBlock, type Levels, viewOf } from "../waveform.ts";

/** The most samples that are scanned at once. */
export const PIECE_SAMPLES = 1 << 16;
/** How many samples a piece shows on either side, where the capture has them. */
export const MARGIN = 1 << 11;
const CAPACITY = PIECE_SAMPLES + MARGIN;

/** The samples from `from` up to `to` are due. They are its own, and may be changed. */
export interface Piece {
  readonly samples: Uint8Array;
  /** When each was taken. Without it they are a tick apart, from `startTick`. */
  readonly ticks: Float64Array | undefined;
  readonly startTick: number;
  /** A multiple of 4, as is `to` in all but the last piece. */
  readonly from: number;
  readonly to: number;
}

export function tickAt({ ticks, startTick }: Piece, at: number): number {
  return ticks === undefined ? startTick + at : ticks[at];
}

/** The pieces do not depend on where the blocks end, and each lasts until the next is asked for. */
export class PieceCutter {
  readonly #samples = new Uint8Array(CAPACITY);
  #ticks: Float64Array | undefined;
  readonly #width: number;
  readonly #lanes: ReturnType<typeof laneTables>;
  #startTick = 0;
  #from = 0;
  #length = 0;

  constructor(private readonly levels: Levels) {
    this.#width = levels.width;
    this.#lanes = levels.width > 1 ? laneTables(levels) : [];
  }

  /** Lines that all lie in one byte of a sample keep their bits. Otherwise line `n` goes to bit `n`. */
  maskOf(line: number): number {
    return line < 0 ? 0 : 1 << (this.#lanes.length > 1 ? line : this.levels.bits[line] & 7);
  }

  *add({ samples, ticks, endTick, startTick }: LevelBlock): Generator<Piece, void> {
    const width = this.#width;
    const count = samples.length / width;
    if (this.#length === 0) this.#startTick = startTick;
    if (ticks) this.#ticks ??= new Float64Array(CAPACITY);
    for (let done = 0; done < count;) {
      const taken = Math.min(count - done, CAPACITY - this.#length);
      const part = samples.subarray(done * width, (done + taken) * width);
      const isIdle = !ticks && taken > 4 * MARGIN && isFlat(part, width);
      if (ticks) this.#ticks!.set(ticks.subarray(done, done + taken), this.#length);
      this.#append(isIdle ? part.subarray(0, width) : part);
      if (isIdle) yield* this.#repeatLast(taken - 1);
      else if (this.#length === CAPACITY) yield* this.#cut();
      done += taken;
    }
    if (!ticks && count > 0) yield* this.#repeatLast(endTick - startTick - count);
  }

  /** What is left at the end of the capture. */
  *finish(): Generator<Piece, void> {
    if (this.#length > this.#from) yield this.#piece(this.#length);
  }

  #append(part: Uint8Array): void {
    const [narrow, width, start] = [this.#samples, this.#width, this.#length];
    const end = this.#length += part.length / width;
    if (width === 1) return narrow.set(part, start);
    if (this.#lanes.length === 1) {
      return copyLane(narrow.subarray(start, end), part, width, this.#lanes[0].offset);
    }
    narrow.fill(0, start, end);
    for (const { offset, table } of this.#lanes) {
      addLane(narrow.subarray(start, end), part.subarray(offset), width, table);
    }
  }

  /** Once the margins hold nothing but the last sample, time can pass with no more samples. */
  *#repeatLast(count: number): Generator<Piece, void> {
    const level = this.#samples[this.#length - 1];
    const written = Math.min(count, 2 * MARGIN + 4);
    for (let left = written; left > 0;) {
      const taken = Math.min(left, CAPACITY - this.#length);
      this.#samples.fill(level, this.#length, this.#length += taken);
      left -= taken;
      if (this.#length === CAPACITY) yield* this.#cut();
    }
    if (written === count) return;
    yield* this.#cut();
    this.#startTick += count - written;
  }

  *#cut(): Generator<Piece, void> {
    const to = this.#length - MARGIN & ~3;
    yield this.#piece(to);
    const dropped = to - MARGIN;
    this.#samples.copyWithin(0, dropped, this.#length);
    this.#ticks?.copyWithin(0, dropped, this.#length);
    this.#startTick += dropped;
    this.#length -= dropped;
    this.#from = MARGIN;
  }

  #piece(to: number): Piece {
    const samples = this.#samples.subarray(0, this.#length);
    return { samples, ticks: this.#ticks, startTick: this.#startTick, from: this.#from, to };
  }
}

/** Adds to each narrow sample what the table makes of a wide one's first byte, four at a time. */
function addLane(narrow: Uint8Array, wide: Uint8Array, width: number, table: Int32Array): void {
  const view = viewOf(narrow);
  let [to, at] = [0, 0];
  for (const end = narrow.length - 3 | 0; to < end; to = to + 4 | 0, at = at + 4 * width | 0) {
    const four = table[wide[at]] | table[wide[at + width | 0]] << 8 |
      table[wide[at + 2 * width | 0]] << 16 | table[wide[at + 3 * width | 0]] << 24;
    view.setInt32(to, view.getInt32(to, true) | four, true);
  }
  for (; to < narrow.length; to++, at += width) narrow[to] |= table[wide[at]];
}

/** Copies one byte of each wide sample. */
function copyLane(narrow: Uint8Array, wide: Uint8Array, width: number, offset: number): void {
  const [to, from] = [viewOf(narrow), viewOf(wide)];
  let at = 0;
  if (width === 2) {
    for (const end = narrow.length - 8 | 0; at < end; at = at + 8 | 0) {
      const early = evenBytes(from.getBigUint64((at << 1) + offset | 0, true));
      const late = evenBytes(from.getBigUint64((at << 1) + offset + 8 | 0, true));
      to.setBigUint64(at, early | late << 32n, true);
    }
  }
  for (; at < narrow.length; at++) narrow[at] = wide[at * width + offset];
}

function evenBytes(eight: bigint): bigint {
  const spread = BigInt.asUintN(64, eight & 0x00ff00ff00ff00ffn);
  const pairs = BigInt.asUintN(64, (spread | spread >> 8n) & 0x0000ffff0000ffffn);
  return BigInt.asUintN(32, pairs | pairs >> 16n);
}
