// The one loop that drives code under test: it makes the inputs, checks invariants and stops the run.

import { NS_PER_S } from "../basics/units.ts";
import type { Batch } from "../bus/batch.ts";
import { ENDLESS_TICK, ProgramCrash } from "../bus/crash.ts";
import type { BusHeader, FailureSpec, RunSpec } from "../bus/recording.ts";
import { endOf } from "../bus/slice.ts";
import type { InputStep } from "../controls/input_step.ts";
import { resolveInputs } from "../controls/resolve.ts";
import { ifAnyGiven } from "../basics/fields.ts";
import type { DecodeOptions } from "../frames/decode_options.ts";
import type { Decoder } from "../frames/decoder.ts";
import type { RunReport } from "../judge/run_report.ts";
import { isMemoryWrite } from "../panel/command_kinds.ts";
import { InputSchedule } from "./input_schedule.ts";
import { InvariantChecks } from "./invariant_checks.ts";
import { RunawayWatch } from "./runaway.ts";
import { ScreenMonitor } from "./screen_monitor.ts";
import type { Horizon, Startable, StartedSource } from "./started_source.ts";
import { Stillness } from "./stillness.ts";
import { endedAt, FrameStop, TimeStop } from "./stops.ts";
import { EndlessTickError, repeatWatchedBriefly } from "./watchdog.ts";

/** The runner looks at a run at least this often, in the run's own time. */
const MAX_STEP_NS = NS_PER_S;
/** Far more than an init sequence takes. It bounds what is kept of a run that never draws. */
const MAX_OPENING_BYTES = 1 << 20;
const SERIAL_TAIL_CHARACTERS = 2000;

/** Its display and frame rule are for watching the picture while the run goes on. */
export interface RunPlan extends DecodeOptions {
  /** What messages call the run. */
  readonly name: string;
  readonly run: RunSpec;
  /** A person is at the controls: the run has no end, and steps are added as it goes. */
  readonly isLive?: boolean;
}

/** Its `onTick` is called only if the run comes to its `tick`, and may `add` steps to that tick. */
export type Limit = Partial<Horizon>;

export class Runner implements AsyncDisposable {
  /** Enough has been sent to know the header and the display. */
  hasOpened = false;
  readonly #screen: ScreenMonitor;
  readonly #schedule: InputSchedule;
  readonly #stillness: Stillness;
  readonly #timeStop: TimeStop;
  readonly #runaway: RunawayWatch;
  readonly #watchesScreen: boolean;
  /** A run of `when` steps that has no other stop ends with the picture that its last step leaves. */
  readonly #endsWhenStill: boolean;
  #frameStop: FrameStop | undefined;
  #invariants: InvariantChecks | undefined;
  #endedBy: RunReport["endedBy"];
  #crash: FailureSpec | undefined;
  #shutDown: PromiseLike<void> | undefined;
  #isAtTick = false;
  #bytes = 0;
  #serial = "";

  private constructor(
    private readonly code: Startable,
    private readonly source: StartedSource,
    private readonly plan: RunPlan,
  ) {
    const { ticks, stop, inputs } = plan.run;
    const waitsForStill = inputs.some(({ when }) => when);
    this.#screen = new ScreenMonitor(plan, (decoder) => {
      if (code.invariants?.length) {
        this.#invariants = new InvariantChecks(code.invariants, decoder.glass);
      }
      if (stop?.frames) this.#frameStop = new FrameStop(stop.frames, decoder);
    });
    this.#schedule = new InputSchedule(inputs, code.controls, source, this.#screen);
    this.#stillness = new Stillness(ticks !== undefined);
    this.#timeStop = new TimeStop(stop?.time, stop?.text);
    this.#endsWhenStill = waitsForStill && ticks === undefined && !ifAnyGiven(stop) && !plan.isLive;
    this.#runaway = new RunawayWatch(plan.run, this.#endsWhenStill);
    this.#watchesScreen = waitsForStill || Boolean(code.invariants?.length || stop?.frames) ||
      Object.values(code.controls).some(({ kind }) => kind === "touch");
  }

  static async start(code: Startable, plan: RunPlan): Promise<Runner> {
    const run = {
      ...plan.run,
      inputs: resolveInputs(plan.run.inputs, code.controls, `${plan.name}, inputs`),
    };
    return new Runner(code, await code.start(run), { ...plan, run });
  }

  /** It is settled once the run `hasOpened`. */
  get header(): BusHeader {
    return { ...this.source.header, run: this.plan.run };
  }

  /** The tick in progress. */
  get tick(): number {
    return this.source.tick;
  }

  get nowNs(): number {
    return this.source.nowNs;
  }

  get hasEnded(): boolean {
    return this.#endedBy !== undefined;
  }

  get crash(): FailureSpec | undefined {
    return this.#crash;
  }

  get report(): RunReport {
    return {
      endedBy: this.#endedBy,
      crash: this.#crash,
      ticks: this.source.tick + 1,
      breaches: this.#invariants?.breaches ?? [],
      unmadeSteps: this.#schedule.unmadeSteps,
      unreadSteps: this.#schedule.unreadSteps,
      isSteerable: Object.keys(this.code.controls).every((name) =>
        this.source.readings(name) !== undefined
      ),
      serial: this.#serial,
    };
  }

  /** Offers the decoder on which the caller plays each batch before it asks for the next. */
  shareDecoder(decoder: Decoder): void {
    // The last frame must be found before its batch is given out.
    if (this.#watchesScreen && !this.plan.run.stop?.frames) this.#screen.borrow(decoder);
  }

  /** Adds a step to a live run, and gives it as it was understood. Only one for a later tick waits. */
  add(step: InputStep): InputStep {
    const [resolved] = resolveInputs([step], this.code.controls, "the step");
    this.#schedule.add(resolved);
    return resolved;
  }

  /** The rest of the run, in borrowed batches. After the traffic that led up to a crash, it throws. */
  async *batches(): AsyncGenerator<Batch, void> {
    while (!this.hasEnded) yield await this.advance();
    if (this.#crash) throw new ProgramCrash(this.#crash);
  }

  /** Runs on, at most to `limit`. The batch lasts until the next call. A crash ends the run. */
  async advance(limit: Limit = {}): Promise<Batch> {
    const { source } = this;
    const needsScreen = this.hasOpened || (this.#isAtTick && this.code.invariants?.length);
    if (this.#watchesScreen && needsScreen) await this.#screen.open(this.header);
    let stops = false;
    try {
      stops = this.#attend();
      if (!stops) await source.step(this.#horizon(limit));
      else if (this.#hasAllTicks) await source.finishPicture?.();
    } catch (error) {
      this.#noteCrash(error);
    }
    const batch = source.take();
    this.#bytes += batch.bytes.length;
    this.hasOpened ||= this.#bytes > MAX_OPENING_BYTES || drawsOrMarks(batch);
    if (this.plan.run.stop?.frames && this.hasOpened) await this.#screen.open(this.header, batch);
    const kept = this.#conclude(batch, stops);
    return this.hasEnded && !this.#crash && source.close ? await source.close(kept) : kept;
  }

  /**
   * Runs on, and lends `take` each batch. Invariants make a batch of every tick, and then it gives
   * as many as one setting of the watchdog covers.
   */
  async advanceInto(take: (batch: Batch) => void): Promise<void> {
    if (!this.#invariants || !this.hasOpened) return take(await this.advance());
    try {
      repeatWatchedBriefly(() => {
        const stops = this.#attend();
        if (!stops) this.source.step(this.#horizon({}));
        take(this.#conclude(this.source.take(), stops));
        return !this.hasEnded;
      });
    } catch (error) {
      this.#noteCrash(error);
      take(this.#conclude(this.source.take(), false));
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await (this.#shutDown ??= this.source[Symbol.asyncDispose]());
  }

  get #hasAllTicks(): boolean {
    return this.source.tick >= (this.plan.run.ticks ?? Infinity);
  }

  #noteCrash(error: unknown): void {
    if (error instanceof EndlessTickError) {
      const tick = this.#invariants?.tickInCheck ?? this.tick;
      this.#crash = { kind: ENDLESS_TICK, message: error.message, tick };
    } else if (error instanceof ProgramCrash) this.#crash = error.failure;
    else throw error;
  }

  #conclude(batch: Batch, stops: boolean): Batch {
    const last = this.#follow(batch);
    // What the code does after its stop is no part of the run.
    if (this.#crash && (last || this.nowNs > this.#timeStop.atNs)) {
      [this.#crash, stops] = [undefined, true];
    }
    return last ?? this.#endIfOver(batch, stops);
  }

  /** Does what is due now that the last batch is on the screen. Says whether the run is over. */
  #attend(): boolean {
    const { source } = this;
    const schedule = this.#schedule;
    const { decoder } = this.#screen;
    if (this.#isAtTick) this.#invariants?.afterTick(source.tick - 1, source.state);
    if (this.#hasAllTicks) return true;
    schedule.onPause();
    if (!this.#awaitsStill()) this.#stillness.restart();
    else if (
      decoder && (this.hasOpened || this.#invariants) &&
      this.#stillness.isStill(decoder, source.tick, this.#isAtTick, source.nowNs)
    ) {
      if (schedule.isDone) return true;
      // A step that only names the picture leaves it as still as it was.
      if (schedule.onStill()) this.#stillness.restart();
    }
    return false;
  }

  #awaitsStill(): boolean {
    return this.#schedule.awaitsStill || (this.#endsWhenStill && this.#schedule.isDone);
  }

  #horizon(limit: Limit): Horizon {
    const { tick, nowNs } = this.source;
    const { ticks = Infinity } = this.plan.run;
    const still: Limit = this.#awaitsStill() ? this.#stillness.horizon(tick, nowNs) : {};
    const leastTick = Math.min(
      ticks,
      this.#schedule.nextTick,
      limit.tick ?? Infinity,
      still.tick ?? Infinity,
    );
    const wanted = this.code.invariants?.length ? tick + 1 : Math.max(tick + 1, leastTick);
    const timeNs = Math.min(
      nowNs + MAX_STEP_NS,
      this.#schedule.nextNs,
      this.#timeStop.horizonNs(nowNs),
      limit.timeNs ?? Infinity,
      still.timeNs ?? Infinity,
    );
    this.#isAtTick = false;
    const onTick = (): void => {
      this.#isAtTick = true;
      if (wanted < ticks) this.#schedule.onTick(wanted);
      if (wanted === limit.tick) limit.onTick?.();
    };
    return { tick: wanted, timeNs, onTick };
  }

  /** Takes note of a batch. Gives it cut short if the run stops in it. */
  #follow(batch: Batch): Batch | undefined {
    let last = this.#timeStop.cut(batch, this.nowNs);
    if (this.#frameStop) last = this.#frameStop.cut(last ?? batch, this.nowNs) ?? last;
    else if (this.#watchesScreen) this.#screen.add(last ?? batch);
    for (const event of (last ?? batch).events) {
      if (event.kind === "serial") {
        this.#serial = (this.#serial + event.text).slice(-SERIAL_TAIL_CHARACTERS);
      }
    }
    if (last) this.#endedBy = "stop";
    return last;
  }

  #endIfOver(batch: Batch, stops: boolean): Batch {
    const { ticks, stop } = this.plan.run;
    const progress = [
      ticks !== undefined && this.tick,
      stop?.time && this.nowNs,
      this.#frameStop?.count,
      this.#schedule.madeCount,
    ];
    const endless = !this.plan.isLive &&
      this.#runaway.check(progress.join(), batch.bytes.length, this.nowNs, this.#screen.decoder);
    if (endless) this.#crash ??= { ...endless, tick: this.tick < 0 ? undefined : this.tick };
    if (this.#crash) this.#endedBy = "crash";
    else if (stops) this.#endedBy = "stop";
    else if (this.source.hasEnded) this.#endedBy = "itself";
    return this.hasEnded && !this.#crash ? endedAt(batch, endOf(batch), this.nowNs) : batch;
  }
}

function drawsOrMarks({ bytes, offsets, isData, events }: Batch): boolean {
  return events.some(({ kind }) => kind === "frame") ||
    isData.some((level, run) => level === 0 && isMemoryWrite(bytes[offsets[run]]));
}
