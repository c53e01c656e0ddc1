// Reads sigrok's `.sr` sessions.

import { InputError } from "../../basics/errors.ts";
import type { CaptureOptions } from "../options.ts";
import type { Waveform } from "../waveform.ts";
import type { Archive } from "./archive.ts";
import { checkSampleWidth, sampledWaveform } from "./samples.ts";
import { parseRate, parseSettings, probesOf } from "./settings.ts";

/** A sigrok session, `.sr`. */
export async function openSigrok(archive: Archive, options: CaptureOptions): Promise<Waveform> {
  const { name } = archive.source;
  const settings = parseSettings(await archive.text("metadata"));
  const stem = settings.get("capturefile") ?? "logic-1";
  const members = archive.has(stem) ? [stem] : archive.numbered(`${stem}-`, 1);
  if (members.length === 0) {
    throw new InputError(name, "it holds no logic samples", "Capture with logic channels on.");
  }
  const width = Number(settings.get("unitsize"));
  checkSampleWidth(`${name}, unitsize`, width, "Save the capture again.");
  return sampledWaveform({
    name,
    channels: probesOf(name, settings, 1).filter(({ number }) => number < width * 8),
    width,
    sampleHz: parseRate(name, settings.get("samplerate")) ?? options.sampleHz,
    size: archive.sizeOf(members),
    chunks: (start) => archive.lend(members, start),
  });
}
