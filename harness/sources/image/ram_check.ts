// Finds a picture that depends on RAM that was never written, by running again with other RAM.

import { crc32 } from "node:zlib";
import { joinBytes } from "../../basics/source.ts";
import { NS_PER_MS, NS_PER_S } from "../../basics/units.ts";
import type { Batch } from "../../bus/batch.ts";
import type { BusHeader } from "../../bus/recording.ts";
import { Decoder, type Setup } from "../../frames/decoder.ts";
import { PictureHasher } from "../../frames/picture_hash.ts";
import { preparePlayback } from "../../frames/playback.ts";
import type { CircuitOptions } from "./circuit.ts";
import type { Rerun } from "./rerun.ts";

/** The run that is kept starts with zeros, so this differs from it in every bit. */
const OTHER_FILL = 0xff;
/** One run may lag the other by this long, since RAM may sway a wait without harm. */
export const MAX_LAG_NS = NS_PER_S;
/** A picture is looked at as each command ends, and once the bus has paused for this long. */
const PAUSE_NS = 5 * NS_PER_MS;
const HASH_BYTES = 8;
/** Enough of a run to recognise its display by. */
const OPENING_NS = 3 * NS_PER_S;
/** Among several, the byte at fault is looked for only this early, since that takes more runs. */
const SEARCH_NS = 5 * NS_PER_S;

export interface RamDependence {
  /** How many bytes the run had sent when its picture differed. */
  readonly sentBytes: number;
  /** The data address of a byte that is enough to change the picture, if one was found. */
  readonly address?: number;
}

/** Compares two streams of bytes as they come. */
class StreamPair {
  sameBytes = 0;
  #ahead: Uint8Array = new Uint8Array();
  #isSecondAhead = false;
  #agreedNs = 0;

  /** Those that one has, and the other has yet to match. */
  get aheadBytes(): number {
    return this.#ahead.length;
  }

  differs(ours: Uint8Array[], theirs: Uint8Array[], nowNs: number): boolean {
    (this.#isSecondAhead ? theirs : ours).unshift(this.#ahead);
    const [first, second] = [joinBytes(ours), joinBytes(theirs)];
    const shared = Math.min(first.length, second.length);
    let same = 0;
    while (same < shared && first[same] === second[same]) same++;
    this.sameBytes += same;
    this.#isSecondAhead = second.length > shared;
    this.#ahead = (this.#isSecondAhead ? second : first).slice(shared);
    if (shared > 0 || this.#ahead.length === 0) this.#agreedNs = nowNs;
    return same < shared || nowNs - this.#agreedNs > MAX_LAG_NS;
  }
}

/** The pictures that a run passes through, as hashes. */
class PictureRun {
  /** For each that has not been dropped from this list, how many bytes had been sent. */
  readonly sentBytes: number[] = [];
  readonly #decoder: Decoder;
  readonly #hasher: PictureHasher;
  #hashes: Uint8Array[] = [];
  #last = "";

  constructor(private readonly rerun: Rerun, setup: Setup) {
    this.#decoder = new Decoder(setup);
    this.#hasher = new PictureHasher(this.#decoder.glass);
    this.#decoder.observe({ ignoresPlainWindows: true, command: () => this.#look() });
  }

  /** Those since the last call. */
  until(untilNs: number): Uint8Array[] {
    const { chip, bus } = this.rerun.circuit;
    this.#hashes = [];
    for (const batch of this.rerun.batchesUntil(untilNs)) {
      for (const _ of this.#decoder.feed(batch));
      if (chip.nowNs - bus.lastByteNs >= PAUSE_NS) this.#look();
    }
    return this.#hashes;
  }

  #look(): void {
    const hash = this.#hasher.hash();
    if (hash === this.#last) return;
    this.#hashes.push(Uint8Array.fromHex(this.#last = hash));
    this.sentBytes.push(this.#decoder.panel.registers.bytes);
  }
}

/**
 * While both runs send the same bytes, that is all that it looks at. Much working firmware sends
 * something unset that never shows, such as black over black, so from then on it compares pictures.
 */
export class RamCheck {
  readonly #twin: Rerun;
  #streams = new StreamPair();
  #pictures: { setup: Setup; ours: PictureRun; theirs: PictureRun; same: number } | undefined;
  #sentBytes: number;

  /** Up to `start` the run had read no unset RAM, and so the two cannot differ. */
  constructor(
    private readonly header: BusHeader,
    private readonly rerun: (options?: CircuitOptions) => Rerun,
    private readonly unsetReads: readonly number[],
    start: { readonly timeNs: number; readonly sentBytes: number },
  ) {
    this.#twin = rerun({ ramAtPowerOn: () => OTHER_FILL });
    this.#twin.skipTo(start.timeNs);
    this.#sentBytes = start.sentBytes;
  }

  /** Takes what the run has sent since the last call. After a finding, call it no more. */
  async follow(bytes: Uint8Array, nowNs: number): Promise<RamDependence | undefined> {
    this.#sentBytes += bytes.length;
    if (!this.#pictures) {
      const theirs = [...this.#twin.batchesUntil(nowNs).map(({ bytes }) => bytes.slice())];
      if (!this.#streams.differs([bytes], theirs, nowNs)) return undefined;
    }
    return await this.#picturesDiffer(nowNs) ? this.#dependence(nowNs) : undefined;
  }

  /** The run is over. Whatever one has shown by now, the other must show soon after. */
  async end(nowNs: number): Promise<RamDependence | undefined> {
    const found = await this.follow(new Uint8Array(), nowNs);
    if (found || this.#streams.aheadBytes === 0) return found;
    if (await this.#picturesDiffer(nowNs)) return this.#dependence(nowNs);
    const owedBytes = this.#streams.sameBytes + this.#streams.aheadBytes;
    await this.#picturesDiffer(nowNs + MAX_LAG_NS);
    return this.#streams.sameBytes < owedBytes ? this.#dependence(nowNs) : undefined;
  }

  async #picturesDiffer(nowNs: number): Promise<boolean> {
    if (!this.#pictures) {
      const setup = await this.#setup(nowNs);
      const other = this.rerun({ ramAtPowerOn: () => OTHER_FILL });
      const ours = new PictureRun(this.rerun(), setup);
      this.#pictures = { setup, ours, theirs: new PictureRun(other, setup), same: 0 };
      this.#streams = new StreamPair();
    }
    const { ours, theirs, same } = this.#pictures;
    const differs = this.#streams.differs(ours.until(nowNs), theirs.until(nowNs), nowNs);
    this.#pictures.same = Math.floor(this.#streams.sameBytes / HASH_BYTES);
    ours.sentBytes.splice(0, this.#pictures.same - same);
    theirs.sentBytes.length = 0;
    return differs;
  }

  #dependence(nowNs: number): RamDependence {
    const { setup, ours, same } = this.#pictures!;
    const sentBytes = ours.sentBytes[0] ?? this.#sentBytes;
    return { sentBytes, address: this.#findAddress(setup, same + 1, nowNs) };
  }

  async #setup(nowNs: number): Promise<Setup> {
    const batches = (): Iterable<Batch> => this.rerun().batchesUntil(Math.max(nowNs, OPENING_NS));
    return (await preparePlayback("the image", { header: this.header, batches })).setup;
  }

  #findAddress(setup: Setup, pictures: number, untilNs: number): number | undefined {
    let suspects = [...this.unsetReads];
    if (suspects.length === 1) return suspects[0];
    if (untilNs > SEARCH_NS) return undefined;
    const digestWith = (addresses: readonly number[]): number => {
      const filled = new Set(addresses);
      const rerun = this.rerun({ ramAtPowerOn: (at) => filled.has(at) ? OTHER_FILL : 0 });
      return crc32(joinBytes(new PictureRun(rerun, setup).until(untilNs).slice(0, pictures)));
    };
    const usual = digestWith([]);
    while (suspects.length > 1) {
      const half = suspects.splice(0, suspects.length >> 1);
      if (digestWith(half) !== usual) suspects = half;
    }
    return digestWith(suspects) === usual ? undefined : suspects[0];
  }
}
