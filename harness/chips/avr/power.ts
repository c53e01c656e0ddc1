// An AVR's power reduction registers. A module that is switched off stands still, and takes no writes.

import type { AvrCpu } from "./cpu.ts";
import type { Timer } from "./timer.ts";

/** PRR, which the ATmega2560 calls PRR0, and its PRR1. A bit is counted through both. */
const PRR = 0x64;
const TIMER_BITS = [5, 3, 6, 11, 12, 13];
const USART_BITS = [1, 8, 9, 10];
/** The bit of the ADC, SPI and TWI, and the first and last of each one's registers. */
const OTHERS = [[0, 0x78, 0x7c], [2, 0x4c, 0x4e], [7, 0xb8, 0xbd]];

/** Call it once the modules have been built. */
export function connectPowerReduction(cpu: AvrCpu, timers: readonly Timer[]): void {
  const { part, writeHooks, dataView } = cpu;
  const modules = [
    ...OTHERS,
    ...part.usarts.map(({ address }, number) => [USART_BITS[number], address, address + 6]),
    ...part.timers.map(({ address, bits }, number) => {
      return [TIMER_BITS[number], address, address + (bits === 8 ? 4 : 13)];
    }),
  ];
  const poweredHooks = { ...writeHooks };
  const changed = (): void => {
    const isOff = (bit: number): boolean => (dataView.getUint16(PRR, true) >> bit & 1) === 1;
    timers.forEach((timer, number) => timer.setPoweredOff(isOff(TIMER_BITS[number])));
    for (const [bit, first, last] of modules) {
      for (let at = first; at <= last; at++) {
        writeHooks[at] = isOff(bit) ? ignore : poweredHooks[at];
      }
    }
  };
  cpu.onChange(PRR, changed);
  cpu.onChange(PRR + 1, changed);
}

function ignore(): boolean {
  return true;
}
