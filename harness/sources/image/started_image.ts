// An image in its emulator, as the runner drives it.

import { formatMoment, NS_PER_MS, NS_PER_S } from "../../basics/units.ts";
import type { Batch } from "../../bus/batch.ts";
import { formatStack } from "../../bus/code_place.ts";
import { ENDLESS_TICK, ProgramCrash, START_TICK } from "../../bus/crash.ts";
import type { BusEvent, BusSignal } from "../../bus/events.ts";
import type { BusHeader, Stop } from "../../bus/recording.ts";
import { doubtReset } from "../../capture/pins/reset_line.ts";
import type { ControlValue } from "../../controls/control.ts";
import type { Horizon, StartedSource } from "../../runner/started_source.ts";
import type { ImageSymbols } from "../../symbols/image_symbols.ts";
import { placesOfStacks } from "../../symbols/symbols.ts";
import { Circuit, type CircuitOptions, type CircuitPlan, type Fault } from "./circuit.ts";
import { DisplayInput } from "./display_input.ts";
import { HangWatch } from "./hang_watch.ts";
import { ImageCode } from "./image_code.ts";
import type { FoundPins } from "./pin_search.ts";
import { MAX_LAG_NS, RamCheck, type RamDependence } from "./ram_check.ts";
import { type Move, Rerun } from "./rerun.ts";

export interface ImageSetup {
  readonly plan: CircuitPlan;
  readonly wiring: FoundPins;
  readonly notes: readonly string[];
  readonly stop: Stop;
  readonly checksRam: boolean;
  symbols(): Promise<ImageSymbols>;
}

/** Time is looked at on this grid, so that how the runner cuts a run into steps changes nothing. */
const SLICE_NS = 10 * NS_PER_MS;
/** The runner gets a turn to see whether its stop has come: less often as the run grows. */
const STEP = { shortestNs: 100 * NS_PER_MS, shareOfRun: 0.05 };
/** After its stop, firmware has finished drawing once the bus has paused for this long. */
const FINISHED_NS = 2 * NS_PER_MS;
const FINISH_SLICE_NS = FINISHED_NS / 4;
/** A bit-banged fill of the largest screen takes less. */
const MAX_FINISH_NS = 30 * NS_PER_S;

export class StartedImage implements StartedSource {
  readonly header: BusHeader;
  readonly moves: Move[] = [];
  hasEnded = false;
  readonly #circuit: Circuit<DisplayInput>;
  readonly #hangs: HangWatch;
  #checksRam: boolean;
  /** It doubles the work, so it begins only once the firmware has read RAM that it never wrote. */
  #ramCheck: RamCheck | undefined;
  /** Each turn of it looks at `#batch`, and throws if the pin taken for RESET is none. */
  readonly #resetCheck: AsyncIterator<Batch> | undefined;
  #horizon: Horizon | undefined;
  #isInTick = false;
  #sliceEndNs = SLICE_NS;
  #batchStart = { timeNs: 0, sentBytes: 0 };
  #batchEnd = this.#batchStart;
  /** The traffic of the last step. */
  #batch: Batch | undefined;

  constructor(private readonly setup: ImageSetup) {
    const { plan, wiring: { pins, text, notes, resetIsGuessed }, stop, checksRam } = setup;
    this.header = {
      timing: "emulated",
      timesCpu: true,
      resetObserved: pins.rst >= 0,
      fromPowerOn: true,
      markerChannel: pins.marker >= 0 || undefined,
      lacksDataCommand: pins.sck >= 0 && pins.dc < 0 && pins.wordBits === 8 || undefined,
      pins: text || undefined,
      notes: [...notes, ...setup.notes],
      code: new ImageCode(plan, pins, this, setup.symbols),
    };
    this.#circuit = new Circuit(plan, new DisplayInput(pins));
    this.#circuit.pausesAtLines = stop.text !== undefined;
    this.#circuit.ticks.onTick = () => this.#beginTick();
    this.#hangs = new HangWatch(this.#circuit);
    this.#resetCheck = resetIsGuessed
      ? doubtReset(plan.image.name, { name: plan.model.pins[pins.rst] }, this.#lastBatches())
      : undefined;
    this.#checksRam = checksRam && !this.header.lacksDataCommand;
  }

  get tick(): number {
    return this.#circuit.ticks.tick;
  }

  get nowNs(): number {
    return this.#circuit.chip.nowNs;
  }

  set(name: string, value: ControlValue): void {
    const tick = this.#isInTick ? this.tick : undefined;
    this.moves.push({ name, value, timeNs: this.nowNs, tick });
    this.#circuit.set(name, value);
  }

  readings(name: string): number | undefined {
    return this.#circuit.readings(name);
  }

  signal(signal: BusSignal): void {
    this.#circuit.bus.signal(signal, this.nowNs);
  }

  async step(horizon: Horizon): Promise<void> {
    const circuit = this.#circuit;
    this.#horizon = horizon;
    const stepNs = Math.max(STEP.shortestNs, STEP.shareOfRun * this.nowNs);
    const untilNs = Math.min(horizon.timeNs, this.nowNs + stepNs);
    do {
      const endNs = Math.min(untilNs, this.#sliceEndNs);
      circuit.chip.run(endNs);
      const wasPaused = this.nowNs < endNs || this.tick >= horizon.tick;
      if (this.nowNs >= this.#sliceEndNs) this.#endSlice();
      if (wasPaused) break;
    } while (this.nowNs < untilNs && !circuit.failure && !this.hasEnded && !circuit.bus.isFull);
    this.#horizon = undefined;
    const crash = circuit.failure && await this.#crash(circuit.failure);
    await this.#endBatch();
    if (crash) throw crash;
  }

  async finishPicture(): Promise<void> {
    const circuit = this.#circuit;
    const { bus, chip } = circuit;
    // A loop that never pauses is stopped as its next turn begins.
    const lastTick = this.tick + 1;
    const lastNs = chip.nowNs + MAX_FINISH_NS;
    while (this.tick < lastTick && !circuit.failure && chip.nowNs < lastNs) {
      bus.advanceTo(chip.nowNs);
      if (!bus.isInsideWord && chip.nowNs - bus.lastByteNs >= FINISHED_NS) break;
      chip.run(chip.nowNs + FINISH_SLICE_NS);
    }
    await this.#endBatch();
  }

  take(): Batch {
    const batch = this.#batch ?? this.#circuit.bus.take();
    this.#batch = undefined;
    return batch;
  }

  async close(last: Batch): Promise<Batch> {
    // A run that has halted is given up at once, but with other RAM it may have more to draw.
    const endNs = this.nowNs + (this.#circuit.chip.hasHalted ? MAX_LAG_NS : 0);
    return await this.#withFinding(last, await this.#ramCheck?.end(endNs));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return Promise.resolve();
  }

  #rerun(options: CircuitOptions = {}): Rerun {
    const { plan, wiring } = this.setup;
    return new Rerun(plan, new DisplayInput(wiring.pins), this.moves, options);
  }

  async *#lastBatches(): AsyncGenerator<Batch> {
    for (;;) yield this.#batch!;
  }

  async #endBatch(): Promise<void> {
    const { bus, unsetReads } = this.#circuit;
    bus.advanceTo(this.nowNs);
    const batch = this.#batch = bus.take();
    await this.#resetCheck?.next();
    const start = this.#batchStart = this.#batchEnd;
    this.#batchEnd = { timeNs: this.nowNs, sentBytes: start.sentBytes + batch.bytes.length };
    if (!this.#checksRam || unsetReads.length === 0) return;
    const rerun = (options?: CircuitOptions): Rerun => this.#rerun(options);
    this.#ramCheck ??= new RamCheck(this.header, rerun, unsetReads, start);
    this.#batch = await this.#withFinding(
      batch,
      await this.#ramCheck.follow(batch.bytes, this.nowNs),
    );
  }

  async #withFinding(batch: Batch, dependence: RamDependence | undefined): Promise<Batch> {
    if (!dependence) return batch;
    [this.#checksRam, this.#ramCheck] = [false, undefined];
    const text = await this.#describe(dependence);
    const at = dependence.sentBytes - this.#batchStart.sentBytes - 1;
    return withEvent(batch, at, { kind: "uninitialised-ram", text }, this.nowNs);
  }

  async #describe({ address }: RamDependence): Promise<string> {
    const sentence = "The picture depends on RAM that the firmware never wrote";
    if (address === undefined) return `${sentence}.`;
    const symbols = await this.setup.symbols();
    const [places] = await placesOfStacks(symbols, [this.#stackThatReads(address)]);
    const variable = symbols.variableAt(address, places);
    const byte = `0x${address.toString(16).toUpperCase()}${variable ? `, ${variable}` : ""}`;
    return `${sentence}: the byte at ${byte}. It is read ${formatStack(places).join(", ")}.`;
  }

  #stackThatReads(address: number): readonly number[] {
    const rerun = this.#rerun({ tracksCalls: true });
    let stack: readonly number[] | undefined;
    rerun.circuit.onUnsetRead = (read) => {
      if (read === address) stack = rerun.circuit.stack;
    };
    for (const _ of rerun.batchesUntil(this.nowNs)) if (stack) break;
    return stack!;
  }

  #beginTick(): void {
    if (this.#horizon && this.tick < this.#horizon.tick) return;
    this.#isInTick = true;
    this.#horizon?.onTick();
    this.#isInTick = false;
    this.#circuit.chip.pause();
  }

  #endSlice(): void {
    const { bus, chip, serial, tones } = this.#circuit;
    const { nowNs } = chip;
    this.#sliceEndNs = (Math.floor(nowNs / SLICE_NS) + 1) * SLICE_NS;
    bus.advanceTo(nowNs);
    serial.flushIfPaused(nowNs);
    tones.silenceStopped(nowNs);
    this.#hangs.look();
    const activeNs = Math.max(bus.lastByteNs, serial.lastByteNs, this.moves.at(-1)?.timeNs ?? 0);
    // Firmware that is slow to start has not gone quiet.
    const isQuiet = bus.byteCount > 0 && nowNs - activeNs >= (this.setup.stop.quiet ?? Infinity);
    this.hasEnded = isQuiet ||
      (chip.hasHalted && !bus.isInsideWord && nowNs - activeNs >= SLICE_NS);
    if (this.hasEnded) serial.flush(nowNs);
  }

  async #crash(fault: Fault): Promise<ProgramCrash> {
    const { kind, what, timeNs } = fault;
    const { serial, bus, i2c } = this.#circuit;
    bus.advanceTo(Infinity);
    serial.flush(this.nowNs);
    const [places] = await placesOfStacks(await this.setup.symbols(), [this.#stackAt(fault)]);
    const message = [
      `at ${formatMoment(timeNs)}, ${what}${what.endsWith("?") ? "" : "."}`,
      ...formatStack(places).map((line) => `  ${line}`),
      ...i2c.remarks,
    ].join("\n");
    return new ProgramCrash({
      kind: kind === "hang" ? ENDLESS_TICK : `crash:${kind}`,
      message,
      tick: this.tick === START_TICK ? undefined : this.tick,
    });
  }

  /** Most chips know their callers only in a run that pays for keeping them. */
  #stackAt({ stack, timeNs }: Fault): readonly number[] {
    if (stack.length > 1) return stack;
    const rerun = this.#rerun({ tracksCalls: true });
    // A chip's own fault may come in the instruction that begins at that time.
    rerun.skipTo(timeNs + 1);
    return rerun.circuit.failure?.stack ?? rerun.circuit.stack;
  }
}

/** The batch with an event just after the run that holds byte `at`, or as near as it has. */
function withEvent(batch: Batch, at: number, signal: BusSignal, nowNs: number): Batch {
  const { offsets, endNs, events } = batch;
  const run = Math.min(endNs.length, offsets.findLastIndex((offset) => offset <= at) + 1);
  const timeNs = endNs[run - 1] ?? Math.min(events[0]?.timeNs ?? nowNs, batch.startNs[0] ?? nowNs);
  const later = events.findIndex((event) => event.run >= run);
  const event: BusEvent = { ...signal, run, timeNs: Math.floor(timeNs) };
  return { ...batch, events: events.toSpliced(later < 0 ? events.length : later, 0, event) };
}
