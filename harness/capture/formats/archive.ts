import { type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { Buffer } from "node:buffer";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import { crc32, createInflateRaw, inflateRaw } from "node:zlib";
import { InputError, messageOf, quote } from "../../basics/errors.ts";
import { MAX_ARCHIVE_MEMBERS, MAX_METADATA_BYTES } from "../../basics/limits.ts";
import { collectBytes, readRange, type Source } from "../../basics/source.ts";
import { formatCount } from "../../basics/units.ts";

const STORED = 0;
const DEFLATED = 8;
/** A member up to this size is inflated in one call, and a larger one as a stream. */
const WHOLE_MEMBER_BYTES = 5 << 20;
const STREAM_CHUNK_BYTES = 1 << 20;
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

/** A member that is being inflated on another thread. */
interface Unpacking {
  readonly entry: FileEntry;
  readonly packed: Uint8Array;
  readonly bytes: Promise<Uint8Array>;
}

/** A ZIP file. zip.js finds the members, and zlib, which is several times faster, inflates them. */
export class Archive {
  private constructor(readonly source: Source, private readonly entries: Map<string, FileEntry>) {}

  static async open(source: Source): Promise<Archive> {
    const entries = new Map<string, FileEntry>();
    try {
      for await (const entry of new ZipReader(new SourceReader(source)).getEntriesGenerator()) {
        if (!entry.directory) entries.set(entry.filename, entry);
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

  /** The members' bytes, end to end. Each is inflated while the one before is being used. */
  async *read(names: readonly string[]): AsyncGenerator<Uint8Array> {
    let waiting: Unpacking | undefined;
    for (const name of names) {
      const entry = this.#entry(name);
      const isSmall = Math.max(entry.uncompressedSize, entry.compressedSize) <= WHOLE_MEMBER_BYTES;
      const next = isSmall ? await this.#unpack(entry, waiting) : undefined;
      if (waiting) yield await waiting.bytes;
      waiting = next;
      if (!isSmall) yield* this.#stream(entry);
    }
    if (waiting) yield await waiting.bytes;
  }

  damaged(name: string, cause: string): InputError {
    return new InputError(`${this.source.name}, member ${quote(name)}`, cause, SAVE_AGAIN);
  }

  #entry(name: string): FileEntry {
    const entry = this.entries.get(name);
    if (!entry) throw this.damaged(name, "it is missing");
    return entry;
  }

  async #packed(entry: FileEntry): Promise<ReadableStream<Uint8Array>> {
    if (entry.encrypted || ![STORED, DEFLATED].includes(entry.compressionMethod)) {
      throw this.damaged(
        entry.filename,
        "it is encrypted, or packed in a way that no analyser uses",
      );
    }
    if (!entry.localDirectory) {
      // This reads the member's own header, and refuses members that share their bytes.
      await entry.getData(new WritableStream(), { checkOverlappingEntryOnly: true })
        .catch((thrown) => Promise.reject(this.#unreadable(entry, thrown)));
    }
    const start = entry.localDirectory!.dataOffset;
    return this.source.stream(start, start + entry.compressedSize);
  }

  async #unpack(entry: FileEntry, before?: Unpacking): Promise<Unpacking> {
    const packed = await collectBytes(await this.#packed(entry));
    const size = entry.uncompressedSize;
    // An idle bus gives the same member over and over.
    if (
      before?.entry.crc32 === entry.crc32 && before?.entry.uncompressedSize === size &&
      Buffer.compare(before.packed, packed) === 0
    ) return before;
    const inflated: Promise<Uint8Array> = entry.compressionMethod === STORED
      ? Promise.resolve(packed)
      : promisify(inflateRaw)(packed, { chunkSize: size + 64, maxOutputLength: size + 1 });
    const bytes = inflated.then((whole) => {
      this.#check(entry, whole.length, crc32(whole));
      return plain(whole);
    }, (thrown) => Promise.reject(this.#unreadable(entry, thrown)));
    // A reader that stops early never asks for it.
    bytes.catch(() => {});
    return { entry, packed, bytes };
  }

  async *#stream(entry: FileEntry): AsyncGenerator<Uint8Array> {
    const packed = await this.#packed(entry);
    const options = { chunkSize: STREAM_CHUNK_BYTES, highWaterMark: 4 * STREAM_CHUNK_BYTES };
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
        yield plain(chunk);
      }
    } catch (thrown) {
      throw this.#unreadable(entry, thrown);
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

  #unreadable(entry: FileEntry, thrown: unknown): InputError {
    if ((thrown as { code?: string }).code === "ERR_BUFFER_TOO_LARGE") return this.#tooLarge(entry);
    return this.damaged(entry.filename, `it cannot be unpacked (${messageOf(thrown)})`);
  }
}

/** The hot loops stay fast if they see one class of array only, and never a `Buffer`. */
function plain(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
}
