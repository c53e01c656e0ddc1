// The enhanced PIC16's instructions, as the code that each becomes in a block.

import { signed } from "../../bits.ts";
import type { BlockWriter } from "../block_writer.ts";
import { flagged, literal, type Operand, type Operation, status, W } from "../operands.ts";
import { BANK } from "../core.ts";
import {
  ARITHMETIC_FLAGS,
  FIRST_REGISTER_CELL,
  INDF1,
  isOwn,
  NO_CELL,
  PCLATH_BITS,
  PCLATH_SHIFT,
  STATUS,
  WREG,
} from "./cells.ts";

const MOVE: Operation = { result: "v" };
const SUBTRACT = flagged("c.add(v, c.w ^ 0xff, 1)");
const OR = flagged("c.setZ(v | c.w)");
const AND = flagged("c.setZ(v & c.w)");
const XOR = flagged("c.setZ(v ^ c.w)");
const ADD = flagged("c.add(v, c.w, 0)");
const TEST = flagged("c.setZ(v)");
const CLEAR = flagged("c.setZ(0)");

/** By the word's top byte. Bit 7 sends the result to the file register, and not to W. */
const ON_FILE: Readonly<Record<number, Operation>> = {
  0x02: SUBTRACT, // SUBWF
  0x03: flagged("c.setZ(v - 1 & 0xff)"), // DECF
  0x04: OR, // IORWF
  0x05: AND, // ANDWF
  0x06: XOR, // XORWF
  0x07: ADD, // ADDWF
  0x08: TEST, // MOVF
  0x09: flagged("c.setZ(v ^ 0xff)"), // COMF
  0x0a: flagged("c.setZ(v + 1 & 0xff)"), // INCF
  0x0b: { result: "v - 1 & 0xff", skipIf: "v === 0" }, // DECFSZ
  0x0c: flagged("c.setC(v >> 1 | (c.status & 1) << 7, v & 1)"), // RRF
  0x0d: flagged("c.setC(v << 1 & 0xff | c.status & 1, v >> 7)"), // RLF
  0x0e: { result: "v >> 4 | v << 4 & 0xf0" }, // SWAPF
  0x0f: { result: "v + 1 & 0xff", skipIf: "v === 0" }, // INCFSZ
  0x35: flagged("c.setZ(c.setC(v << 1 & 0xff, v >> 7))"), // LSLF
  0x36: flagged("c.setZ(c.setC(v >> 1, v & 1))"), // LSRF
  0x37: flagged("c.setZ(c.setC(v >> 1 | v & 0x80, v & 1))"), // ASRF
  0x3b: flagged("c.add(v, c.w ^ 0xff, c.status & 1)"), // SUBWFB
  0x3d: flagged("c.add(v, c.w, c.status & 1)"), // ADDWFC
};

/** MOVLW, IORLW, ANDLW, XORLW, SUBLW and ADDLW. */
const ON_LITERAL: Readonly<Record<number, Operation>> = {
  0x30: MOVE,
  0x38: OR,
  0x39: AND,
  0x3a: XOR,
  0x3c: SUBTRACT,
  0x3e: ADD,
};

/** Those of one cycle that take no operand, by their whole word. */
const PLAIN: Readonly<Record<number, string>> = {
  0x00: "", // NOP
  0x01: "c.host.requestReset();", // RESET
  0x62: "", // OPTION, whose register these parts lack
  0x63: "c.host.sleep();", // SLEEP
  0x64: "c.host.clearWatchdog();", // CLRWDT
  0x65: "c.writeTris(0);",
  0x66: "c.writeTris(1);",
  0x67: "c.writeTris(2);",
};

/** Those of two cycles whose target is not in the word, with the expression for it. */
const COMPUTED: Readonly<Record<number, string>> = {
  0x09: "c.returnFromInterrupt()", // RETFIE
  0x0a: "c.callW()", // CALLW
  0x0b: "c.pc + c.w & 0x7fff", // BRW
};

/** The bits of PCLATH that give a GOTO or CALL its page. */
const PAGE = 0x78 << PCLATH_SHIFT;
const RETURN = 0x08;
const DECFSZ = 0x0b;

/** The bank that a word selects, if it is MOVLB on a part with this many banks. */
export function bankSelected(word: number, banks: number): number | undefined {
  const bank = word - (banks === 32 ? 0x20 : 0x140);
  return bank >= 0 && bank < banks ? bank : undefined;
}

export class Pic16Instructions {
  constructor(
    private readonly flash: Uint16Array,
    private readonly cells: Uint16Array,
    private readonly banks: number,
  ) {}

  /** Gives whether the word before `block.pc` is an instruction. */
  translate(block: BlockWriter): boolean {
    const word = this.flash[block.pc - 1];
    const top = word >> 8;
    const bank = bankSelected(word, this.banks);
    if (bank !== undefined) setContext(block, BANK, bank << 7); // MOVLB
    else if (word < 0x80) return translateControl(block, word);
    else if (top === 0) block.operate(MOVE, W, this.#file(block, word)); // MOVWF
    else if (top === 1) { // CLRF, CLRW
      if (word > 0x103 && word < 0x180) return false;
      block.operate(CLEAR, undefined, word & 0x80 ? this.#file(block, word) : W);
    } else if (top in ON_FILE) {
      const file = this.#file(block, word);
      block.operate(ON_FILE[top], file, word & 0x80 ? file : W);
    } else if (top in ON_LITERAL) block.operate(ON_LITERAL[top], literal(word & 0xff), W);
    else if (top < 0x20) this.#onBit(block, word);
    else if (top < 0x30) { // CALL, GOTO
      const target = block.readContext(PAGE) >> PCLATH_SHIFT - 8 | word & 0x7ff;
      this.#jump(block, target, top < 0x28);
    } else if (top === 0x31 && word & 0x80) { // MOVLP
      setContext(block, PCLATH_BITS, (word & 0x7f) << PCLATH_SHIFT);
    } else if (top === 0x31) { // ADDFSR
      block.spend(1);
      block.emit(`c.addToFsr(${word >> 6 & 1}, ${signed(word, 6)});`);
    } else if (top === 0x34) { // RETLW
      block.emit(`c.w = ${word & 0xff};`);
      translateControl(block, RETURN);
    } else if (top === 0x3f) moveIndirect(block, word & 0x80, word >> 6 & 1, signed(word, 6), 0);
    else this.#jump(block, block.pc + signed(word, 9) & 0x7fff, false); // BRA
    return true;
  }

  /** BCF, BSF, BTFSC and BTFSS. */
  #onBit(block: BlockWriter, word: number): void {
    const file = this.#file(block, word);
    const mask = 1 << (word >> 7 & 7);
    const isSet = word & 0x400;
    if (word & 0x800) {
      const skipIf = `(v & ${mask}) ${isSet ? "!==" : "==="} 0`;
      block.operate({ result: "v", skipIf }, file, undefined, mask);
    } else block.setBit(file, mask, isSet !== 0);
  }

  #jump(block: BlockWriter, target: number, isCall: boolean): void {
    block.spend(2);
    if (isCall) return block.call(target, block.pc);
    block.skipDelay(target, (word) => {
      const isInPlace = word & 0x80 || (word & 0x7f) === WREG;
      return word >> 8 === DECFSZ && isInPlace ? this.#file(block, word) : undefined;
    });
    block.jump(target);
  }

  #file(block: BlockWriter, word: number): Operand {
    const offset = word & 0x7f;
    const isInEveryBank = this.cells[offset] === this.cells[0x80 + offset];
    const cell = this.cells[(isInEveryBank ? 0 : block.readContext(BANK)) + offset];
    const address = cell - FIRST_REGISTER_CELL;
    if (address < 0) return block.ram(cell);
    if (cell === NO_CELL) return literal(0);
    if (address <= INDF1) return indirect(block, address, 0, 0);
    if (address === WREG) return W;
    if (address === STATUS) return status(ARITHMETIC_FLAGS);
    return isOwn(address, this.banks)
      ? block.cell(`${cell}`, FIRST_REGISTER_CELL)
      : block.register(address);
  }
}

function translateControl(block: BlockWriter, word: number): boolean {
  if (word >> 4 === 1) {
    const step = word & 1 ? -1 : 1;
    moveIndirect(block, word & 8, word >> 2 & 1, word & 2 ? 0 : step, step);
  } else if (word in PLAIN) {
    block.spend(1);
    if (PLAIN[word]) block.callOut(PLAIN[word]);
  } else if (word === RETURN) {
    block.spend(2);
    block.return();
  } else if (word in COMPUTED) {
    block.callOut("t.left -= 2;");
    block.leave(COMPUTED[word]);
  } else return false;
  return true;
}

function setContext(block: BlockWriter, mask: number, value: number): void {
  block.spend(1);
  block.setContext(mask, value);
}

function indirect(block: BlockWriter, fsr: number, offset: number, step: number): Operand {
  return block.cell(
    `c.cellAt(c.addToFsr(${fsr}, ${step}) + ${offset} & 0xffff)`,
    FIRST_REGISTER_CELL,
  );
}

/** MOVWI or MOVIW, at an offset from where the FSR was before its step. */
function moveIndirect(
  block: BlockWriter,
  isWrite: number,
  fsr: number,
  offset: number,
  step: number,
): void {
  const place = indirect(block, fsr, offset, step);
  if (isWrite) block.operate(MOVE, W, place);
  else block.operate(TEST, place, W);
}
