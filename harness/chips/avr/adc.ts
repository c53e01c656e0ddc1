// An AVR's 10-bit ADC: single conversions, and free running.

import { otherAdcReference } from "../chip.ts";
import type { AvrCpu, Interrupt } from "./cpu.ts";

const ADCL = 0x78;
const ADCSRA = 0x7a;
const ADEN = 0x80;
const ADSC = 0x40;
const ADATE = 0x20;
const ADIF = 0x10;
const ADIE = 0x08;
const ADCSRB = 0x7b;
const MUX5 = 0x08;
const ADTS = 0x07;
const ADMUX = 0x7c;
const ADLAR = 0x20;
/** With it the reference is inside the chip: 1.1 V, or 2.56 V. */
const REFS1 = 0x80;

const NOISE_REDUCTION_SLEEP = 1;
const FIRST_CONVERSION_CLOCKS = 25;
const CONVERSION_CLOCKS = 13;
/** Inputs inside the chip, by MUX's bits: 25 °C against 1.1 V, and the band gap against 5 V. */
const INTERNAL_INPUTS: Readonly<Record<string, Readonly<Record<number, number>>>> = {
  atmega328p: { 0x08: 0.314 / 1.1, 0x0e: 1.1 / 5 },
  atmega2560: { 0x1e: 1.1 / 5 },
};

export class Adc {
  /** Called once, as it is first switched on. */
  onFirstUse: ((divider: number) => void) | undefined;
  readonly #fractions = new Map<number, number>();
  readonly #interrupt: Interrupt;
  #clocks = FIRST_CONVERSION_CLOCKS;
  #result = 0;

  constructor(private readonly cpu: AvrCpu) {
    const { data } = cpu;
    this.#interrupt = cpu.interrupt(cpu.part.vectors.adc, [ADCSRA, ADIF], [ADCSRA, ADIE]);
    cpu.label(ADCSRA, "ADCSRA", "input");
    cpu.label(ADCL, "ADCL", "input");
    cpu.label(ADCL + 1, "ADCH", "input");
    cpu.onWrite(ADCSRA, (value) => {
      data[ADCSRA] = (value & ~(ADSC | ADIF)) | (data[ADCSRA] & (ADSC | ADIF));
      cpu.clearInterruptByFlag(this.#interrupt, value);
      cpu.updateInterruptEnable(this.#interrupt, value);
      if (value & ADATE && data[ADCSRB] & ADTS) cpu.board.unmodelled("the ADC's trigger sources");
      if (!(value & ADEN)) {
        cpu.clearClockEvent(this.#finish);
        data[ADCSRA] &= ~ADSC;
        this.#clocks = FIRST_CONVERSION_CLOCKS;
        return;
      }
      this.onFirstUse?.(this.#divider);
      this.onFirstUse = undefined;
      if (value & ADSC) this.#start();
    });
  }

  setAnalog(pin: number, fraction: number): void {
    this.#fractions.set(pin, fraction);
  }

  setSleepMode(mode: number): void {
    if (mode === NOISE_REDUCTION_SLEEP && this.cpu.data[ADCSRA] & ADEN) this.#start();
  }

  get #divider(): number {
    return 2 ** Math.max(this.cpu.data[ADCSRA] & 7, 1);
  }

  #start(): void {
    const { cpu } = this;
    const { data } = cpu;
    if (data[ADCSRA] & ADSC) return;
    data[ADCSRA] |= ADSC;
    this.#result = Math.min(Math.floor(this.#sample() * 1024), 1023);
    cpu.addClockEvent(this.#finish, this.#clocks * this.#divider);
    this.#clocks = CONVERSION_CLOCKS;
  }

  #sample(): number {
    const { cpu } = this;
    const { adcPins, name } = cpu.part;
    const isWide = adcPins.length > 8;
    const mux = cpu.data[ADMUX] & (isWide ? 0x1f : 0x0f);
    if (mux >= 8) {
      if (isWide && mux < 0x1e) cpu.board.unmodelled("the ADC's differential inputs");
      return INTERNAL_INPUTS[name][mux] ?? 0;
    }
    const pin = cpu.pin(adcPins[mux | (isWide ? cpu.data[ADCSRB] & MUX5 : 0)]);
    if (cpu.data[ADMUX] & REFS1) {
      cpu.board.unmodelled(otherAdcReference(`REFS is ${cpu.data[ADMUX] >> 6}`));
    }
    cpu.board.pinsRead(pin, 1, cpu.nowNs);
    return this.#fractions.get(pin) ?? 0;
  }

  readonly #finish = (): void => {
    const { cpu } = this;
    const { data } = cpu;
    cpu.dataView.setUint16(ADCL, this.#result << (data[ADMUX] & ADLAR ? 6 : 0), true);
    data[ADCSRA] &= ~ADSC;
    cpu.setInterruptFlag(this.#interrupt);
    if (data[ADCSRA] & ADATE && !(data[ADCSRB] & ADTS)) this.#start();
  };
}
