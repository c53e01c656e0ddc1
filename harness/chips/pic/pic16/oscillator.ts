// The PIC16's clock: its source after a reset, and the firmware's switches.

import { LOW_INTERNAL_HZ, SECONDARY_HZ } from "../peripherals/counter.ts";
import type { BareChip } from "../peripherals/host.ts";
import { OSCILLATOR_TUNING } from "../peripherals/unmodelled.ts";

const SOURCE = { DOUBLED: 1, EXTERNAL_PLL: 2, SECONDARY: 4, LOW: 5, INTERNAL: 6, EXTERNAL: 7 };
/** By the code in OSCFRQ. */
const INTERNAL_MHZ = [1, 2, 4, 8, 12, 16, 32, 32];
const EXTERNAL_OFF = 4;
const CSWEN = 1 << 11;
const ORDY = 0x10;
const ALL_READY = 0xfd;
const DOZEN = 0x40;

/** OSCCON1 and OSCFRQ for 4 MHz divided by 4, which is also where a failed clock falls back to. */
const ONE_MHZ = [0x62, 2];
/** The same, by the configuration's RSTOSC. */
const AT_RESET = [[0x60, 6], [0x10, 5], [0x20, 2], ONE_MHZ, [0x40, 2], [0x50, 2], ONE_MHZ, [
  0x70,
  2,
]];

export class Oscillator {
  readonly #current: number;
  readonly #hasExternal: boolean;

  constructor(private readonly chip: BareChip, config: number) {
    const { registers, interrupts, board } = chip;
    this.#hasExternal = (config & 7) !== EXTERNAL_OFF;
    const wanted = AT_RESET[config >> 4 & 7];
    const [choice, frequency] = this.#canRun(wanted[0]) ? wanted : ONE_MHZ;
    const switched = interrupts.claim("CSWIF", "other");
    this.#current = registers.define("OSCCON2", { reset: choice, writable: 0 });
    registers.define("OSCCON1", {
      reset: choice,
      writable: config & CSWEN ? 0x7f : 0,
      written: () => {
        const next = registers.get("OSCCON1");
        if (next === registers.bytes[this.#current] || !this.#canRun(next)) return;
        registers.bytes[this.#current] = next;
        switched.raise();
        this.#apply();
      },
    });
    registers.define("OSCFRQ", { reset: frequency, writable: 7, written: () => this.#apply() });
    registers.define("OSCTUNE", { written: () => this.#apply() });
    registers.define("OSCCON3", { reset: ORDY, writable: 0xc0 });
    registers.define("OSCSTAT", { reset: ALL_READY, writable: 0 });
    registers.define("CPUDOZE", {
      isRepeatable: true,
      written: (value) => value & DOZEN && board.unmodelled("Doze mode, which slows the CPU"),
    });
    this.#apply();
  }

  /** A switch to a reserved source, or to one that is off, never happens. */
  #canRun(choice: number): boolean {
    const source = choice >> 4;
    if (source === SOURCE.EXTERNAL || source === SOURCE.EXTERNAL_PLL) return this.#hasExternal;
    return source !== 3;
  }

  #apply(): void {
    const { registers, timeline, board } = this.chip;
    const choice = registers.bytes[this.#current];
    const isInternal = choice >> 4 === SOURCE.INTERNAL || choice >> 4 <= SOURCE.DOUBLED;
    if (isInternal && registers.get("OSCTUNE", 0, 6) !== 0) board.unmodelled(OSCILLATOR_TUNING);
    const internalHz = INTERNAL_MHZ[registers.get("OSCFRQ")] * 1e6;
    timeline.setClocks(
      this.#sourceHz(choice >> 4, internalHz) / 2 ** Math.min(choice & 0x0f, 9),
      internalHz,
    );
  }

  #sourceHz(source: number, internalHz: number): number {
    switch (source) {
      case SOURCE.DOUBLED:
        return Math.min(2 * internalHz, 32e6);
      case SOURCE.EXTERNAL_PLL:
        return this.chip.externalHz(4);
      case SOURCE.EXTERNAL:
        return this.chip.externalHz(1);
      case SOURCE.SECONDARY:
        return SECONDARY_HZ;
      case SOURCE.LOW:
        return LOW_INTERNAL_HZ;
      default:
        return internalHz;
    }
  }
}
