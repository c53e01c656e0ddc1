import { DEFAULT_LABEL } from "../../bus/events.ts";
import type { CaptureOptions } from "../options.ts";
import { type LevelBlock, type Role, viewOf, type Waveform } from "../waveform.ts";
import { SignalHealth } from "./signal_health.ts";
import { DATA_BIT, type WordQueue } from "./word_queue.ts";

/** Multiplies a byte's mask out over the four samples of a 32-bit word. */
const FOUR_SAMPLES = 0x01010101;
/** The first words are all inspected, and then one in this many. It is prime, to miss no pattern. */
const WORDS_ALWAYS_INSPECTED = 256;
const INSPECTION_INTERVAL = 509;

export function samplesOnFallingEdge({ spiMode }: CaptureOptions): boolean {
  return spiMode === 1 || spiMode === 2;
}

export function reversed(byte: number): number {
  let result = 0;
  for (let bit = 0; bit < 8; bit++) result = result << 1 | byte >> bit & 1;
  return result;
}

export interface SamplerSetup {
  /** Each line's bit in a one-byte sample, or 0 for a line that is absent. */
  readonly masks: Readonly<Record<Role, number>>;
  readonly wordBits: number;
  /** The bits that remain of a word that the start of the capture cut. */
  readonly cutBits: number;
}

/** The panel's serial input: shifts MOSI in on the clock's edges, and reports what goes wrong. */
export class Sampler {
  readonly #masks: SamplerSetup["masks"];
  readonly #health: SignalHealth;
  readonly #sckIdle: number;
  readonly #csActive: number;
  readonly #lsbFirst: boolean;
  /** The value that `#shift` reaches with a word's last bit. */
  readonly #full: number;
  /** The bit that makes a word data where there is no D/C to say so. */
  readonly #presumedData: number;
  #block: LevelBlock = { samples: new Uint8Array(), startTick: 0, endTick: 0 };
  #level = -1;
  /** The bits so far, behind a leading 1. */
  #shift: number;
  /** Where this word's first edge is in the block. -1 if it was earlier, at `#firstTick`. */
  #firstAt = -1;
  #firstTick = 0;
  #wordIsCut: boolean;
  #glitchBits = 0;
  #wordsExamined = 0;
  #untilInspection = 0;
  /** The lines that have changed. The clock's changes are noted only until the first word. */
  #moved = 0;
  #wasSelected = false;

  constructor(
    waveform: Waveform,
    { masks, wordBits, cutBits }: SamplerSetup,
    options: CaptureOptions,
    private readonly queue: WordQueue,
  ) {
    this.#masks = masks;
    this.#sckIdle = samplesOnFallingEdge(options) ? masks.sck : 0;
    this.#csActive = options.csActiveHigh ? masks.cs : 0;
    this.#lsbFirst = options.lsbFirst ?? false;
    this.#full = 1 << wordBits;
    this.#presumedData = wordBits === 8 && masks.dc === 0 ? DATA_BIT : 0;
    this.#wordIsCut = cutBits > 0;
    this.#shift = cutBits > 0 ? this.#full >> cutBits : 1;
    const lines = { sck: masks.sck, sckIdle: this.#sckIdle, mosi: masks.mosi };
    this.#health = new SignalHealth(waveform, lines, (signal) => queue.signal(signal, 0));
  }

  /** Takes the next samples, of one byte each. */
  feed(block: LevelBlock): void {
    const { samples } = block;
    if (samples.length === 0) return;
    this.#block = block;
    if (this.#level < 0) this.#start(samples[0]);
    const view = viewOf(samples);
    for (let at = 0; at < samples.length;) {
      at = this.#scan(view, at, samples.length - 3);
      for (const end = Math.min(at + 4, samples.length); at < end; at++) {
        this.#step(samples[at], at);
      }
    }
    if (this.#firstAt >= 0) this.#firstTick = this.#tickAt(this.#firstAt);
    this.#firstAt = -1;
  }

  finish(endTick: number): void {
    this.#health.finish();
    const { sck, dc } = this.#masks;
    const line = this.#wordsExamined === 0 && !(this.#moved & sck)
      ? "sck"
      : !this.#wasSelected
      ? "cs"
      : this.#wordsExamined > 0 && dc && !(this.#moved & dc)
      ? "dc"
      : undefined;
    if (line) this.queue.signal({ kind: "dead-line", line }, endTick);
  }

  #start(level: number): void {
    this.#level = level;
    this.#wasSelected = this.#selects(level);
    if (this.#isInReset(level)) this.queue.signal({ kind: "reset", active: true }, 0);
  }

  /** The hot loop: four samples at a time, until a line other than SCK and MOSI moves. */
  #scan(view: DataView, from: number, to: number): number {
    const { sck, mosi, cs, dc, rst, marker } = this.#masks;
    const unproven = this.#wordsExamined === 0 ? sck & ~this.#moved : 0;
    const controls = Math.imul(cs | dc | rst | marker | unproven, FOUR_SAMPLES);
    const clocks = this.#selects(this.#level) ? Math.imul(sck, FOUR_SAMPLES) : 0;
    const idle = Math.imul(this.#sckIdle, FOUR_SAMPLES);
    const sckToMosi = Math.clz32(sck) - Math.clz32(mosi);
    const full = this.#full;
    let level = this.#level;
    let shift = this.#shift;
    let firstAt = this.#firstAt;
    let at = from;
    for (; at < to; at += 4) {
      const four = view.getInt32(at, true);
      const changed = four ^ (four << 8 | level);
      if (changed === 0) continue;
      if ((changed & controls) !== 0) break;
      level = four >>> 24;
      for (let edges = changed & (four ^ idle) & clocks; edges !== 0;) {
        const lowest = edges & -edges;
        const position = 31 - Math.clz32(lowest);
        edges ^= lowest;
        if (shift === 1) firstAt = at + (position >> 3);
        shift = shift << 1 | four >>> position + sckToMosi & 1;
        if (shift >= full) {
          this.#endWord(shift, level, firstAt, at + (position >> 3));
          shift = 1;
        }
      }
    }
    this.#level = level;
    this.#shift = shift;
    this.#firstAt = firstAt;
    return at;
  }

  /** One sample. Whatever else changes in it comes before its clock edge. */
  #step(level: number, at: number): void {
    const changed = level ^ this.#level;
    if (changed === 0) return;
    const { sck, mosi, cs, dc, rst, marker } = this.#masks;
    this.#level = level;
    this.#moved |= changed;
    if (changed & cs) this.#chipSelectMoved(level, at);
    if (changed & rst) {
      this.#dropWord();
      this.queue.signal({ kind: "reset", active: this.#isInReset(level) }, this.#tickAt(at));
    }
    if (changed & level & marker) {
      this.queue.signal({ kind: "frame", label: DEFAULT_LABEL }, this.#tickAt(at));
    }
    if (changed & dc && this.#shift > 1) this.#glitchBits = this.#bits;
    if (!(changed & (level ^ this.#sckIdle) & sck) || !this.#selects(level)) return;
    if (this.#shift === 1) this.#firstAt = at;
    this.#shift = this.#shift << 1 | (level & mosi ? 1 : 0);
    if (this.#shift < this.#full) return;
    this.#endWord(this.#shift, level, this.#firstAt, at);
    this.#shift = 1;
  }

  #endWord(shift: number, level: number, firstAt: number, lastAt: number): void {
    if (this.#wordIsCut) return this.#dropWord();
    const firstTick = firstAt < 0 ? this.#firstTick : this.#tickAt(firstAt);
    if (--this.#untilInspection < 0 || this.#glitchBits > 0) {
      this.#examine(firstAt, lastAt, firstTick);
    }
    let word = shift ^ this.#full | (level & this.#masks.dc ? DATA_BIT : this.#presumedData);
    if (this.#lsbFirst) word = word & DATA_BIT | reversed(word);
    this.queue.word(word, firstTick, this.#tickAt(lastAt));
  }

  #examine(firstAt: number, lastAt: number, firstTick: number): void {
    this.#untilInspection = ++this.#wordsExamined < WORDS_ALWAYS_INSPECTED
      ? 0
      : INSPECTION_INTERVAL - 1;
    if (firstAt >= 0) this.#health.inspect(this.#block, firstAt, lastAt);
    if (this.#glitchBits === 0) return;
    this.#health.misframed(this.#glitchBits);
    this.queue.signal({ kind: "dc-glitch", bits: this.#glitchBits }, firstTick);
    this.#glitchBits = 0;
  }

  #chipSelectMoved(level: number, at: number): void {
    this.#wasSelected = true;
    const bits = this.#bits;
    // Lines settle one by one at power-up, which can leave a bit or two before the first word.
    const isSettling = this.#wordsExamined === 0 && (bits <= 2 || this.#wordIsCut);
    if (bits > 0 && !isSettling && !this.#isInReset(level)) {
      if (this.#firstAt >= 0) this.#health.inspect(this.#block, this.#firstAt, at);
      this.#health.misframed(bits);
      this.queue.signal({ kind: "broken-byte", bits }, this.#tickAt(at));
    }
    this.#dropWord();
  }

  #dropWord(): void {
    this.#shift = 1;
    this.#glitchBits = 0;
    this.#wordIsCut = false;
  }

  get #bits(): number {
    return 31 - Math.clz32(this.#shift);
  }

  #selects(level: number): boolean {
    return (level & this.#masks.cs) === this.#csActive;
  }

  #isInReset(level: number): boolean {
    return (~level & this.#masks.rst) !== 0;
  }

  #tickAt(at: number): number {
    const { ticks, startTick } = this.#block;
    return ticks === undefined ? startTick + at : ticks[at];
  }
}
