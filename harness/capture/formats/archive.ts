// Reads the members of a ZIP file, checked and at speed.

import { type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { Buffer } from "node:buffer";
import { crc32, createInflateRaw } from "node:zlib";
import { InputError, messageOf, quote } from "../../basics/errors.ts";
import { MAX_ARCHIVE_MEMBERS, MAX_METADATA_BYTES } from "../../basics/limits.ts";
import { collectBytes, readRange, release, type Source } from "../../basics/source.ts";
import { formatCount } from "../../basics/units.ts";
import { viewOf } from "../waveform.ts";
import { type Failure, type Inflated, Inflater } from "./inflater.ts";

const STORED = 0;
const DEFLATED = 8;
/** A member up to this size is inflated in one call, and a larger one as a stream. */
const WHOLE_MEMBER_BYTES = 10 << 20;
const STREAM_CHUNK_BYTES = 1 << 20;
/** A worker repays its start-up on this many bytes. */
const WORKER_BYTES = 96 << 20;
/** Finding the pins seldom reads more members than this, and so starts no worker. */
const MEMBERS_BEFORE_WORKER = 4;
const MEMBERS_AHEAD = 2;
const IDLE_PACKED_BYTES = 1 << 15;
const LOCAL_HEADER_BYTES = 30;
const SAVE_AGAIN = "Save or copy the capture again.";

class SourceReader extends Reader<Source> {
  constructor(readonly source: Source) {
    super(source);
    this.size = source.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    const { size } = this.source;
    return readRange(this.source, Math.min(offset, size), Math.min(offset + length, size));
  }
}

interface Unpacking {
  readonly entry: FileEntry;
  /** Its packed bytes, if they are few enough to be an idle bus. */
  readonly idle?: Uint8Array;
  readonly result: Promise<Inflated | Failure>;
}

/** A ZIP file. zip.js finds the members, and zlib, which is several times faster, inflates them. */
export class Archive {
  private constructor(readonly source: Source, private readonly entries: Map<string, FileEntry>) {}

  static async open(source: Source): Promise<Archive> {
    const entries = new Map<string, FileEntry>();
    let packedBytes = 0;
    try {
      for await (const entry of new ZipReader(new SourceReader(source)).getEntriesGenerator()) {
        if (!entry.directory) entries.set(entry.filename, entry);
        // Members that share their bytes could unpack to far more than the file's size allows.
        if ((packedBytes += entry.compressedSize) > source.size) {
          throw new Error("its members are larger than itself");
        }
        if (entries.size > MAX_ARCHIVE_MEMBERS) {
          throw new Error(`it has over ${formatCount(MAX_ARCHIVE_MEMBERS)} members`);
        }
      }
    } catch (thrown) {
      const cause = `the archive is damaged or cut short (${messageOf(thrown)})`;
      throw new InputError(source.name, cause, SAVE_AGAIN);
    }
    return new Archive(source, entries);
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  /** The members called `prefix` and a number, which must run on from `first` with no gap. */
  numbered(prefix: string, first: number): string[] {
    const count = this.entries.keys()
      .filter((name) => name.startsWith(prefix) && /^\d+$/.test(name.slice(prefix.length)))
      .reduce((total) => total + 1, 0);
    return Array.from({ length: count }, (_, n) => this.#entry(prefix + (first + n)).filename);
  }

  sizeOf(names: readonly string[]): number {
    return names.reduce((total, name) => total + this.#entry(name).uncompressedSize, 0);
  }

  /** A member that holds metadata. */
  async text(name: string): Promise<string> {
    if (this.sizeOf([name]) > MAX_METADATA_BYTES) {
      throw this.damaged(name, `it is over the limit of ${formatCount(MAX_METADATA_BYTES)} bytes`);
    }
    return new TextDecoder().decode(await collectBytes(this.read([name])));
  }

  /** The members' bytes, end to end. In a long reading, a worker inflates a few members ahead. */
  async *read(names: readonly string[]): AsyncGenerator<Uint8Array> {
    using inflater = new Inflater();
    const ahead: Unpacking[] = [];
    let latest: Unpacking | undefined;
    const isLong = this.sizeOf(names) >= WORKER_BYTES;
    for (const [index, name] of names.entries()) {
      const entry = this.#entry(name);
      const isSmall = Math.max(entry.uncompressedSize, entry.compressedSize) <= WHOLE_MEMBER_BYTES;
      if (isSmall) ahead.push(latest = await this.#unpack(entry, inflater, latest));
      while (ahead.length > (isSmall && inflater.isParallel ? MEMBERS_AHEAD : 0)) {
        yield await this.#bytesOf(ahead.shift()!);
      }
      if (!isSmall) yield* this.#stream(entry);
      if (!isLong || !isSmall || index < MEMBERS_BEFORE_WORKER || inflater.isParallel) continue;
      inflater.startWorker();
      // A worker's "ready" arrives only between tasks, and far sooner under a timer than `setImmediate`.
      await new Promise((resolve) => setTimeout(resolve));
    }
    for (const unpacking of ahead) yield await this.#bytesOf(unpacking);
  }

  /** Like `read`, from byte `start` on. It frees each chunk when the next is asked for. */
  async *lend(names: readonly string[], start: number): AsyncGenerator<Uint8Array> {
    let first = 0;
    for (; first < names.length && start >= this.sizeOf([names[first]]); first++) {
      start -= this.sizeOf([names[first]]);
    }
    let lent: Uint8Array | undefined;
    for await (const chunk of this.read(names.slice(first))) {
      if (lent && lent.buffer !== chunk.buffer && lent.length > STREAM_CHUNK_BYTES) release(lent);
      yield (lent = chunk).subarray(start);
      start = Math.max(0, start - chunk.length);
    }
  }

  damaged(name: string, cause: string): InputError {
    return new InputError(`${this.source.name}, member ${quote(name)}`, cause, SAVE_AGAIN);
  }

  #entry(name: string): FileEntry {
    const entry = this.entries.get(name);
    if (!entry) throw this.damaged(name, "it is missing");
    return entry;
  }

  async #packedRange(entry: FileEntry): Promise<[number, number]> {
    if (entry.encrypted || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
      throw this.damaged(
        entry.filename,
        "it is encrypted, or packed in a way that no analyser uses",
      );
    }
    // zip.js would read this header through streams, whose garbage outweighs the samples.
    const header = await readRange(this.source, entry.offset, entry.offset + LOCAL_HEADER_BYTES);
    if (header.length < LOCAL_HEADER_BYTES) throw this.damaged(entry.filename, "it is cut short");
    const [nameBytes, extraBytes] = [26, 28].map((at) => viewOf(header).getUint16(at, true));
    const start = entry.offset + LOCAL_HEADER_BYTES + nameBytes + extraBytes;
    return [start, start + entry.compressedSize];
  }

  async #unpack(entry: FileEntry, inflater: Inflater, before?: Unpacking): Promise<Unpacking> {
    const packed = await readRange(this.source, ...await this.#packedRange(entry));
    const size = entry.uncompressedSize;
    // An idle bus gives the same member over and over.
    if (
      before?.idle && before.entry.crc32 === entry.crc32 &&
      before.entry.uncompressedSize === size &&
      Buffer.compare(before.idle, packed) === 0
    ) return before;
    const idle = packed.length <= IDLE_PACKED_BYTES ? packed.slice() : undefined;
    const result = entry.compressionMethod === STORED
      ? Promise.resolve({ bytes: packed, crc: crc32(packed) })
      : inflater.inflate(packed, size);
    return { entry, idle, result };
  }

  async #bytesOf({ entry, result }: Unpacking): Promise<Uint8Array> {
    const inflated = await result;
    if ("message" in inflated) throw this.#unreadable(entry, inflated);
    this.#check(entry, inflated.bytes.length, inflated.crc);
    return inflated.bytes;
  }

  async *#stream(entry: FileEntry): AsyncGenerator<Uint8Array> {
    const { pipeline } = await import("node:stream");
    const packed = this.source.stream(...await this.#packedRange(entry));
    const options = { chunkSize: STREAM_CHUNK_BYTES };
    const chunks: AsyncIterable<Uint8Array> = entry.compressionMethod === STORED
      ? packed
      : pipeline(packed.values(), createInflateRaw(options), () => {});
    let size = 0;
    let crc = 0;
    try {
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > entry.uncompressedSize) break;
        crc = crc32(chunk, crc);
        // A reader that has had the last chunk may never ask again.
        if (size === entry.uncompressedSize && crc !== entry.crc32! >>> 0) break;
        // The hot loops stay fast if they see one class of array, and never a `Buffer`.
        yield new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length);
      }
    } catch (thrown) {
      throw this.#unreadable(entry, thrown as Failure);
    }
    this.#check(entry, size, crc);
  }

  #check(entry: FileEntry, size: number, crc: number): void {
    if (size > entry.uncompressedSize) throw this.#tooLarge(entry);
    if (size < entry.uncompressedSize || crc !== entry.crc32! >>> 0) {
      throw this.damaged(entry.filename, "it fails its checksum");
    }
  }

  #tooLarge({ filename, uncompressedSize }: FileEntry): InputError {
    const declared = formatCount(uncompressedSize);
    return this.damaged(filename, `it unpacks to more than the ${declared} bytes that it declares`);
  }

  #unreadable(entry: FileEntry, { code, message }: Failure): InputError {
    if (code === "ERR_BUFFER_TOO_LARGE") return this.#tooLarge(entry);
    return this.damaged(entry.filename, `it cannot be unpacked (${message})`);
  }
}
