// The 10-bit analogue-to-digital converter.

import { otherAdcReference } from "../../chip.ts";
import type { Flag } from "../interrupt_flags.ts";
import type { Alarm } from "../timeline.ts";
import type { Trigger } from "./counter.ts";
import type { PeripheralHost } from "./host.ts";

const STEPS = 1024;
/** Whichever of its bits choose the fixed reference's voltage, on any series. */
const FVR_GAINS = 0x33;
/** The period of the converter's own clock. */
export const RC_CLOCK_NS = 2000;
/** Of the converter's clock, for ten bits. */
export const CONVERSION_PERIODS = 11.5;
/** System clocks a period, by the code in ADCS. 0 is the converter's own clock. */
const DIVIDERS = [2, 8, 32, 0, 4, 16, 64, 0];

/** A pin, ground, or a source inside the chip that is not emulated. */
type AdcInput = number | "ground" | undefined;

/** What differs between series. */
export interface AdcDesign {
  /** Masks in ADCON0. */
  readonly on: number;
  readonly go: number;
  input(): AdcInput;
  /** The register that chooses its references, and the bits that are clear for the supply's. */
  readonly references: readonly [register: string, mask: number];
  isRightJustified(): boolean;
  conversionNs(): number;
  /** Whatever can start a conversion, and which of them is chosen now. */
  readonly triggers: readonly Trigger[];
  trigger(): Trigger | undefined;
}

export function adcPeriodNs({ timeline }: PeripheralHost, clockCode: number): number {
  return DIVIDERS[clockCode] * timeline.cycleNs / 4 || RC_CLOCK_NS;
}

export class Adc {
  protected readonly control: number;
  protected readonly result: number;
  readonly #flag: Flag;
  readonly #done: Alarm;
  readonly #triggered: Alarm;
  #sample = 0;

  constructor(protected readonly host: PeripheralHost, protected readonly design: AdcDesign) {
    const { registers, timeline, interrupts } = host;
    const role = "input";
    const arm = (): void => this.#arm();
    this.#flag = interrupts.claim("ADIF", role);
    this.#done = timeline.alarm(() => this.#finish());
    this.#triggered = timeline.alarm(() => {
      if (!this.#done.isSet) this.#start(true);
      arm();
    });
    this.control = registers.define("ADCON0", { role, written: () => this.#controlWritten() });
    this.result = registers.define("ADRESL", { role });
    registers.define("ADRESH", { role });
    if (registers.map.has("ADACT")) registers.define("ADACT", { written: arm });
    for (const trigger of design.triggers) trigger.onChange(arm);
  }

  /** The firmware or a trigger has set GO. */
  protected begin(): void {}

  /** Stores a result. Gives whether another conversion follows at once. */
  protected store(result: number): boolean {
    this.host.registers.setPair(this.result, result);
    return false;
  }

  #controlWritten(): void {
    const { registers } = this.host;
    const { on, go } = this.design;
    if ((registers.bytes[this.control] & (on | go)) !== (on | go)) {
      this.#done.cancel();
      registers.setBits(this.control, go, false);
    } else if (!this.#done.isSet) this.#start(true);
    this.#arm();
  }

  #arm(): void {
    const isOn = this.host.registers.bytes[this.control] & this.design.on;
    this.#triggered.at((isOn ? this.design.trigger()?.nextEventCycle : undefined) ?? Infinity);
  }

  #start(isFirst: boolean): void {
    const { board, pads, registers, timeline } = this.host;
    if (isFirst) this.begin();
    registers.setBits(this.control, this.design.go, true);
    const input = this.design.input();
    if (input === undefined) board.unmodelled("an ADC channel inside the chip, which reads as 512");
    else if (input !== "ground") board.pinsRead(input, 1, timeline.nowNs);
    this.#noteReferences();
    const fraction = input === undefined ? 0.5 : input === "ground" ? 0 : pads.voltages[input];
    this.#sample = Math.min(Math.floor(fraction * STEPS), STEPS - 1);
    this.#done.afterNs(this.design.conversionNs());
  }

  #noteReferences(): void {
    const { board, registers } = this.host;
    const [name, mask] = this.design.references;
    const bits = registers.get(name) & mask;
    if (bits === 0) return;
    const gain = registers.map.has("FVRCON")
      ? `, FVRCON has ${registers.get("FVRCON") & FVR_GAINS}`
      : "";
    board.unmodelled(otherAdcReference(`${name} has ${bits}${gain}`));
  }

  #finish(): void {
    const goesOn = this.store(this.#sample << (this.design.isRightJustified() ? 0 : 6));
    this.#flag.raise();
    if (goesOn) this.#start(false);
    else this.host.registers.setBits(this.control, this.design.go, false);
  }
}
