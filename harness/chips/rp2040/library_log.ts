// Reads rp2040js's log, which is its only word of SEV and of what it does not implement.

import { type Bus, hex } from "./bus.ts";
import type { Cores } from "./cores.ts";

/** Registers that the library lacks and that change nothing here, by block. `true` is all of them. */
const HARMLESS: Readonly<Record<string, true | readonly number[]>> = {
  CLOCKS: true,
  SSI: true,
  SYSCFG: true,
  SYSINFO: true,
  BUSCTRL: true,
  USB: true,
  /** Whether a debugger pauses it. */
  TIMER: [0x2c],
  /** The divider. */
  RTC: [0x00],
  /** Errors, FIFO levels and DMA enables. */
  UART: [0x04, 0x34, 0x48],
  I2C: [0x88, 0x8c, 0x90, 0x94, 0x98],
  /** The depth of sleep, and the memory protection that guards the stack. */
  PPB: [0xd10, 0xd14, 0xd90, 0xd94, 0xd98, 0xd9c, 0xda0],
};
/** What a block's other missing registers are for. */
const MISSING: Readonly<Record<string, string>> = {
  RTC: "the RTC's alarm",
  TIMER: "setting the timer's count",
};

export function listenToLog(bus: Bus, cores: Cores): void {
  const ignore = () => {};
  bus.logger = {
    debug: ignore,
    error: ignore,
    info(_source, message) {
      if (message === "SEV") cores.sendEvent();
    },
    warn(source, message) {
      if (message.startsWith("Opcode")) return stopAtIllegalInstruction(bus, cores);
      const offset = /^Unimplemented peripheral \w+ \w+ (0x\w+)/.exec(message)?.[1];
      const name = source.replace("_BASE", "");
      const kind = name.replace(/[01]$/, "");
      const harmless = HARMLESS[kind];
      if (!offset || harmless === true || harmless?.includes(Number(offset))) return;
      bus.board.unmodelled(MISSING[kind] ?? `${name}'s register at offset ${offset}`);
    },
  };
}

function stopAtIllegalInstruction(bus: Bus, cores: Cores): void {
  const opcode = bus.readUint16(cores.current.instructionPc);
  if (opcode === 0xffff) cores.fault("blank-flash", "it ran into blank flash");
  else cores.fault("exception", `the illegal instruction ${hex(opcode)} caused a hard fault`);
}
