// Gathers lines of a text log as bytes, since a string for each would swamp the garbage collector.

import { joinBytes } from "../basics/source.ts";
import { EXACT, formatBytes, formatDuration } from "../basics/units.ts";

const encoder = new TextEncoder();
/** A space and two digits for each byte. */
const HEX = encoder.encode(` ${formatBytes(Array.from({ length: 256 }, (_, byte) => byte))}`);
const FULL_BYTES = 1 << 18;
/** The most that one piece of a line takes, other than free text. */
const SPARE_BYTES = 1 << 10;
const MAX_KEPT_DURATIONS = 1 << 12;

export class TextBuffer {
  #bytes = new Uint8Array(2 * FULL_BYTES);
  #length = 0;
  /** The same few durations come again and again, and spelling one is slow. */
  readonly #durations = new Map<number, string>();

  get isFull(): boolean {
    return this.#length >= FULL_BYTES;
  }

  /** Borrowed text lasts until more is added. */
  take(borrow: boolean): Uint8Array {
    const text = this.#bytes.subarray(0, this.#length);
    this.#length = 0;
    return borrow ? text : text.slice();
  }

  /** For a few characters of ASCII. */
  word(text: string): void {
    this.#makeRoom(SPARE_BYTES);
    for (let at = 0; at < text.length; at++) this.#bytes[this.#length++] = text.charCodeAt(at);
  }

  text(text: string): void {
    this.#makeRoom(3 * text.length);
    this.#length += encoder.encodeInto(text, this.#bytes.subarray(this.#length)).written;
  }

  /** With a space before it. It follows a `word`, whose room it uses. */
  hex(byte: number): void {
    const bytes = this.#bytes;
    const at = this.#length;
    bytes[at] = HEX[3 * byte];
    bytes[at + 1] = HEX[3 * byte + 1];
    bytes[at + 2] = HEX[3 * byte + 2];
    this.#length = at + 3;
  }

  duration(ns: number): void {
    let spelling = this.#durations.get(ns);
    if (spelling === undefined) {
      if (this.#durations.size === MAX_KEPT_DURATIONS) this.#durations.clear();
      this.#durations.set(ns, spelling = formatDuration(ns, EXACT));
    }
    this.word(spelling);
  }

  #makeRoom(count: number): void {
    while (this.#length + count > this.#bytes.length) {
      this.#bytes = joinBytes([this.#bytes, this.#bytes]);
    }
  }
}
