// The classic PIC18's instructions, as the code that each becomes in a block.
//
// A skip passes one word, since the second word of a long instruction runs as a NOP.

import { signed } from "../../bits.ts";
import type { BlockWriter } from "../block_writer.ts";
import { flagged, literal, memory, type Operand, type Operation, status, W } from "../operands.ts";
import { BANK } from "../core.ts";
import {
  ARITHMETIC_FLAGS,
  FIRST_INDIRECT_CELL,
  FIRST_REGISTER_CELL,
  FSR0,
  isOwn,
  NARROW,
  NO_CELL,
  PRODL,
  STATUS,
  WREG,
} from "./cells.ts";

const MOVE: Operation = { result: "v" };
const SUBTRACT = flagged("c.add(v, c.w ^ 0xff, 1)");
const OR = flagged("c.setZN(v | c.w)");
const AND = flagged("c.setZN(v & c.w)");
const XOR = flagged("c.setZN(v ^ c.w)");
const ADD = flagged("c.add(v, c.w, 0)");
const MULTIPLY: Operation = { result: "v * c.w" };
const PRODUCT: Operand = {
  read: () => "",
  write: () => `m[${PRODL}] = v; m[${PRODL + 1}] = v >> 8;`,
};

/** By the top byte, less its last two bits. Bit 9 sends the result to the file register. */
const ON_FILE: Readonly<Record<number, Operation>> = {
  0x04: flagged("c.add(v, 0xfe, 1)"), // DECF
  0x10: OR, // IORWF
  0x14: AND, // ANDWF
  0x18: XOR, // XORWF
  0x1c: flagged("c.setZN(v ^ 0xff)"), // COMF
  0x20: flagged("c.add(v, c.w, c.status & 1)"), // ADDWFC
  0x24: ADD, // ADDWF
  0x28: flagged("c.add(v, 1, 0)"), // INCF
  0x2c: { result: "v - 1 & 0xff", skipIf: "v === 0" }, // DECFSZ
  0x30: flagged("c.setCZN(v >> 1 | (c.status & 1) << 7, v & 1)"), // RRCF
  0x34: flagged("c.setCZN(v << 1 & 0xff | c.status & 1, v >> 7)"), // RLCF
  0x38: { result: "v >> 4 | v << 4 & 0xf0" }, // SWAPF
  0x3c: { result: "v + 1 & 0xff", skipIf: "v === 0" }, // INCFSZ
  0x40: flagged("c.setZN(v >> 1 | v << 7 & 0x80)"), // RRNCF
  0x44: flagged("c.setZN(v << 1 & 0xff | v >> 7)"), // RLNCF
  0x48: { result: "v + 1 & 0xff", skipIf: "v !== 0" }, // INFSNZ
  0x4c: { result: "v - 1 & 0xff", skipIf: "v !== 0" }, // DCFSNZ
  0x50: flagged("c.setZN(v)"), // MOVF
  0x54: flagged("c.add(c.w, v ^ 0xff, c.status & 1)"), // SUBFWB
  0x58: flagged("c.add(v, c.w ^ 0xff, c.status & 1)"), // SUBWFB
  0x5c: SUBTRACT, // SUBWF
};

/** SUBLW, IORLW, XORLW, ANDLW, MOVLW and ADDLW. */
const ON_LITERAL: Readonly<Record<number, Operation>> = {
  0x08: SUBTRACT,
  0x09: OR,
  0x0a: XOR,
  0x0b: AND,
  0x0e: MOVE,
  0x0f: ADD,
};

/** From 0x60 on: when CPFSLT, CPFSEQ, CPFSGT and TSTFSZ skip. */
const COMPARISONS = ["v < c.w", "v === c.w", "v > c.w", "v === 0"];
/** From 0x68 on: SETF, CLRF, NEGF and MOVWF. */
const STORES: readonly Operation[] = [
  { result: "0xff" },
  flagged("(c.status |= 4, 0)"),
  flagged("c.add(0, v ^ 0xff, 1)"),
  { result: "c.w" },
];
const NEGF = 2;

/** Those of one cycle that take no operand, by their whole word. */
const PLAIN: Readonly<Record<number, string>> = {
  0x00: "", // NOP
  0x03: "c.host.sleep();", // SLEEP
  0x04: "c.host.clearWatchdog();", // CLRWDT
  0x05: "c.push(c.pc);", // PUSH
  0x06: "c.pop();", // POP
  0x07: "c.adjustDecimal();", // DAW
  0xff: "c.host.requestReset();", // RESET
};

/** STATUS's Z, C, OV and N, in the order of the branches on them. */
const BRANCH_FLAGS = [0x04, 0x01, 0x08, 0x10];
const RETURN = 0x12;
const DECFSZ_IN_PLACE = 0x2e >> 1;
const DECFSZ_W = 0x2ce8;
const MOVF_POSTDEC1 = 0x50e5;
const MOVF_FSR1L = 0x50e1;

export class Pic18Instructions {
  /** The first `accessRam` bytes need no bank. */
  constructor(
    private readonly flash: Uint16Array,
    private readonly cells: Uint16Array,
    private readonly accessRam: number,
  ) {}

  /** Gives whether the word before `block.pc` is an instruction. */
  translate(block: BlockWriter): boolean {
    const word = this.flash[block.pc - 1];
    const top = word >> 8;
    if (top === 0) return translateControl(block, word);
    if (top >= 0xc0) return this.#translateLong(block, word);
    if (top === 1) { // MOVLB
      block.spend(1);
      block.setContext(BANK, (word & 0x0f) << 8);
    } else if (top in ON_LITERAL) block.operate(ON_LITERAL[top], literal(word & 0xff), W);
    else if (top === 0x0d) block.operate(MULTIPLY, literal(word & 0xff), PRODUCT); // MULLW
    else if (top === 0x0c) { // RETLW
      block.emit(`c.w = ${word & 0xff};`);
      translateControl(block, RETURN);
    } else if (word === MOVF_POSTDEC1 && this.flash[block.pc] === MOVF_FSR1L) {
      // XC8's start-up counts with FSR1. The next word drops what is read, which is unset RAM.
      const file = this.#file(block, word);
      const read = () => `cell < ${FIRST_REGISTER_CELL} ? m[cell] : c.load(cell, 0xff)`;
      translateOnFile(block, word, { ...file, read });
    } else translateOnFile(block, word, this.#file(block, word));
    return true;
  }

  /** The instructions with a long operand. */
  #translateLong(block: BlockWriter, word: number): boolean {
    const top = word >> 8;
    const second = this.flash[block.pc] & 0xfff;
    const absolute = second << 8 | word & 0xff;
    if (top < 0xd0) { // MOVFF
      block.operate(MOVE, this.#operand(block, word & 0xfff), undefined);
      block.operate(MOVE, undefined, this.#operand(block, second));
      block.passWord();
    } else if (top < 0xd8) this.#jump(block, block.pc + signed(word, 11)); // BRA
    else if (top < 0xe0) this.#call(block, block.pc + signed(word, 11), block.pc); // RCALL
    else if (top < 0xe8) { // BZ, BNZ, BC, BNC, BOV, BNOV, BN, BNN
      const condition = `(c.status & ${BRANCH_FLAGS[top >> 1 & 3]}) ${top & 1 ? "===" : "!=="} 0`;
      block.spend(1);
      block.branchIf(condition, this.#within(block.pc + signed(word, 8)));
    } else if (top < 0xec) return false;
    else if (top < 0xee) { // CALL
      if (top & 1) block.emit("c.saveShadows();");
      this.#call(block, absolute, block.pc + 1);
    } else if (top === 0xee) { // LFSR
      if ((word & 0xff) >= 0x30) return false;
      const low = FSR0 - 8 * (word >> 4 & 3);
      block.emit(`m[${low}] = ${second & 0xff}; m[${low + 1}] = ${word & 0x0f};`);
      block.spend(2);
      block.passWord();
    } else if (top === 0xef) this.#jump(block, absolute); // GOTO
    else block.spend(1);
    return true;
  }

  #jump(block: BlockWriter, target: number): void {
    block.spend(2);
    block.skipDelay(
      this.#within(target),
      (word) =>
        word >> 9 === DECFSZ_IN_PLACE || word === DECFSZ_W ? this.#file(block, word) : undefined,
    );
    block.jump(this.#within(target));
  }

  #call(block: BlockWriter, target: number, returnAddress: number): void {
    block.spend(2);
    block.call(this.#within(target), returnAddress);
  }

  /** A target that is out of reach of flash goes just past it. */
  #within(target: number): number {
    return Math.min(target >>> 0, this.flash.length);
  }

  #file(block: BlockWriter, word: number): Operand {
    const offset = word & 0xff;
    const bank = word & 0x100 ? block.readContext(BANK) : offset < this.accessRam ? 0 : 0xf00;
    return this.#operand(block, bank + offset);
  }

  #operand(block: BlockWriter, address: number): Operand {
    const cell = this.cells[address];
    if (cell < FIRST_REGISTER_CELL) return block.ram(cell);
    if (cell === NO_CELL) return literal(0);
    if (cell >= FIRST_INDIRECT_CELL) return block.cell(`c.follow(${cell})`, FIRST_REGISTER_CELL);
    if (address in NARROW) return memory(address, NARROW[address]);
    if (address === WREG) return W;
    if (address === STATUS) return status(ARITHMETIC_FLAGS);
    return isOwn(address) ? block.cell(`${cell}`, FIRST_REGISTER_CELL) : block.register(address);
  }
}

function translateOnFile(block: BlockWriter, word: number, file: Operand): void {
  const top = word >> 8;
  const variant = top >> 1 & 3;
  const mask = 1 << (top >> 1 & 7);
  if (top < 4) block.operate(MULTIPLY, file, PRODUCT); // MULWF
  else if (top < 0x60) block.operate(ON_FILE[top & ~3], file, top & 2 ? file : W);
  else if (top < 0x68) {
    block.operate({ result: "v", skipIf: COMPARISONS[variant] }, file, undefined);
  } else if (top < 0x70) block.operate(STORES[variant], variant === NEGF ? file : undefined, file);
  else if (top < 0x80) block.operate({ result: `v ^ ${mask}` }, file, file); // BTG
  else if (top < 0xa0) block.setBit(file, mask, top < 0x90); // BSF, BCF
  else { // BTFSS, BTFSC
    const skipIf = `(v & ${mask}) ${top < 0xb0 ? "!==" : "==="} 0`;
    block.operate({ result: "v", skipIf }, file, undefined, mask);
  }
}

/** The instructions whose top byte is 0. */
function translateControl(block: BlockWriter, word: number): boolean {
  if (word in PLAIN) {
    block.spend(1);
    if (PLAIN[word]) block.callOut(PLAIN[word]);
  } else if (word >= 0x08 && word < 0x10) { // TBLRD, TBLWT
    block.spend(2);
    block.emit(`c.accessTable(${word});`);
  } else if (word >= 0x10 && word <= 0x13) { // RETFIE, RETURN
    block.spend(2);
    if (word & 1) block.emit("c.restoreShadows();");
    if (word < RETURN) block.emit("c.host.returnFromInterrupt();");
    // The shadows may have another bank than the block was written for.
    if (word & 1) block.leave(`(c.pc = ${block.pc}, c.pop())`);
    else block.return();
  } else return false;
  return true;
}
