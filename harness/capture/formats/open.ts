import { InputError } from "../../basics/errors.ts";
import { readRange, type Source } from "../../basics/source.ts";
import type { Recording } from "../../bus/recording.ts";
import type { CaptureOptions } from "../options.ts";
import { HEAD_BYTES, recognise } from "../recognise.ts";
import type { Waveform } from "../waveform.ts";

export async function openFormat(
  sources: readonly Source[],
  options: CaptureOptions,
): Promise<Waveform | Recording> {
  const [source] = sources;
  if (recognise(await readRange(source, 0, HEAD_BYTES)) === "zip") {
    const { Archive } = await import("./archive.ts");
    return (await import("./sigrok.ts")).openSigrok(await Archive.open(source), options);
  }
  if (options.sampleHz) return (await import("./samples.ts")).openBareSamples(source, options);
  throw new InputError(source.name, "it is not a capture in any known format", "Save it as .sr.");
}
