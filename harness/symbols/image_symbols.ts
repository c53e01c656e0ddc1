// Looks up a firmware image's functions, variables and lines.

import type { CodePlace } from "../bus/code_place.ts";
import type { InlinedCall } from "./dwarf/inlining.ts";
import type { LineSpan } from "./dwarf/lines.ts";
import type { Symbols } from "./symbols.ts";

export interface Named {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

export interface Variable extends Named {
  /** XC8 gives a function's locals fixed addresses, which other functions use in their turn. */
  readonly owner?: string;
}

interface DebugData {
  readonly lines: readonly LineSpan[];
  readonly calls: readonly InlinedCall[];
}

/** Its code addresses are the compiler's own, which for a PIC16 count words. */
export interface SymbolTable {
  readonly functions: readonly Named[];
  readonly variables: readonly Variable[];
  /** It is the larger part, and is seldom needed. */
  debugData(): DebugData;
}

const byStart = (a: { start: number }, b: { start: number }): number => a.start - b.start;

/** Of spans in order of their starts, the last to start at or before the address, if it holds it. */
function spanAt<Span extends Omit<Named, "name">>(
  spans: readonly Span[],
  address: number,
): Span | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = low + high >> 1;
    if (spans[middle].start <= address) low = middle + 1;
    else high = middle;
  }
  return address < spans[low - 1]?.end ? spans[low - 1] : undefined;
}

/** With no table, every place is a bare address. */
export class ImageSymbols implements Symbols {
  readonly #functions: readonly Named[];
  readonly #variables: readonly Variable[];
  #debugData: DebugData | undefined;

  constructor(
    private readonly table: SymbolTable | undefined,
    private readonly bytesPerAddress: number,
  ) {
    this.#functions = table?.functions.toSorted(byStart) ?? [];
    this.#variables = table?.variables.toSorted(byStart) ?? [];
  }

  get functionNames(): string[] {
    return this.#functions.map(({ name }) => name);
  }

  /** Of a function. A method may be given without its class. */
  addressOf(name: string): number | undefined {
    const found = this.#functions.find((one) => one.name === name) ??
      this.#functions.find((one) => one.name.endsWith(`::${name}`));
    return found && found.start * this.bytesPerAddress;
  }

  /** The pieces of a function that the compiler inlined, and the function that has the first. */
  inlined(name: string): { pieces: readonly InlinedCall[]; caller: Named } | undefined {
    const { calls } = this.#debugData ??= this.#readDebugData();
    const pieces = calls.filter((call) => call.name === name);
    const caller = pieces.length > 0 ? spanAt(this.#functions, pieces[0].start) : undefined;
    return caller && { pieces, caller };
  }

  /** The variable that holds a byte of RAM while these calls are in progress. */
  variableAt(address: number, calls: readonly CodePlace[]): string | undefined {
    const live = this.#variables.filter(({ owner }) =>
      owner === undefined || calls.some((call) => call.function === owner)
    );
    return spanAt(live, address)?.name;
  }

  placesOf(addresses: readonly number[]): Promise<CodePlace[][]> {
    return Promise.resolve(addresses.map((address) => this.#placesAt(address)));
  }

  #placesAt(byteAddress: number): CodePlace[] {
    const address = Math.floor(byteAddress / this.bytesPerAddress);
    const name = spanAt(this.#functions, address)?.name ??
      `0x${address.toString(16).toUpperCase().padStart(4, "0")}`;
    const { lines, calls } = this.#debugData ??= this.#readDebugData();
    const inlined = calls.filter(({ start, end }) => start <= address && address < end);
    // Each call's name goes with the line inside it, and its own line with the name outside it.
    const spots = [spanAt(lines, address), ...inlined];
    return [...inlined.map((call) => call.name), name].map((name, depth) => {
      const { file, line } = spots[depth] ?? {};
      return file === undefined ? { function: name } : { function: name, file, line };
    });
  }

  #readDebugData(): DebugData {
    const { lines = [], calls = [] } = this.table?.debugData() ?? {};
    return { lines: lines.toSorted(byStart), calls: calls.toSorted((a, b) => b.depth - a.depth) };
  }
}
