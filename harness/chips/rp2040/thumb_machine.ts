// The RP2040's core, as translated code sees it. That code only computes, and uses plain memory.

import type { PowerOn } from "../chip.ts";
import { signed } from "../bits.ts";
import { type Flow, type Instruction, leaving, taking } from "../translation/region.ts";
import type { Machine } from "../translation/translator.ts";
import type { AlarmClock } from "./alarm_clock.ts";
import { type Bus, FLASH_START } from "./bus.ts";
import { arithmeticText, CONDITIONS, LR, PC } from "./thumb_arithmetic.ts";
import { multipleText, transferText } from "./thumb_memory.ts";

const addressOf = (place: number): number => FLASH_START + 2 * place;
const placeAt = (address: string): string => `${address} - ${FLASH_START} >> 1`;

/** The text uses the public fields by name. */
export class ThumbMachine implements Machine {
  readonly clock: AlarmClock;
  readonly registers: Int32Array;
  readonly ram8: Uint8Array;
  readonly ram16: Uint16Array;
  readonly ram32: Int32Array;
  readonly unset8: Uint8Array;
  readonly unset16: Uint16Array;
  readonly unset32: Int32Array;
  readonly flash8: Uint8Array;
  readonly flash16: Uint16Array;
  readonly flash32: Int32Array;
  readonly tracksCalls: boolean;
  readonly #watchedAddress: number;

  constructor(bus: Bus, readonly core: Bus["core"], { watchedAddress = -1, tracksCalls }: PowerOn) {
    const viewsOf = (bytes: Uint8Array) =>
      [bytes, new Uint16Array(bytes.buffer), new Int32Array(bytes.buffer)] as const;
    this.clock = bus.clock;
    this.registers = new Int32Array(core.registers.buffer);
    [this.ram8, this.ram16, this.ram32] = viewsOf(bus.sram);
    [this.unset8, this.unset16, this.unset32] = viewsOf(bus.unset.bits);
    [this.flash8, this.flash16, this.flash32] = viewsOf(bus.flash);
    this.#watchedAddress = watchedAddress & ~1;
    this.tracksCalls = tracksCalls;
  }

  get place(): number {
    return this.registers[PC] - FLASH_START >> 1;
  }

  translate(flow: Flow): Instruction {
    const { place } = flow;
    const opcode: number | undefined = this.flash16[place];
    if (opcode === undefined) return { text: flow.decline, mostCycles: 0 };
    const isWatched = addressOf(place) === this.#watchedAddress;
    const instruction = isWatched ? undefined : this.#translateWord(opcode, flow);
    if (instruction) return instruction;
    flow.label(place + (opcode >= 0xe800 ? 2 : 1));
    return { text: flow.decline, mostCycles: 0 };
  }

  enclose(body: string): string {
    const numbersIn = (pattern: RegExp): string[] => [
      ...new Set(body.matchAll(pattern).map(([, number]) => number)),
    ];
    const loads = numbersIn(/\br(\d+)/g).map((number) => `r${number} = registers[${number}], `);
    const stores = numbersIn(/\br(\d+) = /g).map((number) => `registers[${number}] = r${number};`);
    return `const { core, clock, registers } = machine;
      const allowed = Math.min(clock.attentionCycle - clock.cycles, 1 << 29) | 0;
      let ${loads.join("")}left = allowed, a = 0, b = 0;
      let n = core.N === true ? -1 : 0, z = core.Z === true ? 0 : 1;
      let c = core.C === true ? 1 : 0, v = core.V === true ? -1 : 0;
      ${body}
      ${stores.join(" ")} registers[${PC}] = ${FLASH_START} + (pc << 1);
      core.N = n < 0; core.Z = z === 0; core.C = c === 1; core.V = v < 0;
      clock.cycles += allowed - left;`;
  }

  #translateWord(opcode: number, flow: Flow): Instruction | undefined {
    const { place } = flow;
    const next = place + 1;
    const plain = (text: string, cycles: number): Instruction => taking(cycles, text, next);
    const arithmetic = arithmeticText(opcode, addressOf(place));
    if (arithmetic !== undefined) return plain(arithmetic, 1);
    if (opcode >> 11 === 0x09) {
      const literal: number | undefined = this.flash32[(place >> 1) + 1 + (opcode & 0xff)];
      return literal === undefined ? undefined : plain(`r${opcode >> 8 & 7} = ${literal};`, 2);
    }
    const transfer = transferText(opcode, flow);
    if (transfer) {
      // It may be to a peripheral, after which the region is entered again.
      if (opcode >> 12 === 0x6) flow.label(next);
      return plain(transfer, 2);
    }
    if (opcode >> 11 === 0x1c) return leaving("", 2, flow.jump(next + 1 + signed(opcode, 11)));
    const condition = opcode >> 12 === 0xd ? CONDITIONS[opcode >> 8 & 15] : undefined;
    if (condition) {
      const taken = `if (${condition}) { left -= 2; ${flow.jump(next + 1 + signed(opcode, 8))} }`;
      return { ...plain(taken, 1), mostCycles: 2 };
    }
    const multiple = multipleText(opcode, flow);
    if (multiple && opcode >> 8 !== 0xbd) return plain(multiple.text, multiple.cycles);
    const call = this.#callOrReturn(opcode, flow);
    return call && { ...call, text: flow.declineIfTracked + call.text };
  }

  #callOrReturn(opcode: number, flow: Flow): Instruction | undefined {
    const { place } = flow;
    const next = place + 1;
    const pop = multipleText(opcode, flow);
    if (pop) return leaving(pop.text, pop.cycles, flow.leave(placeAt("b")));
    const source = opcode >> 3 & 15;
    const isCall = (opcode & 0x80) !== 0;
    if ((opcode & 0xff07) === 0x4700 && source < (isCall ? LR : PC)) {
      if (isCall) flow.label(next);
      const link = isCall ? `r14 = ${addressOf(next) | 1};` : "";
      return leaving(
        `if (r${source} < 0) ${flow.decline} ${link}`,
        2,
        flow.leave(placeAt(`r${source}`)),
      );
    }
    const second = this.flash16[next];
    if (opcode >> 11 !== 0x1e || (second & 0xd000) !== 0xd000) return undefined;
    const inverted = opcode & 0x400 ? 0 : 3;
    const middle = (second >> 12 & 2 | second >> 11 & 1) ^ inverted;
    const offset = (opcode & 0x400) << 13 | middle << 21 | (opcode & 0x3ff) << 11 | second & 0x7ff;
    flow.label(place + 2);
    return leaving(
      `r14 = ${addressOf(place + 2) | 1};`,
      3,
      flow.leave(place + 2 + signed(offset, 24)),
    );
  }
}
