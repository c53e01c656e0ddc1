// The text of Thumb's loads and stores. They reach flash, and RAM that holds no unset byte. Any
// other access is declined, so that the bus sees it with the core as rp2040js would have it.

import type { Flow } from "../translation/region.ts";
import { FLASH_MASK, FLASH_START, RAM_BYTES, RAM_START } from "./bus.ts";
import { LR, PC, SP } from "./thumb_arithmetic.ts";

/** The names of the views of each memory end in the bits of their elements. */
const bitsOf = (shift: number): number => 8 << shift;

/** Puts the offset into RAM in `a`. */
function isInRam(address: string, bytes: number, shift: number): string {
  const isAligned = shift === 0 ? "" : ` && (a & ${(1 << shift) - 1}) === 0`;
  return `(a = ${address} - ${RAM_START} | 0) >= 0 && a <= ${RAM_BYTES - bytes}${isAligned}`;
}

function load(flow: Flow, to: string, address: string, shift: number, isSigned = false): string {
  const bits = bitsOf(shift);
  const inFlash = `(a + ${RAM_START} & ${~FLASH_MASK | (1 << shift) - 1}) === ${FLASH_START}`;
  return `if (${
    isInRam(address, 1 << shift, shift)
  } && machine.unset${bits}[a >> ${shift}] === 0) ` +
    `${to} = machine.ram${bits}[a >> ${shift}]; ` +
    `else if (${inFlash}) ${to} = machine.flash${bits}[(a & ${FLASH_MASK}) >> ${shift}]; ` +
    `else ${flow.decline}${isSigned ? ` ${to} = ${to} << ${32 - bits} >> ${32 - bits};` : ""}`;
}

function put(from: string, index: string, bits: number): string {
  return `machine.ram${bits}[${index}] = ${from}; machine.unset${bits}[${index}] = 0;`;
}

function store(flow: Flow, from: string, address: string, shift: number): string {
  return `if (!(${isInRam(address, 1 << shift, shift)})) ${flow.decline} ` +
    put(from, `a >> ${shift}`, bitsOf(shift));
}

/** A load or store of one register, which takes two cycles. Gives nothing for another kind. */
export function transferText(opcode: number, flow: Flow): string | undefined {
  const [data, base] = [`r${opcode & 7}`, `r${opcode >> 3 & 7}`];
  const transfer = opcode & 0x800 ? load : store;
  const offsetBy = (shift: number): string =>
    transfer(flow, data, `${base} + ${(opcode >> 6 & 31) << shift}`, shift);
  switch (opcode >> 12) {
    case 0x5: {
      const address = `(${base} + r${opcode >> 6 & 7} | 0)`;
      const kind = opcode >> 9 & 7;
      const shift = [2, 1, 0, 0, 2, 1, 0, 1][kind];
      return kind < 3
        ? store(flow, data, address, shift)
        : load(flow, data, address, shift, (kind & 3) === 3);
    }
    case 0x6:
      return offsetBy(2);
    case 0x7:
      return offsetBy(0);
    case 0x8:
      return offsetBy(1);
    case 0x9:
      return transfer(flow, `r${opcode >> 8 & 7}`, `r13 + ${4 * (opcode & 0xff)}`, 2);
    default:
      return undefined;
  }
}

/**
 * PUSH, POP, STM or LDM, with the cycles that rp2040js counts. A POP of the PC leaves its address in
 * `b`, unless it ends an exception. Gives nothing for another kind.
 */
export function multipleText(
  opcode: number,
  flow: Flow,
): { text: string; cycles: number } | undefined {
  const usesStack = (opcode & 0xf600) === 0xb400;
  if (!usesStack && opcode >> 12 !== 0xc) return undefined;
  const isLoad = (opcode & 0x800) !== 0;
  const base = usesStack ? SP : opcode >> 8 & 7;
  const registers = [0, 1, 2, 3, 4, 5, 6, 7].filter((number) => opcode >> number & 1);
  const cycles = 1 + registers.length;
  if (usesStack && opcode & 0x100) registers.push(isLoad ? PC : LR);
  const bytes = 4 * registers.length;
  const step = usesStack && !isLoad ? -bytes : bytes;
  const words = registers.map((_, index) => `(a >> 2) + ${index}`);
  const isPlain = [isInRam(`r${base} + ${Math.min(step, 0)}`, bytes, 2)];
  if (isLoad) isPlain.push(...words.map((word) => `machine.unset32[${word}] === 0`));
  const returns = registers.includes(PC);
  if (returns) isPlain.push(`(b = machine.ram32[${words.at(-1)}]) >= 0`);
  const moves = registers.map((number, index) => {
    if (number === PC) return "";
    return isLoad
      ? `r${number} = machine.ram32[${words[index]}];`
      : put(`r${number}`, words[index], 32);
  });
  if (!registers.includes(base)) moves.push(`r${base} = r${base} + ${step} | 0;`);
  return {
    text: `if (!(${isPlain.join(" && ")})) ${flow.decline} ${moves.join(" ")}`,
    cycles: cycles + (returns ? 2 : 0),
  };
}
