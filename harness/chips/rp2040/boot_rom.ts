// A stand-in for the RP2040's boot ROM: its header and tables, with functions that run in TypeScript.
//
// Each function is a breakpoint and a return. The breakpoint's address says which one it is.

import { type Bus, FLASH_START, RAM_BYTES, RAM_START } from "./bus.ts";
import { DOUBLE_TABLE, FLOAT_TABLE, type RomFunction } from "./rom_math.ts";

const MAGIC = 0x10;
/** That of B2 chips. For earlier ones the SDK jumps into the middle of the ROM's own code. */
const VERSION = 3;
const FUNCTION_TABLE_POINTER = 0x14;
const DATA_TABLE_POINTER = 0x16;
const LOOKUP_POINTER = 0x18;
const FIRST_FREE_ADDRESS = 0x100;

const BREAKPOINT = 0xbe00;
const BX_LR = 0x4770;
const UNDEFINED_PAIR = 0xde00de00;

const SECOND_STAGE_BYTES = 256;
const FLASH_ERASE_NS_PER_BYTE = 45e6 / 4096;
const FLASH_PROGRAM_NS_PER_BYTE = 0.4e6 / 256;

const codeOf = (letters: string) => letters.charCodeAt(0) | letters.charCodeAt(1) << 8;

function bitFunction(operation: (value: number) => number, cycles: number): RomFunction {
  return (registers) => {
    registers[0] = operation(registers[0]);
    return cycles;
  };
}

function countOnes(value: number): number {
  let count = 0;
  for (; value !== 0; value &= value - 1) count++;
  return count;
}

function reverseBits(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = reversed << 1 | (value >>> bit & 1);
  return reversed;
}

export class BootRom {
  /** Where the second core goes to wait for a launch. */
  readonly waitAddress: number;
  readonly #halves: Uint16Array;
  readonly #functions = new Map<number, RomFunction>();
  #freeAddress = FIRST_FREE_ADDRESS;

  constructor(private readonly bus: Bus, stopCore: () => void) {
    bus.bootrom.fill(UNDEFINED_PAIR);
    const halves = this.#halves = new Uint16Array(bus.bootrom.buffer);
    halves.set([codeOf("Mu"), VERSION << 8 | 1], MAGIC / 2);
    const functions = Object.entries(this.#namedFunctions())
      .flatMap(([code, run]) => [codeOf(code), this.#addFunction(run)]);
    this.waitAddress = this.#addFunction(() => (stopCore(), 0));
    functions.push(codeOf("WV"), this.waitAddress);
    const data = [
      [codeOf("SF"), this.#addMathTable(FLOAT_TABLE)],
      [codeOf("SD"), this.#addMathTable(DOUBLE_TABLE)],
      [codeOf("CR"), this.#add([0])],
      [codeOf("GR"), this.#add([0, 0])],
    ].flat();
    halves[FUNCTION_TABLE_POINTER / 2] = this.#add([...functions, 0]);
    halves[DATA_TABLE_POINTER / 2] = this.#add([...data, 0]);
    halves[LOOKUP_POINTER / 2] = this.#addFunction((registers) => {
      let entry = registers[0] >>> 1;
      while (halves[entry] && halves[entry] !== registers[1]) entry += 2;
      registers[0] = halves[entry] ? halves[entry + 1] : 0;
      return 60;
    });
  }

  /** As the ROM does: the flash's first bytes run from the top of RAM, or an image in RAM in place. */
  boot(imageStart: number): void {
    const { core, flash, sram, unset } = this.bus;
    const copyAt = RAM_BYTES - SECOND_STAGE_BYTES;
    const isInFlash = imageStart === FLASH_START;
    if (isInFlash) {
      sram.set(flash.subarray(0, SECOND_STAGE_BYTES), copyAt);
      unset.bits.fill(0, copyAt);
    }
    core.SP = RAM_START + copyAt;
    core.LR = 0;
    core.PC = isInFlash ? RAM_START + copyAt : imageStart;
  }

  /** Runs the function whose breakpoint is at `address`. Gives whether there is one. */
  call(address: number): boolean {
    const run = this.#functions.get(address);
    if (!run) return false;
    const cycles = run(this.bus.core.registers);
    this.bus.clock.cycles += cycles;
    return true;
  }

  /** Gives the address, which is a word's. */
  #add(halves: readonly number[]): number {
    const address = this.#freeAddress;
    this.#halves.set(halves, address / 2);
    this.#freeAddress += 4 * Math.ceil(halves.length / 2);
    return address;
  }

  #addFunction(run: RomFunction): number {
    const address = this.#add([BREAKPOINT, BX_LR]);
    this.#functions.set(address, run);
    return address | 1;
  }

  /** The count of a table's entries lies two bytes before it. */
  #addMathTable(table: readonly (RomFunction | undefined)[]): number {
    const pointers = table.flatMap((run) => [run ? this.#addFunction(run) : 0, 0]);
    return this.#add([0, table.length, ...pointers]) + 4;
  }

  #namedFunctions(): Record<string, RomFunction> {
    const { bus } = this;
    const nothing = () => 20;
    const set: RomFunction = (registers) => this.#fill(registers[0], registers[1], registers[2]);
    const copy: RomFunction = (registers) => this.#copy(registers[0], registers[1], registers[2]);
    return {
      P3: bitFunction(countOnes, 20),
      R3: bitFunction(reverseBits, 22),
      L3: bitFunction(Math.clz32, 13),
      T3: bitFunction((value) => countOnes((value & -value) - 1), 12),
      MS: set,
      S4: set,
      MC: copy,
      C4: copy,
      IF: nothing,
      EX: nothing,
      FC: nothing,
      CX: nothing,
      RE: ([offset, count]) => {
        bus.flash.fill(0xff, offset, offset + count);
        bus.onFlashWritten();
        return bus.changing(Math.round(count * FLASH_ERASE_NS_PER_BYTE / bus.clock.nsPerCycle));
      },
      RP: ([offset, source, count]) => {
        const end = Math.min(offset + count, bus.flash.length);
        for (let at = offset; at < end; at++) bus.flash[at] &= bus.readUint8(source + at - offset);
        bus.onFlashWritten();
        return bus.changing(Math.round(count * FLASH_PROGRAM_NS_PER_BYTE / bus.clock.nsPerCycle));
      },
      UB: () => {
        bus.onFault("unmodelled", "it restarts as a USB drive, to wait for new firmware");
        return 0;
      },
    };
  }

  /** The memory at an address, if all of it is in RAM or in flash. */
  #memoryAt(address: number, count: number): Uint8Array | undefined {
    const { sram, flash } = this.bus;
    const [memory, start] = address >= RAM_START ? [sram, RAM_START] : [flash, FLASH_START];
    const offset = address - start;
    const fits = offset >= 0 && offset + count <= memory.length;
    return fits ? memory.subarray(offset, offset + count) : undefined;
  }

  #noteWritten(address: number, count: number): void {
    this.bus.unset.bits.fill(0, address - RAM_START, address - RAM_START + count);
  }

  #fill(address: number, byte: number, count: number): number {
    const target = address >= RAM_START ? this.#memoryAt(address, count) : undefined;
    if (target) {
      target.fill(byte);
      this.#noteWritten(address, count);
    } else this.#writeEach(address, count, () => byte);
    return this.bus.changing(20 + Math.ceil(count * 0.5));
  }

  #copy(address: number, from: number, count: number): number {
    const target = address >= RAM_START ? this.#memoryAt(address, count) : undefined;
    const source = this.#memoryAt(from, count);
    if (target && source) {
      target.set(source);
      if (from >= RAM_START) this.bus.unset.readRange(from - RAM_START, count);
      this.#noteWritten(address, count);
    } else this.#writeEach(address, count, (index) => this.bus.readUint8(from + index));
    // Only blocks that are aligned alike can be moved in words.
    return this.bus.changing(20 + Math.ceil(count * ((address ^ from) & 3 ? 7 : 0.85)));
  }

  /** No memory is larger than RAM, so a longer write has faulted by then. */
  #writeEach(address: number, count: number, byteAt: (index: number) => number): void {
    const end = Math.min(count, RAM_BYTES + 1);
    for (let index = 0; index < end; index++) this.bus.writeUint8(address + index, byteAt(index));
  }
}
