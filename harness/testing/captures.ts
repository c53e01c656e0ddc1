import { createHash } from "node:crypto";
import { collectBytes, memorySource, type Source } from "../basics/source.ts";
import { visitBatch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import type { Recording } from "../bus/recording.ts";
import { drawSamples, type ExportOptions, openCapture } from "../capture/mod.ts";

/** A recording, whole. */
export interface Traffic {
  readonly bytes: Uint8Array;
  readonly sha256: string;
  readonly commands: number[];
  readonly runs: { length: number; isData: boolean; startNs: number; endNs: number }[];
  readonly events: BusEvent[];
  /** The kinds of event that blame the firmware or the capture, each once. */
  readonly faults: string[];
}

const FAULTS = ["broken-byte", "dc-glitch", "edge-race", "dead-line", "undersampled"];

export async function trafficOf(recording: Recording): Promise<Traffic> {
  const parts: Uint8Array[] = [];
  const [commands, runs, events]: [number[], Traffic["runs"], BusEvent[]] = [[], [], []];
  for await (const batch of recording.batches()) {
    parts.push(batch.bytes);
    visitBatch(batch, {
      run(bytes, isData, startNs, endNs): void {
        runs.push({ length: bytes.length, isData, startNs, endNs });
        if (!isData) commands.push(bytes[0]);
      },
      event: (event) => void events.push({ ...event, run: runs.length }),
    });
  }
  const bytes = await collectBytes(parts);
  const faults = FAULTS.filter((kind) => events.some((event) => event.kind === kind));
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  return { bytes, sha256, commands, runs, events, faults };
}

export async function sourceOf(name: string, chunks: AsyncIterable<Uint8Array>): Promise<Source> {
  return memorySource(name, await collectBytes(chunks));
}

/** Draws traffic as unnamed samples and captures them again, with no ZIP and no file between. */
export async function recapture(
  recording: Recording,
  options: ExportOptions = {},
): Promise<Recording> {
  const { sampleHz, names, samples } = await drawSamples(recording, options);
  async function* range(start: number, end: number): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    let offset = 0;
    for await (const chunk of samples()) {
      yield chunk.subarray(Math.max(0, start - offset), end - offset);
      offset += chunk.length;
      if (offset >= end) return;
    }
  }
  const stream = (start = 0, end = Infinity) => ReadableStream.from(range(start, end));
  // A marker is never guessed from its signal.
  const pins = names.includes("MARKER") ? `marker=${names.indexOf("MARKER")}` : undefined;
  return openCapture([{ name: "samples.bin", size: Infinity, stream }], { sampleHz, pins });
}
