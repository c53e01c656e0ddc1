// The board that TypeScript programs run on: its cycle costs, its controls and its caps.

import type { Axis, ControlBoard } from "../../../core/board.ts";
import { quote } from "../../basics/errors.ts";
import { isLabel, LABEL_RULE, MAX_TICK_BYTES, MAX_TICK_FRAMES } from "../../basics/limits.ts";
import { formatCount, NS_PER_S } from "../../basics/units.ts";
import { EndlessTickError } from "../../runner/watchdog.ts";
import { type Batch, BatchBuilder } from "../../bus/batch.ts";
import type { BusSignal } from "../../bus/events.ts";
import {
  type Control,
  type ControlSet,
  type ControlValue,
  type ControlValues,
  EDGES_A_CLICK,
} from "../../controls/control.ts";
import { CONTROL_KINDS, kindOf } from "../../controls/kinds.ts";
import { STANDARD_CONTROLS } from "../../controls/standard.ts";

const DEFAULT_CPU_HZ = 32e6;
const DEFAULT_SPI_HZ = 8e6;

const OSCILLATOR_PERIODS_PER_CYCLE = 4;
/** Loading the buffer, polling the flag and returning, beside the byte's time on the wire. */
const EXCHANGE_CYCLES = 17;
/** Setting D/C and pulsing CS, once a command and once a run of data. */
const SELECT_CYCLES = 15;
/** Acquisition and conversion, about 20 microseconds at 32 MHz. */
const ADC_CYCLES = 160;
const PIN_CYCLES = 4;
/** Ten minutes at 32 MHz: a full-screen fill takes two at the slowest SPI clock of the PIC. */
const MAX_TICK_CYCLES = 4.8e9;
/** Ends a polling loop, whose cycles would take minutes of real time to reach the cap. */
const MAX_TICK_POLLS = 1e6;

/** A PIC16 board that keeps time in instruction cycles and records its SPI bus. */
export class VirtualBoard implements ControlBoard {
  readonly #bus = new BatchBuilder();
  readonly #nsPerCycle: number;
  readonly #byteCycles: number;
  readonly #controls = new Map<
    string,
    { kind: Control["kind"]; value: unknown; readings: number }
  >();
  /** A double from the first, or V8 recompiles all drawing code as it grows. The constructor zeroes it. */
  #cycles = NaN;
  /** The cycle at which the open run of data ended, so that CPU work between bytes splits it. */
  #dataEndCycle = NaN;
  #tickEndCycle = MAX_TICK_CYCLES;
  #tickBytes = 0;
  #tickEvents = 0;
  #tickPolls = 0;

  constructor(
    cpuHz: number = DEFAULT_CPU_HZ,
    spiHz: number = DEFAULT_SPI_HZ,
    controls: ControlSet = STANDARD_CONTROLS,
  ) {
    for (const [name, control] of Object.entries(controls)) {
      this.#controls.set(name, {
        kind: control.kind,
        value: kindOf(control).rest(control),
        readings: 0,
      });
    }
    const cycleHz = cpuHz / OSCILLATOR_PERIODS_PER_CYCLE;
    this.#nsPerCycle = NS_PER_S / cycleHz;
    this.#byteCycles = Math.ceil(8 * cycleHz / spiHz) + EXCHANGE_CYCLES;
    this.#cycles = 0;
    this.#signal({ kind: "clock", hz: spiHz });
  }

  get timeNs(): number {
    return Math.floor(this.#cycles * this.#nsPerCycle);
  }

  /** Whether enough traffic has gathered to be worth a batch. */
  get isFull(): boolean {
    return this.#bus.isFull;
  }

  /** Hands over the traffic since the last call. */
  takeBatch(borrow = false): Batch {
    return this.#bus.take(borrow);
  }

  /** Adds an event that is not the program's own, and so counts against no cap. */
  signal(signal: BusSignal): void {
    this.#bus.event(signal, this.timeNs);
  }

  /** Whether the tick in progress has sent anything. */
  get hasSent(): boolean {
    return this.#tickBytes > 0;
  }

  /** Starts the caps afresh. */
  beginTick(): void {
    this.#tickEndCycle = this.#cycles + MAX_TICK_CYCLES;
    this.#tickBytes = this.#tickEvents = this.#tickPolls = 0;
  }

  set(name: string, value: ControlValue): void {
    const control = this.#controls.get(name)!;
    control.value = control.kind === "serial" ? `${control.value}${value}` : value;
  }

  readings(name: string): number {
    return this.#controls.get(name)!.readings;
  }

  command(opcode: number): void {
    const startNs = this.timeNs;
    this.#send(1, SELECT_CYCLES);
    this.#bus.command(opcode, startNs, this.timeNs);
  }

  data(byte: number): void {
    const startNs = this.timeNs;
    this.#sendData(1);
    this.#bus.data(byte, startNs, this.timeNs);
  }

  repeatData(pattern: Uint8Array, count: number): void {
    if (!(count >= 1)) return;
    const startNs = this.timeNs, repeats = Math.floor(count);
    this.#sendData(pattern.length * repeats);
    this.#bus.repeatData(pattern, repeats, startNs, this.timeNs);
  }

  setReset(active: boolean): void {
    this.spend(PIN_CYCLES);
    this.#signal({ kind: "reset", active });
  }

  readStick(axis: Axis): number {
    return this.readAnalog(axis);
  }

  isPressed(button: string): boolean {
    return this.#read("button", button, PIN_CYCLES);
  }

  readAnalog(name: string): number {
    return this.#read("analog", name, ADC_CYCLES);
  }

  readEncoder(name: string): number {
    return Math.round(this.#read("encoder", name, PIN_CYCLES) / EDGES_A_CLICK) || 0;
  }

  readTouch(name: string): { x: number; y: number } | undefined {
    const touch = this.#read("touch", name, 2 * ADC_CYCLES);
    return touch ? { x: touch.x, y: touch.y } : undefined;
  }

  readSerial(name: string): string {
    const text = this.#read("serial", name, PIN_CYCLES);
    this.#controls.get(name)!.value = "";
    return text;
  }

  tone(hz: number): void {
    if (!(hz >= 0 && hz < Infinity)) throw new RangeError(`a tone cannot be ${hz} Hz`);
    this.spend(PIN_CYCLES);
    this.#signal({ kind: "tone", hz });
  }

  delayMs(milliseconds: number): void {
    this.spend(Math.round(milliseconds * 1e6 / this.#nsPerCycle));
  }

  spend(cycles: number): void {
    if (!(cycles >= 0)) throw new RangeError(`a wait cannot be ${cycles} cycles long`);
    this.#cycles += cycles;
    if (this.#cycles > this.#tickEndCycle) endless(MAX_TICK_CYCLES, "cycles");
  }

  frame(label: string): void {
    if (!isLabel(label)) throw new RangeError(`${quote(String(label))} is no label. ${LABEL_RULE}`);
    this.#signal({ kind: "frame", label });
  }

  #sendData(count: number): void {
    const followsOn = this.#cycles === this.#dataEndCycle;
    if (!followsOn) this.#bus.pause();
    this.#send(count, followsOn ? 0 : SELECT_CYCLES);
    this.#dataEndCycle = this.#cycles;
  }

  #send(count: number, selectCycles: number): void {
    this.#tickBytes += count;
    if (this.#tickBytes > MAX_TICK_BYTES) endless(MAX_TICK_BYTES, "bytes");
    this.#cycles += count * this.#byteCycles + selectCycles;
  }

  #read<Kind extends Control["kind"]>(
    kind: Kind,
    name: string,
    cycles: number,
  ): ControlValues[Kind] {
    const control = this.#controls.get(name);
    if (control?.kind !== kind) {
      throw new RangeError(
        `there is no ${CONTROL_KINDS[kind].noun} ${quote(String(name))} among the controls`,
      );
    }
    if (++this.#tickPolls > MAX_TICK_POLLS) endless(MAX_TICK_POLLS, "readings of the controls");
    this.spend(cycles);
    control.readings++;
    return control.value as ControlValues[Kind];
  }

  #signal(signal: BusSignal): void {
    if (++this.#tickEvents > MAX_TICK_FRAMES) endless(MAX_TICK_FRAMES, "frames, tones and resets");
    this.#bus.event(signal, this.timeNs);
  }
}

function endless(cap: number, what: string): never {
  throw new EndlessTickError(`the tick did not end within ${formatCount(cap)} ${what}`);
}
