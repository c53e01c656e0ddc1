// The peripherals that are not emulated. Their registers store what is written, and no more.
//
// Switching one on changes nothing that the firmware or a display can see. Reading it back does,
// and is reported here. Its interrupt and its outputs to pins are reported where they are set up.

import type { BareChip } from "./host.ts";
import type { Port } from "./ports.ts";

export const OSCILLATOR_TUNING = "tuning the oscillator with OSCTUNE";

/** By the names of their registers. */
const FEATURES: readonly (readonly [RegExp, string])[] = [
  [/^CM(\d|CON|OUT)/, "the comparators"],
  [/^CLC(\d|DATA)/, "the configurable logic cells"],
  [/^CWG\d(?!PPS)/, "the complementary waveform generator"],
  [/^(CRC|SCAN)/, "the CRC and its scanner"],
  [/^SMT\d(?!.*PPS)/, "the signal measurement timer"],
  [/^MD(CON|SRC$|CAR.$)/, "the signal modulator"],
  [/^ZCD/, "the zero-cross detector"],
  [/^CTMU/, "the charge time measurement unit"],
  [/^HLVD/, "the voltage detector"],
  [/^SRCON/, "the SR latch"],
  [/^SPP/, "the streaming parallel port"],
  [/^U(FRM|IR|IE|EI|STAT|CON|ADDR|CFG|EP)/, "USB"],
  [/^WDT(PS|TMR)/, "the watchdog's count"],
];

export function defineUnmodelled({ registers, board }: BareChip): void {
  for (const [name, address] of registers.map.addresses) {
    const feature = FEATURES.find(([names]) => names.test(name))?.[1];
    if (!feature) continue;
    registers.define(name, {
      role: "unmodelled",
      read: (mask) => {
        if (mask !== 0) board.unmodelled(feature);
        return registers.bytes[address];
      },
    });
  }
}

/** The fixed voltage reference is ready as soon as it is on. */
export function defineVoltageReference({ registers }: BareChip): void {
  if (!registers.map.has("FVRCON")) return;
  const control = registers.define("FVRCON", {
    isRepeatable: true,
    written: (value) => registers.setBits(control, 0x40, (value & 0x80) !== 0),
  });
}

/** MCLR is pin 3 of its port. */
export function watchResetPin({ board }: BareChip, port: Port): void {
  port.onEdge((changed) => changed & 0x08 && board.unmodelled("a reset by the MCLR pin"));
}
