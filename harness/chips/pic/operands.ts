// The pieces of a compiled instruction, as JavaScript text. `block_writer.ts` explains its names.

/** Where an instruction's value comes from, or goes to. */
export interface Operand {
  /** Reading or writing it may do more than memory would. */
  readonly isRegister?: boolean;
  /** Runs first, and once. */
  readonly locate?: string;
  /** `mask` has the bits that the instruction looks at, and is 0 if it writes the value back. */
  read(mask: number): string;
  /** Stores `v`. An instruction that sets STATUS's flags cannot also store into them. */
  write(setsFlags: boolean): string;
  /** The same, for an instruction that sets or clears these bits and looks at none. */
  overwriting?(mask: number): Operand;
}

export interface Operation {
  /** An expression of `v`, the value that was read. */
  readonly result: string;
  readonly setsFlags?: boolean;
  /** A condition on the result, as `v`, for skipping the next word. */
  readonly skipIf?: string;
}

export const W: Operand = { read: () => "c.w", write: () => "c.w = v;" };

export function literal(value: number): Operand {
  return { read: () => `${value}`, write: () => "" };
}

/** `bits` are those that it stores. */
export function memory(address: number, bits = 0xff): Operand {
  return {
    read: () => `m[${address}]`,
    write: () => `m[${address}] = ${bits === 0xff ? "v" : `v & ${bits}`};`,
  };
}

/** STATUS, of which `writable` are the flags. */
export function status(writable: number): Operand {
  return {
    read: () => "c.status",
    write: (setsFlags) => setsFlags ? "" : `c.status = c.status & ${~writable} | v & ${writable};`,
  };
}

export function flagged(result: string): Operation {
  return { result, setsFlags: true };
}
