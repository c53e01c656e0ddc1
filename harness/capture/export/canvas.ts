// Samples being written in order, a chunk at a time.

import { InputError } from "../../basics/errors.ts";
import { MAX_EXPORT_SAMPLES } from "../../basics/limits.ts";
import { repeatBytes } from "../../basics/repeats.ts";
import { formatCount } from "../../basics/units.ts";

/** The size of sigrok's own chunks. */
const CHUNK_BYTES = 4 << 20;

function checkExportSize(samples: number): void {
  if (samples <= MAX_EXPORT_SAMPLES) return;
  throw new InputError(
    "the output",
    `it would hold over ${formatCount(MAX_EXPORT_SAMPLES)} samples`,
    "Write a shorter stretch, or a .vcd, whose size does not grow with idle time.",
  );
}

export class Canvas {
  readonly chunk: Uint8Array<ArrayBuffer>;
  readonly view: DataView;
  /** Bytes written to the chunk. */
  used = 0;
  /** Bytes in the chunks before it. */
  #before = 0;

  constructor(private readonly width: number) {
    this.chunk = new Uint8Array(CHUNK_BYTES - CHUNK_BYTES % width);
    this.view = new DataView(this.chunk.buffer);
  }

  /** Samples written in all. */
  get position(): number {
    return (this.#before + this.used) / this.width;
  }

  get room(): number {
    return this.chunk.length - this.used;
  }

  /** Repeats `sample` up to position `end`, or until the chunk is full. Tells if it got there. */
  hold(sample: Uint8Array, end: number): boolean {
    const wanted = Math.max(0, (end - this.position) * this.width);
    const { chunk, used } = this;
    const length = Math.min(wanted, this.room);
    if (this.width === 1) chunk.fill(sample[0], used, used + length);
    else if (length > 0) {
      chunk.set(sample, used);
      repeatBytes(chunk, used, used + this.width, used + length);
    }
    this.used += length;
    if (length < wanted) checkExportSize(end);
    return length === wanted;
  }

  /** Copies samples in, giving each chunk that they fill. */
  *write(samples: Uint8Array): Generator<Uint8Array<ArrayBuffer>> {
    for (let at = 0; at < samples.length;) {
      if (this.room === 0) yield this.take();
      const part = samples.subarray(at, at + this.room);
      this.chunk.set(part, this.used);
      this.used += part.length;
      at += part.length;
    }
  }

  /** The samples last until more are written. */
  take(): Uint8Array<ArrayBuffer> {
    const full = this.chunk.subarray(0, this.used);
    this.#before += this.used;
    this.used = 0;
    return full;
  }
}
