// The text of each Thumb instruction that works on registers alone, and takes one cycle.
//
// `r0` to `r14` are signed. N is the sign of `n`, and V that of `v`. Z is set if `z` is 0, and C is
// `c`. `a` and `b` are spare.

export const [SP, LR, PC] = [13, 14, 15];

/** By a branch's condition. */
export const CONDITIONS: readonly string[] = [
  "z === 0",
  "c === 1",
  "n < 0",
  "v < 0",
  "c === 1 && z !== 0",
  "(n ^ v) >= 0",
  "(n ^ v) >= 0 && z !== 0",
].flatMap((condition) => [condition, `!(${condition})`]);

/** A subtraction adds the complement and 1. */
function add(first: string, second: string, carry: string | number): string {
  return `a = ${first}; b = ${second}; n = z = (a + b | 0) + ${carry} | 0; ` +
    "c = (a & b | (a | b) & ~n) >>> 31; v = (a ^ n) & (b ^ n);";
}

function shiftByConstant(kind: number, to: string, from: string, count: number): string {
  if (kind === 0) {
    const carry = count === 0 ? "" : `c = ${from} >> ${32 - count} & 1; `;
    return `${carry}${to} = n = z = ${from} << ${count};`;
  }
  // A count of 0 stands for 32.
  const whole = kind === 1 ? "0" : `${from} >> 31`;
  const result = count === 0 ? whole : `${from} ${kind === 1 ? ">>>" : ">>"} ${count}`;
  return `c = ${from} >> ${count - 1 & 31} & 1; ${to} = n = z = ${result};`;
}

/** The sixteen operations on two low registers. */
function operate(operation: number, d: string, m: string): string {
  const logic = (result: string): string => `${d} = n = z = ${result};`;
  const shift = (carry: string, result: string): string =>
    `a = ${m} & 255; if (a !== 0) { c = ${carry}; ${d} = ${result}; } n = z = ${d};`;
  return [
    logic(`${d} & ${m}`),
    logic(`${d} ^ ${m}`),
    shift(`a > 32 ? 0 : ${d} >> 32 - a & 1`, `a > 31 ? 0 : ${d} << a`),
    shift(`a > 32 ? 0 : ${d} >> a - 1 & 1`, `a > 31 ? 0 : ${d} >>> a`),
    shift(`${d} >> (a > 32 ? 31 : a - 1) & 1`, `${d} >> (a > 31 ? 31 : a)`),
    `${add(d, m, "c")} ${d} = n;`,
    `${add(d, `~${m}`, "c")} ${d} = n;`,
    shift(`${d} >> a - 1 & 1`, `${d} >>> a | ${d} << 32 - a`),
    `n = z = ${d} & ${m};`,
    `${add("0", `~${m}`, 1)} ${d} = n;`,
    add(d, `~${m}`, 1),
    add(d, m, 0),
    logic(`${d} | ${m}`),
    logic(`Math.imul(${d}, ${m})`),
    logic(`${d} & ~${m}`),
    logic(`~${m}`),
  ][operation];
}

/** ADD, CMP and MOV, which reach the high registers. */
function onAnyRegisters(opcode: number): string | undefined {
  const [to, from] = [opcode >> 4 & 8 | opcode & 7, opcode >> 3 & 15];
  if (to === PC || from === PC) return undefined;
  const aligned = to === SP ? -4 : -1;
  return [
    `r${to} = r${to} + r${from} & ${aligned};`,
    add(`r${to}`, `~r${from}`, 1),
    `r${to} = r${from} & ${aligned};`,
  ][opcode >> 8 & 3];
}

function extendOrReverse(opcode: number, m: string): string | undefined {
  const halvesSwapped = `(${m} & 0xff00ff) << 8 | ${m} >> 8 & 0xff00ff`;
  return {
    0xb200: `${m} << 16 >> 16`,
    0xb240: `${m} << 24 >> 24`,
    0xb280: `${m} & 0xffff`,
    0xb2c0: `${m} & 0xff`,
    0xba00: `(a = ${halvesSwapped}) << 16 | a >>> 16`,
    0xba40: halvesSwapped,
    0xbac0: `(${halvesSwapped}) << 16 >> 16`,
  }[opcode & 0xffc0];
}

/** Gives nothing for an instruction of another kind. */
export function arithmeticText(opcode: number, address: number): string | undefined {
  const [low, middle, high] = [opcode & 7, opcode >> 3 & 7, opcode >> 8 & 7].map((n) => `r${n}`);
  const byte = opcode & 0xff;
  if (opcode < 0x1800) return shiftByConstant(opcode >> 11, low, middle, opcode >> 6 & 31);
  if (opcode < 0x2000) {
    const third = `${opcode & 0x400 ? "" : "r"}${opcode >> 6 & 7}`;
    return `${opcode & 0x200 ? add(middle, `~${third}`, 1) : add(middle, third, 0)} ${low} = n;`;
  }
  if (opcode < 0x4000) {
    return [
      `${high} = n = z = ${byte};`,
      add(high, `${~byte}`, 1),
      `${add(high, `${byte}`, 0)} ${high} = n;`,
      `${add(high, `${~byte}`, 1)} ${high} = n;`,
    ][opcode >> 11 & 3];
  }
  if (opcode < 0x4400) return operate(opcode >> 6 & 15, low, middle);
  if (opcode < 0x4700) return onAnyRegisters(opcode);
  if (opcode >> 11 === 0x14) return `${high} = ${(address + 4 & ~3) + 4 * byte};`;
  if (opcode >> 11 === 0x15) return `${high} = r13 + ${4 * byte} | 0;`;
  if (opcode >> 8 === 0xb0) return `r13 = r13 ${byte & 0x80 ? "-" : "+"} ${4 * (byte & 0x7f)} | 0;`;
  if (opcode === 0xbf00) return "";
  const result = extendOrReverse(opcode, middle);
  return result && `${low} = ${result};`;
}
