// What the loop skipper must know of AVR code: its delay loops, and which arithmetic is monotonic.

import { matches, type Pattern } from "../bits.ts";
import { NOT_MONOTONIC } from "../timing/loop_skipper.ts";
import { type AvrCpu, SREG } from "./cpu.ts";
import { constantOf, destinationOf, sourceOf, upperRegisterOf } from "./opcodes.ts";

/** CPC, SBC, SBCI and ADC. */
const TAKES_CARRY: readonly Pattern[] = [
  [0xfc00, 0x0400],
  [0xfc00, 0x0800],
  [0xf000, 0x4000],
  [0xfc00, 0x1c00],
];
/** CP, SUB, CPI and SUBI. */
const SUBTRACTS: readonly Pattern[] = [
  [0xfc00, 0x1400],
  [0xfc00, 0x1800],
  [0xf000, 0x3000],
  [0xf000, 0x5000],
];
/** ADD, ADIW and SBIW, and DEC. */
const COUNTS: readonly Pattern[] = [[0xfc00, 0x0c00], [0xfe00, 0x9600], [0xfe0f, 0x940a]];
const MOVES_OR_JUMPS: readonly Pattern[] = [
  [0xfe00, 0x0000], // NOP, MOVW
  [0xfc00, 0x2c00], // MOV
  [0xd000, 0x8000], // LD and ST at Y or Z
  [0xfc0f, 0x9000], // LDS, STS
  [0xfc0f, 0x900f], // POP, PUSH
  [0xfe0c, 0x940c], // JMP, CALL
  [0xfe0f, 0x9408], // SEI, CLI, RET, WDR
  [0xfd00, 0x9900], // SBIC, SBIS
  [0xf000, 0xb000], // IN, OUT
  [0xe000, 0xc000], // RJMP, RCALL
  [0xf000, 0xe000], // LDI
  [0xf800, 0xf000], // Branches
];
/** AND and EOR, which test and clear a register when given it twice. */
const TESTS_OR_CLEARS: readonly Pattern[] = [[0xf800, 0x2000]];

const SIGN_OVERFLOW_NEGATIVE_ZERO_CARRY = 0x1f;

/** The flags that say how an instruction's result turned out, or `NOT_MONOTONIC`. */
function decisiveFlags(opcode: number, next: number): number {
  if (matches(opcode, MOVES_OR_JUMPS)) return 0;
  const continues = matches(next, TAKES_CARRY);
  // One byte of a longer count wraps round unseen.
  if (matches(opcode, SUBTRACTS)) return continues ? 0 : NOT_MONOTONIC;
  if (matches(opcode, TAKES_CARRY) || matches(opcode, COUNTS)) {
    return continues ? 0 : SIGN_OVERFLOW_NEGATIVE_ZERO_CARRY;
  }
  const isTest = matches(opcode, TESTS_OR_CLEARS) && destinationOf(opcode) === sourceOf(opcode);
  return isTest ? SIGN_OVERFLOW_NEGATIVE_ZERO_CARRY : NOT_MONOTONIC;
}

interface Countdown {
  /** The counter, from its low byte up. */
  readonly registers: readonly number[];
  readonly cyclesPerTurn: number;
}

/** The loops of `_delay_ms`, `_delay_us` and `delayMicroseconds`: subtract 1, and `brne` back. */
function countdownAt(flash: Uint16Array, pc: number): Countdown | undefined {
  const first = flash[pc];
  const registers: number[] = [];
  let words = 1;
  if ((first & 0xffcf) === 0x9701) {
    const low = 24 + 2 * (first >> 4 & 3);
    registers.push(low, low + 1);
  } else if ((first & 0xfe0f) === 0x940a) registers.push(destinationOf(first));
  else if ((first & 0xf000) === 0x5000 && constantOf(first) === 1) {
    do registers.push(upperRegisterOf(flash[pc + words - 1])); while (
      (flash[pc + words] & 0xff0f) === 0x4000 && ++words <= 4
    );
  } else return undefined;
  const branchBack = 0xf401 | (-(words + 1) & 0x7f) << 3;
  if (flash[pc + words] !== branchBack || new Set(registers).size < words) return undefined;
  return { registers, cyclesPerTurn: registers.length + 2 };
}

const NOT_YET_KNOWN = -2;

export class AvrLoops {
  readonly #flags: Int8Array;
  readonly #countdowns = new Map<number, Countdown>();
  readonly #mayCountDown: Uint8Array;

  constructor(private readonly cpu: AvrCpu) {
    this.#flags = new Int8Array(cpu.progMem.length).fill(NOT_YET_KNOWN);
    this.#mayCountDown = new Uint8Array(cpu.progMem.length).fill(1);
  }

  outcome(pc: number): number {
    const { progMem, data } = this.cpu;
    if (this.#flags[pc] === NOT_YET_KNOWN) {
      this.#flags[pc] = decisiveFlags(progMem[pc], progMem[pc + 1]);
    }
    return this.#flags[pc] === NOT_MONOTONIC ? NOT_MONOTONIC : data[SREG] & this.#flags[pc];
  }

  /** Stops a whole turn short of `untilCycle` and of zero, which puts the flags right. */
  skipCountdown(untilCycle: number): number {
    const { cpu } = this;
    const { pc, data } = cpu;
    if (this.#mayCountDown[pc] === 0) return 0;
    const countdown = this.#countdowns.get(pc) ?? countdownAt(cpu.progMem, pc);
    if (!countdown) return this.#mayCountDown[pc] = 0;
    this.#countdowns.set(pc, countdown);
    const { registers, cyclesPerTurn } = countdown;
    const count = registers.reduceRight((sum, register) => sum * 256 + data[register], 0);
    const turns = Math.min(count, Math.floor((untilCycle - cpu.cycles) / cyclesPerTurn)) - 1;
    // A short one may be part of a longer idle loop, which is the better find.
    if (turns < 16) return 0;
    registers.forEach((register, byte) => data[register] = (count - turns) / 256 ** byte);
    cpu.cycles += turns * cyclesPerTurn;
    return turns * cyclesPerTurn;
  }
}
