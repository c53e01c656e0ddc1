// Opens an ELF file, and says what it was built for.

import type { ELF } from "elfinfo";
import { InputError } from "../basics/errors.ts";

export type Architecture = "pic16" | "pic18" | "avr" | "arm";

export interface ElfFile {
  readonly elf: ELF;
  readonly bytes: Uint8Array;
  readonly architecture?: Architecture;
  /** The part, in lower case, where the compiler left its name. */
  readonly chip?: string;
  /** What turns its code addresses into bytes: XC8 counts a PIC16's in words. */
  readonly bytesPerAddress: 1 | 2;
  section(name: string): Uint8Array | undefined;
}

const MACHINES: Readonly<Record<number, Architecture>> = { 40: "arm", 83: "avr", 204: "pic16" };
/** The type of a section that takes no room in the file. */
export const NO_BITS = 8;

export async function openElf(name: string, bytes: Uint8Array): Promise<ElfFile> {
  // It is CommonJS, and so has only a default export in the built command.
  const { buffer, open } = (await import("elfinfo")).default;
  const reader = buffer(bytes);
  // The library would walk a string table for as long as it claims to be.
  const { elf, success } = await open({
    ...reader,
    read: (length: number, at = 0) =>
      at + length > bytes.length ? Promise.reject("past the end") : reader.read(length, at),
  });
  const isWhole = success && elf !== undefined &&
    elf.segments.every(({ offset, filesz }) => offset + filesz <= bytes.length) &&
    elf.sections.every(({ type, offset, size }) =>
      type === NO_BITS || offset + size <= bytes.length
    );
  if (!isWhole) {
    throw new InputError(name, "the ELF file is damaged or cut short", "Build or copy it again.");
  }
  const section = (wanted: string): Uint8Array | undefined => {
    const found = elf.sections.find((one) => one.name === wanted);
    return found && bytes.subarray(found.offset, found.offset + found.size);
  };
  const textOf = (wanted: string): string => new TextDecoder("latin1").decode(section(wanted));
  let architecture: Architecture | undefined = MACHINES[elf.isa];
  let chip: string | undefined;
  if (architecture === "avr") {
    chip = /\b(at[a-z]+\d\w*)\0/.exec(textOf(".note.gnu.avr.deviceinfo"))?.[1];
  } else if (architecture === "pic16") {
    // XC8 names no part, but its debugging data names the part's header.
    chip = /\b(pic1\d[a-z]+\d\w*)\.h\0/i.exec(textOf(".debug_line") + textOf(".debug_info"))?.[1]
      .toLowerCase();
    // Every XC8 build for a PIC18 that was looked at has this bit, and none for a PIC16 does.
    if (chip ? chip.startsWith("pic18") : elf.abi & 0x80) architecture = "pic18";
  }
  const bytesPerAddress = architecture === "pic16" ? 2 : 1;
  return { elf, bytes, architecture, chip, bytesPerAddress, section };
}
