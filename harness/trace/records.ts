// The container of a trace: a signature, a version, and a chain of checked gzip records.

import { InputError, NewerFormatError } from "../basics/errors.ts";
import { hash64 } from "../basics/hash.ts";
import { collectBytes, joinBytes, readRange, release, type Source } from "../basics/source.ts";

export const TRACE_VERSION = 2;

/** Like PNG's, it does not survive being treated as text. */
const SIGNATURE = Uint8Array.of(0x89, ...new TextEncoder().encode("SPIG\r\n\x1a"));
const PREAMBLE_BYTES = SIGNATURE.length + 4;
/** The kind, the two lengths, and then the checksum. */
const CHECKSUM_AT = 9;
const HEAD_BYTES = CHECKSUM_AT + 8;
export const MAX_RECORD_BYTES = 64 << 20;
/** Deflate unpacks at most a thousandfold, so slices this small bound what a liar can cost. */
const INFLATE_SLICE_BYTES = 1 << 15;

export type RecordKind = "H" | "B" | "E";

export interface TraceRecord {
  readonly kind: RecordKind;
  /** Where it starts in the file. */
  readonly offset: number;
  /** The file's format version. */
  readonly version: number;
  unpack(spare?: Uint8Array): Promise<Uint8Array>;
}

/** Whether a file that starts with `head` was meant as a trace, damaged or not. */
export function looksLikeTrace(head: Uint8Array): boolean {
  return /^.{1,3}SPIG/s.test(String.fromCharCode(...head.subarray(0, 7))) && head[0] > 0x7f;
}

export function damagedTrace(source: Source, offset: number, cause: string): InputError {
  return new InputError(
    `${source.name}, byte ${offset}`,
    `the trace is damaged: ${cause}`,
    "Get a fresh copy, or for a case run `spiglass update`. Git must treat .trace files as binary.",
  );
}

export class RecordWriter {
  #checksum = 0n;

  preamble(): Uint8Array {
    const bytes = joinBytes([SIGNATURE, new Uint8Array(4)]);
    new DataView(bytes.buffer).setUint32(SIGNATURE.length, TRACE_VERSION, true);
    return bytes;
  }

  async record(kind: RecordKind, content: Uint8Array): Promise<Uint8Array> {
    if (content.length > MAX_RECORD_BYTES) throw new RangeError("A batch is too large for a trace");
    // Not through a Blob, whose copy Deno frees only when the event loop next turns.
    const chunks = ReadableStream.from([content as BufferSource]);
    const packed = await collectBytes(chunks.pipeThrough(new CompressionStream("gzip")));
    const record = joinBytes([new Uint8Array(HEAD_BYTES), packed]);
    const head = new DataView(record.buffer);
    head.setUint8(0, kind.charCodeAt(0));
    head.setUint32(1, packed.length, true);
    head.setUint32(5, content.length, true);
    this.#checksum = checksumOf(record, packed, this.#checksum);
    head.setBigUint64(CHECKSUM_AT, this.#checksum, true);
    return record;
  }
}

/** Each checksum covers the one before, so a lost or moved record shows too. */
function checksumOf(head: Uint8Array, packed: Uint8Array, previous: bigint): bigint {
  return hash64(packed, hash64(head.subarray(0, CHECKSUM_AT), previous));
}

/** The records in order, each checked before it is given out. The last is the end record. */
export async function* readRecords(source: Source): AsyncGenerator<TraceRecord, void> {
  const version = versionOf(source, await readRange(source, 0, PREAMBLE_BYTES));
  await using input = new ByteQueue(source.stream(PREAMBLE_BYTES));
  let checksum = 0n;
  for (let offset = PREAMBLE_BYTES, kind = ""; kind !== "E";) {
    const at = offset;
    const damaged = (cause: string): InputError => damagedTrace(source, at, cause);
    const head = await input.take(HEAD_BYTES);
    if (head.length < HEAD_BYTES) throw damaged("it is cut off");
    const view = new DataView(head.buffer, head.byteOffset);
    const [packedLength, length] = [view.getUint32(1, true), view.getUint32(5, true)];
    if (Math.max(packedLength, length) > MAX_RECORD_BYTES) throw damaged("a record is over 64 MB");
    const packed = await input.take(packedLength);
    if (packed.length < packedLength) throw damaged("it is cut off");
    checksum = checksumOf(head, packed, checksum);
    if (checksum !== view.getBigUint64(CHECKSUM_AT, true)) throw damaged("a checksum is wrong");
    kind = String.fromCharCode(head[0]);
    if (!(at === PREAMBLE_BYTES ? /H/ : /[BE]/).test(kind)) throw damaged("a record is misplaced");
    if (kind === "E" && (await input.take(1)).length > 0) throw damaged("bytes follow its end");
    const unpack = (spare?: Uint8Array): Promise<Uint8Array> =>
      inflate(
        packed,
        spare && spare.length >= length ? spare.subarray(0, length) : new Uint8Array(length),
        damaged,
      );
    yield { kind: kind as RecordKind, offset, version, unpack };
    offset += HEAD_BYTES + packedLength;
  }
}

function versionOf(source: Source, preamble: Uint8Array): number {
  if (preamble.length < PREAMBLE_BYTES) {
    throw damagedTrace(source, preamble.length, "it is cut off");
  }
  if (!SIGNATURE.every((byte, index) => preamble[index] === byte)) {
    throw damagedTrace(source, 0, "it does not begin as a trace does");
  }
  const version = new DataView(preamble.buffer).getUint32(SIGNATURE.length, true);
  if (version === 0) throw damagedTrace(source, SIGNATURE.length, "it has no version");
  if (version > TRACE_VERSION) {
    throw new NewerFormatError(source.name, "trace", version, TRACE_VERSION);
  }
  return version;
}

async function inflate(
  packed: Uint8Array<ArrayBuffer>,
  content: Uint8Array,
  damaged: (cause: string) => InputError,
): Promise<Uint8Array> {
  let read = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(controller): void {
      if (read >= packed.length) controller.close();
      else controller.enqueue(packed.subarray(read, read += INFLATE_SLICE_BYTES));
    },
  });
  let filled = 0;
  try {
    for await (const chunk of slices.pipeThrough(new DecompressionStream("gzip"))) {
      content.set(chunk, filled);
      filled += chunk.length;
      release(chunk);
    }
  } catch {
    filled = NaN;
  }
  if (filled !== content.length) {
    throw damaged("a record does not unpack to the size that it declares");
  }
  return content;
}

/** Gives out a stream's bytes in pieces of any length. */
class ByteQueue {
  readonly #reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>;
  #waiting = new Uint8Array(0);

  constructor(stream: ReadableStream<Uint8Array<ArrayBuffer>>) {
    this.#reader = stream.getReader();
  }

  /** Fewer bytes than `count` mean that the stream has ended. */
  async take(count: number): Promise<Uint8Array<ArrayBuffer>> {
    const parts = [this.#waiting];
    for (let length = this.#waiting.length; length < count;) {
      const { done, value } = await this.#reader.read();
      if (done) break;
      parts.push(value);
      length += value.length;
    }
    const bytes = parts.length === 1 ? parts[0] : joinBytes(parts);
    this.#waiting = bytes.subarray(count);
    return bytes.subarray(0, count);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#reader.cancel();
  }
}
