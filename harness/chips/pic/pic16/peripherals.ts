// Puts a PIC16's peripherals together, as its part and configuration words say.

import { NS_PER_MS, NS_PER_S } from "../../../basics/units.ts";
import type { Core } from "../core.ts";
import { portLetter } from "../pads.ts";
import {
  Adc,
  type AdcDesign,
  adcPeriodNs,
  CONVERSION_PERIODS,
  RC_CLOCK_NS,
} from "../peripherals/adc.ts";
import { Adcc } from "../peripherals/adcc.ts";
import { buildCommonPeripherals, choiceByField } from "../peripherals/common.ts";
import { LOW_INTERNAL_HZ, type Trigger } from "../peripherals/counter.ts";
import type { BareChip, PeripheralHost } from "../peripherals/host.ts";
import { switchable } from "../peripherals/module_disable.ts";
import { Nco } from "../peripherals/nco.ts";
import { EdgeInterrupts, ExternalInterrupt } from "../peripherals/pin_interrupts.ts";
import { Ports } from "../peripherals/ports.ts";
import { PeriodTimer0 } from "../peripherals/timers.ts";
import { watchResetPin } from "../peripherals/unmodelled.ts";
import { WATCHDOG, Watchdog } from "../peripherals/watchdog.ts";
import type { Peripherals } from "../pic_chip.ts";
import { Pic16Nvm } from "./nvm.ts";
import { Oscillator } from "./oscillator.ts";
import type { Pic16Part } from "./parts.ts";
import { Pps } from "./pps.ts";

/** In a .hex file. */
export const CONFIG_ADDRESS = 0x1000e;

// CONFIG2
const MCLRE = 1;
const NO_POWER_UP_TIMER = 1 << 1;
const PPS1WAY = 1 << 11;
const POWER_UP_NS = 64 * NS_PER_MS;
// CONFIG3
const PERIOD_BY_SOFTWARE = 0x1f;
const FIRST_OPEN_WINDOW = 6;
/** PCON0 after power-on, and its bit that RESET clears. */
const POWERED_ON = 0x3c;
const NOT_RESET = 0x04;
const ADNREF = 0x10;
const ADPREF = 0x03;

export function buildPeripherals(
  part: Pic16Part,
  chip: BareChip,
  core: Core,
  powerControl: number | undefined,
): Peripherals {
  const { registers, memories: { settings } } = chip;
  const [clockConfig, resetConfig, watchdogConfig] = [0, 2, 4].map((offset) =>
    (settings.get(CONFIG_ADDRESS + offset) ?? 0xff) |
    (settings.get(CONFIG_ADDRESS + offset + 1) ?? 0x3f) << 8
  );
  new Oscillator(chip, clockConfig);
  const ports = buildPorts(part, chip);
  const host = {
    ...chip,
    ports,
    pinMap: new Pps(chip, ports, part, (resetConfig & PPS1WAY) !== 0),
  };
  if (resetConfig & MCLRE) watchResetPin(host, ports.all[part.package.inputsOnly.length - 1]);
  new ExternalInterrupt(host, "INT", "INTF", registers.map.bit("INTEDG")!);
  switchable(host, "IOC", () => new EdgeInterrupts(host));
  const { uarts, triggers } = buildCommonPeripherals(
    host,
    (module) => choiceByField(host, module, 1),
  );
  triggers.set("TMR0", switchable(host, "TMR0", () => new PeriodTimer0(host)).counter);
  switchable(host, "NCO1", () => new Nco(host));
  switchable(host, "ADC", () => buildAdc(part, host, triggers));
  switchable(host, "NVM", () => new Pic16Nvm(host, core));
  registers.define("PCON0", {
    reset: powerControl === undefined ? POWERED_ON : powerControl & ~NOT_RESET,
  });
  return {
    ports,
    uarts,
    watchdog: buildWatchdog(chip, watchdogConfig),
    idleEnable: registers.map.bit("IDLEN")!,
    powerUpNs: resetConfig & NO_POWER_UP_TIMER ? 0 : POWER_UP_NS,
  };
}

function buildPorts(part: Pic16Part, chip: BareChip): Ports {
  const ports = new Ports(chip, part.package);
  for (const port of ports.all) {
    const letter = portLetter(port.index);
    // MCLR has no analogue function.
    const canBeAnalog = port.pins & ~(part.package.inputsOnly[port.index] ?? 0);
    port.defineMask(`ANSEL${letter}`, "analog", canBeAnalog, canBeAnalog);
    port.defineMask(`WPU${letter}`, "pulledUp", port.pins, 0);
    port.defineMask(`ODCON${letter}`, "openDrain", port.pins, 0);
  }
  return ports;
}

function buildAdc(part: Pic16Part, host: PeripheralHost, triggers: Map<string, Trigger>): Adc {
  const { registers, timeline, board, ports } = host;
  const triggerNames = part.series.adcTriggers.split(" ");
  const inputOf: (channel: number) => ReturnType<AdcDesign["input"]> = (channel) =>
    channel === part.series.groundChannel
      ? "ground"
      : channel < 8 * ports.all.length
      ? channel
      : undefined;
  const shared = {
    triggers: [...triggers.values()],
    trigger: (): Trigger | undefined => {
      const code = registers.get("ADACT", 0, 5);
      const trigger = triggers.get(triggerNames[code]);
      if (code !== 0 && !trigger) board.unmodelled(`conversions started by ADACT's source ${code}`);
      return trigger;
    },
  };
  if (!registers.map.has("ADPCH")) {
    return new Adc(host, {
      ...shared,
      on: 0x01,
      go: 0x02,
      input: () => inputOf(registers.get("ADCON0", 2, 6)),
      references: ["ADCON1", ADPREF],
      isRightJustified: () => registers.get("ADCON1", 7, 1) === 1,
      conversionNs: () => CONVERSION_PERIODS * adcPeriodNs(host, registers.get("ADCON1", 4, 3)),
    });
  }
  return new Adcc(host, {
    ...shared,
    on: 0x80,
    go: 0x01,
    input: () => inputOf(registers.get("ADPCH", 0, 6)),
    references: ["ADREF", ADNREF | ADPREF],
    isRightJustified: () => registers.get("ADCON0", 2, 1) === 1,
    conversionNs: () => {
      const hasOwnClock = registers.get("ADCON0", 4, 1);
      const clockNs = hasOwnClock ? RC_CLOCK_NS : timeline.cycleNs / 4;
      const periodNs = hasOwnClock ? clockNs : 2 * (registers.get("ADCLK", 0, 6) + 1) * clockNs;
      return (registers.get("ADPRE") + registers.get("ADACQ")) * clockNs +
        CONVERSION_PERIODS * periodNs;
    },
  });
}

function buildWatchdog(chip: BareChip, config: number): Watchdog {
  const { registers, board } = chip;
  const [period, mode, window] = [config & 0x1f, config >> 5 & 3, config >> 8 & 7];
  const isBySoftware = period === PERIOD_BY_SOFTWARE;
  const control = registers.define("WDTCON0", {
    reset: (isBySoftware ? 11 : period) << 1,
    writable: isBySoftware ? 0x3f : 0x01,
  });
  const noteWindow = (code: number): void => {
    if (mode !== WATCHDOG.OFF && code < FIRST_OPEN_WINDOW) {
      board.unmodelled("the watchdog's window");
    }
  };
  noteWindow(window);
  registers.watch(
    "WDTCON1",
    () => noteWindow(window === 7 ? registers.get("WDTCON1", 0, 3) : window),
  );
  return new Watchdog(chip, {
    mode,
    register: "WDTCON0",
    periodNs: () => {
      const code = registers.bytes[control] >> 1;
      return (32 << (code > 18 ? 0 : code)) * NS_PER_S / LOW_INTERNAL_HZ;
    },
  });
}
