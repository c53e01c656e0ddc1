// Finds and makes long repeats of a few bytes, such as a fill of one colour.

/** How many bytes from `from` on repeat their first `period`, which is 2 or 3. */
export function repeatedBytes(bytes: Uint8Array, from: number, to: number, period: number): number {
  // Twelve bytes are a whole number of pixels and of words.
  const aligned = from + 12 + (-(bytes.byteOffset + from) & 3);
  let at = from + period;
  while (at < to && at < aligned && bytes[at] === bytes[at - period]) at++;
  if (at < aligned) return Math.max(0, Math.min(at, to) - from);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset + at - 12, (to - at + 12) >> 2);
  const first = words[0], second = words[1], third = words[2];
  let word = 3;
  for (const last = words.length - 3 | 0; word <= last; word = word + 3 | 0) {
    if (words[word] ^ first | words[word + 1 | 0] ^ second | words[word + 2 | 0] ^ third) break;
  }
  at += 4 * (word - 3);
  while (at < to && bytes[at] === bytes[at - period]) at++;
  return at - from;
}

/** Repeats the bytes from `from` up to `at` until `end`. Each copy doubles what is done. */
export function repeatBytes(bytes: Uint8Array, from: number, at: number, end: number): void {
  for (; at < end; at += at - from) {
    bytes.copyWithin(at, from, from + Math.min(at - from, end - at));
  }
}
