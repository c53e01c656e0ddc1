// Writes and opens `.trace` files.

import * as v from "valibot";
import { messageOf } from "../basics/errors.ts";
import { bytesOf, formatHash, hash64, hashText64 } from "../basics/hash.ts";
import { validate } from "../basics/schema.ts";
import { release, type Source } from "../basics/source.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusHeader, Recording } from "../bus/recording.ts";
import { newSpareArrays, type SpareArrays, unpackBlock } from "./block.ts";
import { packBlocks } from "./block_packer.ts";
import { headerSchema, storedHeader } from "./header_schema.ts";
import { damagedTrace, readRecords, RecordWriter, type TraceRecord } from "./records.ts";

/** A hash of batches just as they came. Equal digests mean equal traffic, times and events. */
export class TrafficDigest {
  #hash = 0n;

  add({ bytes, offsets, isData, startNs, endNs, events }: Batch): void {
    const columns = [bytes, offsets, isData, startNs, endNs];
    for (const column of columns) this.#hash = hash64(bytesOf(column), this.#hash);
    this.#hash = hashText64(JSON.stringify(events), this.#hash);
  }

  toString(): string {
    return formatHash(this.#hash);
  }
}

/** The bytes of a `.trace` file. `digest` is that of the run as it came, if a runner made it. */
export async function* writeTrace(
  recording: Recording,
  digest = "",
): AsyncGenerator<Uint8Array, void> {
  const writer = new RecordWriter();
  yield writer.preamble();
  yield writer.record("H", encodeJson(storedHeader(recording.header)));
  for await (const block of packBlocks(recording.batches(true))) {
    yield writer.record("B", block);
    release(block);
  }
  yield writer.record("E", encodeJson({ digest }));
}

/** A trace that has been checked from end to end. */
export interface Trace extends Recording {
  /** The `TrafficDigest` of the run that it was made from, or else empty. */
  readonly digest: string;
}

/** Checks every record first, so that a damaged file gives no frame at all. */
export async function openTrace(source: Source): Promise<Trace> {
  let header!: BusHeader;
  let digest!: string;
  for await (const record of readRecords(source)) {
    if (record.kind === "H") header = await readJson(source, record, headerSchema);
    // Version 1 left the usual frame rule out. Its golden's frames are numbered by that rule.
    if (record.version === 1) header = { ...header, frames: header.frames ?? {} };
    if (record.kind === "E") ({ digest } = await readJson(source, record, endSchema));
  }
  return {
    header,
    digest,
    async *batches(borrow): AsyncGenerator<Batch, void> {
      using spare = borrow ? newSpareArrays() : undefined;
      for await (const load of traceBlocks(source)) yield load(spare);
    },
  };
}

/** For each block, a function that unpacks it. Keeping these keeps the trace compressed. */
export async function* traceBlocks(
  source: Source,
): AsyncGenerator<(spare?: SpareArrays) => Promise<Batch>, void> {
  for await (const record of readRecords(source)) {
    if (record.kind !== "B") continue;
    yield (spare) =>
      readContent(
        source,
        record,
        (block) => unpackBlock(block, spare, record.version),
        spare?.block,
      );
  }
}

const endSchema = v.object({ digest: v.string() });

async function readJson<T>(
  source: Source,
  record: TraceRecord,
  schema: v.GenericSchema<unknown, T>,
): Promise<T> {
  const parse = (bytes: Uint8Array): unknown => JSON.parse(new TextDecoder().decode(bytes));
  return validate(schema, await readContent(source, record, parse), source.name);
}

async function readContent<T>(
  source: Source,
  record: TraceRecord,
  parse: (content: Uint8Array) => T,
  spare?: Uint8Array,
): Promise<T> {
  const content = await record.unpack(spare);
  try {
    return parse(content);
  } catch (error) {
    throw damagedTrace(source, record.offset, `a record is malformed (${messageOf(error)})`);
  }
}

function encodeJson(value: unknown): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(value));
}
