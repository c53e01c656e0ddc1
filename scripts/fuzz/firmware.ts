// The firmware files to fuzz: images, the code in them, and their symbols.

import { spawnSync } from "node:child_process";
import { chooseChip } from "../../harness/chips/choose_chip.ts";
import type { FirmwareImage } from "../../harness/chips/firmware_image.ts";
import { readImage } from "../../harness/chips/read_image.ts";
import { ProbeBoard } from "../../harness/chips/testing/probe_board.ts";
import { type ElfFile, openElf } from "../../harness/symbols/elf_file.ts";
import { elfSymbols } from "../../harness/symbols/elf_symbols.ts";
import { ImageSymbols, type SymbolTable } from "../../harness/symbols/image_symbols.ts";
import { xc8Symbols } from "../../harness/symbols/xc8_symbols.ts";
import { fileOf, smallImages } from "../../harness/testing/small_images.ts";
import { TestProject } from "../../harness/testing/project.ts";
import { type Target, type Targets, whole } from "./damage.ts";

const RUN_NS = 200_000;

const SOURCE = `
namespace screen { struct Pen {
  volatile char *port;
  inline __attribute__((always_inline)) void put(char byte) { for (char n = 0; n < byte; n++) *port = n; }
  __attribute__((noinline)) void line(int length) { while (length--) if (length & 1) put(length); }
}; }
screen::Pen pen = { (volatile char *)0x25 };
extern "C" int main() { for (;;) { pen.line(9); pen.put(3); } }
`;
const AVR = ["avr-g++", "-mmcu=atmega328p"];
const ARM = [
  "arm-none-eabi-g++",
  "-mcpu=cortex-m0plus",
  "-nostdlib",
  "-fno-exceptions",
  "-emain",
  "-Wl,-n,-Ttext=0x10000000",
];
const BUILDS = {
  "stabs": [...AVR, "-gstabs"],
  "DWARF 2": [...AVR, "-gdwarf-2"],
  "DWARF 4": [...ARM, "-gdwarf-4"],
  "DWARF 5": [...ARM, "-gdwarf-5"],
};

const XC8_SYMBOLS = `_main 10 0 CODE 0\r
__end_of_main 24 0 CODE 0\r
i1_draw 24 0 CODE 0\r
__end_ofi1_draw 40 0 CODE 0\r
_score 70 0 COMMON 1\r
%segments\r
code 0 7F CODE 0 0\r
%locals\r
dist\\game.o\r
C:\\game\\main.c\r
12 10 0 CODE 0\r
13 18 0 CODE 0\r
30 24 0 CODE 0\r
`;

/** Nothing, where the compiler is not installed. */
function compile([compiler, ...flags]: readonly string[]): Uint8Array | undefined {
  using project = new TestProject();
  project.write("pen.cpp", SOURCE);
  const args = [...flags, "-Os", "pen.cpp", "-o", "pen.elf"];
  const { error, status, stderr } = spawnSync(compiler, args, { cwd: project.root });
  if (error) return undefined;
  if (status !== 0) throw new Error(`${compiler} failed:\n${stderr}`);
  return project.readBytes("pen.elf");
}

async function run(image: FirmwareImage, chip?: string): Promise<void> {
  const board = new ProbeBoard(await chooseChip(image, chip), image, { clockHz: 16e6 });
  board.chip.run(RUN_NS);
  board.chip.callStack();
}

function lookUp(table: SymbolTable): Promise<unknown> {
  const symbols = new ImageSymbols(table, 1);
  symbols.addressOf("line");
  symbols.variableAt(0x100, []);
  return symbols.placesOf(table.functions.flatMap(({ start }) => [start, start + 6, start + 12]));
}

function elf(content: Uint8Array): Target {
  return whole(content, async (bytes) => {
    await lookUp(await elfSymbols(await openElf("input", bytes)));
    await run(await readImage("input", bytes));
  });
}

/** Damage inside the sections gets past the checks on the file's layout. */
function debugData(file: ElfFile): Target {
  const names = file.elf.sections.map(({ name }) => name).filter((name) =>
    /^\.(debug|stab)/.test(name)
  );
  return {
    parts: names.map((name) => file.section(name)!),
    read: async (parts) =>
      lookUp(await elfSymbols({ ...file, section: (name) => parts[names.indexOf(name)] })),
  };
}

/** Likewise for the code, which a file's checksums would guard. */
function code(image: FirmwareImage, chip: string): Target {
  return {
    parts: image.segments.map(({ bytes }) => bytes),
    read: async (parts) => {
      const segments = image.segments.map(({ address }, n) => ({ address, bytes: parts[n] }));
      await run({ ...image, segments }, chip);
    },
  };
}

export async function firmwareTargets(): Promise<Targets> {
  const targets: Targets = {
    "XC8 symbol file": whole(
      XC8_SYMBOLS,
      (bytes) => lookUp(xc8Symbols(new TextDecoder().decode(bytes))),
    ),
  };
  for (const [chip, image] of Object.entries(smallImages())) {
    const [ending, content] = fileOf(image);
    targets[`${ending} for the ${chip}`] = whole(
      content,
      async (bytes) => run(await readImage("input", bytes), chip),
    );
    targets[`program for the ${chip}`] = code(image, chip);
  }
  for (const [kind, command] of Object.entries(BUILDS)) {
    const content = compile(command);
    if (!content) continue;
    targets[`.elf with ${kind}`] = elf(content);
    targets[`set of ${kind} sections`] = debugData(await openElf("input", content));
  }
  return targets;
}
