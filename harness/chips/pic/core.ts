// What the PIC16 and PIC18 cores share: compiled blocks of code, and the return stack.

import type { FaultKind } from "../chip.ts";
import type { FirmwareImage } from "../firmware_image.ts";
import { functionFor } from "../translation/translator.ts";
import { UnsetRam } from "../unset_ram.ts";
import { BlockWriter } from "./block_writer.ts";
import type { LoopingCore } from "./idle_loops.ts";
import type { Request } from "./interrupts.ts";
import type { Registers } from "./registers.ts";
import type { Timeline } from "./timeline.ts";

/** What lasts through a reset. */
export interface Memories {
  /** In words. */
  readonly flash: Uint16Array;
  readonly eeprom: Uint8Array;
  /** The user IDs and configuration, by their address in a .hex file. */
  readonly settings: Map<number, number>;
}

/** What `BlockWriter`'s text becomes. */
type BlockFunction = (core: Core, bytes: Uint8Array, timeline: Timeline) => number;

/** The rest of the chip, as a core sees it. */
export interface CoreHost {
  readonly timeline: Timeline;
  readonly memories: Memories;
  readonly image: FirmwareImage;
  readonly skipsLoops: boolean;
  /** The word address for `entered`, or -1. */
  readonly watchedPc: number;
  entered(): void;
  unsetRead(address: number): void;
  loopProbeReached(): void;
  sleep(): void;
  clearWatchdog(): void;
  returnFromInterrupt(): void;
  /** Restarts the chip once this instruction is over. */
  requestReset(): void;
  fault(kind: FaultKind, what: string): void;
}

interface CoreShape {
  readonly dataBytes: number;
  /** How many words the program counter can reach, or one more than flash has. */
  readonly codeWords: number;
  readonly stackLevels: number;
  readonly erasedWord: number;
  /** Writes the instruction before `block.pc`, or gives false if its word is none. */
  translate(block: BlockWriter): boolean;
}

interface Block {
  readonly run: BlockFunction;
  readonly contextMask: number;
  readonly context: number;
  readonly isLong: boolean;
  /** For the same address in another context. */
  readonly other: Block | undefined;
}

/**
 * Fewer erased words than this are a gap that working code runs through, as between two vectors.
 */
const BLANK_WORDS = 16;
/** An interrupt may return to any instruction. The block from there joins one of this length. */
const LONG_BLOCK = 8;
/** The stack's entries, then W, STATUS, the context, the depth and a PIC18's three shadows. */
const STACK_SLOTS = 32;
const CPU_SLOTS = STACK_SLOTS + 7;
/** The bits of the context that give the first address of the bank that BSR names. */
export const BANK = 0xffff;

/** Compiled blocks use its public fields and methods by name. */
export abstract class Core implements LoopingCore {
  /** The word address of the next instruction. */
  pc = 0;
  w = 0;
  status = 0;
  /** What addresses in the code are relative to: `BANK`, and above it a PIC16's PCLATH. */
  context = 0;
  /** How many return addresses are on the stack. The latest is `stack[depth]`. */
  depth = 0;
  lastLoop = 0;
  loopProbe = -1;
  registers!: Registers;
  /** Data memory, by address. */
  readonly bytes: Uint8Array;
  readonly unset: UnsetRam;
  protected readonly stack: Int32Array;
  protected readonly shadows: Int32Array;
  protected readonly flash: Uint16Array;
  protected readonly timeline: Timeline;
  readonly #blocks: (Block | undefined)[];
  readonly #state: Int32Array;
  /** Where a write to PCL has sent it, or -1. */
  #jumpTarget = -1;

  constructor(readonly host: CoreHost, private readonly shape: CoreShape) {
    this.timeline = host.timeline;
    this.flash = host.memories.flash;
    this.#state = new Int32Array(CPU_SLOTS + shape.dataBytes / 4);
    this.stack = this.#state.subarray(0, STACK_SLOTS);
    this.shadows = this.#state.subarray(STACK_SLOTS + 4, CPU_SLOTS);
    this.bytes = new Uint8Array(this.#state.buffer, CPU_SLOTS * 4);
    this.unset = new UnsetRam(shape.dataBytes, (address) => host.unsetRead(address));
    // A skip from the last word lands two past it.
    this.#blocks = new Array(shape.codeWords + 2).fill(undefined);
  }

  /** Saves what the hardware saves, and goes to the vector. */
  abstract interrupt(request: Request): void;
  /** Sets the bits TO and PD, which are low after a watchdog time-out and after SLEEP. */
  abstract notePower(hasTimedOut: boolean, hasSlept: boolean): void;
  /** The next instruction jumps to itself. */
  abstract get isStuck(): boolean;
  /** The addresses of RAM, as opposed to registers and gaps. */
  abstract ramAddresses(): number[];
  /** Reads a cell that is not plain memory. `mask` is as for `Operand.read`. */
  abstract load(cell: number, mask: number): number;
  abstract store(cell: number, value: number, setsFlags: boolean): void;

  /** Runs instructions until the timeline's slice is over. */
  execute(): void {
    const { bytes, timeline } = this;
    const blocks = this.#blocks;
    let pc = this.pc;
    while (timeline.left > 0) {
      if (pc === this.loopProbe) {
        this.host.loopProbeReached();
        if (timeline.left <= 0) break;
      }
      let block = blocks[pc];
      while (block !== undefined && (this.context & block.contextMask) !== block.context) {
        block = block.other;
      }
      this.lastLoop = pc;
      pc = (block ?? this.#compile(pc)).run(this, bytes, timeline);
    }
    this.pc = this.#jumpTarget < 0 ? pc : this.#jumpTarget;
    this.#jumpTarget = -1;
  }

  reset(registers: Registers): void {
    this.registers = registers;
    this.pc = this.context = this.depth = 0;
  }

  /** Word addresses, innermost first. */
  returnAddresses(): number[] {
    return Array.from(this.stack.subarray(1, this.depth + 1)).reverse();
  }

  state(): Int32Array {
    const state = this.#state;
    state[STACK_SLOTS] = this.w;
    state[STACK_SLOTS + 1] = this.status;
    state[STACK_SLOTS + 2] = this.context;
    state[STACK_SLOTS + 3] = this.depth;
    return state;
  }

  /** The firmware has rewritten some of flash. */
  forgetCode(): void {
    this.#blocks.fill(undefined);
    this.timeline.endSlice();
  }

  push(returnAddress: number): void {
    if (this.depth < this.shape.stackLevels) this.stack[++this.depth] = returnAddress;
    else this.#overflow();
  }

  pop(): number {
    // The firmware may have rewritten it, to lie beyond flash.
    if (this.depth > 0) return Math.min(this.stack[this.depth--], this.shape.codeWords);
    this.host.fault("stack", "it returned with nothing on the hardware stack");
    return this.pc;
  }

  /** Runs at once the turns of a delay that jump back and fit in the slice. Gives the new count. */
  countDown(counter: number, turnCycles: number): number {
    const { timeline } = this;
    const turns = Math.max(0, Math.min(counter - 1 & 0xff, timeline.left / turnCycles | 0));
    timeline.left -= turns * turnCycles;
    return counter - turns & 0xff;
  }

  /** The word before `pc` cannot be run. */
  refuse(): void {
    const pc = this.pc - 1;
    if (!this.#isBlank(pc)) {
      const word = this.flash[pc].toString(16).toUpperCase().padStart(4, "0");
      this.host.fault("exception", `it ran the word 0x${word}, which is no instruction`);
    } else if (pc === 0) {
      this.host.fault("blank-flash", "the reset vector is blank");
    } else {
      const where = pc < this.flash.length ? "into blank flash" : "past the end of flash";
      this.host.fault("blank-flash", `it ran ${where}`);
    }
  }

  /**
   * A write to BSR or PCLATH. The block in progress was written for the old context, so it ends.
   */
  protected changeContext(mask: number, value: number): void {
    if ((this.context & mask) !== value) this.timeline.endSlice();
    this.context = this.context & ~mask | value;
  }

  /** A write to PCL, which takes one more cycle. */
  protected jumpTo(target: number): void {
    this.#jumpTarget = target;
    this.timeline.left--;
    this.timeline.endSlice();
  }

  #overflow(): void {
    this.host.fault("stack", `the ${this.shape.stackLevels}-level hardware stack overflowed`);
  }

  #compile(start: number): Block {
    const { skipsLoops, watchedPc, image } = this.host;
    const hasBlockAt = (pc: number): boolean => this.#blocks[pc]?.isLong ?? false;
    const setting = { flash: this.flash, unset: this.unset, skipsLoops, watchedPc, hasBlockAt };
    const writer = new BlockWriter(start, this.context, setting);
    while (writer.next()) {
      if (!this.#isBlank(writer.pc - 1) && this.shape.translate(writer)) continue;
      writer.callOut("c.refuse();");
      writer.leave(`${writer.pc - 1}`);
    }
    const { text, contextMask } = writer;
    const run = functionFor<BlockFunction>(image, "c, m, t", text);
    const other = this.#blocks[start];
    const context = this.context & contextMask;
    const isLong = writer.instructionCount >= LONG_BLOCK;
    return this.#blocks[start] = { run, contextMask, context, isLong, other };
  }

  #isBlank(pc: number): boolean {
    const { flash, shape } = this;
    const end = Math.min(pc + BLANK_WORDS, flash.length);
    for (let at = pc; at < end; at++) if (flash[at] !== shape.erasedWord) return false;
    return true;
  }
}
