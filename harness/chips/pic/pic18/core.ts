// The classic PIC18's core: its own registers, its flags, its tables, and what an FSR reaches.

import { signed } from "../../bits.ts";
import { BANK, Core, type CoreHost } from "../core.ts";
import type { Request } from "../interrupts.ts";
import type { Registers } from "../registers.ts";
import {
  ARITHMETIC_FLAGS,
  BSR,
  cellsOf,
  FIRST_REGISTER_CELL,
  FSR0,
  isOwn,
  NARROW,
  NO_CELL,
  PCLATH,
  RCON,
  STATUS,
  TABLAT,
  TBLPTR,
  WREG,
} from "./cells.ts";
import { Pic18Instructions } from "./instructions.ts";
import type { Pic18Part } from "./parts.ts";

/** For PLUSW, PREINC, POSTDEC, POSTINC and INDF. */
const FSR_STEPS = [0, 1, -1, 1, 0];

const PCL = 0xff9;
const STKPTR = 0xffc;
const TOSL = 0xffd;

// STATUS
const C = 0x01;
const DC = 0x02;
const Z = 0x04;
const OV = 0x08;
const N = 0x10;
// RCON
const PD = 0x04;
const TO = 0x08;

export class Pic18Core extends Core {
  /** What TBLWT has left for the next write to flash, by its address in the block. */
  readonly holding: Uint8Array;
  readonly #cells: Uint16Array;

  constructor(host: CoreHost, private readonly part: Pic18Part) {
    const cells = cellsOf(part);
    const instructions = new Pic18Instructions(host.memories.flash, cells, part.series.accessRam);
    super(host, {
      dataBytes: cells.length,
      codeWords: part.flashBytes / 2 + 1,
      stackLevels: 31,
      erasedWord: 0xffff,
      translate: (block) => instructions.translate(block),
    });
    this.#cells = cells;
    this.holding = new Uint8Array(part.writeBlockBytes).fill(0xff);
  }

  get isStuck(): boolean {
    const { flash, pc } = this;
    const isGotoSelf = flash[pc] === (0xef00 | pc & 0xff) && (flash[pc + 1] & 0xfff) === pc >> 8;
    return flash[pc] === 0xd7ff || isGotoSelf;
  }

  get tablePointer(): number {
    return this.registers.pair(TBLPTR) | this.bytes[TBLPTR + 2] << 16;
  }

  override reset(registers: Registers): void {
    super.reset(registers);
    this.bytes.fill(0, TABLAT);
  }

  ramAddresses(): number[] {
    return Array.from({ length: this.part.ramBytes }, (_, address) => address);
  }

  notePower(hasTimedOut: boolean, hasSlept: boolean): void {
    this.bytes[RCON] = this.bytes[RCON] & ~(TO | PD) | (hasTimedOut ? 0 : TO) | (hasSlept ? 0 : PD);
  }

  interrupt(request: Request): void {
    this.saveShadows();
    this.push(this.pc);
    this.pc = request === "low" ? 0x0c : 0x04;
  }

  saveShadows(): void {
    this.shadows[0] = this.w;
    this.shadows[1] = this.status;
    this.shadows[2] = this.context;
  }

  restoreShadows(): void {
    this.w = this.shadows[0];
    this.status = this.shadows[1];
    this.context = this.shadows[2];
  }

  // Each of these three sets flags, and gives the result.

  setZN(result: number): number {
    this.status = this.status & ~(Z | N) | (result - 1) >> 8 & Z | result >> 3 & N;
    return result;
  }

  setCZN(result: number, carry: number): number {
    this.status = this.status & ~C | carry;
    return this.setZN(result);
  }

  add(a: number, b: number, carry: number): number {
    const sum = a + b + carry;
    this.status = sum >> 8 | (a ^ b ^ sum) >> 3 & DC | ((a ^ sum) & (b ^ sum)) >> 4 & OV;
    return this.setZN(sum & 0xff);
  }

  /** DAW. */
  adjustDecimal(): void {
    let sum = this.w;
    if ((sum & 0x0f) > 9 || this.status & DC) sum += 0x06;
    if (sum >> 4 > 9 || this.status & C) sum += 0x60;
    this.w = sum & 0xff;
    if (sum > 0xff) this.status |= C;
  }

  /** Where an indirect cell leads. It steps the FSR. */
  follow(cell: number): number {
    const { bytes } = this;
    const low = FSR0 - (cell & 0x18);
    const way = cell & 7;
    const before = bytes[low] | bytes[low + 1] << 8;
    const after = before + FSR_STEPS[way] & 0xfff;
    bytes[low] = after;
    bytes[low + 1] = after >> 8;
    const address = way === 0 ? before + signed(this.w, 8) & 0xfff : way === 1 ? after : before;
    return Math.min(this.#cells[address], NO_CELL);
  }

  /** TBLRD or TBLWT. The word's low bits say how the pointer steps. */
  accessTable(word: number): void {
    const way = word & 3;
    const before = this.tablePointer;
    const after = before + (way === 0 ? 0 : way === 2 ? -1 : 1) & 0x3fffff;
    const address = way === 3 ? after : before;
    if (word & 4) {
      this.holding[address % this.holding.length] = this.bytes[TABLAT];
      this.timeline.isDisturbed = true;
    } else if (address < this.part.flashBytes) {
      this.bytes[TABLAT] = this.flash[address >> 1] >> 8 * (address & 1);
    } else this.bytes[TABLAT] = this.host.memories.settings.get(address) ?? 0;
    this.registers.setPair(TBLPTR, after);
    this.bytes[TBLPTR + 2] = after >> 16;
  }

  load(cell: number, mask: number): number {
    const address = cell - FIRST_REGISTER_CELL;
    if (cell === NO_CELL) return 0;
    if (!isOwn(address)) return this.registers.read(address, mask);
    if (address === STATUS) return this.status;
    if (address === WREG) return this.w;
    if (address === BSR) return this.context >> 8;
    if (address === STKPTR) return this.depth;
    if (address >= TOSL) return this.stack[this.depth] << 1 >> 8 * (address - TOSL) & 0xff;
    if (address !== PCL) return this.bytes[address];
    if (mask !== 0) this.registers.setPair(PCLATH, this.pc >> 7);
    return this.pc << 1 & 0xff;
  }

  store(cell: number, value: number, setsFlags: boolean): void {
    const address = cell - FIRST_REGISTER_CELL;
    if (cell === NO_CELL) return;
    if (!isOwn(address)) this.registers.write(address, value);
    else if (address === WREG) this.w = value;
    else if (address === STATUS) this.status = setsFlags ? this.status : value & ARITHMETIC_FLAGS;
    else if (address === BSR) this.changeContext(BANK, (value & 0x0f) << 8);
    else if (address === STKPTR) this.depth = value & 0x1f;
    else if (address >= TOSL) {
      const shift = 8 * (address - TOSL);
      const top = this.stack[this.depth] << 1 & ~(0xff << shift) | value << shift;
      if (this.depth > 0) this.stack[this.depth] = top >> 1 & 0xfffff;
    } else if (address === PCL) {
      this.jumpTo(Math.min(this.registers.pair(PCLATH) << 7 | value >> 1, this.flash.length));
    } else this.bytes[address] = value & NARROW[address];
  }
}
