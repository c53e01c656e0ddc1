// Decides when a picture has stopped changing, for the steps that wait for that.

import { NS_PER_MS, NS_PER_S } from "../basics/units.ts";
import type { Decoder } from "../frames/decoder.ts";
import { PictureHasher } from "../frames/picture_hash.ts";
import { isDrawn } from "../panel/colour.ts";
import type { Horizon } from "./started_source.ts";

const LOOK_EVERY_NS = 10 * NS_PER_MS;
/** Firmware that reads its controls is ready for the next step. */
const STILL_WHILE_READING_NS = 250 * NS_PER_MS;
/** Firmware that does not may be in a delay, or may be waiting for an interrupt. */
const STILL_WITHOUT_READING_NS = 2 * NS_PER_S;

/** The picture is looked at as ticks begin, where there are any: in between it may be half drawn. */
export class Stillness {
  #hasher: PictureHasher | undefined;
  #hash: string | undefined;
  /** Searching a blank screen again at every look would take minutes. */
  #blankHash: string | undefined;
  #sinceNs = 0;
  #lookedNs = 0;
  /** The bytes sent by the last look, and the last look that found more. */
  #traffic = { bytes: 0, timeNs: -Infinity };
  #lastTick = { tick: NaN, timeNs: -Infinity };

  /** With `needsTicks`, the firmware is known to read its controls, and is waited for until it does. */
  constructor(private readonly needsTicks: boolean) {}

  /** Forgets what it has seen. */
  restart(): void {
    this.#hash = undefined;
  }

  /** Where the runner must pause next. */
  horizon(tick: number, nowNs: number): Pick<Horizon, "tick" | "timeNs"> {
    // While bytes flow every tick is looked at, or a picture that alternates could seem the same.
    const isDue = nowNs >= this.#lookedNs + LOOK_EVERY_NS ||
      nowNs < this.#traffic.timeNs + LOOK_EVERY_NS;
    return { tick: isDue ? tick + 1 : Infinity, timeNs: nowNs + LOOK_EVERY_NS };
  }

  isStill({ glass, panel }: Decoder, tick: number, isAtTick: boolean, nowNs: number): boolean {
    if (tick >= 0 && tick !== this.#lastTick.tick) this.#lastTick = { tick, timeNs: nowNs };
    const isReading = this.needsTicks || nowNs - this.#lastTick.timeNs < STILL_WITHOUT_READING_NS;
    if (isReading && !isAtTick) return false;
    if (isAtTick) this.#lookedNs = nowNs;
    const { bytes } = panel.registers;
    if (bytes !== this.#traffic.bytes) this.#traffic = { bytes, timeNs: nowNs };
    const hash = (this.#hasher ??= new PictureHasher(glass)).hash();
    if (hash !== this.#hash) [this.#hash, this.#sinceNs] = [hash, nowNs];
    const neededNs = isAtTick ? STILL_WHILE_READING_NS : STILL_WITHOUT_READING_NS;
    if (nowNs - this.#sinceNs < neededNs || hash === this.#blankHash) return false;
    if (glass.pixels.some(isDrawn)) return true;
    this.#blankHash = hash;
    return false;
  }
}
