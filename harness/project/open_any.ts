import { InputError } from "../basics/errors.ts";
import { suggest } from "../basics/suggest.ts";
import type { Case } from "../cases/case.ts";
import type { CaptureOptions } from "../capture/options.ts";
import { statOf } from "../host/file_errors.ts";
import { type Input, openPath, STANDARD_INPUT } from "../input/open_input.ts";
import { caseRecording } from "./case_recording.ts";
import { buildFirmware } from "./firmware.ts";
import { caseNames, findCase, loadCase, pathsOf } from "./project.ts";

/** An INPUT, with its case if it is one. */
export interface CaseOrInput extends Input {
  readonly case?: Case;
}

/** Opens an INPUT: a file, or else a case, which is played as its source stands now. */
export async function openAny(
  root: string,
  argument: string,
  options: CaptureOptions,
): Promise<CaseOrInput> {
  const info = statOf(argument);
  const name = info?.isFile && !argument.endsWith(".json") ? undefined : findCase(root, argument);
  if (name !== undefined) {
    const paths = pathsOf(root, name);
    const spec = await loadCase(paths);
    await buildFirmware(paths, spec);
    const recording = await caseRecording(paths, spec);
    return { name, recording, paths: [paths.case, paths.trace, paths.golden], case: spec };
  }
  if (info || argument === STANDARD_INPUT) return openPath(argument, options);
  const names = /[\\/.]/.test(argument) ? [] : caseNames(root);
  const remedy = names.length > 0 ? suggest(argument, names) : "Check the path.";
  throw new InputError(argument, "there is no such file or case", remedy);
}
