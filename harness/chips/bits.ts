// Arithmetic on fields of bits.

/** The lowest `bits` of a value, in two's complement. */
export function signed(value: number, bits: number): number {
  return value << 32 - bits >> 32 - bits;
}

/** The number of the lowest bit that is set. */
export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

export type Pattern = readonly [mask: number, value: number];

export function matches(opcode: number, patterns: readonly Pattern[]): boolean {
  return patterns.some(([mask, value]) => (opcode & mask) === value);
}
