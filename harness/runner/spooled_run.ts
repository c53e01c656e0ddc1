// One run of code under test, which happens as it is first read and can be read again.

import { InputError } from "../basics/errors.ts";
import { ProgramCrash } from "../bus/crash.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusHeader } from "../bus/recording.ts";
import type { Decoder } from "../frames/decoder.ts";
import { Runner, type RunPlan } from "./runner.ts";
import type { RunReport } from "../judge/run_report.ts";
import { type Keeping, Spool, type Spooled } from "./spool.ts";
import type { Startable } from "./started_source.ts";

/** Its batches throw `ProgramCrash` where the code crashed. Declare it with `await using`. */
export class SpooledRun implements Spooled, AsyncDisposable {
  readonly header: BusHeader;
  readonly digest: Spooled["digest"];
  #again: Promise<SpooledRun> | undefined;

  private constructor(
    private readonly code: Startable,
    private readonly plan: RunPlan,
    private readonly runner: Runner,
    private readonly spool: Spool,
  ) {
    this.header = runner.header;
    this.digest = spool.digest;
  }

  static async start(code: Startable, plan: RunPlan): Promise<SpooledRun> {
    await using started = new AsyncDisposableStack();
    const runner = started.use(await Runner.start(code, plan));
    const origin = async (take: (batch: Batch) => void): Promise<boolean> => {
      await runner.advanceInto(take);
      if (runner.crash) throw new ProgramCrash(runner.crash);
      return !runner.hasEnded;
    };
    const spool = started.use(new Spool(origin));
    while (!runner.hasOpened && await spool.pull());
    const run = new SpooledRun(code, plan, runner, spool);
    started.move();
    return run;
  }

  readonly batches = (borrow?: boolean): AsyncIterable<Batch> =>
    this.spool.hasForgotten ? this.#batchesAgain(borrow) : this.spool.batches(borrow);

  /** Like `batches`, but quicker: the runner need not wait for a reader after each one. */
  async playAll(play: (batch: Batch) => void, keeping?: Keeping): Promise<void> {
    if (this.spool.hasForgotten) await (await this.#runAgain()).spool.playAll(play);
    else await this.spool.playAll(play, keeping ?? (this.code.isCheapToRun ? "what-fits" : "all"));
  }

  /** Lets the runner look at the decoder on which `playAll` will first play it. */
  shareDecoder(decoder: Decoder): void {
    this.runner.shareDecoder(decoder);
  }

  /** Runs to the end, if no reader has, and shuts the code down. The traffic can still be read. */
  async finish(onTime?: (nowNs: number) => void): Promise<RunReport> {
    while (await this.spool.pull()) onTime?.(this.runner.nowNs);
    await this.runner[Symbol.asyncDispose]();
    return this.runner.report;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.spool[Symbol.dispose]();
    await this.runner[Symbol.asyncDispose]();
    await this.#again?.then((again) => again[Symbol.asyncDispose](), () => {});
  }

  async *#batchesAgain(borrow?: boolean): AsyncGenerator<Batch, void> {
    yield* (await this.#runAgain()).batches(borrow);
  }

  /** Only a long run that needs explaining is read twice. This time, all of it is kept. */
  async #runAgain(): Promise<SpooledRun> {
    const again = await (this.#again ??= SpooledRun.start(this.code, this.plan));
    await again.finish();
    if (String(again.digest) === String(this.digest)) return again;
    throw new InputError(
      this.plan.name,
      "two runs of the same input differ",
      "Use the seed for chance and the board for time, and keep no state from one run to the next.",
    );
  }
}
