// Reads a .hex, .elf or .uf2 file into the bytes that it puts in a chip.

import intelHex from "nrf-intel-hex";
import { InputError, messageOf, quote } from "../basics/errors.ts";
import { textDecoderFor } from "../basics/text.ts";
import { openElf } from "../symbols/elf_file.ts";
import type { FirmwareImage, Segment } from "./firmware_image.ts";
import { imageFormatOf } from "./image_format.ts";

// The package exports the class itself, though its types say that it is a default export.
const MemoryMap = intelHex as unknown as typeof intelHex.default;

const BUILD_AGAIN = "Build or copy it again.";
const LOADED_SEGMENT = 1;
const EXECUTABLE = 2;
const RP2040_FAMILY = 0xe48bff56;
/** The RP2350's builds start with a block of this family, which any chip's loader takes. */
const ANY_FAMILY = 0xe48bff57;

export async function readImage(name: string, bytes: Uint8Array): Promise<FirmwareImage> {
  const format = imageFormatOf(bytes);
  if (!format) {
    throw new InputError(
      name,
      bytes.length === 0 ? "the file is empty" : "it is not an Intel HEX, ELF or UF2 file",
      "Give the .hex, .elf or .uf2 file that the compiler made.",
    );
  }
  const contents = await { hex: readHex, elf: readElf, uf2: readUf2 }[format](name, bytes);
  if (contents.segments.length === 0) {
    throw new InputError(name, "the image holds no code", BUILD_AGAIN);
  }
  return { name, format, ...contents };
}

type Contents = Omit<FirmwareImage, "name" | "format">;

function segmentsOf(memory: Map<number, Uint8Array>): Segment[] {
  return [...memory].map(([address, bytes]) => ({ address: address >>> 0, bytes }))
    .filter(({ bytes }) => bytes.length > 0).sort((a, b) => a.address - b.address);
}

function readHex(name: string, bytes: Uint8Array): Contents {
  // MPLAB ends a file with comments, editors add blank lines and DOS a Ctrl-Z. The library takes none.
  const records = textDecoderFor(bytes).decode(bytes).split(/\r\n|\r|\n/)
    .map((line, index) => ({ text: line.replace("\x1a", "").trim(), line: index + 1 }))
    .filter(({ text }) => text !== "" && !text.startsWith(";"));
  const damaged = (line: number | undefined, cause: string): InputError =>
    new InputError(line ? `${name}, line ${line}` : name, cause, BUILD_AGAIN);
  const stray = records.find(({ text }) => !/^:[0-9a-f]{10,520}$/i.test(text));
  if (stray) throw damaged(stray.line, `${quote(stray.text)} is not an Intel HEX record`);
  try {
    return { segments: segmentsOf(MemoryMap.fromHex(records.map(({ text }) => text).join("\n"))) };
  } catch (error) {
    const message = messageOf(error);
    const line = records[Number(/record (\d+)/i.exec(message)?.[1]) - 1]?.line;
    const causes: readonly (readonly [RegExp, string])[] = [
      [/^Checksum/, "the record's checksum is wrong"],
      [/^Mismatched/, "the record is not as long as it says"],
      [/^No EOF/, "the file is cut short: it has no end record"],
      [/after an EOF/, "more records follow this end record"],
      [/^(Duplicated|Overlapping)/, "it gives the same address twice"],
    ];
    throw damaged(line, causes.find(([sign]) => sign.test(message))?.[1] ?? message);
  }
}

async function readElf(name: string, bytes: Uint8Array): Promise<Contents> {
  const { elf, architecture, chip, bytesPerAddress } = await openElf(name, bytes);
  if (!architecture) {
    throw new InputError(
      name,
      `it is built for ${elf.isaDescription}, which is not emulated`,
      "Give an image for a PIC, an AVR or an RP2040, or run a build for this PC with `record NAME -- COMMAND`.",
    );
  }
  if (elf.type !== EXECUTABLE) {
    throw new InputError(name, "it has not been linked", "Give the file that the linker made.");
  }
  const segments = elf.segments.filter(({ type, filesz }) => type === LOADED_SEGMENT && filesz > 0)
    .map(({ paddr, offset, filesz }) => ({
      address: Number(paddr) * bytesPerAddress,
      bytes: bytes.subarray(offset, offset + filesz),
    }));
  return { segments: joined(name, segments), architecture, chip };
}

async function readUf2(name: string, bytes: Uint8Array): Promise<Contents> {
  const { blockSize, decodeBlock, familyMap, UF2Flags } = await import("uf2");
  const blocks = Array.from({ length: Math.ceil(bytes.length / blockSize) }, (_, index) => {
    try {
      return decodeBlock(bytes.subarray(index * blockSize, (index + 1) * blockSize));
    } catch {
      const cause = "the UF2 block is damaged or cut short";
      throw new InputError(`${name}, byte ${index * blockSize}`, cause, BUILD_AGAIN);
    }
  });
  const own = blocks.filter(({ boardFamily }) => boardFamily === RP2040_FAMILY);
  if (own.length === 0) {
    const family = blocks.find(({ boardFamily }) => boardFamily !== ANY_FAMILY)?.boardFamily ?? 0;
    throw new InputError(
      name,
      `it is built for ${familyMap.get(family) ?? "a chip"}, which is not emulated`,
      "Of the chips that take a .uf2 file, only the RP2040 is.",
    );
  }
  if (own.length < own[0].totalBlocks) {
    const cause = `the file is cut short: it has ${own.length} of its ${own[0].totalBlocks} blocks`;
    throw new InputError(name, cause, BUILD_AGAIN);
  }
  const segments = own.filter(({ flags }) => !(flags & UF2Flags.notMainFlash))
    .map(({ flashAddress, payload }) => ({ address: flashAddress, bytes: payload }));
  return { segments: joined(name, segments), architecture: "arm", chip: "rp2040" };
}

function joined(name: string, segments: readonly Segment[]): Segment[] {
  try {
    return segmentsOf(new MemoryMap(segments.map(({ address, bytes }) => [address, bytes])).join());
  } catch {
    throw new InputError(name, "it gives the same address twice", BUILD_AGAIN);
  }
}
