import { bytesOf, formatHash, hash64 } from "../basics/hash.ts";
import type { Glass } from "../panel/glass.ts";
import { TILE_SIZE } from "../panel/memory.ts";

/** Hashes the glass as docs/formats.md specifies, redoing only the tiles that have changed. */
export class PictureHasher {
  readonly #glass: Glass;
  readonly #keptBits: Int32Array | undefined;
  readonly #tile = new Int32Array(TILE_SIZE * TILE_SIZE);
  readonly #tileBytes = bytesOf(this.#tile);
  /** The glass's size, and then each tile's digest. */
  readonly #digests: BigUint64Array;
  #version = -1;
  #hash = "";

  /** With `keptBits`, only those bits of each pixel count: the hash is for comparing, not storing. */
  constructor(glass: Glass, keptBits?: Int32Array) {
    this.#glass = glass;
    this.#keptBits = keptBits;
    this.#digests = new BigUint64Array(1 + glass.tileVersions.length);
    new Uint32Array(this.#digests.buffer).set([glass.width, glass.height]);
  }

  /** The hash of what the glass shows now, as 16 hexadecimal digits. */
  hash(): string {
    const glass = this.#glass;
    glass.refresh();
    if (glass.version === this.#version) return this.#hash;
    const { tileVersions } = glass;
    for (let tile = 0; tile < tileVersions.length; tile++) {
      if (tileVersions[tile] > this.#version) this.#digests[1 + tile] = this.#hashTile(tile);
    }
    this.#version = glass.version;
    return this.#hash = formatHash(hash64(bytesOf(this.#digests)));
  }

  #hashTile(tile: number): bigint {
    const { width, height, tilesAcross, pixels } = this.#glass;
    const left = tile % tilesAcross * TILE_SIZE;
    const top = (tile / tilesAcross | 0) * TILE_SIZE;
    const across = Math.min(TILE_SIZE, width - left);
    const down = Math.min(TILE_SIZE, height - top);
    const copy = this.#tile;
    const kept = this.#keptBits;
    if (across * down < copy.length) copy.fill(0);
    for (let y = 0; y < down; y++) {
      const from = (top + y) * width + left;
      const to = y * TILE_SIZE;
      for (let x = 0; x < across; x++) copy[to + x] = pixels[from + x];
      if (kept) { for (let x = 0; x < across; x++) copy[to + x] &= kept[from + x]; }
    }
    return hash64(this.#tileBytes);
  }
}
