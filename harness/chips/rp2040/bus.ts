// The RP2040's address map: memory on a short path, and each block of registers behind a handler.

import { type BasePeripheral, RP2040 } from "rp2040js";
import type { Board, FaultKind, RegisterReading } from "../chip.ts";
import type { LoopEvidence } from "../timing/loop_skipper.ts";
import { UnsetRam } from "../unset_ram.ts";
import type { AlarmClock } from "./alarm_clock.ts";
import { newProcessor, type Processor } from "./processor.ts";
import { pollingTurnCycles } from "./readings.ts";

export const FLASH_START = 0x10000000;
export const RAM_START = 0x20000000;
export const RAM_BYTES = 264 * 1024;
export const SIO_BASE = 0xd0000000;
export const FLASH_MASK = 0xffffff;
const USB_RAM_START = 0x50100000;

/** A peripheral's registers. */
export interface Block {
  readonly name: string;
  readonly role: RegisterReading["role"];
  /** Whether it is a status that only alarms change, and that firmware waits on for each word. */
  isPolled(offset: number): boolean;
  /** It tells the loop skipper's evidence how long the value lasts, or that reading has an effect. */
  read(offset: number): number;
  /** `alias` is 0 for a plain write, then XOR, set and clear. */
  write(offset: number, value: number, alias: number): void;
}

interface BlockHandlers extends Partial<Block> {
  /** One of ours, whose readings tell the evidence what they must. */
  readonly model?: BasePeripheral;
}

export const hex = (value: number): string => `0x${(value >>> 0).toString(16).padStart(8, "0")}`;

/** The flash shows four times, with different uses of the cache. */
const isInFlash = (address: number) => address >>> 26 === FLASH_START >>> 26;

/** Blocks are at least 16 KB apart. */
const keyOf = (address: number) => address >>> 14;

export class Bus extends RP2040 {
  declare readonly clock: AlarmClock;
  /** The CPU of `processor`. */
  declare core: RP2040["core"];
  /** That of the core whose turn it is. */
  processor: Processor;
  /** Those that have been started. */
  readonly processors: Processor[];
  /** Every instruction is fetched through this, so it takes the shortest way. */
  readonly fetch: (address: number) => number;
  readonly evidence: LoopEvidence;
  onFault: (kind: FaultKind, what: string) => void = () => {};
  onFlashWritten: () => void = () => {};
  /** While it is set, it keeps the first value of each word of RAM that is written. */
  journal: Map<number, number> | undefined = undefined;
  skipsPolling = false;
  readonly ramWords: Int32Array = new Int32Array(this.sram.buffer);
  readonly unset: UnsetRam = new UnsetRam(RAM_BYTES, (at) => this.board.unsetRead(RAM_START + at));
  readonly #unsetWords = new Int32Array(this.unset.bits.buffer);
  readonly #unsetHalves = new Uint16Array(this.unset.bits.buffer);
  readonly #ramHalves = new Uint16Array(this.sram.buffer);
  readonly #flashWords = new Int32Array(this.flash.buffer);
  readonly #blocks: (Block | undefined)[] = [undefined];
  readonly #blockIndexes = new Uint8Array(keyOf(~0) + 1);
  #lastReadAddress = 0;
  #lastReadCycle = 0;

  constructor(clock: AlarmClock, readonly board: Board) {
    super(clock);
    this.evidence = clock.evidence;
    this.flash.fill(0xff);
    // Ours takes its place, but until it is reset its counters run.
    this.pwm.reset();
    const { flash16 } = this;
    this.fetch = (address) =>
      (address & 0xff000001) === FLASH_START
        ? flash16[(address & FLASH_MASK) >> 1]
        : this.readUint16(address);
    this.processor = newProcessor(this, 0);
    this.processors = [this.processor];
    this.use(this.processor);
  }

  /** Of any core. */
  get enabledInterrupts(): number {
    const [first, second] = this.processors;
    return first.cpu.enabledInterrupts | (second?.cpu.enabledInterrupts ?? 0);
  }

  use(processor: Processor): void {
    this.processor = processor;
    this.core = processor.cpu;
  }

  /** Ends the core's run after this instruction, since the other core may have work now. */
  attend(): void {
    this.evidence.disturbed = true;
    this.clock.attentionCycle = 0;
  }

  override setInterrupt(number: number, isRaised: boolean): void {
    // The library calls it as it is being built.
    const { processors = [] } = this;
    for (let index = 0; index < processors.length; index++) {
      const { cpu } = processors[index];
      cpu.setInterrupt(number, isRaised);
      if (isRaised && cpu !== this.core && cpu.enabledInterrupts >> number & 1) this.attend();
    }
  }

  /** The library's runs before this class has its fields. The boot ROM starts the core instead. */
  override reset(): void {}

  /** What `handlers` leaves out is done by rp2040js's model of the block, if it has one. */
  attach(base: number, name: string, handlers: BlockHandlers = {}): void {
    const model = handlers.model ?? this.findPeripheral(base);
    const {
      role = "other",
      isPolled = () => false,
      read = handlers.model
        ? (offset) => model.readUint32(offset)
        : (offset) => this.changing(model.readUint32(offset)),
      write = (offset, value, alias) => model.writeUint32Atomic(offset, value, alias),
    } = handlers;
    this.#blockIndexes[keyOf(base)] = this.#blocks.push({ name, role, isPolled, read, write }) - 1;
  }

  /** Gives back a value that the next reading need not repeat. */
  changing(value: number): number {
    this.evidence.disturbed = true;
    return value;
  }

  /** Takes the board's answer to a reading. */
  boardSteadyUntil(timeNs: number): void {
    this.evidence.readsBoard = true;
    this.clock.noteSteadyUntil(timeNs);
  }

  lastRegisterRead(): RegisterReading | undefined {
    const address = this.#lastReadAddress >>> 0;
    const block = this.#blockAt(address);
    if (!block) return undefined;
    const timeNs = this.clock.time.nsAt(this.#lastReadCycle);
    if (address === SIO_BASE + 4) return { name: "GPIO_IN", role: "input", timeNs };
    // The other core may be waiting for a person.
    if (address === SIO_BASE + 0x50) return { name: "FIFO_ST", role: "input", timeNs };
    return { name: `${block.name} (${hex(address)})`, role: block.role, timeNs };
  }

  override readUint32(address: number): number {
    const inRam = (address - RAM_START) >>> 0;
    if ((address & 3) !== 0) return this.#misaligned(address);
    if (inRam < RAM_BYTES) {
      if (this.#unsetWords[inRam >> 2] !== 0) this.unset.readRange(inRam, 4);
      return this.ramWords[inRam >> 2] >>> 0;
    }
    if (isInFlash(address)) {
      return this.#flashWords[(address & FLASH_MASK) >> 2] >>> 0;
    }
    return this.#readElsewhere(address | 0) >>> 0;
  }

  override readUint16(address: number): number {
    if ((address & 0xfc000001) === FLASH_START) return this.flash16[(address & FLASH_MASK) >> 1];
    if ((address & 1) !== 0) return this.#misaligned(address);
    const inRam = (address - RAM_START) >>> 0;
    if (inRam < RAM_BYTES) {
      if (this.#unsetHalves[inRam >> 1] !== 0) this.unset.readRange(inRam, 2);
      return this.#ramHalves[inRam >> 1];
    }
    return this.#readElsewhere(address & ~3) >>> 8 * (address & 2) & 0xffff;
  }

  override readUint8(address: number): number {
    const inRam = (address - RAM_START) >>> 0;
    if (inRam < RAM_BYTES) {
      this.unset.read(inRam);
      return this.sram[inRam];
    }
    if (isInFlash(address)) return this.flash[address & FLASH_MASK];
    return this.#readElsewhere(address & ~3) >>> 8 * (address & 3) & 0xff;
  }

  override writeUint32(address: number, value: number): void {
    const inRam = (address - RAM_START) >>> 0;
    if ((address & 3) !== 0) this.#misaligned(address);
    else if (inRam >= RAM_BYTES) this.#writeElsewhere(address | 0, value >>> 0, ~0);
    else {
      if (this.journal) this.#note(inRam >> 2);
      this.ramWords[inRam >> 2] = value;
      this.#unsetWords[inRam >> 2] = 0;
    }
  }

  override writeUint16(address: number, value: number): void {
    const inRam = (address - RAM_START) >>> 0;
    if ((address & 1) !== 0) this.#misaligned(address);
    else if (inRam >= RAM_BYTES) {
      this.#writeElsewhere(address & ~3, (value & 0xffff) * 0x10001, 0xffff << 8 * (address & 2));
    } else {
      if (this.journal) this.#note(inRam >> 2);
      this.#ramHalves[inRam >> 1] = value;
      this.#unsetHalves[inRam >> 1] = 0;
    }
  }

  override writeUint8(address: number, value: number): void {
    const inRam = (address - RAM_START) >>> 0;
    if (inRam >= RAM_BYTES) {
      this.#writeElsewhere(address & ~3, (value & 0xff) * 0x1010101, 0xff << 8 * (address & 3));
    } else {
      if (this.journal) this.#note(inRam >> 2);
      this.sram[inRam] = value;
      this.unset.bits[inRam] = 0;
    }
  }

  #blockAt(address: number): Block | undefined {
    return this.#blocks[this.#blockIndexes[keyOf(address)]];
  }

  #note(word: number): void {
    if (!this.journal!.has(word)) this.journal!.set(word, this.ramWords[word]);
  }

  #misaligned(address: number): number {
    this.onFault("exception", `a misaligned access to ${hex(address)} caused a hard fault`);
    return 0;
  }

  #readElsewhere(address: number): number {
    const block = this.#blockAt(address);
    if (block) {
      const { clock } = this;
      if (!clock.isCoreAtWork) return block.read(address & 0xfff);
      clock.fireDueAlarms();
      let value = block.read(address & 0xfff) | 0;
      if (this.skipsPolling && block.isPolled(address & 0xfff)) {
        value = this.#pollOn(block, address, value);
      }
      this.#lastReadAddress = address;
      this.#lastReadCycle = clock.cycles;
      return value;
    }
    if (address >>> 2 < this.bootrom.length) return this.bootrom[address >> 2];
    if (address >>> 12 === USB_RAM_START >>> 12) {
      return this.usbDPRAMView.getUint32(address & 0xfff, true);
    }
    this.onFault("exception", `reading ${hex(address)}, where nothing is, caused a hard fault`);
    return 0;
  }

  /** Skips the turns of a loop that waits on this register, and gives what the last of them reads. */
  #pollOn(block: Block, address: number, value: number): number {
    const { clock } = this;
    for (let turnCycles; (turnCycles = pollingTurnCycles(this, address, value)) > 0;) {
      const turns = Math.min(
        Math.ceil((clock.nextAlarmCycle - clock.cycles) / turnCycles),
        Math.ceil((clock.attentionCycle - clock.cycles) / turnCycles) - 1,
      );
      if (turns < 1) break;
      clock.cycles += turns * turnCycles;
      clock.fireDueAlarms();
      value = block.read(address & 0xfff) | 0;
    }
    return value;
  }

  /** A register takes a narrow write as a whole word of copies. Memory takes only `lanes`. */
  #writeElsewhere(address: number, value: number, lanes: number): void {
    const block = this.#blockAt(address);
    this.clock.fireDueAlarms();
    // The SIO block judges its own writes: an idle loop may well take a spinlock.
    if (address >>> 28 !== SIO_BASE >>> 28 && this.clock.isCoreAtWork) {
      this.evidence.disturbed = true;
    }
    if (block) block.write(address & 0xfff, value, address >> 12 & 3);
    else if (address >>> 12 === USB_RAM_START >>> 12) {
      const old = this.usbDPRAMView.getUint32(address & 0xfff, true);
      super.writeUint32(address, ((old & ~lanes) | (value & lanes)) >>> 0);
    } else if (address >>> 2 >= this.bootrom.length && !isInFlash(address)) {
      this.onFault("exception", `writing ${hex(address)}, where nothing is, caused a hard fault`);
    }
  }
}
