// Reads the .sym file that XC8 writes beside a .hex file.

import { baseName, type LineSpan } from "./dwarf/lines.ts";
import type { SymbolTable, Variable } from "./image_symbols.ts";

/** XC8 puts `_` before a name, and `i1_` or `i2_` before its copy for an interrupt. */
export function xc8Name(symbol: string): string {
  return symbol.replace(/^(i\d)?_/, "");
}

/** A local's symbol is `function@name`. None has a size, so each reaches to the next. */
export function xc8Variable(symbol: string, start: number, sectionEnd: number): Variable {
  const [owner, local] = symbol.split("@");
  const span = { start, end: sectionEnd };
  return local ? { name: local, owner, ...span } : { name: xc8Name(symbol), ...span };
}

/** The assembler file that XC8 makes on its way, whose lines overlap those of the C. */
export function isXc8Scratch(file = ""): boolean {
  return /\.a?s$/i.test(file);
}

/** Symbols come as `NAME ADDRESS 0 CLASS SPACE`. After `%locals`, line numbers do, under their file. */
export function xc8Symbols(text: string): SymbolTable {
  const [globals, locals = ""] = text.split("%locals");
  const code = new Map(
    globals.matchAll(/^(\S+) ([0-9A-F]+) \w+ CODE /gm)
      .map(([, name, address]) => [name, parseInt(address, 16)]),
  );
  const functions = [...code].flatMap(([name, start]) => {
    const end = code.get(`__end_of${name}`);
    return end === undefined ? [] : [{ name: xc8Name(name), start, end }];
  });
  const lines: LineSpan[] = [];
  let file = "";
  for (const row of locals.split(/\r?\n/)) {
    const [, line, address] = /^(\d+) ([0-9A-F]+) \w+ CODE /.exec(row) ?? [];
    const start = parseInt(address, 16);
    if (line === undefined && /\.\w+$/.test(row)) file = baseName(row);
    const end = functions.find((one) => one.start <= start && start < one.end)?.end;
    if (end !== undefined && !isXc8Scratch(file)) lines.push({ start, end, file, line: +line });
  }
  return { functions, variables: [], debugData: () => ({ lines, calls: [] }) };
}
