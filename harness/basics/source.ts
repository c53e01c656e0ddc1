// Bytes that can be read more than once.

/** A file that can be read more than once, from anywhere. */
export interface Source {
  /** What error messages call it. */
  readonly name: string;
  /** In bytes. */
  readonly size: number;
  /** The bytes from `start` up to `end`. The reader owns each chunk. */
  stream(start?: number, end?: number): ReadableStream<Uint8Array<ArrayBuffer>>;
}

/** A source over bytes or text that are in memory already. */
export function memorySource(name: string, content: Uint8Array | string): Source {
  const blob = new Blob([content as BlobPart]);
  return { name, size: blob.size, stream: (start, end) => blob.slice(start, end).stream() };
}

/** Reads a range whole. It is shorter than asked for where the source ends first. */
export async function readRange(
  source: Source,
  start: number,
  end: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks = await Array.fromAsync(source.stream(start, end));
  const isWhole = chunks.length === 1 && chunks[0].length === chunks[0].buffer.byteLength;
  return isWhole ? chunks[0] : joinBytes(chunks);
}

export async function collectBytes(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<Uint8Array<ArrayBuffer>> {
  return joinBytes(await Array.fromAsync(chunks));
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Frees their whole buffer now. The collector would let tens of megabytes of them pile up. */
export function release(bytes: ArrayBufferView): void {
  (bytes.buffer as ArrayBuffer).transfer(0);
}
