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
const MAX_LAG_NS = NS_PER_S;
/** A picture is looked at as each command ends, and once the bus has paused for this long. */
const PAUSE_NS = 5 * NS_PER_MS;
const HASH_BYTES = 8;
/** Enough of a run to recognise its display by. */
const OPENING_NS = 3 * NS_PER_S;
/** The byte at fault is looked for only this early in a run, since that takes a dozen more. */
const SEARCH_NS = 5 * NS_PER_S;
/** A chip with more RAM than this is slower to emulate, and is searched for less long. */
const SMALL_RAM_BYTES = 1 << 14;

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

  /** Gives whether they differ. With `isEnd`, nothing more will come. */
  differs(ours: Uint8Array[], theirs: Uint8Array[], nowNs: number, isEnd: boolean): boolean {
    (this.#isSecondAhead ? theirs : ours).unshift(this.#ahead);
    const [first, second] = [joinBytes(ours), joinBytes(theirs)];
    const shared = Math.min(first.length, second.length);
    let same = 0;
    while (same < shared && first[same] === second[same]) same++;
    this.sameBytes += same;
    this.#isSecondAhead = second.length > shared;
    this.#ahead = (this.#isSecondAhead ? second : first).slice(shared);
    if (shared > 0 || this.#ahead.length === 0) this.#agreedNs = nowNs;
    return same < shared || nowNs - this.#agreedNs > MAX_LAG_NS ||
      (isEnd && this.#ahead.length > 0);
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
  readonly #addresses = new Set<number>();
  readonly #twin: Rerun;
  #streams = new StreamPair();
  #pictures: { setup: Setup; ours: PictureRun; theirs: PictureRun; dropped: number } | undefined;
  #sentBytes: number;

  /** Up to `start` the run had read no unset RAM, and so the two cannot differ. */
  constructor(
    private readonly header: BusHeader,
    private readonly rerun: (options?: CircuitOptions) => Rerun,
    start: { readonly timeNs: number; readonly sentBytes: number },
  ) {
    this.#twin = rerun({ ramAtPowerOn: (address) => (this.#addresses.add(address), OTHER_FILL) });
    this.#twin.skipTo(start.timeNs);
    this.#sentBytes = start.sentBytes;
  }

  /** Takes what the run has sent since the last call. After a finding, call it no more. */
  async follow(batch: Batch, runNs: number, isEnd: boolean): Promise<RamDependence | undefined> {
    // A run that has halted is given up at once, but the other may have more to draw.
    const nowNs = isEnd ? runNs + MAX_LAG_NS : runNs;
    this.#sentBytes += batch.bytes.length;
    if (!this.#pictures) {
      const theirs = [...this.#twin.batchesUntil(nowNs).map(({ bytes }) => bytes.slice())];
      if (!this.#streams.differs([batch.bytes], theirs, nowNs, isEnd)) return undefined;
      const setup = await this.#setup(nowNs);
      const other = this.rerun({ ramAtPowerOn: () => OTHER_FILL });
      const ours = new PictureRun(this.rerun(), setup);
      this.#pictures = { setup, ours, theirs: new PictureRun(other, setup), dropped: 0 };
      this.#streams = new StreamPair();
    }
    const { setup, ours, theirs, dropped } = this.#pictures;
    const differs = this.#streams.differs(ours.until(nowNs), theirs.until(nowNs), nowNs, isEnd);
    const samePictures = this.#pictures.dropped = Math.floor(this.#streams.sameBytes / HASH_BYTES);
    ours.sentBytes.splice(0, samePictures - dropped);
    theirs.sentBytes.length = 0;
    if (!differs) return undefined;
    const sentBytes = ours.sentBytes[0] ?? this.#sentBytes;
    return { sentBytes, address: this.#findAddress(setup, samePictures + 1, nowNs) };
  }

  async #setup(nowNs: number): Promise<Setup> {
    const batches = (): Iterable<Batch> => this.rerun().batchesUntil(Math.max(nowNs, OPENING_NS));
    return (await preparePlayback("the image", { header: this.header, batches })).setup;
  }

  #findAddress(setup: Setup, pictures: number, untilNs: number): number | undefined {
    let suspects = [...this.#addresses];
    if (untilNs > SEARCH_NS * Math.min(1, SMALL_RAM_BYTES / suspects.length)) return undefined;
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
