// What a case is checked on: a run of its own code, or a capture given in its place.

import { isDeepStrictEqual } from "node:util";
import { upToCrash } from "../bus/crash.ts";
import type { Recording } from "../bus/recording.ts";
import type { CaptureOptions } from "../capture/options.ts";
import { playRun, type Run } from "../compare/run.ts";
import type { DecodeOptions } from "../frames/decode_options.ts";
import { type Playback, preparePlayback, quietly } from "../frames/playback.ts";
import { openPath } from "../input/open_input.ts";
import type { RunReport } from "../judge/run_report.ts";
import { capturePinsOf, type Case } from "../project/case.ts";
import type { CasePaths } from "../project/project.ts";
import { readAs, startRun } from "../project/run_case.ts";
import { type Keeping, type Spooled, spooled } from "../runner/spool.ts";
import type { SpooledRun } from "../runner/spooled_run.ts";
import type { LoadedSource } from "../sources/source_kind.ts";
import { readAlike } from "./reference.ts";

/** A capture's file, or traffic that a caller of the library has made or opened. */
export type GivenCapture =
  | { readonly path: string; readonly options: CaptureOptions }
  | { readonly name: string; readonly recording: Recording };

/** A subject that has been played to its end. */
export interface Played {
  readonly run: Run;
  readonly report?: RunReport;
  readonly digest: string;
}

/** It is run or read only once, however often it is played. Declare it with `await using`. */
export class Subject implements AsyncDisposable {
  /** `update` plays it to compare it, and again to keep it. */
  #played: Played | undefined;

  private constructor(
    private readonly name: string,
    private readonly recording: Spooled & (Disposable | AsyncDisposable),
    private readonly live?: SpooledRun,
  ) {}

  static async ofRun(paths: CasePaths, spec: Case, code: LoadedSource): Promise<Subject> {
    const live = await startRun(paths, spec, code);
    return new Subject(paths.name, live, live);
  }

  static async ofCapture(spec: Case, capture: GivenCapture): Promise<Subject> {
    const { name, recording } = "path" in capture
      ? await openPath(capture.path, {
        ...capture.options,
        pins: capture.options.pins ?? capturePinsOf(spec),
      })
      : capture;
    return new Subject(name, spooled(recording));
  }

  /** Its batches throw where the code crashed. `assumed` counts where nothing else says. */
  async playback(
    stated: DecodeOptions,
    assumed?: DecodeOptions,
    options?: DecodeOptions,
  ): Promise<Playback> {
    const { recording } = this;
    const prepared = await preparePlayback(
      this.name,
      upToCrash(readAs(recording, stated, assumed)),
      options,
    );
    return { ...prepared, batches: (borrow) => recording.batches(borrow) };
  }

  async play(playback: Playback, keptBits?: Int32Array, keeping?: Keeping): Promise<Played> {
    const { live } = this;
    const known = !keptBits && this.#played;
    const { setup } = playback;
    if (
      known && readAlike(known.run.playback.setup, setup) &&
      isDeepStrictEqual(known.run.playback.setup.display, setup.display)
    ) {
      return { ...known, run: { ...known.run, playback: quietly(playback) } };
    }
    const run = await playRun(
      playback,
      keptBits,
      (decoder) => live?.shareDecoder(decoder),
      live && ((play) => live.playAll(play, keeping)),
    );
    const played = { run, report: await live?.finish(), digest: String(this.recording.digest) };
    if (!keptBits) this.#played = played;
    return played;
  }

  /** Runs it to its end, if it is code. */
  async finish(): Promise<RunReport | undefined> {
    return await this.live?.finish();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _ = this.recording;
  }
}
