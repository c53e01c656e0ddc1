// The ADC with computation: it can repeat, add up, average and filter, and test against thresholds.

import { signed } from "../../bits.ts";
import type { Flag } from "../interrupt_flags.ts";
import { Adc, type AdcDesign } from "./adc.ts";
import type { PeripheralHost } from "./host.ts";

const MODE = { BASIC: 0, ACCUMULATE: 1, AVERAGE: 2, BURST: 3, LOW_PASS: 4 };
// ADCON0, ADCON2 and ADCON3
const CONTINUOUS = 0x40;
const CLEAR = 0x08;
const PREVIOUS_IS_FILTERED = 0x80;
const STOP_ON_INTERRUPT = 0x08;
// ADSTAT
const UPDATED = 0x10;
const BELOW = 0x20;
const ABOVE = 0x40;
const OVERFLOWED = 0x80;

export class Adcc extends Adc {
  readonly #thresholdFlag: Flag;

  constructor(host: PeripheralHost, design: AdcDesign) {
    super(host, design);
    const { registers, interrupts, board } = host;
    this.#thresholdFlag = interrupts.claim("ADTIF", "input");
    for (const name of ["ADSTAT", "ADCNT", "ADFLTRL", "ADFLTRH"]) {
      registers.define(name, { role: "input" });
    }
    registers.define("ADCON1", {
      written: (value) => value & 1 && board.unmodelled("the ADC's double sampling"),
    });
    registers.define("ADCON2", {
      writable: ~CLEAR,
      written: (value) => value & CLEAR && this.#clear(),
    });
  }

  protected override begin(): void {
    if (this.host.registers.get("ADCON2", 0, 3) === MODE.BURST) this.#clear();
  }

  protected override store(result: number): boolean {
    const { registers } = this.host;
    const setup = registers.get("ADCON2");
    const mode = setup & 7;
    this.#set("ADPREVL", this.#get(setup & PREVIOUS_IS_FILTERED ? "ADFLTRL" : "ADRESL"));
    super.store(result);
    const isComplete = mode === MODE.BASIC || this.#accumulate(result, mode, setup >> 4 & 7);
    if (!isComplete && mode === MODE.BURST) return true;
    const hasInterrupted = isComplete && this.#testThresholds();
    const stops = hasInterrupted && registers.get("ADCON3") & STOP_ON_INTERRUPT;
    if (stops || !(registers.bytes[this.control] & CONTINUOUS)) return false;
    this.begin();
    return true;
  }

  /** Gives whether there are now enough samples for a test. */
  #accumulate(result: number, mode: number, shift: number): boolean {
    const { registers } = this.host;
    const repeats = registers.get("ADRPT");
    if (mode === MODE.AVERAGE && registers.get("ADCNT") >= repeats) this.#clear();
    const before = this.#get("ADACCL");
    const sum = before + result - (mode === MODE.LOW_PASS ? before >> shift : 0);
    if (sum > 0xffff) registers.setBits(registers.map.at("ADSTAT"), OVERFLOWED, true);
    this.#set("ADACCL", sum);
    this.#set("ADFLTRL", (sum & 0xffff) >> shift);
    const count = Math.min(registers.get("ADCNT") + 1, 0xff);
    registers.bytes[registers.map.at("ADCNT")] = count;
    return mode === MODE.ACCUMULATE || count >= repeats;
  }

  /** Gives whether it raised the flag. */
  #testThresholds(): boolean {
    const { registers } = this.host;
    const setup = registers.get("ADCON3");
    const calculation = setup >> 4 & 7;
    const subtracted = ["ADPREVL", "ADSTPTL", "ADFLTRL", "ADFLTRL"][calculation & 3];
    const error = signed(
      this.#get(calculation & 4 ? "ADFLTRL" : "ADRESL") - this.#get(subtracted),
      16,
    );
    this.#set("ADERRL", error);
    const isBelow = error < signed(this.#get("ADLTHL"), 16);
    const isAbove = error > signed(this.#get("ADUTHL"), 16);
    const status = registers.map.at("ADSTAT");
    registers.setBits(status, BELOW, isBelow);
    registers.setBits(status, ABOVE, isAbove);
    registers.setBits(status, UPDATED, true);
    const isOutside = isBelow || isAbove;
    const raises =
      [false, isBelow, !isBelow, !isOutside, isOutside, !isAbove, isAbove, true][setup & 7];
    if (raises) this.#thresholdFlag.raise();
    return raises;
  }

  #clear(): void {
    const { registers } = this.host;
    this.#set("ADACCL", 0);
    registers.bytes[registers.map.at("ADCNT")] = 0;
    registers.setBits(registers.map.at("ADSTAT"), OVERFLOWED, false);
  }

  #get(low: string): number {
    const { registers } = this.host;
    return registers.pair(registers.map.at(low));
  }

  #set(low: string, value: number): void {
    const { registers } = this.host;
    registers.setPair(registers.map.at(low), value);
  }
}
