// Runs an AVR's instructions: interrupts, sleep, the call stack, and the skipping of waiting loops.

import type { FaultKind, PowerOn } from "../chip.ts";
import { type LoopEvidence, type LoopingCore, LoopSkipper } from "../timing/loop_skipper.ts";
import { Translator } from "../translation/translator.ts";
import { runInstruction } from "./arithmetic.ts";
import { AvrMachine } from "./avr_machine.ts";
import type { AvrCpu } from "./cpu.ts";
import { AvrLoops } from "./loops.ts";
import {
  callLength,
  ERASED,
  isPush,
  JUMP_TO_ITSELF,
  RET,
  RETI,
  SEI,
  SLEEP,
  SPM,
} from "./opcodes.ts";

const SMCR = 0x53;
const SLEEP_ENABLE = 1;
const WAKE_UP_CYCLES = 4;
export const IDLE_MODE = 0;

interface Call {
  readonly returnAddress: number;
  readonly stackPointer: number;
}

export class AvrCore implements LoopingCore {
  readonly evidence: LoopEvidence;
  isAsleep = false;
  hasFaulted = false;
  /** Given SMCR's sleep mode, and `IDLE_MODE` on waking. */
  onSleepMode: (mode: number) => void = () => {};
  #endCycle = 0;
  #endNs = 0;
  /** One more instruction runs after SEI or RETI, before any interrupt. */
  #deferredCycle = -1;
  #calls: Call[] = [];
  #markedCalls: Call[] = [];
  #markedPc = 0;
  readonly #memory: Int32Array;
  readonly #markedMemory: Int32Array;
  /** 1 for each word of flash that needs more than avr8js does with it. */
  readonly #needsCare: Uint8Array;
  readonly #loops: AvrLoops;
  readonly #translator: Translator;
  readonly #skipper = new LoopSkipper(this);

  constructor(private readonly cpu: AvrCpu, private readonly setup: PowerOn) {
    this.evidence = cpu.evidence;
    this.#loops = new AvrLoops(cpu);
    this.#memory = new Int32Array(cpu.data.buffer);
    this.#markedMemory = this.#memory.slice();
    this.#needsCare = new Uint8Array(cpu.progMem.length);
    cpu.progMem.forEach((opcode, pc) => {
      const isSpecial = opcode === ERASED || opcode === SLEEP || opcode === SEI ||
        opcode === RETI || opcode === SPM || 2 * pc === setup.watchedAddress;
      const isTracked = callLength(opcode) > 0 || (setup.tracksCalls && opcode === RET);
      this.#needsCare[pc] = Number(isSpecial || isTracked || isPush(opcode));
    });
    const codeWords = setup.skipsLoops ? cpu.progMem.length : 0;
    this.#translator = new Translator(setup.image, new AvrMachine(cpu, setup), codeWords);
    cpu.skipsLoops = setup.skipsLoops;
    if (!setup.skipsLoops) this.#skipper.nextLook = Infinity;
  }

  get pc(): number {
    return this.cpu.pc;
  }

  get cycles(): number {
    return this.cpu.cycles;
  }

  get isRunning(): boolean {
    return this.cpu.cycles < this.#endCycle && !this.isAsleep;
  }

  get isStill(): boolean {
    return this.isAsleep || this.cpu.progMem[this.cpu.pc] === JUMP_TO_ITSELF;
  }

  get quietUntil(): number {
    const { cpu } = this;
    if (cpu.nextInterrupt >= 0 && cpu.interruptsEnabled) return 0;
    return Math.min(this.#endCycle, cpu.nextEventCycle);
  }

  run(untilNs: number): void {
    const { cpu } = this;
    if (this.hasFaulted) return;
    this.#endNs = untilNs;
    this.#endCycle = cpu.clock.cycleAt(untilNs);
    while (cpu.cycles < this.#endCycle) {
      if (this.isAsleep || cpu.nextInterrupt >= 0) this.step();
      else if (cpu.cycles >= this.#skipper.nextLook) this.#skipper.look();
      else this.#runUndisturbed();
    }
  }

  pause(): void {
    this.#endCycle = this.#endNs = this.cpu.attentionCycle = 0;
  }

  setFrequency(hz: number): void {
    const { cpu } = this;
    cpu.clock.setFrequency(hz, cpu.cycles);
    this.#endCycle = cpu.clock.cycleAt(this.#endNs);
    cpu.attentionCycle = 0;
  }

  fault(kind: FaultKind, what: string): void {
    if (!this.hasFaulted) this.setup.board.fault(kind, what);
    this.hasFaulted = true;
    this.pause();
  }

  callStack(): number[] {
    return this.#calls.map(({ returnAddress }) => returnAddress).reverse();
  }

  step(): void {
    const { cpu } = this;
    const isInterrupted = cpu.nextInterrupt >= 0 && cpu.interruptsEnabled &&
      cpu.cycles !== this.#deferredCycle;
    if (isInterrupted) this.#enterInterrupt();
    else if (this.isAsleep) cpu.cycles = Math.min(this.#endCycle, cpu.nextEventCycle);
    else this.execute();
    cpu.fireDueEvents();
  }

  execute(): void {
    const { cpu } = this;
    if (this.#needsCare[cpu.pc] === 0) runInstruction(cpu);
    else this.#executeWithCare();
  }

  setCycles(cycles: number): void {
    this.cpu.cycles = cycles;
  }

  pass(cycles: number): void {
    this.cpu.cycles += cycles;
  }

  outcome(pc: number): number {
    return this.#loops.outcome(pc);
  }

  skipCountdown(): number {
    return this.#loops.skipCountdown(this.quietUntil);
  }

  mark(): void {
    this.#markedMemory.set(this.#memory);
    this.#markedPc = this.cpu.pc;
    if (this.setup.tracksCalls) this.#markedCalls = this.#calls.slice();
  }

  isAsMarked(): boolean {
    const memory = this.#memory;
    const marked = this.#markedMemory;
    for (let at = 0; at < memory.length; at++) if (memory[at] !== marked[at]) return false;
    return true;
  }

  rewind(): void {
    this.#memory.set(this.#markedMemory);
    this.cpu.pc = this.#markedPc;
    if (this.setup.tracksCalls) this.#calls = this.#markedCalls.slice();
  }

  unmark(): void {}

  #runUndisturbed(): void {
    const { cpu } = this;
    cpu.attentionCycle = Math.min(this.#endCycle, cpu.nextEventCycle, this.#skipper.nextLook);
    const translator = this.#translator;
    do {
      const startCycle = cpu.cycles;
      translator.run();
      if (cpu.cycles >= cpu.attentionCycle && cpu.cycles > startCycle) break;
      this.execute();
    } while (cpu.cycles < cpu.attentionCycle);
    cpu.attentionCycle = 0;
    cpu.fireDueEvents();
  }

  #enterInterrupt(): void {
    const { cpu } = this;
    if (this.isAsleep) {
      this.isAsleep = false;
      this.onSleepMode(IDLE_MODE);
      cpu.cycles += WAKE_UP_CYCLES;
    }
    const returnAddress = 2 * cpu.pc;
    if (this.#hasNoStackLeft()) return;
    cpu.enterInterrupt();
    if (this.setup.tracksCalls) this.#calls.push({ returnAddress, stackPointer: cpu.SP });
  }

  #executeWithCare(): void {
    const { cpu, setup } = this;
    const { pc } = cpu;
    const opcode = cpu.progMem[pc];
    if (opcode === undefined) {
      cpu.pc = 0;
      return this.fault("stack", "it returned with nothing on the stack");
    }
    if (isPush(opcode)) cpu.unset.bits[cpu.SP] = 0;
    if (opcode === ERASED) return this.fault("blank-flash", "it ran into blank flash");
    if (callLength(opcode) > 0 && this.#hasNoStackLeft()) return;
    if (2 * pc === setup.watchedAddress) {
      this.evidence.disturbed = true;
      setup.board.entered(cpu.nowNs);
    }
    runInstruction(cpu);
    if (opcode === SEI || opcode === RETI) this.#deferredCycle = cpu.cycles;
    else if (opcode === SPM) setup.board.unmodelled("writing to flash with SPM");
    else if (opcode === SLEEP && cpu.data[SMCR] & SLEEP_ENABLE) {
      this.isAsleep = this.evidence.disturbed = true;
      cpu.attentionCycle = 0;
      this.onSleepMode(cpu.data[SMCR] >> 1 & 7);
    }
    if (setup.tracksCalls) this.#trackCall(pc, opcode);
  }

  /** A large frame can take the stack pointer past 0, to beyond the end of RAM. */
  #hasNoStackLeft(): boolean {
    const { SP, part, data } = this.cpu;
    if (SP >= part.ramStart && SP < data.length) return false;
    this.fault("stack", "the stack outgrew the RAM");
    return true;
  }

  /** A return drops every call below the stack pointer, which also follows a `longjmp`. */
  #trackCall(pc: number, opcode: number): void {
    const calls = this.#calls;
    const stackPointer = this.cpu.SP;
    const length = callLength(opcode);
    if (length === 0 && opcode !== RET && opcode !== RETI) return;
    const lowestKept = stackPointer + (length === 0 ? 0 : 1);
    while (calls.length > 0 && calls[calls.length - 1].stackPointer < lowestKept) calls.pop();
    if (length > 0) calls.push({ returnAddress: 2 * (pc + length), stackPointer });
  }
}
