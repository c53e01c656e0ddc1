// An AVR's core, as translated code sees it. That code reaches peripherals through the CPU.
//
// Its variables are those of arithmetic.ts, with `unset` for the unset bits of RAM, `p` for an
// address, and `end` for the cycle at which `left` is 0.

import type { PowerOn } from "../chip.ts";
import { type Flow, type Instruction, leaving, taking } from "../translation/region.ts";
import type { Machine } from "../translation/translator.ts";
import { FLAGS, LOAD_FLAGS, operationOf, STORE_FLAGS, VARIABLES } from "./arithmetic.ts";
import { type AvrCpu, RAMPZ, SREG } from "./cpu.ts";
import {
  callLength,
  destinationOf,
  ERASED,
  isBranch,
  isJump,
  isPush,
  RET,
  sourceOf,
  targetOf,
  wordsIn,
} from "./opcodes.ts";

const [X, Y, Z, SP] = [26, 28, 30, 0x5d];
const IJMP = 0x9409;
const ICALL = 0x9509;
const CLI = 0x94f8;
const LPM_TO_R0 = 0x95c8;
/** By the low bits of LD and ST: the pointer, and how it steps. */
const POINTERS: Readonly<Record<number, readonly [number, number]>> = {
  0x1: [Z, 1],
  0x2: [Z, -1],
  0x9: [Y, 1],
  0xa: [Y, -1],
  0xc: [X, 0],
  0xd: [X, 1],
  0xe: [X, -1],
};

const pair = (low: number): string => `(d[${low}] | d[${low + 1}] << 8)`;
const setPair = (low: number, value: string): string =>
  `d[${low}] = ${value}; d[${low + 1}] = ${value} >> 8;`;

/** For a statement that may reach a peripheral, which may skip time or end the run at once. */
function callOut({ place }: Flow, cyclesIn: number, statement: string): string {
  return `{ cpu.pc = ${place}; cpu.cycles = end - left + ${cyclesIn}; ${statement} ` +
    "if (cpu.attentionCycle < end) end = Math.max(cpu.attentionCycle, cpu.cycles); " +
    `left = end - cpu.cycles + ${cyclesIn} | 0; }`;
}

function reaching(cycles: number, text: string, next: number): Instruction {
  return { ...taking(cycles, text, next), callsOut: true };
}

export class AvrMachine implements Machine {
  readonly tracksCalls: boolean;
  readonly #flash: Uint16Array;
  readonly #ramStart: number;
  readonly #ramEnd: number;
  readonly #returnBytes: number;

  /** The text uses `cpu` by name. */
  constructor(readonly cpu: AvrCpu, private readonly setup: PowerOn) {
    this.tracksCalls = setup.tracksCalls;
    this.#flash = cpu.progMem;
    this.#ramStart = cpu.part.ramStart;
    this.#ramEnd = cpu.data.length;
    this.#returnBytes = cpu.pc22Bits ? 3 : 2;
  }

  get place(): number {
    return this.cpu.pc;
  }

  translate(flow: Flow): Instruction {
    const { place } = flow;
    const opcode: number | undefined = this.#flash[place];
    // Near the end, the PC may wrap round.
    if (opcode === undefined || place + 3 >= this.#flash.length) {
      return { text: flow.decline, mostCycles: 0 };
    }
    const next = place + wordsIn(opcode);
    const instruction = 2 * place === this.setup.watchedAddress
      ? undefined
      : this.#compute(opcode, next, flow) ?? this.#transfer(opcode, next, flow) ??
        this.#branch(opcode, next, flow);
    if (instruction) return instruction;
    if (opcode !== ERASED) flow.label(next);
    return { text: flow.decline, mostCycles: 0 };
  }

  enclose(body: string): string {
    return `const { cpu } = machine, d = cpu.data, unset = cpu.unset.bits;
      let end = Math.min(cpu.attentionCycle, cpu.cycles + (1 << 29)), left = end - cpu.cycles | 0;
      let p = 0; ${VARIABLES} ${LOAD_FLAGS}
      ${body}
      ${STORE_FLAGS} cpu.pc = pc; cpu.cycles = end - left;`;
  }

  /** What needs no peripheral, and goes on to the next instruction. */
  #compute(opcode: number, next: number, flow: Flow): Instruction | undefined {
    const register = `d[${destinationOf(opcode)}]`;
    const operation = operationOf(opcode);
    if (operation) return taking(operation.cycles, operation.text, next);
    if (opcode === CLI) return taking(1, `d[${SREG}] &= 127;`, next);
    if (opcode === LPM_TO_R0 || (opcode & 0xfe0e) === 0x9004) {
      const to = opcode === LPM_TO_R0 ? "d[0]" : register;
      const step = opcode & 1 ? setPair(Z, "p + 1") : "";
      return taking(3, `p = ${pair(Z)}; ${to} = cpu.progBytes[p]; ${step}`, next);
    }
    if ((opcode & 0xfc0f) !== 0x900f) return undefined;
    const text = isPush(opcode)
      ? `${this.#stackTop(0, flow)} d[p] = ${register}; unset[p] = 0; ${setPair(SP, "p - 1")}`
      : `${this.#stackTop(1, flow)} ${setPair(SP, "p")} ${register} = d[p];`;
    return taking(2, text, next);
  }

  /** Puts an address near the stack pointer in `p`, if that is in RAM. */
  #stackTop(offset: number, flow: Flow): string {
    return `p = ${pair(SP)} + ${offset}; if (!(${this.#isInRam})) ${flow.decline}`;
  }

  get #isInRam(): string {
    return `p >= ${this.#ramStart} && p < ${this.#ramEnd}`;
  }

  /** Loads and stores, IN and OUT, SBI and CBI. */
  #transfer(opcode: number, next: number, flow: Flow): Instruction | undefined {
    const register = `d[${destinationOf(opcode)}]`;
    if (opcode >> 12 === 0xb) {
      const address = 0x20 + (opcode >> 5 & 0x30 | opcode & 15);
      const isOut = (opcode & 0x800) !== 0;
      const move = isOut ? `d[${address}] = ${register};` : `${register} = d[${address}];`;
      if (address === SREG) return taking(1, isOut ? move + LOAD_FLAGS : STORE_FLAGS + move, next);
      if (address >= RAMPZ) return taking(1, move, next);
      return reaching(1, this.#reach(`${address}`, register, isOut, 0, flow), next);
    }
    if ((opcode & 0xfd00) === 0x9800) {
      const [address, mask] = [0x20 + (opcode >> 3 & 31), 1 << (opcode & 7)];
      const isSbi = (opcode & 0x200) !== 0;
      const value = `cpu.readData(${address}) ${isSbi ? "|" : "& ~"}${mask}`;
      // The CPU adds CBI's second cycle.
      return reaching(
        isSbi ? 2 : 1,
        callOut(flow, 0, `cpu.writeData(${address}, ${value}, ${mask});`),
        next,
      );
    }
    const isStore = (opcode & 0x200) !== 0;
    const fixed = (opcode & 0xfc0f) === 0x9000 ? this.#flash[flow.place + 1] : -1;
    if (fixed >= this.#ramStart && fixed < this.#ramEnd) {
      const move = isStore
        ? `d[${fixed}] = ${register}; unset[${fixed}] = 0;`
        : `if (unset[${fixed}] !== 0) ${flow.decline} ${register} = d[${fixed}];`;
      return taking(2, move, next);
    }
    let [address, step] = ["", ""];
    if ((opcode & 0xd000) === 0x8000) {
      address = `${pair(opcode & 8 ? Y : Z)} + ${
        opcode >> 8 & 0x20 | opcode >> 7 & 0x18 | opcode & 7
      }`;
    } else if (fixed >= 0) address = `${fixed}`;
    else if (opcode >> 10 === 0x24 && POINTERS[opcode & 15]) {
      const [pointer, by] = POINTERS[opcode & 15];
      // The result is undefined where the data's register is the pointer's.
      if (by !== 0 && (destinationOf(opcode) & ~1) === pointer) return undefined;
      address = `${pair(pointer)} + ${Math.min(by, 0)}`;
      if (by !== 0) step = setPair(pointer, `p + ${Math.max(by, 0)}`);
    } else return undefined;
    const [isPlain, move] = isStore
      ? [this.#isInRam, `d[p] = ${register}; unset[p] = 0;`]
      : [`${this.#isInRam} && unset[p] === 0`, `${register} = d[p];`];
    return reaching(
      2,
      `p = ${address}; if (${isPlain}) { ${move} } else if (p < 32 || p === ${SREG}) ${flow.decline} ` +
        `else ${this.#reach("p", register, isStore, isStore ? 0 : 1, flow)} ${step}`,
      next,
    );
  }

  #reach(
    address: string,
    register: string,
    isWrite: boolean,
    cyclesIn: number,
    flow: Flow,
  ): string {
    const access = isWrite
      ? `cpu.writeData(${address}, ${register});`
      : `${register} = cpu.readData(${address});`;
    return callOut(flow, cyclesIn, access);
  }

  /** Skips, branches, jumps, calls and returns. */
  #branch(opcode: number, next: number, flow: Flow): Instruction | undefined {
    const flash = this.#flash;
    const register = `d[${destinationOf(opcode)}]`;
    const branchIf = (condition: string, target: number, cycles: number, before = "") => ({
      ...taking(1, `${before} if (${condition}) { left -= ${cycles}; ${flow.jump(target)} }`, next),
      mostCycles: cycles,
    });
    const skipIf = (condition: string, before?: string): Instruction =>
      branchIf(condition, next + wordsIn(flash[next]), 1 + wordsIn(flash[next]), before);
    const bitIs = (value: string): string =>
      `(${value} >> ${opcode & 7} & 1) === ${opcode >> 9 & 1}`;
    if (opcode >> 10 === 4) return skipIf(`${register} === d[${sourceOf(opcode)}]`);
    if ((opcode & 0xfc08) === 0xfc00) return skipIf(bitIs(register));
    if ((opcode & 0xfd00) === 0x9900) {
      const read = this.#reach(`${0x20 + (opcode >> 3 & 31)}`, "a", false, 0, flow);
      return { ...skipIf(bitIs("a"), read), callsOut: true };
    }
    const target = targetOf(flash, flow.place);
    if (opcode === IJMP) return this.#leaveFor(pair(Z), 2, "", flow);
    if (opcode === RET || callLength(opcode) > 0 || opcode >> 12 === 0xd) {
      return this.#callOrReturn(opcode, next, target, flow);
    }
    if (target < 0 || target >= flash.length) return undefined;
    if (isBranch(opcode)) {
      return branchIf(`${FLAGS[opcode & 7]} ${opcode & 0x400 ? "===" : "!=="} 0`, target, 2);
    }
    if (!isJump(opcode)) return undefined;
    return leaving("", 1 + wordsIn(opcode), flow.jump(target));
  }

  #callOrReturn(opcode: number, next: number, target: number, flow: Flow): Instruction {
    const size = this.#returnBytes;
    const bytes = [0, 1, 2].slice(0, size);
    if (opcode === RET) {
      const address = bytes.map((byte) => `d[p - ${byte}] << ${8 * byte}`).join(" | ");
      const exit = this.#leaveFor(address, size + 2, setPair(SP, "p"), flow);
      return { ...exit, text: flow.declineIfTracked + this.#stackTop(size, flow) + exit.text };
    }
    flow.label(next);
    const pushes = bytes.map((byte) => `d[p - ${byte}] = ${next >> 8 * byte & 255};`).join(" ");
    const isIndirect = (opcode & 0xffef) === ICALL;
    const exit = this.#leaveFor(
      isIndirect ? `${pair(Z)}${opcode === ICALL ? "" : ` | d[${RAMPZ + 1}] << 16`}` : `${target}`,
      size + wordsIn(opcode),
      `${pushes} ${setPair(SP, `p - ${size}`)}`,
      flow,
    );
    return { ...exit, text: flow.declineIfTracked + this.#stackTop(0, flow) + exit.text };
  }

  #leaveFor(target: string, cycles: number, effects: string, flow: Flow): Instruction {
    const check = `a = ${target}; if (a < 0 || a >= ${this.#flash.length}) ${flow.decline}`;
    return leaving(`${check} ${effects}`, cycles, flow.leave("a"));
  }
}
