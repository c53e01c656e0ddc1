// Keeps traffic that can be had only once, so that it can be read again.

import { readRange, release } from "../basics/source.ts";
import { type Batch, copyOfBatch, releaseBatch } from "../bus/batch.ts";
import type { Recording } from "../bus/recording.ts";
import { fileSource, scratchPath } from "../host/file_source.ts";
import { newSpareArrays, type SpareArrays, unpackBlock } from "../trace/block.ts";
import { packBlocks } from "../trace/block_packer.ts";
import { TrafficDigest } from "../trace/trace_file.ts";

/** Small parts are packed while they are young, and so are collected soon. */
const PART_BYTES = 1 << 18;
/** Traffic past this much is packed into a temporary file. */
const MEMORY_BYTES = 6 << 20;
const RUN_BYTES = 21;
const EVENT_BYTES = 100;
const BATCH_BYTES = 1000;

/** Batches in memory, or the ranges of the file that hold their blocks. */
type Part = { readonly batches: Batch[] } | {
  readonly blocks: readonly (readonly [number, number])[];
};

export interface Spooled extends Recording {
  readonly digest: TrafficDigest;
}

/** How much of the traffic can be read again. What `fits` is a run that needs no file. */
export type Keeping = "all" | "what-fits" | "nothing";

/** Lends `take` the next batch or batches, and says whether there may be more. */
type Origin = (take: (batch: Batch) => void) => Promise<boolean>;

function originOf(recording: Recording): Origin {
  const batches = (async function* (): AsyncGenerator<Batch, void> {
    yield* recording.batches(true);
  })();
  return async (take) => {
    const { done, value } = await batches.next();
    if (!done) take(value);
    return !done;
  };
}

/** The same recording, read from its origin only once. */
export function spooled(recording: Recording): Spooled & Disposable {
  const spool = new Spool(originOf(recording));
  return {
    header: recording.header,
    digest: spool.digest,
    batches: (borrow) => spool.batches(borrow),
    [Symbol.dispose]: () => spool[Symbol.dispose](),
  };
}

/** A reader that comes to the end of what is kept makes the origin go on. */
export class Spool implements Disposable {
  /** Of the origin's batches so far. Those that come back from the file are cut in other places. */
  readonly digest: TrafficDigest = new TrafficDigest();
  /** It kept too little to be read again. */
  hasForgotten = false;
  readonly #parts: Part[];
  #open: Batch[] = [];
  #openBytes = 0;
  /** A reader may still have its batches, so they cannot be freed. */
  #isOpenShared = false;
  #closedBytes = 0;
  #end: { readonly thrown?: unknown } | undefined;
  #path: string | undefined;
  #fileBytes = 0;
  #isDiskFull = false;

  constructor(private readonly origin: Origin) {
    this.#parts = [{ batches: this.#open }];
  }

  /** From the start. If the origin threw, so does this, in the same place. */
  async *batches(borrow = false): AsyncGenerator<Batch, void> {
    yield* this.#read(() => this.pull(), borrow);
    if (this.#end?.thrown) throw this.#end.thrown;
  }

  /** Like `batches`, but `play` gets each new batch before the origin goes on. */
  async playAll(play: (batch: Batch) => void, keeping: Keeping = "all"): Promise<void> {
    for await (const batch of this.#read(() => false, true)) play(batch);
    if (keeping === "nothing") this.#forget();
    while (await this.pull(play, keeping === "what-fits"));
    if (this.#end?.thrown) throw this.#end.thrown;
  }

  /** Keeps more batches. False if there were no more. */
  async pull(play?: (batch: Batch) => void, mayForget = false): Promise<boolean> {
    if (this.#end) return false;
    try {
      const hasMore = await this.origin((batch) => {
        this.#keep(batch);
        play?.(batch);
      });
      if (!hasMore) this.#end = {};
    } catch (thrown) {
      this.#end = { thrown };
    }
    if (this.#openBytes >= PART_BYTES) await this.#closePart(mayForget);
    return true;
  }

  [Symbol.dispose](): void {
    if (this.#fileBytes > 0) Deno.removeSync(this.#path!);
    this.#fileBytes = 0;
  }

  async *#read(pull: () => Promise<boolean> | false, borrow: boolean): AsyncGenerator<Batch, void> {
    using arrays = new DisposableStack();
    let spare: SpareArrays | undefined;
    for (const part of this.#parts) {
      if ("blocks" in part) {
        for (const [start, end] of part.blocks) {
          const block = await readRange(fileSource(this.#path!), start, end);
          yield unpackBlock(block, borrow ? spare ??= arrays.use(newSpareArrays()) : undefined);
          if (borrow) release(block);
        }
        continue;
      }
      const { batches } = part;
      this.#isOpenShared ||= batches === this.#open;
      let nth = 0;
      do {
        while (nth < batches.length) yield batches[nth++];
      } while (batches === this.#open && await pull());
    }
  }

  #keep(batch: Batch): void {
    this.digest.add(batch);
    if (this.hasForgotten) return;
    const { bytes, isData, events } = batch;
    this.#open.push(copyOfBatch(batch));
    this.#openBytes += BATCH_BYTES + bytes.length + isData.length * RUN_BYTES +
      events.length * EVENT_BYTES;
  }

  #forget(): void {
    this.hasForgotten = true;
    this.#parts.length = this.#open.length = this.#openBytes = 0;
  }

  async #closePart(mayForget: boolean): Promise<void> {
    const isMemoryFull = (this.#closedBytes += this.#openBytes) > MEMORY_BYTES;
    if (isMemoryFull && mayForget) this.#forget();
    else if (isMemoryFull && !this.#isDiskFull) {
      try {
        this.#parts[this.#parts.length - 1] = await this.#packed(this.#open);
        if (!this.#isOpenShared) this.#open.forEach(releaseBatch);
      } catch {
        // The verdict must not depend on free space, so the rest stays in memory.
        this.#isDiskFull = true;
      }
    }
    this.#parts.push({ batches: this.#open = [] });
    [this.#openBytes, this.#isOpenShared] = [0, false];
  }

  async #packed(batches: readonly Batch[]): Promise<Part> {
    const blocks: [number, number][] = [];
    for await (const block of packBlocks(batches)) {
      Deno.writeFileSync(this.#path ??= scratchPath(), block, { append: true });
      blocks.push([this.#fileBytes, this.#fileBytes += block.length]);
      release(block);
    }
    return { blocks };
  }
}
