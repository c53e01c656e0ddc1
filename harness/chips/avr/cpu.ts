// avr8js's CPU, with what the peripherals and the run loop share: registers, events and interrupts.

import { avrInterrupt, CPU } from "avr8js";
import type { Board, RegisterReading } from "../chip.ts";
import { CycleClock } from "../timing/cycle_clock.ts";
import { LoopEvidence } from "../timing/loop_skipper.ts";
import { UnsetRam } from "../unset_ram.ts";
import { bitsTested, POLLING_TURN_CYCLES, pollsTopBit } from "./opcodes.ts";
import type { Part } from "./parts.ts";

export type Interrupt = Parameters<CPU["queueInterrupt"]>[0];

type Role = RegisterReading["role"];

interface ClockEvent {
  readonly cycles: number;
  readonly callback: () => void;
  readonly next: ClockEvent | null;
}

/** `CPU.tick` fires one event at a time and hides when the next is due, so it cannot serve. */
interface Queues {
  nextClockEvent: ClockEvent | null;
  readonly pendingInterrupts: readonly Interrupt[];
}

export const SREG = 0x5f;
/** From here to SREG are the core's own: RAMPZ, EIND and the stack pointer. */
export const RAMPZ = 0x5b;
const IO_START = 0x20;
/** avr8js adds this much for registers to the RAM that it is asked for. */
const REGISTER_BYTES = 0x100;

export class AvrCpu extends CPU {
  readonly evidence: LoopEvidence = new LoopEvidence();
  readonly clock: CycleClock;
  /** POP is not looked at: a compiler pops only what it pushed, or will not use. */
  readonly unset: UnsetRam = new UnsetRam(this.data.length, (at) => this.board.unsetRead(at));
  /** The run loop checks nothing until this cycle. Whatever needs it sooner lowers it. */
  attentionCycle = 0;
  skipsLoops = false;
  /** Called in place of the reset that the watchdog asks for. */
  onReset?: () => void;
  readonly #ramStart: number;
  readonly #readings = new Map<number, { name: string; role: Role | (() => Role) }>();
  /** 1 for registers to which writing the same value again does nothing. */
  readonly #isSetting: Uint8Array;
  readonly #interrupts: Interrupt[] = [];
  #lastReadAddress = 0;
  #lastReadCycle = 0;

  constructor(readonly part: Part, flash: Uint16Array, readonly board: Board, hz: number) {
    super(flash, part.ramStart + part.ramBytes - REGISTER_BYTES);
    this.clock = new CycleClock(hz);
    this.#ramStart = part.ramStart;
    this.#isSetting = new Uint8Array(part.ramStart);
    for (const hooks of [this.readHooks, this.writeHooks]) {
      Object.assign(hooks, Array.from({ length: part.ramStart }));
    }
  }

  get nowNs(): number {
    return this.clock.nsAt(this.cycles);
  }

  get nextEventCycle(): number {
    return (this as unknown as Queues).nextClockEvent?.cycles ?? Infinity;
  }

  get hasEnabledInterrupt(): boolean {
    return this.interruptsEnabled &&
      this.#interrupts.some(({ enableRegister, enableMask }) =>
        this.data[enableRegister] & enableMask
      );
  }

  /** The bits that the firmware looks at, of the register that it is reading now. */
  get bitsTested(): number {
    return bitsTested(this.progMem, this.pc, this.data);
  }

  pin(name: string): number {
    return this.part.pins.indexOf(name);
  }

  /** Declares an interrupt, whose flag and enable bit are each a register's address and a mask. */
  interrupt(
    vector: number,
    [flagRegister, flagMask]: readonly [number, number],
    [enableRegister, enableMask]: readonly [number, number],
    constant = false,
  ): Interrupt {
    const address = 2 * vector;
    const interrupt = { address, flagRegister, flagMask, enableRegister, enableMask, constant };
    this.#interrupts.push(interrupt);
    return interrupt;
  }

  /** Says what messages call a register. */
  label(address: number, name: string, role: Role | (() => Role)): void {
    this.#readings.set(address, { name, role });
  }

  /** Calls `changed` after a register has taken a new value. */
  onChange(address: number, changed: (value: number, old: number) => void): void {
    this.#isSetting[address] = 1;
    this.writeHooks[address] = (value, old) => {
      this.data[address] = value;
      changed(value, old);
      return true;
    };
  }

  /** Makes `write` all that happens when the firmware writes a register. */
  onWrite(address: number, write: (value: number, mask: number) => void): void {
    this.writeHooks[address] = (value, _old, _address, mask) => {
      write(value, mask);
      return true;
    };
  }

  /** If the firmware is waiting for this register's top bit, goes on to the turn that sees it rise. */
  skipPolling(riseCycle: number): void {
    const { cycles } = this;
    if (cycles >= riseCycle || !this.skipsLoops || !pollsTopBit(this.progMem, this.pc)) return;
    const waitCycles = Math.min(riseCycle + POLLING_TURN_CYCLES, this.attentionCycle) - 1 - cycles;
    if (waitCycles > 0) this.cycles = cycles + (waitCycles & -POLLING_TURN_CYCLES);
  }

  /** Takes the board's answer to a reading. */
  boardSteadyUntil(timeNs: number): void {
    this.evidence.readsBoard = true;
    if (timeNs < Infinity) this.evidence.noteSteadyUntil(this.clock.cycleAt(timeNs));
  }

  lastRegisterRead(): RegisterReading | undefined {
    const address = this.#lastReadAddress;
    if (address === 0) return undefined;
    const unnamed = { name: `0x${address.toString(16).toUpperCase()}`, role: "other" } as const;
    const { name, role } = this.#readings.get(address) ?? unnamed;
    const timeNs = this.clock.nsAt(this.#lastReadCycle);
    return { name, role: typeof role === "string" ? role : role(), timeNs };
  }

  override readData(address: number): number {
    if (address >= this.#ramStart || address < IO_START) {
      this.unset.read(address);
      return this.data[address] ?? 0;
    }
    const hook = this.readHooks[address];
    const value = hook === undefined ? this.data[address] : hook(address);
    if (address < RAMPZ || address > SREG) {
      this.#lastReadAddress = address;
      this.#lastReadCycle = this.cycles;
    }
    return value;
  }

  override writeData(address: number, value: number, mask = 0xff): void {
    const { data } = this;
    if (address < this.#ramStart) {
      // CBI takes two cycles on these chips, and avr8js counts one.
      if (mask !== 0xff && (value & mask) === 0) this.cycles++;
      const hook = this.writeHooks[address];
      if (hook !== undefined) {
        if (this.#isSetting[address] === 1 && data[address] === value) return;
        this.evidence.disturbed = true;
        if (hook(value, data[address], address, mask)) return;
      }
    } else this.unset.bits[address] = 0;
    data[address] = value;
  }

  override addClockEvent(callback: () => void, cycles: number): () => void {
    this.attentionCycle = Math.min(this.attentionCycle, this.cycles + cycles);
    return super.addClockEvent(callback, cycles);
  }

  override queueInterrupt(interrupt: Interrupt): void {
    this.attentionCycle = 0;
    super.queueInterrupt(interrupt);
  }

  override reset(): void {
    if (this.onReset) this.onReset();
    else super.reset();
  }

  fireDueEvents(): void {
    const queues = this as unknown as Queues;
    for (let event; (event = queues.nextClockEvent) && event.cycles <= this.cycles;) {
      queues.nextClockEvent = event.next;
      this.evidence.disturbed = true;
      event.callback();
    }
  }

  /** Enters the first of the interrupts that are pending. */
  enterInterrupt(): void {
    const interrupt = (this as unknown as Queues).pendingInterrupts[this.nextInterrupt];
    avrInterrupt(this, interrupt.address);
    // The datasheets give 4 cycles, or 5 with a three-byte PC. avr8js counts 2.
    this.cycles += this.pc22Bits ? 3 : 2;
    if (!interrupt.constant) this.clearInterrupt(interrupt);
    this.evidence.disturbed = true;
  }
}
