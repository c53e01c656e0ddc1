// The one hash, XXH64.

import xxhash from "xxhash-wasm";

const hasher = await xxhash();

/** XXH64 of `bytes`. Pass the last result as `seed` to chain. */
export const hash64: (bytes: Uint8Array, seed?: bigint) => bigint = hasher.h64Raw;

/** The same, of the text in UTF-8. */
export const hashText64: (text: string, seed?: bigint) => bigint = hasher.h64;

/** For bytes that come in pieces, where the result must not depend on how they were cut. */
export const startHash64: () => { update(bytes: Uint8Array): unknown; digest(): bigint } =
  hasher.create64;

export function formatHash(hash: bigint): string {
  return hash.toString(16).padStart(16, "0");
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}
