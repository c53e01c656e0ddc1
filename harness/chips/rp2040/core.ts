// Runs one of the RP2040's cores: exceptions, sleep, and the skipping of waiting loops.

import type { PowerOn } from "../chip.ts";
import { type LoopEvidence, type LoopingCore, LoopSkipper } from "../timing/loop_skipper.ts";
import { Translator } from "../translation/translator.ts";
import type { AlarmClock } from "./alarm_clock.ts";
import { type Bus, FLASH_START, RAM_START } from "./bus.ts";
import { CallTracker } from "./call_tracker.ts";
import { outcome, skipCountdown } from "./loops.ts";
import type { Processor } from "./processor.ts";
import { PC, SP } from "./thumb_arithmetic.ts";
import { ThumbMachine } from "./thumb_machine.ts";

const JUMP_TO_ITSELF = 0xe7fe;
const WFE = 0xbf20;
/** How far a core that only computes may get ahead of the other: 2 us. */
const LEAD_CYCLES = 256;
/** From Arm's manual. rp2040js counts none. */
const EXCEPTION_ENTRY_CYCLES = 15;
const EXCEPTION_RETURN_CYCLES = 10;

/** What else goes on: the other core, and the data that SPI, DMA and PIO move. */
export interface Surroundings {
  isOtherAwake(): boolean;
  /** The cycle before which firmware can notice nothing of those three, unless it reads their registers. */
  unseenUntil(): number;
  /** Whether they could notice what it writes to RAM. */
  readsMemory(): boolean;
}

export class ArmCore implements LoopingCore {
  readonly evidence: LoopEvidence;
  isAsleep = false;
  /** It has returned from `main`, or from the function at which it was started. */
  hasExited = false;
  readonly tracker: CallTracker = new CallTracker();
  readonly #cpu: Bus["core"];
  readonly #clock: AlarmClock;
  readonly #skipper = new LoopSkipper(this);
  readonly #translator: Translator;
  /** Its regions decide how the cores interleave, so they must be the same in every run. */
  #besideOther: Translator | undefined;
  readonly #codeHalves: number;
  readonly #watchedAddress: number;
  readonly #tracksCalls: boolean;
  #endCycle = 0;
  #endNs = 0;
  #isExecuting = false;
  #hasLeftException = false;
  readonly #journal = new Map<number, number>();
  readonly #markedRegisters = new Uint32Array(16);
  #marked = { flags: 0, isMasked: false, hasEvent: false, spinLocks: 0, calls: this.tracker.calls };

  constructor(
    private readonly bus: Bus,
    readonly processor: Processor,
    private readonly setup: PowerOn,
    private readonly surroundings: Surroundings,
  ) {
    this.evidence = bus.evidence;
    this.#cpu = processor.cpu;
    this.#clock = bus.clock;
    this.#watchedAddress = setup.watchedAddress === undefined ? -1 : setup.watchedAddress & ~1;
    this.#tracksCalls = setup.tracksCalls;
    if (!setup.skipsLoops) this.#skipper.nextLook = Infinity;
    const last = setup.image.segments.findLast(({ address }) => address < RAM_START);
    this.#codeHalves = last ? last.address + last.bytes.length - FLASH_START >> 1 : 0;
    this.#translator = this.#newTranslator(setup.tracksCalls, setup.skipsLoops);
    this.#followExceptions();
  }

  get pc(): number {
    return this.#cpu.registers[PC];
  }

  /** Of the instruction in progress, which rp2040js's PC has passed, or else of the next. */
  get instructionPc(): number {
    return this.#isExecuting ? this.pc - 2 : this.pc;
  }

  get cycles(): number {
    return this.#clock.cycles;
  }

  get isRunning(): boolean {
    return this.#clock.cycles < this.#endCycle && !this.isAsleep &&
      !this.surroundings.isOtherAwake();
  }

  /** Only an interrupt or an event can move it. */
  get isStill(): boolean {
    return this.isAsleep || this.bus.fetch(this.pc & ~1) === JUMP_TO_ITSELF;
  }

  get isAwake(): boolean {
    return !this.hasExited && (!this.isStill || this.#hasPendingInterrupt());
  }

  get quietUntil(): number {
    return this.#cpu.interruptsUpdated && this.#hasPendingInterrupt() ? 0 : this.#nextNoticedCycle;
  }

  get #nextNoticedCycle(): number {
    const clock = this.#clock;
    const background = Math.max(clock.nextAlarmCycle, this.surroundings.unseenUntil());
    return Math.min(this.#endCycle, clock.nextForegroundCycle, background);
  }

  /** It also ends as the other core wakes. */
  run(untilNs: number): void {
    const clock = this.#clock;
    this.#endNs = untilNs;
    this.#endCycle = clock.time.cycleAt(untilNs);
    while (clock.cycles < this.#endCycle && !this.surroundings.isOtherAwake()) {
      if (this.isAsleep || this.#cpu.interruptsUpdated) this.step();
      else if (clock.cycles >= this.#skipper.nextLook) this.#skipper.look();
      else this.#runUndisturbed();
    }
  }

  pause(): void {
    this.#endCycle = this.#endNs = this.#clock.attentionCycle = 0;
  }

  clockChanged(): void {
    this.#endCycle = this.#clock.time.cycleAt(this.#endNs);
    this.#clock.attentionCycle = 0;
  }

  forgetCode(): void {
    this.#translator.forget();
    this.#besideOther?.forget();
  }

  receiveEvent(): void {
    const isWaiting = this.isAsleep && !this.hasExited && this.bus.fetch(this.pc - 2 & ~1) === WFE;
    if (isWaiting) this.isAsleep = false;
    else this.#cpu.eventRegistered = true;
  }

  /** Beside a core that is awake too: one instruction, or a few that only compute. It fires no alarm. */
  takeTurn(): void {
    const clock = this.#clock;
    const { cycles } = clock;
    clock.defersBackground = false;
    if (!this.isAsleep && !(this.#cpu.interruptsUpdated && this.#hasPendingInterrupt())) {
      clock.attentionCycle = Math.min(cycles + LEAD_CYCLES, clock.nextForegroundCycle);
      (this.#besideOther ??= this.#newTranslator(true, true)).run();
      clock.attentionCycle = 0;
    }
    if (clock.cycles === cycles) this.#interruptOrExecute();
    this.#noteSleep();
  }

  exit(): void {
    this.hasExited = this.#cpu.waiting = true;
  }

  step(): void {
    const clock = this.#clock;
    if (this.isAsleep && (this.hasExited || !this.#hasPendingInterrupt())) {
      clock.cycles = Math.max(this.#nextNoticedCycle, clock.cycles + 1);
    } else this.#interruptOrExecute();
    this.#finishInstruction();
  }

  execute(): void {
    const cpu = this.#cpu;
    const { pc } = this;
    if (pc === this.#watchedAddress) {
      this.#clock.fireDueAlarms();
      this.evidence.disturbed = true;
      this.setup.board.entered(this.#clock.nanos);
    }
    this.#isExecuting = true;
    const cycles = this.#tracksCalls ? this.#executeTracked(pc) : cpu.executeInstruction();
    this.#isExecuting = false;
    this.#clock.cycles += cycles;
  }

  setCycles(cycles: number): void {
    this.#clock.cycles = cycles;
  }

  pass(cycles: number): void {
    this.#clock.cycles += cycles;
    this.#clock.fireDueAlarms();
  }

  outcome(pc: number): number {
    return outcome(this.bus, pc);
  }

  skipCountdown(): number {
    return skipCountdown(this.bus, this.pc, this.#quietUntil);
  }

  readonly #quietUntil = (): number => this.quietUntil;

  mark(): void {
    const cpu = this.#cpu;
    if (this.#journal.size > 0) this.#journal.clear();
    this.bus.journal = this.#journal;
    this.#markedRegisters.set(cpu.registers);
    this.#marked = {
      flags: cpu.APSR,
      isMasked: cpu.PM,
      hasEvent: cpu.eventRegistered,
      spinLocks: this.bus.sio.spinLock,
      calls: this.#tracksCalls ? this.tracker.calls.slice() : this.tracker.calls,
    };
  }

  isAsMarked(): boolean {
    const cpu = this.#cpu;
    const { flags, isMasked, hasEvent, spinLocks } = this.#marked;
    for (let n = 0; n < 16; n++) if (cpu.registers[n] !== this.#markedRegisters[n]) return false;
    for (const [word, value] of this.#journal) if (this.bus.ramWords[word] !== value) return false;
    return cpu.APSR === flags && cpu.PM === isMasked && cpu.eventRegistered === hasEvent &&
      this.bus.sio.spinLock === spinLocks;
  }

  rewind(): void {
    const cpu = this.#cpu;
    const marked = this.#marked;
    cpu.registers.set(this.#markedRegisters);
    for (const [word, value] of this.#journal) this.bus.ramWords[word] = value;
    cpu.APSR = marked.flags;
    cpu.PM = marked.isMasked;
    this.bus.sio.spinLock = marked.spinLocks;
    this.tracker.calls = marked.calls.slice();
  }

  unmark(): void {
    this.bus.journal = undefined;
  }

  #newTranslator(tracksCalls: boolean, isUsed: boolean): Translator {
    const { bus, setup } = this;
    const machine = new ThumbMachine(bus, this.#cpu, { ...setup, tracksCalls });
    return new Translator(setup.image, machine, isUsed ? this.#codeHalves : 0);
  }

  #interruptOrExecute(): void {
    const cpu = this.#cpu;
    this.isAsleep = false;
    if (!cpu.interruptsUpdated || !cpu.checkForInterrupts()) this.execute();
  }

  #runUndisturbed(): void {
    const cpu = this.#cpu;
    const clock = this.#clock;
    const { surroundings } = this;
    // A call stack must be that of the moment at which a word is sent.
    const defers = clock.defersBackground = this.setup.skipsLoops && !this.#tracksCalls &&
      !surroundings.readsMemory() && surroundings.unseenUntil() === Infinity;
    const alarmCycle = defers ? clock.nextForegroundCycle : clock.nextAlarmCycle;
    clock.attentionCycle = Math.min(this.#endCycle, alarmCycle, this.#skipper.nextLook);
    const isPlain = !this.#tracksCalls && this.#watchedAddress < 0;
    this.#isExecuting = isPlain;
    const translator = this.#translator;
    do {
      const startCycle = clock.cycles;
      translator.run();
      if (clock.cycles >= clock.attentionCycle && clock.cycles > startCycle) break;
      if (isPlain) {
        const cycles = cpu.executeInstruction();
        clock.cycles += cycles;
      } else this.execute();
    } while (clock.cycles < clock.attentionCycle && !cpu.interruptsUpdated && !cpu.waiting);
    this.#isExecuting = false;
    clock.attentionCycle = 0;
    this.#finishInstruction();
  }

  #finishInstruction(): void {
    this.#noteSleep();
    this.#clock.fireDueAlarms();
  }

  /** Sleep is kept here: a waiting core of rp2040js takes interrupts even while they are masked. */
  #noteSleep(): void {
    if (this.#cpu.waiting) {
      this.#cpu.waiting = false;
      this.isAsleep = this.evidence.disturbed = true;
    }
  }

  #hasPendingInterrupt(): boolean {
    const cpu = this.#cpu;
    return (cpu.pendingInterrupts & cpu.enabledInterrupts) !== 0 || cpu.pendingSystick ||
      cpu.pendingPendSV;
  }

  #executeTracked(pc: number): number {
    const cpu = this.#cpu;
    const opcode = this.bus.readUint16(pc);
    const cycles = cpu.executeInstruction();
    if (!this.#hasLeftException) this.tracker.executed(opcode, this.pc, cpu.registers[SP]);
    this.#hasLeftException = false;
    return cycles;
  }

  #followExceptions(): void {
    const cpu = this.#cpu;
    const { tracker } = this;
    const [enter, leave] = [cpu.exceptionEntry.bind(cpu), cpu.exceptionReturn.bind(cpu)];
    cpu.exceptionEntry = (number) => {
      if (this.#tracksCalls) tracker.called(cpu.PC, cpu.SP, true);
      enter(number);
      cpu.PC &= ~1;
      this.#clock.cycles += EXCEPTION_ENTRY_CYCLES;
      this.evidence.disturbed = true;
    };
    cpu.exceptionReturn = (code) => {
      leave(code);
      tracker.leftException();
      this.#clock.cycles += EXCEPTION_RETURN_CYCLES;
      this.#hasLeftException = this.evidence.disturbed = true;
    };
    if (this.#tracksCalls) cpu.blTaken = () => tracker.called(cpu.LR & ~1, cpu.SP, false);
  }
}
