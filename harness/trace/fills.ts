// Leaves the repeats of one colour out of a block's bytes, since copying is far quicker than gzip.

import { repeatBytes } from "../basics/repeats.ts";
import { type VarintReader, VarintWriter } from "./varint.ts";

/** Whole pixels of every depth, and whole 32-bit words. */
const PERIOD_BYTES = 12;
const PERIOD_WORDS = PERIOD_BYTES / 4;
/** On a shorter fill, gzip does as well. */
const MIN_FILL_WORDS = 128;

/** The count of fills, the place and length of each, and then the bytes that lie outside them. */
export function packFills(bytes: Uint8Array<ArrayBuffer>): Uint8Array[] {
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  const places = new VarintWriter();
  const kept: Uint8Array[] = [];
  let done = 0;
  for (let start = PERIOD_WORDS; start < words.length;) {
    const end = endOfFill(words, start);
    if (end - start >= MIN_FILL_WORDS) {
      places.write(4 * (start - done));
      places.write(4 * (end - start));
      kept.push(bytes.subarray(4 * done, 4 * start));
      done = end;
    }
    start = end + 1;
  }
  const count = new VarintWriter();
  count.write(kept.length);
  return [count.bytes, places.bytes, ...kept, bytes.subarray(4 * done)];
}

function endOfFill(words: Int32Array, start: number): number {
  let end = start;
  while (end < words.length && words[end] === words[end - PERIOD_WORDS]) end++;
  return end;
}

/** Reads what `packFills` wrote of `length` bytes. It puts them in `spare` if they need room. */
export function unpackFills(reader: VarintReader, length: number, spare?: Uint8Array): Uint8Array {
  const places: number[] = [];
  for (let left = 2 * reader.read(); left > 0; left--) places.push(reader.read());
  if (places.length === 0) return reader.take(length);
  const bytes = spare && spare.length >= length
    ? spare.subarray(0, length)
    : new Uint8Array(length);
  let at = 0;
  for (let fill = 0; fill < places.length; fill += 2) {
    bytes.set(reader.take(places[fill]), at);
    at += places[fill];
    const [from, end] = [at - PERIOD_BYTES, at + places[fill + 1]];
    if (from < 0 || end > length) throw new RangeError("a fill lies outside its bytes");
    repeatBytes(bytes, from, at, end);
    at = end;
  }
  bytes.set(reader.take(length - at), at);
  return bytes;
}
