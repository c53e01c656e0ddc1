// Tells kinds of AVR instruction apart.

import { signed } from "../bits.ts";

export const SLEEP = 0x9588;
export const SEI = 0x9478;
export const RET = 0x9508;
export const RETI = 0x9518;
export const SPM = 0x95e8;
export const JUMP_TO_ITSELF = 0xcfff;
export const ERASED = 0xffff;

export const destinationOf = (opcode: number): number => opcode >> 4 & 0x1f;
export const sourceOf = (opcode: number): number => (opcode >> 5 & 0x10) | (opcode & 0xf);
/** For instructions that have a constant, which reach only r16 to r31. */
export const upperRegisterOf = (opcode: number): number => destinationOf(opcode) | 0x10;
export const constantOf = (opcode: number): number => (opcode >> 4 & 0xf0) | (opcode & 0xf);

/** LDS, STS, JMP and CALL have two. */
export function wordsIn(opcode: number): number {
  return (opcode & 0xfc0f) === 0x9000 || (opcode & 0xfe0c) === 0x940c ? 2 : 1;
}

export const isBranch = (opcode: number): boolean => opcode >> 11 === 0x1e;
/** RJMP and JMP. */
export const isJump = (opcode: number): boolean =>
  opcode >> 12 === 0xc || (opcode & 0xfe0e) === 0x940c;

/** Of the branch, jump or call at `pc`. */
export function targetOf(flash: Uint16Array, pc: number): number {
  const opcode = flash[pc];
  if (wordsIn(opcode) === 2) return (opcode & 0x1f0) << 13 | (opcode & 1) << 16 | flash[pc + 1];
  return pc + 1 + (isBranch(opcode) ? signed(opcode >> 3, 7) : signed(opcode, 12));
}

/** The words in a call, or 0 for another instruction. `rcall .+0` only makes room on the stack. */
export function callLength(opcode: number): number {
  if ((opcode & 0xfe0e) === 0x940e) return 2;
  const isRelative = (opcode & 0xf000) === 0xd000 && opcode !== 0xd000;
  return isRelative || (opcode & 0xffef) === 0x9509 ? 1 : 0;
}

/** `in`, `sbrs` on bit 7 and `rjmp` back take this long. */
export const POLLING_TURN_CYCLES = 4;

/** Whether the instruction at `pc` begins a loop that only waits for the top bit of a register. */
export function pollsTopBit(flash: Uint16Array, pc: number): boolean {
  const opcode = flash[pc];
  return flash[pc + 2] === 0xcffd && (opcode & 0xf800) === 0xb000 &&
    flash[pc + 1] === (0xfe07 | destinationOf(opcode) << 4);
}

/** The bits that matter of the value that the instruction at `pc` reads: all, unless it is plain. */
export function bitsTested(flash: Uint16Array, pc: number, registers: Uint8Array): number {
  const opcode = flash[pc];
  // CBI and SBI look at nothing, and SBIC and SBIS at one bit.
  if ((opcode & 0xfc00) === 0x9800) return opcode & 0x100 ? 1 << (opcode & 7) : 0;
  const loaded = destinationOf(opcode);
  const isLds = (opcode & 0xfe0f) === 0x9000;
  const next = flash[pc + (isLds ? 2 : 1)];
  if ((next & 0xf000) === 0x7000 && upperRegisterOf(next) === loaded) return constantOf(next);
  const [destination, source] = [destinationOf(next), sourceOf(next)];
  if ((next & 0xfc00) === 0x2000 && destination !== source) {
    if (destination === loaded) return registers[source];
    if (source === loaded) return registers[destination];
  }
  // SBRC and SBRS stand in for SBIC and SBIS, which reach only the first registers.
  const isSkip = (next & 0xfc08) === 0xfc00 && destination === loaded;
  return isSkip && isLds ? 1 << (next & 7) : 0xff;
}

export function isPush(opcode: number): boolean {
  return (opcode & 0xfe0f) === 0x920f;
}
