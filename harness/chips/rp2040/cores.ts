// Shares the clock between the RP2040's two cores.
//
// While one is dormant, the other runs alone and at full speed. While both are awake, the one that
// is behind goes next, so that peripherals hear of everything in order of time.

import type { FaultKind, PowerOn } from "../chip.ts";
import type { Bus } from "./bus.ts";
import { ArmCore, type Surroundings } from "./core.ts";
import { newProcessor } from "./processor.ts";

/** Those that peripherals raise. The rest are each core's own. */
const HARDWARE_INTERRUPTS = 2 ** 26 - 1;

/** Where the second core starts. */
export interface Launch {
  readonly vectorTable: number;
  readonly stackPointer: number;
  readonly entry: number;
  readonly returnAddress: number;
}

export class Cores {
  /** It runs the instruction in progress, or else the next. */
  current: ArmCore;
  readonly #first: ArmCore;
  #other: ArmCore | undefined;
  /** When the other's next instruction may start. */
  #otherCycle = 0;
  #isPaused = false;
  #hasFaulted = false;
  readonly #surroundings: Surroundings;

  constructor(
    private readonly bus: Bus,
    private readonly setup: PowerOn,
    background: Omit<Surroundings, "isOtherAwake">,
  ) {
    this.#surroundings = { ...background, isOtherAwake: () => this.#other?.isAwake === true };
    this.#first = this.current = new ArmCore(bus, bus.processor, setup, this.#surroundings);
    bus.skipsPolling = setup.skipsLoops;
    bus.onFault = (kind, what) => this.fault(kind, what);
    bus.onFlashWritten = () => this.#all.forEach((core) => core.forgetCode());
    bus.addClockListener((hz) => {
      bus.clock.time.setFrequency(hz, bus.clock.cycles);
      this.current.clockChanged();
    });
  }

  get isSecondRunning(): boolean {
    return this.#all.some((core) => core !== this.#first && !core.hasExited);
  }

  get haveExited(): boolean {
    return this.#all.every(({ hasExited }) => hasExited);
  }

  get areStill(): boolean {
    return !this.#hasFaulted && this.current.isStill && !this.#other?.isAwake;
  }

  get #all(): ArmCore[] {
    return this.#other ? [this.current, this.#other] : [this.current];
  }

  run(untilNs: number): void {
    const { clock } = this.bus;
    this.#isPaused = this.#hasFaulted;
    while (!this.#isPaused && clock.nanos < untilNs) {
      if (this.#other?.isAwake) this.#takeTurn();
      else this.current.run(untilNs);
    }
  }

  pause(): void {
    this.#isPaused = true;
    this.current.pause();
  }

  fault(kind: FaultKind, what: string): void {
    if (!this.#hasFaulted) this.setup.board.fault(kind, what);
    this.#hasFaulted = true;
    this.pause();
  }

  /** SEV, which both cores hear. */
  sendEvent(): void {
    for (const core of this.#all) core.receiveEvent();
    if (this.#other) this.bus.attend();
  }

  /** Only the first core may call it. */
  launchSecond({ vectorTable, stackPointer, entry, returnAddress }: Launch): void {
    const { bus } = this;
    this.stopSecond();
    const processor = newProcessor(bus, 1);
    Object.assign(processor.cpu, {
      VTOR: vectorTable,
      SP: stackPointer,
      PC: entry & ~1,
      LR: returnAddress,
      pendingInterrupts: bus.core.pendingInterrupts & HARDWARE_INTERRUPTS,
    });
    bus.processors.push(processor);
    this.#other = new ArmCore(bus, processor, this.setup, this.#surroundings);
    this.#otherCycle = 0;
    bus.attend();
  }

  stopSecond(): void {
    if (this.current !== this.#first) return this.current.exit();
    this.bus.processors.splice(1)[0]?.ppb.reset();
    this.#other = undefined;
  }

  #takeTurn(): void {
    const { bus, current } = this;
    const { clock } = bus;
    const otherCycle = this.#otherCycle = Math.max(this.#otherCycle, clock.cycles);
    const isAwake = current.isAwake;
    if (isAwake) current.takeTurn();
    if (this.#other && (!isAwake || otherCycle < clock.cycles)) {
      [this.current, this.#other] = [this.#other, current];
      bus.use(this.current.processor);
      this.#otherCycle = clock.cycles;
      clock.cycles = otherCycle;
    }
    clock.fireDueAlarms();
  }
}
