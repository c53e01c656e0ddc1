// Spells a recording out as a text log.

import { repeatedBytes } from "../basics/repeats.ts";
import { NS_PER_S } from "../basics/units.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import type { BusHeader, Recording } from "../bus/recording.ts";
import { storedHeader } from "./header_schema.ts";
import { writeSignal } from "./signal_text.ts";
import { TextBuffer } from "./text_buffer.ts";

const BYTES_A_LINE = 24;
const SHORTEST_REPEAT_BYTES = 18;
/** A shorter pause between a command and its parameters is not worth a line of its own. */
const JOINED_PAUSE_NS = 100_000;

/** Spells a recording out as a `.spi` text log. Times are kept to the nanosecond. */
export async function* writeTextLog(
  recording: Recording,
  borrow = false,
): AsyncGenerator<Uint8Array, void> {
  const text = new TextBuffer();
  const writer = new LineWriter(text);
  text.text(headerLines(recording.header));
  for await (const batch of recording.batches(true)) {
    const { events, isData: { length: runs } } = batch;
    for (let run = 0, next = 0; run <= runs; run++) {
      while (next < events.length && events[next].run === run) writer.event(events[next++]);
      if (run < runs) writer.run(batch, run);
      if (text.isFull) yield text.take(borrow);
    }
  }
  writer.endCommand();
  yield text.take(borrow);
}

function headerLines(header: BusHeader): string {
  const { display, ...rest } = storedHeader(header);
  const settings = Object.entries(display ?? {}).filter(([, value]) => value !== undefined);
  const words = settings.map(([key, value]) => `${key}=${String(value).replace(/[^\w,-]/g, "_")}`);
  return `header ${JSON.stringify(rest)}\n${words.length ? `display ${words.join(" ")}\n` : ""}`;
}

class LineWriter {
  #nowNs = 0;
  #clockedByteNs = 0;
  /** When the command ended whose line is open, to see whether parameters follow. Or -1. */
  #commandEndNs = -1;

  constructor(private readonly text: TextBuffer) {}

  event(event: BusEvent): void {
    this.endCommand();
    this.#waitUntil(event.timeNs);
    this.text.text(`${writeSignal(event)}\n`);
    if (event.kind === "clock") this.#clockedByteNs = 8 * NS_PER_S / event.hz;
  }

  run({ bytes, offsets, isData, startNs, endNs }: Batch, run: number): void {
    const from = offsets[run];
    const to = offsets[run + 1];
    const isShort = isData[run] === 1 && to - from < SHORTEST_REPEAT_BYTES;
    if (isShort && this.#commandEndNs >= 0 && startNs[run] - this.#commandEndNs < JOINED_PAUSE_NS) {
      this.#commandEndNs = -1;
      for (let at = from; at < to; at++) this.text.hex(bytes[at]);
      return this.#endLine(1 + to - from, endNs[run]);
    }
    this.endCommand();
    this.#waitUntil(startNs[run]);
    if (isData[run]) return this.#dataLines(bytes.subarray(from, to), startNs[run], endNs[run]);
    this.text.word("cmd");
    this.text.hex(bytes[from]);
    this.#commandEndNs = endNs[run];
  }

  endCommand(): void {
    if (this.#commandEndNs >= 0) this.#endLine(1, this.#commandEndNs);
    this.#commandEndNs = -1;
  }

  #dataLines(bytes: Uint8Array, startNs: number, endNs: number): void {
    const write = (from: number, to: number, period: number): void => {
      this.text.word("data");
      for (let at = from; at < from + period; at++) this.text.hex(bytes[at]);
      if (to - from > period) this.text.word(` x${(to - from) / period}`);
      this.#endLine(to - from, startNs + (endNs - startNs) * (to / bytes.length));
    };
    let written = 0;
    for (let at = 0; at < bytes.length;) {
      const period = (at - written) % 3 === 0 && shortenedBytes(bytes, at, 3) ? 3 : 2;
      const repeated = shortenedBytes(bytes, at, period);
      if (repeated > 0) {
        if (at > written) write(written, at, at - written);
        write(at, written = at += repeated, period);
      } else if (++at - written === BYTES_A_LINE || at === bytes.length) {
        write(written, at, at - written);
        written = at;
      }
    }
  }

  #endLine(byteCount: number, endNs: number): void {
    const durationNs = Math.max(0, Math.round(endNs) - this.#nowNs);
    if (durationNs !== byteCount * this.#clockedByteNs) {
      this.text.word(" in ");
      this.text.duration(durationNs);
    }
    this.text.word("\n");
    this.#nowNs += durationNs;
  }

  #waitUntil(timeNs: number): void {
    const waitNs = Math.round(timeNs) - this.#nowNs;
    if (waitNs <= 0) return;
    this.text.word("wait ");
    this.text.duration(waitNs);
    this.text.word("\n");
    this.#nowNs += waitNs;
  }
}

/** How many bytes from `at` are whole repeats of the first `period`, or 0 if too few to shorten. */
function shortenedBytes(bytes: Uint8Array, at: number, period: number): number {
  const length = repeatedBytes(bytes, at, bytes.length, period);
  return length >= SHORTEST_REPEAT_BYTES ? length - length % period : 0;
}
