// Turns the shifter's words into commands and data, and tells the panel's replies from both.

import { replyBits } from "../../panel/command_kinds.ts";
import type { Piece } from "./pieces.ts";
import type { Lines, Shifter } from "./shifter.ts";
import * as wordQueue from "./word_queue.ts";
import type { WordQueue } from "./word_queue.ts";

// V8 folds a local constant into a hot loop, but loads an imported one each time round.
const { DATA_BIT } = wordQueue;

export interface WordFormat {
  readonly wordBits: number;
  readonly lsbFirst: boolean;
  /** The traffic is known to be in the command set whose reads the panel may answer on MOSI. */
  readonly hasReads: boolean;
}

export function reversed(byte: number): number {
  let result = 0;
  for (let bit = 0; bit < 8; bit++) result = result << 1 | byte >> bit & 1;
  return result;
}

export class WordReader {
  /** The words so far. */
  count = 0;
  /** What each value of a word's low 9 bits means, before D/C is added. */
  readonly #meanings: Uint16Array;
  /** By word: the words after it that are the panel's reply, whatever D/C says. */
  readonly #replyWords: Int32Array;
  #replyWordsLeft = 0;

  constructor(
    private readonly lines: Lines,
    { wordBits, lsbFirst, hasReads }: WordFormat,
    private readonly queue: WordQueue,
  ) {
    this.#meanings = Uint16Array.from({ length: 2 * DATA_BIT }, (_, bits) => {
      const isData = wordBits === 9 ? bits & DATA_BIT : lines.dc ? 0 : DATA_BIT;
      return isData | (lsbFirst ? reversed(bits) : bits & 0xff);
    });
    this.#replyWords = Int32Array.from({ length: 2 * DATA_BIT }, (_, word) => {
      const bits = hasReads && word < DATA_BIT ? replyBits(word) : 0;
      // A reply has no D/C bits, so on a 3-wire bus only CS can bring the words back in step.
      if (wordBits === 9) return bits > 0 && lines.cs ? 2 ** 30 : 0;
      return bits < Infinity ? bits >> 3 : 0;
    });
  }

  get isInReply(): boolean {
    return this.#replyWordsLeft > 0;
  }

  endTransfer(): void {
    this.#replyWordsLeft = 0;
  }

  /** Queues the shifter's words, and empties it. D/C counts as it is at a word's last edge. */
  take({ samples, ticks, startTick }: Piece, shifter: Shifter, firstTick: number): void {
    const { count, words, firstAts, lastAts } = shifter;
    const { queue, lines: { dc } } = this;
    const meanings = this.#meanings;
    const replyWords = this.#replyWords;
    let replyWordsLeft = this.#replyWordsLeft;
    const { bytes, isData, firstTicks, lastTicks } = queue.columns;
    const start = queue.count;
    for (let nth = 0, to = start | 0; nth < count; nth = nth + 1 | 0, to = to + 1 | 0) {
      const lastAt = lastAts[nth];
      let word = meanings[words[nth] & 0x1ff] | (samples[lastAt] & dc ? DATA_BIT : 0);
      if (replyWordsLeft > 0) {
        replyWordsLeft--;
        word |= DATA_BIT;
      } else replyWordsLeft = replyWords[word];
      bytes[to] = word;
      isData[to] = word >> 8;
      // The first word may have begun before these samples.
      const firstAt = nth === 0 ? 0 : firstAts[nth];
      firstTicks[to] = ticks === undefined ? startTick + firstAt : ticks[firstAt];
      lastTicks[to] = ticks === undefined ? startTick + lastAt : ticks[lastAt];
    }
    firstTicks[start] = firstTick;
    queue.added(count);
    this.#replyWordsLeft = replyWordsLeft;
    this.count += count;
    shifter.count = 0;
  }
}
