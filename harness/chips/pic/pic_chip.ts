// A running PIC: its core and peripherals in step, through interrupts, sleep and resets.

import { InputError } from "../../basics/errors.ts";
import { formatDuration } from "../../basics/units.ts";
import type { Board, Chip, FaultKind, Level, PowerOn, RegisterReading } from "../chip.ts";
import type { FirmwareImage } from "../firmware_image.ts";
import type { Core, CoreHost, Memories } from "./core.ts";
import { IdleLoops } from "./idle_loops.ts";
import { Interrupts } from "./interrupts.ts";
import { Pads } from "./pads.ts";
import type { Eusart } from "./peripherals/eusart.ts";
import type { BareChip } from "./peripherals/host.ts";
import type { Ports } from "./peripherals/ports.ts";
import type { Watchdog } from "./peripherals/watchdog.ts";
import type { Bit, RegisterMap } from "./register_map.ts";
import { hexAddress, Registers } from "./registers.ts";
import { Timeline } from "./timeline.ts";

/** The peripherals that the chip itself must reach. */
export interface Peripherals {
  readonly ports: Ports;
  readonly uarts: readonly Eusart[];
  readonly watchdog: Watchdog;
  /** While it is set, SLEEP stops the CPU and leaves the clock running. */
  readonly idleEnable: Bit;
  /** How long after power-on the first instruction runs. */
  readonly powerUpNs: number;
  /** Why the configuration cannot be run at all. */
  readonly obstacle?: string;
}

/** How to make one part. */
interface ChipDesign<C extends Core> {
  readonly map: RegisterMap;
  readonly memories: Memories;
  /** The fastest that its system clock may be. */
  readonly topHz: number;
  makeCore(host: CoreHost): C;
  /** `before` is data memory as a RESET instruction left it, and is absent at power-on. */
  makePeripherals(chip: BareChip, core: C, before?: Uint8Array): Peripherals;
}

const INTERRUPT_ENTRY_CYCLES = 2;

export class PicChip<C extends Core> implements Chip, CoreHost {
  readonly timeline = new Timeline();
  readonly memories: Memories;
  readonly image: FirmwareImage;
  readonly skipsLoops: boolean;
  readonly watchedPc: number;
  readonly core: C;
  readonly #board: Board;
  readonly #pads = new Pads();
  readonly #idleLoops: IdleLoops;
  #interrupts!: Interrupts;
  #peripherals!: Peripherals;
  /** `waking` runs one instruction before any interrupt is taken. */
  #state: "running" | "asleep" | "waking" | "resetting" | "failed" = "running";
  #isExecuting = false;
  #isPaused = false;
  #hasStrayed = false;

  constructor(private readonly design: ChipDesign<C>, private readonly setup: PowerOn) {
    this.#board = setup.board;
    this.memories = design.memories;
    this.image = setup.image;
    this.skipsLoops = setup.skipsLoops;
    this.watchedPc = setup.watchedAddress === undefined ? -1 : setup.watchedAddress >> 1;
    const core = this.core = design.makeCore(this);
    for (const address of core.ramAddresses()) {
      core.bytes[address] = setup.ramAtPowerOn(address);
      core.unset.bits[address] = 0xff;
    }
    this.#idleLoops = new IdleLoops(core, this.timeline);
    this.#start(true);
  }

  get nowNs(): number {
    return this.timeline.nowNs;
  }

  get pc(): number {
    return 2 * (this.core.pc - (this.#isExecuting ? 1 : 0));
  }

  get hasHalted(): boolean {
    const isAsleep = this.#state === "asleep";
    return (isAsleep || this.core.isStuck) && !this.#interrupts.isPossible(isAsleep) &&
      !this.#peripherals.watchdog.isRunning;
  }

  run(untilNs: number): void {
    const { timeline } = this;
    const { obstacle } = this.#peripherals;
    if (obstacle) this.fault("unmodelled", obstacle);
    this.#isPaused = false;
    timeline.stopAt(untilNs);
    while (timeline.now < timeline.stopCycle && !this.#isPaused && this.#state !== "failed") {
      if (timeline.nextAlarmCycle <= timeline.now) timeline.ringDueAlarms();
      else if (this.#state === "asleep") this.#doze();
      else if (this.#state === "resetting") this.#start(false);
      else this.#advance();
    }
  }

  pause(): void {
    this.#isPaused = true;
    this.timeline.endSlice();
  }

  drive(pin: number, level: Level | undefined): void {
    const { drivenLow } = this.#pads;
    const [port, mask] = [pin >> 3, 1 << (pin & 7)];
    drivenLow[port] = level === 0 ? drivenLow[port] | mask : drivenLow[port] & ~mask;
    this.timeline.isDisturbed = true;
    this.#peripherals.ports.all[port].sense();
  }

  setAnalog(pin: number, fraction: number): void {
    this.#pads.voltages[pin] = fraction;
  }

  serialArrived(): void {
    for (const uart of this.#peripherals.uarts) uart.listen();
  }

  callStack(): number[] {
    return this.core.returnAddresses().map((word) => 2 * word);
  }

  lastRegisterRead(): RegisterReading | undefined {
    return this.core.registers.lastRead();
  }

  entered(): void {
    this.timeline.isDisturbed = true;
    this.#board.entered(this.nowNs);
  }

  unsetRead(address: number): void {
    this.#board.unsetRead(address);
  }

  loopProbeReached(): void {
    this.#idleLoops.visit();
  }

  sleep(): void {
    // With a flag already up, SLEEP does nothing.
    if (this.#interrupts.wakes) return;
    const { watchdog, idleEnable } = this.#peripherals;
    this.#state = "asleep";
    this.core.notePower(false, true);
    watchdog.clear(true);
    this.timeline.setClockStopped(!this.core.registers.isSet(idleEnable));
  }

  clearWatchdog(): void {
    this.core.notePower(false, false);
    this.#peripherals.watchdog.clear();
  }

  returnFromInterrupt(): void {
    this.#interrupts.leave();
  }

  requestReset(): void {
    this.#state = "resetting";
    this.timeline.endSlice();
  }

  fault(kind: FaultKind, what: string): void {
    if (this.#state !== "failed") this.#board.fault(kind, what);
    this.#state = "failed";
    this.timeline.endSlice();
  }

  /** Takes an interrupt, or runs instructions up to the next thing that needs the chip. */
  #advance(): void {
    const { timeline, core } = this;
    const idleLoops = this.#idleLoops;
    const isWaking = this.#state === "waking";
    const request = isWaking ? undefined : this.#interrupts.request();
    if (request !== undefined) {
      this.#interrupts.enter(request);
      core.interrupt(request);
      timeline.isDisturbed = true;
      return timeline.pass(INTERRUPT_ENTRY_CYCLES);
    }
    this.#state = "running";
    if (this.skipsLoops && timeline.now >= idleLoops.nextMove) idleLoops.moveProbe();
    timeline.openSlice(
      isWaking ? timeline.now + 1 : this.skipsLoops ? idleLoops.nextMove : Infinity,
    );
    this.#isExecuting = true;
    core.execute();
    this.#isExecuting = false;
  }

  #doze(): void {
    const { timeline } = this;
    if (this.#interrupts.wakes) this.#wake();
    else timeline.pass(Math.min(timeline.stopCycle, timeline.nextAlarmCycle) - timeline.now);
  }

  #wake(): void {
    this.#state = "waking";
    this.#peripherals.watchdog.clear(false);
    this.timeline.setClockStopped(false);
  }

  #watchdogExpired(periodNs: number): void {
    if (this.#state !== "asleep") {
      const what = `the watchdog reset the chip, after ${formatDuration(periodNs)} with no CLRWDT`;
      return this.fault("watchdog", what);
    }
    this.core.notePower(true, true);
    this.#wake();
  }

  #start(isPowerOn: boolean): void {
    const { timeline, core, design, memories } = this;
    const [board, pads] = [this.#board, this.#pads];
    const before = isPowerOn ? undefined : core.bytes.slice();
    timeline.clear();
    pads.tonesHz.forEach((hz, pin) => hz > 0 && board.tone(pin, 0, this.nowNs));
    pads.tonesHz.fill(0);
    const registers = new Registers(design.map, core.bytes, timeline, (at) => this.#stray(at));
    const interrupts = new Interrupts(registers, timeline, (feature) => board.unmodelled(feature));
    core.reset(registers);
    const externalHz = (pll: number): number => this.#externalHz(pll);
    const chip = { board, registers, timeline, pads, interrupts, memories, externalHz };
    const { watchdog, powerUpNs } = this.#peripherals = design.makePeripherals(chip, core, before);
    this.#interrupts = interrupts;
    this.#state = "running";
    if (isPowerOn) timeline.pass(Math.ceil(powerUpNs / timeline.cycleNs));
    watchdog.onExpired = (periodNs) => this.#watchdogExpired(periodNs);
    watchdog.clear();
  }

  #externalHz(pll: number): number {
    const { clockHz, image } = this.setup;
    if (clockHz === undefined) {
      throw new InputError(
        image.name,
        "it runs the chip from a crystal or external clock, whose frequency is not in the file",
        `Give it with --cpu-clock, as in --cpu-clock 8MHz.${
          pll > 1 ? ` The chip's PLL multiplies it by ${pll}.` : ""
        }`,
      );
    }
    // A frequency that is too high for the PLL can only be what comes out of it.
    return clockHz * pll > this.design.topHz ? clockHz : clockHz * pll;
  }

  /** Once is enough: a stray pointer may write to hundreds of places. */
  #stray(address: number): void {
    if (this.#hasStrayed) return;
    this.#hasStrayed = true;
    this.#board.unmodelled(`a register at ${hexAddress(address)}, where this chip has none`);
  }
}
