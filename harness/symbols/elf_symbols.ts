// Takes the functions, variables and lines from an ELF file.

import type { ELFSymbolSection } from "elfinfo";
import { readInlinedCalls } from "./dwarf/inlining.ts";
import { readLines } from "./dwarf/lines.ts";
import { type ElfFile, NO_BITS } from "./elf_file.ts";
import type { Named, SymbolTable, Variable } from "./image_symbols.ts";
import { readStabLines } from "./stabs.ts";
import { isXc8Scratch, xc8Name, xc8Variable } from "./xc8_symbols.ts";

const SYMBOL_TYPE = { none: 0, variable: 1, function: 2 };
const EXECUTABLE_SECTION = 4;
/** Where GCC puts an AVR's RAM, to tell it from flash. */
const AVR_DATA = 0x800000;
const MANGLED = /^_[ZR]/;

/** The linker leaves the debugging data of code that it dropped, at address 0. */
const isKept = (start: number): boolean => start > 0;

/** A demangled name without its parameters, or the mark of a copy that GCC made of it. */
export function plainName(name: string): string {
  return name.replace(/( \[clone .*|\.(constprop|isra|part|lto_priv|cold)\b.*)$/, "")
    .replace(/(?<!^|operator)\((?!anonymous).*\)( const)?$/, "");
}

export async function elfSymbols(file: ElfFile): Promise<SymbolTable> {
  const { architecture, elf: { sections }, section } = file;
  const symbols = sections.flatMap((one) => (one as ELFSymbolSection).symbols ?? []);
  const demangler = symbols.some(({ name }) => MANGLED.test(name))
    ? await import("gecko-profiler-demangle")
    : undefined;
  const isXc8 = architecture === "pic16" || architecture === "pic18";
  const nameOf = (name: string): string =>
    isXc8
      ? xc8Name(name)
      : plainName(MANGLED.test(name) ? demangler!.demangle_any(name.split(".")[0]) : name);
  const values = new Map(symbols.map(({ name, value }) => [name, Number(value)]));
  const functions: Named[] = [];
  const variables: Variable[] = [];
  for (const { name, value, size, type, shndx } of symbols) {
    const isCode = type === SYMBOL_TYPE.function ||
      (type === SYMBOL_TYPE.none && size > 0 && sections[shndx]?.flags & EXECUTABLE_SECTION);
    if (isCode) {
      // The lowest bit of an Arm function's address says that it is Thumb code.
      const start = Number(value) - (architecture === "arm" ? Number(value) % 2 : 0);
      const end = size > 0 ? start + size : values.get(`__end_of${name}`) ?? Infinity;
      functions.push({ name: nameOf(name), start, end });
    } else if (type === SYMBOL_TYPE.variable && isXc8) {
      // Constants in flash have the same addresses as RAM does.
      const { type: kind, addr, size: sectionSize } = sections[shndx] ?? {};
      if (kind === NO_BITS) {
        variables.push(xc8Variable(name, Number(value), Number(addr) + sectionSize));
      }
    } else if (type === SYMBOL_TYPE.variable) {
      const start = Number(value) - (architecture === "avr" ? AVR_DATA : 0);
      variables.push({ name: nameOf(name), start, end: start + (size || 1) });
    }
  }
  return {
    functions,
    variables,
    debugData() {
      const { spans, files } = readLines(section, isKept);
      const ends = new Map(
        functions.filter(({ start }) => isKept(start)).map(({ start, end }) => [start, end]),
      );
      return {
        lines: isXc8
          ? spans.filter(({ file }) => !isXc8Scratch(file))
          : spans.concat(readStabLines(section, (start) => ends.get(start))),
        calls: readInlinedCalls(section, files, isKept),
      };
    },
  };
}
