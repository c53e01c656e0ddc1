// An AVR's timer. avr8js's has an event for every count, which leaves no wait long enough to skip.
// This one works its count out from the cycle, and has an event only where a flag rises.

import { IDLE_MODE } from "./core.ts";
import type { AvrCpu, Interrupt } from "./cpu.ts";
import type { TimerSpec } from "./parts.ts";
import type { Ports } from "./ports.ts";
import { TIMER_MODES, type TimerMode } from "./timer_modes.ts";

const TIFR0 = 0x35;
const TIMSK0 = 0x6e;
const TOV = 0x01;
const ICF = 0x20;
const ASSR = 0xb6;
const AS2 = 0x20;
const WATCH_CRYSTAL_HZ = 32768;
/** By the CS bits. Timer 2 has its own, and the others' last two choose an external clock. */
const DIVIDERS = [0, 1, 8, 64, 256, 1024];
const TIMER2_DIVIDERS = [0, 1, 8, 32, 64, 128, 256, 1024];
/** Besides idle: ADC noise reduction, power-save and extended standby. */
const TIMER2_SLEEP_MODES = [1, 3, 7];
/** An output's COM bits. */
const TOGGLE = 1;

/** A flag, and a phase at which it rises. */
type Rise = readonly [Interrupt, number];

export class Timer {
  /**
   * Counts since the period began, as of `#tick`. On the way down it goes on past the top. It is
   * negative while a count that missed the top runs on to the register's limit.
   */
  #phase = 0;
  #tick = 0;
  #period = 1;
  #top = 0;
  /** 0 while it is stopped. */
  #cyclesPerCount = 0;
  #mode: TimerMode;
  #sleeps = false;
  #isPoweredOff = false;
  #isFrozen = false;
  #rises: Rise[] = [];
  /** The compare values in use. In a PWM mode, new ones wait for the period's end. */
  #compares: number[];
  /** Where the high byte of a 16-bit register waits for the low one. */
  #temp = 0;
  readonly #tones: number[];
  readonly #limit: number;
  readonly #compareAddresses: readonly number[];
  readonly #overflow: Interrupt;
  readonly #capture?: Interrupt;
  readonly #matches: readonly Interrupt[];

  constructor(
    private readonly cpu: AvrCpu,
    private readonly spec: TimerSpec,
    private readonly ports: Ports,
  ) {
    const { number, bits, address, outputs } = spec;
    const isWide = bits === 16;
    const [flags, enables] = [TIFR0 + number, TIMSK0 + number];
    let { vector } = spec;
    const interrupt = (bit: number) => cpu.interrupt(vector++, [flags, bit], [enables, bit]);
    this.#capture = isWide ? interrupt(ICF) : undefined;
    this.#matches = outputs.map((_, unit) => interrupt(2 << unit));
    this.#overflow = interrupt(TOV);
    const interrupts = [...this.#matches, this.#overflow, ...this.#capture ? [this.#capture] : []];
    this.#limit = 2 ** bits;
    this.#mode = TIMER_MODES[bits][0];
    this.#compareAddresses = outputs.map((_, unit) => address + (isWide ? 8 + 2 * unit : 3 + unit));
    this.#compares = outputs.map(() => 0);
    this.#tones = outputs.map(() => 0);

    const changed = () => this.#reconfigure();
    cpu.onChange(address, changed);
    cpu.onChange(address + 1, changed);
    if (number === 2) cpu.onChange(ASSR, changed);
    ports.directionListeners.push(() => this.#reportTones());
    for (const register of [...this.#compareAddresses, ...isWide ? [address + 6] : []]) {
      this.#onValue(register, (value) => {
        if (value === this.#valueAt(register)) return;
        if (isWide) cpu.dataView.setUint16(register, value, true);
        else cpu.data[register] = value;
        changed();
      });
    }
    cpu.onChange(enables, (value) => {
      for (const interrupt of interrupts) cpu.updateInterruptEnable(interrupt, value);
      if (value & ICF && this.#mode.top !== "ICR") {
        cpu.board.unmodelled(`timer ${number}'s input capture`);
      }
      changed();
    });
    cpu.onWrite(flags, (value, mask) => {
      this.#catchUp();
      for (const interrupt of interrupts) cpu.clearInterruptByFlag(interrupt, value & mask);
      changed();
    });
    const counter = address + (isWide ? 4 : 2);
    this.#onValue(counter, (count) => this.#reconfigure(count));
    cpu.readHooks[counter] = () => this.#readCount(counter);
    const role = () => this.#cyclesPerCount > 0 ? "timer" : "other";
    cpu.label(counter, `TCNT${number}`, role);
    if (isWide) cpu.label(counter + 1, `TCNT${number}`, role);
    cpu.label(flags, `TIFR${number}`, role);
    changed();
  }

  setSleepMode(mode: number): void {
    this.#sleeps = mode !== IDLE_MODE &&
      !(this.spec.number === 2 && TIMER2_SLEEP_MODES.includes(mode));
    this.#followClock();
  }

  setPoweredOff(isOff: boolean): void {
    this.#isPoweredOff = isOff;
    this.#followClock();
  }

  #followClock(): void {
    const isFrozen = this.#sleeps || this.#isPoweredOff;
    if (isFrozen === this.#isFrozen) return;
    this.#isFrozen = isFrozen;
    this.#reconfigure();
  }

  #onValue(address: number, write: (value: number) => void): void {
    if (this.spec.bits === 16) this.cpu.onWrite(address + 1, (high) => this.#temp = high);
    this.cpu.onWrite(address, (low) => write(this.#temp << 8 | low));
  }

  #valueAt(address: number): number {
    const { data, dataView } = this.cpu;
    return this.spec.bits === 16 ? dataView.getUint16(address, true) : data[address];
  }

  /** The prescaler runs from power-on. */
  #ticksNow(): number {
    return this.#cyclesPerCount === 0 ? 0 : Math.floor(this.cpu.cycles / this.#cyclesPerCount);
  }

  #phaseAfter(counts: number): number {
    const phase = this.#phase + counts;
    return phase < 0 ? phase : phase % this.#period;
  }

  #countOf(phase: number): number {
    if (phase < 0) return phase + this.#limit;
    return phase > this.#top ? this.#period - phase : phase;
  }

  /** Changes nothing of the timer, so that the loop skipper can try it at any time. */
  #readCount(address: number): number {
    const { cpu } = this;
    const tick = this.#ticksNow();
    const phase = this.#phaseAfter(tick - this.#tick);
    if (this.#cyclesPerCount > 0) {
      const turn = phase < 0 ? 0 : phase <= this.#top ? this.#top + 1 : this.#period;
      cpu.evidence.readsTime = true;
      cpu.evidence.noteSteadyUntil((tick + turn - phase) * this.#cyclesPerCount);
    }
    const count = this.#countOf(phase);
    if (this.spec.bits === 16) cpu.data[address + 1] = count >> 8;
    return count & 0xff;
  }

  #countsTo(phase: number): number {
    const distance = phase - this.#phase;
    if (distance > 0) return distance;
    return phase < 0 ? Infinity : distance + this.#period;
  }

  /** Brings the phase and the flags up to the present. */
  #catchUp(): void {
    const tick = this.#ticksNow();
    const counts = tick - this.#tick;
    for (const [interrupt, phase] of this.#rises) {
      if (this.#countsTo(phase) <= counts) this.cpu.setInterruptFlag(interrupt);
    }
    this.#phase = this.#phaseAfter(counts);
    this.#tick = tick;
  }

  readonly #onEvent = (): void => {
    const hasWrapped = this.#countsTo(0) <= this.#ticksNow() - this.#tick;
    const missedTop = this.#phase < 0;
    this.#catchUp();
    if (hasWrapped && (missedTop || this.#hasNewCompares())) {
      this.#compares = this.#compareAddresses.map((address) => this.#valueAt(address));
      this.#reconfigure();
    } else this.#schedule();
  };

  #hasNewCompares(): boolean {
    return this.#compareAddresses.some((at, unit) => this.#valueAt(at) !== this.#compares[unit]);
  }

  #reconfigure(newCount?: number): void {
    const { cpu, spec } = this;
    this.#catchUp();
    const count = newCount ?? this.#countOf(this.#phase);
    const wasFalling = this.#phase > this.#top;
    const [controlA, controlB] = cpu.data.subarray(spec.address);
    const waveform = (controlB >> 1 & (spec.bits === 16 ? 0xc : 0x4)) | (controlA & 3);
    const { slope, top: source } = this.#mode = TIMER_MODES[spec.bits][waveform];
    if (slope === "plain" || this.#cyclesPerCount === 0) {
      this.#compares = this.#compareAddresses.map((address) => this.#valueAt(address));
    }
    const top = this.#top = source === "OCRA"
      ? this.#compares[0]
      : source === "ICR"
      ? this.#valueAt(spec.address + 6)
      : source;
    this.#period = slope === "dual" ? Math.max(2 * top, 1) : top + 1;
    if (count > top) this.#phase = count - this.#limit;
    else this.#phase = wasFalling && slope === "dual" ? (2 * top - count) % this.#period : count;
    this.#cyclesPerCount = this.#isFrozen ? 0 : this.#divider(controlB & 7);
    this.#tick = this.#ticksNow();
    this.#rises = this.#findRises();
    cpu.clearClockEvent(this.#onEvent);
    this.#schedule();
    this.#reportTones();
  }

  #divider(clockSelect: number): number {
    const { cpu, spec } = this;
    if (spec.number === 2) {
      const scale = cpu.data[ASSR] & AS2 ? cpu.clock.hz / WATCH_CRYSTAL_HZ : 1;
      return TIMER2_DIVIDERS[clockSelect] * scale;
    }
    if (clockSelect < DIVIDERS.length) return DIVIDERS[clockSelect];
    cpu.board.unmodelled(`timer ${spec.number}'s external clock`);
    return 0;
  }

  /** A compare flag rises as the count leaves the matching value. */
  #findRises(): Rise[] {
    const { slope, top: source } = this.#mode;
    const [top, period] = [this.#top, this.#period];
    const rises = this.#compares.flatMap((compare, unit): Rise[] => {
      const match = this.#matches[unit];
      if (compare > top) return this.#phase < 0 ? [[match, compare + 1 - this.#limit]] : [];
      const phases = slope === "dual" ? [compare, period - compare] : [compare];
      return phases.map((phase) => [match, (phase + 1) % period]);
    });
    if (slope !== "plain" || period === this.#limit || this.#phase < 0) {
      rises.push([this.#overflow, 0]);
    }
    if (this.#capture && source === "ICR") rises.push([this.#capture, (top + 1) % period]);
    return rises;
  }

  /** A flag that is up already, and that no interrupt will take down, needs no event. */
  #schedule(): void {
    const { cpu } = this;
    if (this.#cyclesPerCount === 0) return;
    let counts = this.#phase < 0 || this.#hasNewCompares() ? this.#countsTo(0) : Infinity;
    for (const [{ flagRegister, flagMask, enableRegister }, phase] of this.#rises) {
      if ((~cpu.data[flagRegister] | cpu.data[enableRegister]) & flagMask) {
        counts = Math.min(counts, this.#countsTo(phase));
      }
    }
    if (counts === Infinity) return;
    const dueCycle = Math.ceil((this.#tick + counts) * this.#cyclesPerCount);
    cpu.addClockEvent(this.#onEvent, dueCycle - cpu.cycles);
  }

  #reportTones(): void {
    const { cpu, spec } = this;
    spec.outputs.forEach((name, unit) => {
      const pin = cpu.pin(name);
      const hz = this.ports.isOutput(pin) ? this.#outputHz(unit) : 0;
      if (hz !== this.#tones[unit]) cpu.board.tone(pin, this.#tones[unit] = hz, cpu.nowNs);
    });
  }

  #outputHz(unit: number): number {
    const { cpu } = this;
    const { slope, top: source } = this.#mode;
    const action = cpu.data[this.spec.address] >> (6 - 2 * unit) & 3;
    const compare = this.#compares[unit];
    if (action === 0 || this.#cyclesPerCount === 0 || compare > this.#top) return 0;
    const periodHz = cpu.clock.hz / this.#cyclesPerCount / this.#period;
    if (action === TOGGLE) {
      return slope === "plain" || (unit === 0 && typeof source === "string") ? periodHz / 2 : 0;
    }
    return slope !== "plain" && compare > 0 && compare < this.#top ? periodHz : 0;
  }
}
