// Looks at the few Thumb instructions after a load, to tell what the firmware wants of a register.

import type { RP2040 } from "rp2040js";
import { PC } from "./thumb_arithmetic.ts";

/** In instructions. */
const [LOOK_AHEAD, LOOK_FOR_USE] = [6, 32];
/** The top six bits of operations on two low registers. */
const ARITHMETIC = 0x10;
const [BX_LR, POP_WITH_PC] = [0x4770, 0xbd];
const [ANDS, LSRS_BY_REGISTER, TST, BICS] = [0x4000, 0x40c0, 0x4200, 0x4380];
const [LSLS, LSRS, MOVS_CONSTANT, LDR_LITERAL, LDR] = [0x0000, 0x0800, 0x2000, 0x4800, 0x6800];
const [BEQ, BNE, BCS, BCC, BMI, BPL] = [0xd0, 0xd1, 0xd2, 0xd3, 0xd4, 0xd5];
/** From the third instruction of a loop, back to its first. */
const BACK_TWO = 0xfc;
/** A load from a peripheral that is not on the APB bridge, a test, and a branch that is taken. */
const FAST_TURN_CYCLES = 5;

const lowRegister = (opcode: number) => opcode & 7;
const middleRegister = (opcode: number) => opcode >> 3 & 7;
const shiftOf = (opcode: number) => opcode >> 6 & 31;

/**
 * If the load in progress begins a loop of a load, a test and a branch, and `value` keeps the loop
 * going, gives the cycles of a turn. Otherwise gives 0.
 */
export function pollingTurnCycles(bus: RP2040, address: number, value: number): number {
  const { registers } = bus.core;
  const nextPc = registers[PC];
  const branch = bus.readUint16(nextPc + 2);
  if ((branch & 0xf0ff) !== (0xd000 | BACK_TWO)) return 0;
  const [load, test] = [bus.readUint16(nextPc - 2), bus.readUint16(nextPc)];
  const loaded = lowRegister(load);
  const base = middleRegister(load);
  if ((load & 0xf800) !== LDR || loaded === base) return 0;
  const [first, second] = [lowRegister(test), middleRegister(test)];
  let result: number;
  if ((test & 0xffc0) === TST && (first === loaded) !== (second === loaded)) {
    result = value & registers[first === loaded ? second : first];
  } else if ((test & 0xf800) === LSLS && second === loaded && first !== base) {
    result = value << shiftOf(test);
  } else return 0;
  const condition = branch >> 8;
  const loops = condition === (result === 0 ? BEQ : BNE) || condition === (result < 0 ? BMI : BPL);
  return loops ? FAST_TURN_CYCLES + (address >>> 28 === 4 ? 2 : 0) : 0;
}

/** Whether the code from `pc` on, taken in a straight line, works on a register before it fills it. */
function isUsedAgain(bus: RP2040, pc: number, register: number): boolean {
  for (let at = pc; at < pc + 2 * LOOK_FOR_USE; at += 2) {
    const opcode = bus.readUint16(at);
    const [first, second] = [lowRegister(opcode), middleRegister(opcode)];
    const kind = opcode & 0xf800;
    if (opcode >> 10 === ARITHMETIC && (first === register || second === register)) return true;
    if (kind < MOVS_CONSTANT && second === register) return true;
    if ((kind < MOVS_CONSTANT || kind === LDR) && first === register) break;
    if ((kind === MOVS_CONSTANT || kind === LDR_LITERAL) && (opcode >> 8 & 7) === register) break;
    if (opcode === BX_LR || opcode >> 8 === POP_WITH_PC) break;
  }
  return false;
}

const known = new Uint32Array(8);

/** The bits that matter of the word that is being loaded: all, unless the next steps are plain. */
export function bitsTested(bus: RP2040): number {
  const { registers } = bus.core;
  const nextPc = registers[PC];
  const load = bus.readUint16(nextPc - 2);
  if ((load & 0xf800) !== LDR) return ~0;
  for (let register = 0; register < 8; register++) known[register] = registers[register];
  /** The register that has the word, the bits of the word that are left, and how far right they moved. */
  let [carrier, bits, moved] = [lowRegister(load), ~0, 0];
  const atPlace = (mask: number) => bits & (moved < 0 ? mask >>> -moved : mask << moved);
  for (let pc = nextPc; pc < nextPc + 2 * LOOK_AHEAD; pc += 2) {
    const opcode = bus.readUint16(pc);
    const [target, source] = [lowRegister(opcode), middleRegister(opcode)];
    const operation = opcode & (opcode >> 10 === ARITHMETIC ? 0xffc0 : 0xf800);
    if (operation === MOVS_CONSTANT && (opcode >> 8 & 7) !== carrier) {
      known[opcode >> 8 & 7] = opcode & 0xff;
      continue;
    }
    if (operation === LSLS && source !== carrier && target !== carrier) {
      known[target] = known[source] << shiftOf(opcode);
      continue;
    }
    const keepsWord = operation === TST || target !== carrier;
    if (keepsWord && isUsedAgain(bus, pc + 2, carrier)) break;
    const condition = bus.readUint16(pc + 2) >> 8;
    if (operation === LSLS && source === carrier) {
      if (condition === BMI || condition === BPL) return atPlace(1 << 31 - shiftOf(opcode));
      bits = atPlace(~0 >>> shiftOf(opcode));
      [carrier, moved] = [target, moved - shiftOf(opcode)];
    } else if (
      operation === LSRS ? source === carrier : operation === LSRS_BY_REGISTER && target === carrier
    ) {
      const shift = operation === LSRS ? shiftOf(opcode) : known[source] & 31;
      if (condition === BCS || condition === BCC) return atPlace(1 << shift - 1);
      bits = atPlace(~0 << shift);
      [carrier, moved] = [target, moved + shift];
    } else if (operation === ANDS || operation === TST || operation === BICS) {
      if (source === carrier && target !== carrier) return atPlace(known[target]);
      if (target !== carrier || source === carrier) break;
      return atPlace(operation === BICS ? ~known[source] : known[source]);
    } else break;
  }
  return bits;
}
