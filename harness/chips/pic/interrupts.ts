// Which interrupt flags ask for the CPU, by their enable and priority bits.

import { lowestBit } from "../bits.ts";
import { Flag, FlagRegister, type InterruptSource } from "./interrupt_flags.ts";
import type { Bit } from "./register_map.ts";
import type { Registers, Role } from "./registers.ts";
import type { Timeline } from "./timeline.ts";

export type Request = "high" | "low" | undefined;

const GIE = 0x80;
const PEIE = 0x40;

/** A bus collision or a failed clock, neither of which can happen here. */
const NEVER_RAISED = /^(BCL|OSC?F)/;

/** Each bit named like TMR0IF. Its TMR0IE and TMR0IP are named too, or are in step with its PIR. */
function sourcesIn(registers: Registers): InterruptSource[] {
  const { map } = registers;
  return [...map.bits].filter(([name]) => name.endsWith("IF") || name === "INTF")
    .map(([name, flag]) => {
      const register = registers.nameAt(flag[0]);
      const partner = (letter: string, prefix: string): Bit | undefined => {
        if (!register.startsWith("PIR")) return map.bit(name.slice(0, -1) + letter);
        const other = register.replace("PIR", prefix);
        return map.has(other) ? [map.at(other), flag[1]] : undefined;
      };
      const isPeripheral = /^PIR[1-9]/.test(register);
      const [enable, priority] = [partner("E", "PIE")!, partner("P", "IPR")];
      return { name, flag, enable, priority, isPeripheral };
    });
}

export class Interrupts {
  readonly #flags: Flag[];
  readonly #control: number;
  /** It turns GIE and PEIE into GIEH and GIEL. */
  readonly #usePriorities: Bit | undefined;
  #enabled: Flag[] = [];

  constructor(
    private readonly registers: Registers,
    private readonly timeline: Timeline,
    private readonly onUnmodelled: (feature: string) => void,
  ) {
    this.#control = registers.map.at("INTCON");
    this.#usePriorities = registers.map.bit("IPEN");
    const sources = sourcesIn(registers);
    const bits = sources.flatMap(({ flag, enable, priority }) => [flag, enable, priority]);
    const addresses = new Set(
      [...bits, this.#usePriorities].map((bit) => bit?.[0] ?? this.#control),
    );
    const flagRegisters = new Map([...addresses].map((at) => [at, this.#define(at, sources)]));
    this.#flags = sources.map((source) => new Flag(source, flagRegisters.get(source.flag[0])!));
    for (const flag of this.#flags) {
      if (NEVER_RAISED.test(flag.source.name)) flag.role = "other";
      else flag.onPolled(() => this.#noteUnmodelled(flag));
    }
  }

  /** Gives a peripheral its flag. One that nobody claims belongs to something unmodelled. */
  claim(name: string, role: Role): Flag {
    const bit = this.registers.map.bit(name);
    const flag = this.#flags.find(({ source }) => source.flag === bit)!;
    flag.role = role;
    flag.onPolled(undefined);
    return flag;
  }

  /** Some interrupt could be taken, or with `isAsleep` could wake the chip. */
  isPossible(isAsleep: boolean): boolean {
    return this.#enabled.some((flag) => isAsleep || this.#priorityOf(flag) !== undefined);
  }

  /** An enabled flag wakes the chip even without GIE. */
  get wakes(): boolean {
    const isOpen = this.#usesPriorities || (this.registers.bytes[this.#control] & PEIE) !== 0;
    return this.#enabled.some((flag) => flag.isRaised && (isOpen || !flag.source.isPeripheral));
  }

  /** The interrupt that the CPU should take now. */
  request(): Request {
    const enabled = this.#enabled;
    let request: Request;
    for (let index = 0; index < enabled.length && request !== "high"; index++) {
      if (enabled[index].isRaised) request = this.#priorityOf(enabled[index]) ?? request;
    }
    return request;
  }

  /** Blocks further interrupts of this priority, as one is taken. */
  enter(request: Request): void {
    this.registers.setBits(this.#control, request === "low" ? PEIE : GIE, false);
  }

  /** What RETFIE does. */
  leave(): void {
    const { bytes } = this.registers;
    bytes[this.#control] |= this.#usesPriorities && bytes[this.#control] & GIE ? PEIE : GIE;
    this.timeline.endSlice();
  }

  get #usesPriorities(): boolean {
    return this.#usePriorities !== undefined && this.registers.isSet(this.#usePriorities);
  }

  /** Nothing while the global bits block it. */
  #priorityOf({ source }: Flag): Request {
    const control = this.registers.bytes[this.#control];
    if (!(control & GIE)) return undefined;
    if (!this.#usesPriorities) return control & PEIE || !source.isPeripheral ? "high" : undefined;
    if (!source.priority || this.registers.isSet(source.priority)) return "high";
    return control & PEIE ? "low" : undefined;
  }

  #define(address: number, sources: readonly InterruptSource[]): FlagRegister {
    const { registers, timeline } = this;
    const name = registers.nameAt(address);
    const register = new FlagRegister(address, registers.bytes, timeline);
    const enables = sources.filter(({ enable }) => enable[0] === address)
      .reduce((mask, { enable }) => mask | 1 << enable[1], 0);
    registers.define(name, {
      isRepeatable: true,
      read: (mask) => register.read(mask),
      written: (value, before) => {
        if (!register.written(value, before)) return;
        if ((value ^ before) & enables) this.#findEnabled();
        if (this.#enabled.length > 0) timeline.endSlice();
      },
      describeBit: (mask) => {
        // A whole register is most likely read for the one flag that is on its way.
        const flag = register.flags[lowestBit(mask === 0xff ? register.due : mask)];
        return flag && { name: `${name}.${flag.source.name}`, role: flag.role };
      },
    });
    return register;
  }

  #findEnabled(): void {
    for (const flag of this.#flags) flag.setEnabled(this.registers.isSet(flag.source.enable));
    this.#enabled = this.#flags.filter(({ isEnabled }) => isEnabled);
    for (const flag of this.#enabled) this.#noteUnmodelled(flag);
  }

  #noteUnmodelled({ role, source }: Flag): void {
    if (role === "unmodelled") this.onUnmodelled(`the interrupt flag ${source.name}`);
  }
}
