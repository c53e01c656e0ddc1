// The AVR's instructions that work on registers alone, as JavaScript text. They are not left to
// avr8js, which gets H wrong, V after NEG, and Z after FMULSU and some subtractions.
//
// `d` is the data memory. C is `c`, and Z is set if `z` is 0. N, V and S are bit 7 of `n`, `v` and
// `s`, and H is bit 4 of `h`. `a` and `b` are spare.

import { avrInstruction } from "avr8js";
import { type AvrCpu, SREG } from "./cpu.ts";
import { constantOf, destinationOf, sourceOf, upperRegisterOf } from "./opcodes.ts";

export const VARIABLES = "let a = 0, b = 0, c = 0, z = 0, n = 0, v = 0, s = 0, h = 0;";
export const LOAD_FLAGS: string =
  `a = d[${SREG}]; c = a & 1; z = ~a & 2; n = a << 5; v = a << 4; s = a << 3; h = a >> 1;`;
export const STORE_FLAGS: string = `d[${SREG}] = d[${SREG}] & 0xc0 | c | (z === 0 ? 2 : 0) | ` +
  "n >> 5 & 4 | v >> 4 & 8 | s >> 3 & 16 | h << 1 & 32;";

/** By SREG's bits: a number that is 0 if the flag is clear. */
export const FLAGS: readonly string[] = [
  "c",
  "(z === 0 ? 1 : 0)",
  "(n & 128)",
  "(v & 128)",
  "(s & 128)",
  "(h & 16)",
  `(d[${SREG}] & 64)`,
  `(d[${SREG}] & 128)`,
];

interface Operation {
  readonly text: string;
  readonly cycles: number;
}

function add(first: string, second: string, carry: string): string {
  return `a = ${first}; b = ${second}; n = a + b + ${carry}; c = n >> 8; z = n & 255; ` +
    "h = a ^ b ^ n; v = (a ^ n) & (b ^ n); s = n ^ v;";
}

/** With the carry, Z stays set only if it was. */
function subtract(first: string, second: string, carry: string): string {
  return `a = ${first}; b = ${second}; n = a - b - ${carry}; c = n >> 8 & 1; ` +
    `z ${carry === "c" ? "|=" : "="} n & 255; h = a ^ b ^ n; v = (a ^ b) & (a ^ n); s = n ^ v;`;
}

function logic(to: string, result: string, overflow = "0"): string {
  return `${to} = n = z = ${result}; v = ${overflow}; s = n ^ v;`;
}

function onOneRegister(opcode: number, to: string): string | undefined {
  const shiftRight = (top: string): string =>
    `a = ${to}; b = ${top}; c = a & 1; ${logic(to, "a >> 1 | b", "n ^ c << 7")}`;
  return {
    0x0: `${logic(to, `${to} ^ 255`)} c = 1;`,
    0x1: `${subtract("0", to, "0")} ${to} = n;`,
    0x2: `${to} = ${to} << 4 | ${to} >> 4;`,
    0x3: logic(to, `${to} + 1 & 255`, "n === 128 ? 128 : 0"),
    0x5: shiftRight("a & 128"),
    0x6: shiftRight("0"),
    0x7: shiftRight("c << 7"),
    0xa: logic(to, `${to} - 1 & 255`, "n === 127 ? 128 : 0"),
  }[opcode & 15];
}

function oneCycleText(opcode: number): string | undefined {
  const [to, from] = [`d[${destinationOf(opcode)}]`, `d[${sourceOf(opcode)}]`];
  const [upper, constant] = [`d[${upperRegisterOf(opcode)}]`, `${constantOf(opcode)}`];
  const bit = opcode & 7;
  if (opcode === 0) return "";
  if (opcode >> 8 === 1) {
    const [toPair, fromPair] = [opcode >> 3 & 30, 2 * (opcode & 15)];
    return `d[${toPair}] = d[${fromPair}]; d[${toPair + 1}] = d[${fromPair + 1}];`;
  }
  if (opcode >> 9 === 0x4a) return onOneRegister(opcode, to);
  if ((opcode & 0xfe08) === 0xf800) {
    return `${to} = ${to} & ${~(1 << bit)} | (d[${SREG}] >> 6 & 1) << ${bit};`;
  }
  if ((opcode & 0xfe08) === 0xfa00) {
    return `d[${SREG}] = d[${SREG}] & ~64 | (${to} >> ${bit} & 1) << 6;`;
  }
  const onTwoRegisters: Record<number, string> = {
    0x1: subtract(to, from, "c"),
    0x2: `${subtract(to, from, "c")} ${to} = n;`,
    0x3: `${add(to, from, "0")} ${to} = n;`,
    0x5: subtract(to, from, "0"),
    0x6: `${subtract(to, from, "0")} ${to} = n;`,
    0x7: `${add(to, from, "c")} ${to} = n;`,
    0x8: logic(to, `${to} & ${from}`),
    0x9: logic(to, `${to} ^ ${from}`),
    0xa: logic(to, `${to} | ${from}`),
    0xb: `${to} = ${from};`,
  };
  return onTwoRegisters[opcode >> 10] ?? {
    0x3: subtract(upper, constant, "0"),
    0x4: `${subtract(upper, constant, "c")} ${upper} = n;`,
    0x5: `${subtract(upper, constant, "0")} ${upper} = n;`,
    0x6: logic(upper, `${upper} | ${constant}`),
    0x7: logic(upper, `${upper} & ${constant}`),
    0xe: `${upper} = ${constant};`,
  }[opcode >> 12];
}

function twoCycleText(opcode: number): string | undefined {
  const multiply = (first: string, second: string, shift = 0): string =>
    `a = Math.imul(${first}, ${second}); c = a >> 15 & 1; z = a << ${shift} & 0xffff; ` +
    "d[0] = z; d[1] = z >> 8;";
  const signed = (register: number): string => `d[${register}] << 24 >> 24`;
  if (opcode >> 10 === 0x27) {
    return multiply(`d[${destinationOf(opcode)}]`, `d[${sourceOf(opcode)}]`);
  }
  if (opcode >> 8 === 2) return multiply(signed(upperRegisterOf(opcode)), signed(16 | opcode & 15));
  if (opcode >> 8 === 3) {
    const [first, second] = [16 | opcode >> 4 & 7, 16 | opcode & 7];
    // MULSU, FMUL, FMULS and FMULSU.
    const kind = opcode >> 6 & 2 | opcode >> 3 & 1;
    return multiply(
      kind === 1 ? `d[${first}]` : signed(first),
      kind === 2 ? signed(second) : `d[${second}]`,
      kind === 0 ? 0 : 1,
    );
  }
  if (opcode >> 9 !== 0x4b) return undefined;
  const low = 24 + (opcode >> 3 & 6);
  const isSbiw = (opcode & 0x100) !== 0;
  return `a = d[${low}] | d[${low + 1}] << 8; ` +
    `b = a ${isSbiw ? "-" : "+"} ${opcode >> 2 & 0x30 | opcode & 15}; ` +
    `d[${low}] = z = b & 0xffff; d[${low + 1}] = n = b >> 8; c = b >> 16 & 1; ` +
    `v = (${isSbiw ? "a & ~b" : "~a & b"}) >> 8; s = n ^ v;`;
}

/** Gives nothing for an instruction of another kind. */
export function operationOf(opcode: number): Operation | undefined {
  const quick = oneCycleText(opcode);
  const text = quick ?? twoCycleText(opcode);
  return text === undefined ? undefined : { text, cycles: quick === undefined ? 2 : 1 };
}

/** It gives the cycles that it took. */
type Step = (data: Uint8Array) => number;

/** By opcode, once it has been run: `null` for those that avr8js runs. */
const STEPS: (Step | null | undefined)[] = new Array(1 << 16);

function stepOf(opcode: number): Step | null {
  const operation = operationOf(opcode);
  // avr8js is right about those that set no flag.
  if (!operation || !/\bz\b/.test(operation.text)) return null;
  const { text, cycles } = operation;
  return new Function(
    "d",
    `${VARIABLES} ${LOAD_FLAGS} ${text} ${STORE_FLAGS} return ${cycles};`,
  ) as Step;
}

/** Runs the next instruction, of whatever kind. */
export function runInstruction(cpu: AvrCpu): void {
  const opcode = cpu.progMem[cpu.pc];
  let step = STEPS[opcode];
  if (step === undefined) step = STEPS[opcode] = stepOf(opcode);
  if (step === null) return avrInstruction(cpu);
  cpu.cycles += step(cpu.data);
  cpu.pc = (cpu.pc + 1) % cpu.progMem.length;
}
