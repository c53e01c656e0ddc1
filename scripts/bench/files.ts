// The benchmark's input files. Each is made once, and kept in an ignored folder.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Recording } from "spiglass";
import { collectBytes } from "../../harness/basics/source.ts";
import { packSession } from "../../harness/capture/export/sigrok_writer.ts";
import { drawSamples } from "../../harness/capture/mod.ts";
import { writeAtomically } from "../../harness/host/atomic_file.ts";
import { saveRecording } from "../../harness/input/save_recording.ts";
import type { Probed } from "../../harness/testing/bench_bus.ts";
import {
  dslMembers,
  saleaeBinary,
  salMembers,
  zipOf,
} from "../../harness/testing/capture_files.ts";
import { REPOSITORY } from "../../harness/testing/project.ts";

export const FOLDER: string = join(REPOSITORY, ".spiglass/bench");

type Writer = (path: string, recording: Recording) => Promise<unknown>;

/** The endings that `convert` does not write. */
const WRITERS: Readonly<Record<string, Writer>> = {
  "csv": (path, recording) => writeAtomically(path, csvOf(recording)),
  "samples": async (path, recording) =>
    writeAtomically(path, (await drawSamples(recording)).samples()),
  "16.sr": (path, recording) => writeAtomically(path, sixteenChannelsOf(recording)),
  "sal": async (path, recording) =>
    writeAtomically(path, await zipOf(salMembers(await probe(recording), 3))),
  "dsl": async (path, recording) =>
    writeAtomically(path, await zipOf(dslMembers(await probe(recording)))),
  "saleae": async (path, recording) => {
    for (const [bit, source] of saleaeBinary(await probe(recording), 0).entries()) {
      await writeAtomically(join(path, `digital_${bit}.bin`), source.stream());
    }
  },
};

/** The path of a file with this traffic, in the format that the name's ending says. */
export async function fileOf(name: string, recording: Recording): Promise<string> {
  const path = join(FOLDER, name);
  const write = WRITERS[name.slice(name.indexOf(".") + 1)] ?? saveRecording;
  if (!existsSync(path)) await write(path, recording);
  return path;
}

/** The samples in a `.sr` of this traffic, and the bytes in it. */
export async function sizeOf(recording: Recording): Promise<{ bytes: number; samples: number }> {
  let [bytes, endNs] = [0, 0];
  for await (const batch of recording.batches()) {
    bytes += batch.bytes.length;
    endNs = batch.events.at(-1)?.timeNs ?? endNs;
  }
  return { bytes, samples: endNs * SAMPLE_HZ / 1e9 };
}

/** Four samples for each period of the 8 MHz clock. */
export const SAMPLE_HZ = 32e6;

async function probe(recording: Recording): Promise<Probed> {
  const { sampleHz, names, samples } = await drawSamples(recording);
  return { sampleHz, names, samples: new Uint32Array(await collectBytes(samples())) };
}

async function* csvOf(recording: Recording): AsyncGenerator<Uint8Array> {
  const { sampleHz, names, samples } = await drawSamples(recording);
  const cells = Array.from(
    { length: 256 },
    (_, levels) => names.map((_, bit) => levels >> bit & 1).join(),
  );
  let text = `Time [s],${names}\n`;
  let [at, last] = [0, -1];
  for await (const chunk of samples()) {
    for (const levels of chunk) {
      if (levels !== last) text += `${(at / sampleHz).toFixed(9)},${cells[last = levels]}\n`;
      at++;
    }
    yield new TextEncoder().encode(text);
    text = "";
  }
}

/** The display on unnamed channels 8 to 12, with a backlight's PWM and a slow counter beside it. */
async function* sixteenChannelsOf(recording: Recording): AsyncGenerator<Uint8Array> {
  const { sampleHz, samples } = await drawSamples(recording);
  let at = 0;
  async function* widened(): AsyncGenerator<Uint8Array<ArrayBuffer>> {
    for await (const chunk of samples()) {
      const wide = new Uint16Array(chunk).map((levels) =>
        levels << 8 | ++at >> 14 & 0x0f | (at % 3200 < 900 ? 0x40 : 0)
      );
      yield new Uint8Array(wide.buffer);
    }
  }
  const channels = Array.from(
    { length: 16 },
    (_, number) => ({ name: `Channel ${number}`, number }),
  );
  yield* packSession({ channels, width: 2, sampleHz, chunks: widened() });
}
