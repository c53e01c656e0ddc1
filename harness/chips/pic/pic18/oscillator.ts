// The PIC18's clock: the primary oscillator that the configuration names, its PLL, and OSCCON.

import { SECONDARY_HZ } from "../peripherals/counter.ts";
import type { BareChip } from "../peripherals/host.ts";
import { OSCILLATOR_TUNING } from "../peripherals/unmodelled.ts";
import { PIC18F4550, PIC18FK22, type Pic18Series } from "./series.ts";

// OSCCON
const INTERNAL_STABLE = 0x04;
const RUNS_ON_PRIMARY = 0x08;
// OSCTUNE
const PLLEN = 0x40;
// OSCCON2
const PLL_READY = 0x80;
// CONFIG1H
const HSPLL = 6;
const PLLCFG = 0x10;

/** The PIC18F4550's PLL always makes this, and its CPUDIV chooses among these dividers. */
const USB_PLL_HZ = 96e6;
const USB_PLL_DIVIDERS = [2, 3, 4, 6];
const USB_PLL_MODES = [2, 3, 6, 7, 14, 15];

export class Oscillator {
  constructor(
    private readonly chip: BareChip,
    private readonly series: Pic18Series,
    private readonly config: readonly number[],
  ) {
    const { registers } = chip;
    const written = (): void => this.#apply();
    registers.define("OSCCON", { writable: ~(INTERNAL_STABLE | RUNS_ON_PRIMARY), written });
    registers.define("OSCTUNE", { written });
    if (series === PIC18FK22) registers.define("OSCCON2", { reset: 0x07, writable: 0x1c });
    this.#apply();
  }

  #apply(): void {
    const { chip: { registers, timeline, board }, series } = this;
    const control = registers.map.at("OSCCON");
    const internalHz = series.internalKhz[registers.get("OSCCON", 4, 3)] * 1000;
    const choice = registers.get("OSCCON", 0, 2);
    const pll = choice === 0 && this.#usesPll(internalHz) ? 4 : 1;
    const systemHz = choice === 0
      ? this.#primaryHz(internalHz, pll)
      : choice === 1
      ? SECONDARY_HZ
      : internalHz;
    const isInternal = choice > 1 || (choice === 0 && this.#isPrimaryInternal);
    const tuning = registers.get("OSCTUNE", 0, series === PIC18FK22 ? 6 : 5);
    if (isInternal && tuning !== 0) board.unmodelled(OSCILLATOR_TUNING);
    registers.setBits(control, INTERNAL_STABLE, true);
    registers.setBits(control, RUNS_ON_PRIMARY, choice === 0);
    if (series === PIC18FK22) registers.setBits(registers.map.at("OSCCON2"), PLL_READY, pll > 1);
    timeline.setClocks(systemHz, internalHz);
  }

  get #mode(): number {
    return this.config[1] & 0x0f;
  }

  get #isPrimaryInternal(): boolean {
    return this.#mode >= 8 && this.#mode < (this.series === PIC18F4550 ? 12 : 10);
  }

  /** Whether the 4x PLL is on. It takes only the internal oscillator's top two frequencies. */
  #usesPll(internalHz: number): boolean {
    const { series } = this;
    const isEnabled = (this.chip.registers.get("OSCTUNE") & PLLEN) !== 0;
    if (series === PIC18F4550) return false;
    if (this.#isPrimaryInternal) return isEnabled && internalHz >= series.internalKhz[6] * 1000;
    return series === PIC18FK22
      ? isEnabled || (this.config[1] & PLLCFG) !== 0
      : this.#mode === HSPLL;
  }

  #primaryHz(internalHz: number, pll: number): number {
    if (this.#isPrimaryInternal) return internalHz * pll;
    if (this.series !== PIC18F4550) return this.chip.externalHz(pll);
    const divider = this.config[0] >> 3 & 3;
    return USB_PLL_MODES.includes(this.#mode)
      ? USB_PLL_HZ / USB_PLL_DIVIDERS[divider]
      : this.chip.externalHz(1) / (divider + 1);
  }
}
