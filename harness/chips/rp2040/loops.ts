// What the loop skipper must know of Thumb code: its delay loops, and which arithmetic is monotonic.

import { matches, type Pattern } from "../bits.ts";
import { NOT_MONOTONIC } from "../timing/loop_skipper.ts";
import type { Bus } from "./bus.ts";

const ADDS_OR_SUBTRACTS: readonly Pattern[] = [
  [0xf800, 0x1800], // ADDS, SUBS
  [0xf800, 0x2800], // CMP with a constant
  [0xf000, 0x3000], // ADDS, SUBS with a long constant
  [0xffc0, 0x4140], // ADCS
  [0xffc0, 0x4180], // SBCS
  [0xffc0, 0x4240], // NEGS
  [0xff80, 0x4280], // CMP, CMN
  [0xff00, 0x4500], // CMP with a high register
  [0xffc0, 0x0000], // MOVS between registers
];
const MOVES_OR_JUMPS: readonly Pattern[] = [
  [0xf800, 0x2000], // MOVS with a constant
  [0xfe00, 0x4600], // MOV, BX, BLX
  [0xf800, 0x4800], // LDR of a literal
  [0xf000, 0x6000], // STR, LDR
  [0xf000, 0x9000], // STR, LDR on the stack
  [0xff00, 0xb000], // ADD, SUB on SP
  [0xf600, 0xb400], // PUSH, POP
  [0xffff, 0xbf00], // NOP
  [0xf000, 0xc000], // STM, LDM
  [0xf000, 0xd000], // Conditional branches
  [0xe000, 0xe000], // B, BL, barriers, MRS, MSR
];

/** For each opcode, once it has been asked about: 1 if it moves, 2 if it adds, otherwise 3. */
const KINDS = new Uint8Array(1 << 16);

export function outcome(bus: Bus, pc: number): number {
  const opcode = bus.readUint16(pc);
  const kind = KINDS[opcode] ||= matches(opcode, MOVES_OR_JUMPS)
    ? 1
    : matches(opcode, ADDS_OR_SUBTRACTS)
    ? 2
    : 3;
  return kind === 3 ? NOT_MONOTONIC : kind === 2 ? bus.core.APSR >>> 28 : 0;
}

const BNE_BACK = 0xd1fd;
const BCS_BACK = 0xd2fd;
const CYCLES_PER_TURN = 3;

/** Skips turns of `subs` and a branch back, as in `busy_wait_at_least_cycles`, but for the last. */
export function skipCountdown(bus: Bus, pc: number, untilCycle: () => number): number {
  const opcode = bus.readUint16(pc);
  if ((opcode & 0xf800) !== 0x3800) return 0;
  const branch = bus.readUint16(pc + 2);
  if (branch !== BNE_BACK && branch !== BCS_BACK) return 0;
  const { registers } = bus.core;
  const [counter, step] = [opcode >> 8 & 7, opcode & 0xff];
  const turnsLeft = (untilCycle() - bus.clock.cycles) / CYCLES_PER_TURN;
  const turns = Math.floor(Math.min(registers[counter] / step, turnsLeft)) - 1;
  if (!(turns >= 16)) return 0;
  registers[counter] -= turns * step;
  bus.clock.cycles += turns * CYCLES_PER_TURN;
  bus.clock.fireDueAlarms();
  return turns * CYCLES_PER_TURN;
}
