// The AVR family: its parts, and how to tell from an image which it was built for.

import type { ChipFamily, ChipModel } from "../chip.ts";
import { copyFromImage, type FirmwareImage } from "../firmware_image.ts";
import { AvrChip, DATA_SPACE } from "./avr_chip.ts";
import { isBranch, isJump, targetOf, wordsIn } from "./opcodes.ts";
import { ATMEGA2560, ATMEGA328P, type Part } from "./parts.ts";

/** The last address of RAM, and the best known part that has it. */
const PARTS_BY_RAM_END: Readonly<Record<number, string>> = {
  0x045f: "atmega16",
  0x04ff: "atmega168",
  0x085f: "atmega32",
  0x08ff: "atmega328p",
  0x0aff: "atmega32u4",
  0x10ff: "atmega644p",
  0x21ff: "atmega2560",
  0x40ff: "atmega1284p",
};

const OUT_SPH_FROM_R29 = 0xbfde;

function flashOf(image: FirmwareImage): Uint16Array {
  const flash = new Uint16Array(ATMEGA2560.flashBytes / 2);
  copyFromImage(image, 0, new Uint8Array(flash.buffer));
  return flash;
}

const jumpsIn: ChipModel["jumpsIn"] = (image, start, end) => {
  const flash = flashOf(image);
  const jumps = [];
  for (let pc = start / 2; pc < Math.min(end / 2, flash.length); pc += wordsIn(flash[pc])) {
    if (isBranch(flash[pc]) || isJump(flash[pc])) {
      jumps.push({ from: 2 * pc, to: 2 * targetOf(flash, pc) });
    }
  }
  return jumps;
};

/** Compilers' start-up code points the stack at the end of RAM: two `ldi`, then two `out`. */
function suggest(image: FirmwareImage): string[] {
  const flash = flashOf(image);
  const isRelative = (flash[0] & 0xf800) === 0xc000;
  if (!isRelative && flash[0] !== 0x940c) return [];
  const start = isRelative ? (flash[0] & 0x7ff) + 1 : flash[1];
  const code = flash.subarray(start, start + 8);
  const at = code.indexOf(OUT_SPH_FROM_R29);
  if (at < 2) return [];
  const [low, high] = [code[at - 2], code[at - 1]].map((ldi) => (ldi >> 4 & 0xf0) | (ldi & 0xf));
  const name = PARTS_BY_RAM_END[high << 8 | low];
  return name ? [name] : [];
}

function misfit(part: Part, image: FirmwareImage): string | undefined {
  const ends = image.segments.filter(({ address }) => address < DATA_SPACE)
    .map(({ address, bytes }) => address + bytes.length);
  if (image.segments[0]?.address !== 0) return "it has no code at address 0, where an AVR starts";
  const end = ends[ends.length - 1];
  if (end > part.flashBytes) {
    const [needed, present] = [end, part.flashBytes].map((bytes) => Math.ceil(bytes / 1024));
    return `it has ${needed} KB of code, and the chip has ${present} KB of flash`;
  }
  const [builtFor = part.name] = suggest(image);
  return builtFor === part.name ? undefined : `its stack starts where an ${builtFor}'s RAM ends`;
}

function modelOf(part: Part): ChipModel {
  const digital = part.arduinoPins.flatMap((pin, n) => [[`${n}`, pin], [`D${n}`, pin]]);
  const analog = part.adcPins.map((pin, n) => [`A${n}`, pin]);
  return {
    name: part.name,
    pins: part.pins,
    pinAliases: Object.fromEntries([...digital, ...analog]),
    bytesPerAddress: 1,
    showsClock: true,
    jumpsIn,
    misfit: (image) => misfit(part, image),
    powerOn: (setup) => new AvrChip(part, setup),
  };
}

export const family: ChipFamily = {
  models: [
    modelOf(ATMEGA328P),
    // It lacks only the P's ways of saving power.
    { ...modelOf(ATMEGA328P), name: "atmega328" },
    modelOf(ATMEGA2560),
  ],
  suggest,
};
