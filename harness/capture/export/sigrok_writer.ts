import { Uint8ArrayReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { promisify } from "node:util";
import { crc32, deflateRaw } from "node:zlib";
import { isFlat } from "../formats/samples.ts";
import type { Channel } from "../waveform.ts";

/** Level 1 leaves files ten times the size, and is no faster on samples. */
const DEFLATE_LEVEL = 2;
/** A fixed date makes equal traffic give equal files. */
const MEMBER_DATE = new Date(2000, 0, 1);

export interface Session {
  readonly channels: readonly Channel[];
  readonly width: number;
  readonly sampleHz: number | undefined;
  readonly chunks: AsyncIterable<Uint8Array>;
}

interface Packed {
  readonly bytes: Uint8Array;
  readonly uncompressedSize: number;
  readonly crc32: number;
}

function metadataOf({ channels, width, sampleHz }: Session): string {
  const oneLine = (name: string): string => name.replace(/[\p{Cc}\\]/gu, "_");
  return [
    "[global]",
    "sigrok version=0.5.2",
    "",
    "[device 1]",
    "capturefile=logic-1",
    `total probes=${Math.max(...channels.map(({ number }) => number + 1))}`,
    ...sampleHz ? [`samplerate=${Math.round(sampleHz)} Hz`] : [],
    "total analog=0",
    ...channels.map(({ name, number }) => `probe${number + 1}=${oneLine(name)}`),
    `unitsize=${width}`,
    "",
  ].join("\n");
}

async function pack(content: Uint8Array): Promise<Packed> {
  const bytes = promisify(deflateRaw)(content, { level: DEFLATE_LEVEL, chunkSize: 1 << 20 });
  return { crc32: crc32(content), uncompressedSize: content.length, bytes: await bytes };
}

/** The members in order. Each is deflated on another thread while the next is being drawn. */
async function* members(session: Session): AsyncGenerator<[string, Packed]> {
  const encoder = new TextEncoder();
  yield ["version", await pack(encoder.encode("2"))];
  let waiting: [string, Promise<Packed>] = ["metadata", pack(encoder.encode(metadataOf(session)))];
  const flatChunks = new Map<string, Promise<Packed>>();
  let count = 0;
  for await (const chunk of session.chunks) {
    const flat = isFlat(chunk, session.width) &&
      `${chunk.length} ${chunk.subarray(0, session.width).toHex()}`;
    const packed = flat && flatChunks.get(flat) || pack(chunk);
    if (flat && flatChunks.size < 16) flatChunks.set(flat, packed);
    yield [waiting[0], await waiting[1]];
    waiting = [`logic-1-${++count}`, packed];
  }
  yield [waiting[0], await waiting[1]];
}

/** Samples as a sigrok session, `.sr`. */
export async function* packSession(session: Session): AsyncGenerator<Uint8Array> {
  const written: Uint8Array[] = [];
  const sink = new WritableStream<Uint8Array>({ write: (part) => void written.push(part) });
  const zip = new ZipWriter(sink, {
    passThrough: true,
    compressionMethod: 8,
    useWebWorkers: false,
    dataDescriptor: false,
    extendedTimestamp: false,
    lastModDate: MEMBER_DATE,
  });
  for await (const [name, { bytes, ...declared }] of members(session)) {
    await zip.add(name, new Uint8ArrayReader(new Uint8Array(bytes)), declared);
    yield* written.splice(0);
  }
  await zip.close();
  yield* written;
}
