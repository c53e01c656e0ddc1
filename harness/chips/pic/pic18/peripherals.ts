// Puts a PIC18's peripherals together, as its part and configuration bytes say.

import { NS_PER_MS } from "../../../basics/units.ts";
import { pinNamed, portLetter } from "../pads.ts";
import { Adc, adcPeriodNs, CONVERSION_PERIODS } from "../peripherals/adc.ts";
import { buildCommonPeripherals, choiceByField } from "../peripherals/common.ts";
import type { Trigger } from "../peripherals/counter.ts";
import type { BareChip, PeripheralHost, PinMap } from "../peripherals/host.ts";
import { switchable } from "../peripherals/module_disable.ts";
import { ExternalInterrupt, MismatchInterrupt } from "../peripherals/pin_interrupts.ts";
import { type Package, Ports } from "../peripherals/ports.ts";
import type { TimerChoice } from "../peripherals/pwm.ts";
import { ClassicTimer0 } from "../peripherals/timers.ts";
import { watchResetPin } from "../peripherals/unmodelled.ts";
import { WATCHDOG, Watchdog } from "../peripherals/watchdog.ts";
import type { Peripherals } from "../pic_chip.ts";
import { RCON } from "./cells.ts";
import type { Pic18Core } from "./core.ts";
import { Pic18Nvm } from "./nvm.ts";
import { Oscillator } from "./oscillator.ts";
import type { Pic18Part } from "./parts.ts";
import { PIC18F4550, PIC18FK22 } from "./series.ts";

/** In a .hex file. */
export const CONFIG_ADDRESS = 0x300000;
const CONFIG = { POWER: 2, WATCHDOG: 3, PINS: 5, CPU: 6 };
const NO_POWER_UP_TIMER = 0x01;
const BOREN = 0x06;
/** BORV's upper bit. Without it the older series reset below 4.3 V or more. */
const LOW_BROWN_OUT = 0x10;
const CCP2_ON_RC1 = 0x01;
const PORT_B_ANALOG = 0x02;
const CCP3_ON_RB5 = 0x04;
const T3CKI_ON_RC0 = 0x10;
const MCLRE = 0x80;
const XINST = 0x40;

const POWER_UP_NS = 65.5 * NS_PER_MS;
const WATCHDOG_NS = 4 * NS_PER_MS;
const K22_WATCHDOG_MODES = [WATCHDOG.OFF, WATCHDOG.WHILE_AWAKE, WATCHDOG.BY_SOFTWARE, WATCHDOG.ON];
/** RCON after power-on, and the bits that RESET clears. */
const POWERED_ON = 0x5c;
const CLEARED_BY_RESET = 0x90;
// ADCON1, on the older series and the K22
const VCFG = 0x30;
const PVCFG_AND_NVCFG = 0x0f;
// TRISE
const PSPMODE = 0x10;
/** Periods of the ADC's clock, by the code in ACQT. */
const ACQUISITION_PERIODS = [0, 2, 4, 6, 8, 12, 16, 20];

export function packageOf({ series, has40Pins }: Pic18Part): Package {
  return {
    pins: [series.portA, 0xff, series.portC, has40Pins ? 0xff : 0, has40Pins ? 0x0f : 0x08],
    inputsOnly: [0, 0, series.portCInputs, 0, 0x08],
  };
}

export function buildPeripherals(
  part: Pic18Part,
  chip: BareChip,
  core: Pic18Core,
  before: Uint8Array | undefined,
): Peripherals {
  const { registers, memories } = chip;
  const config = part.series.erasedConfig
    .map((erased, at) => memories.settings.get(CONFIG_ADDRESS + at) ?? erased);
  new Oscillator(chip, part.series, config);
  const ports = new Ports(chip, packageOf(part));
  const host = { ...chip, ports, pinMap: fixedPins(part, ports, config[CONFIG.PINS]) };
  const channels = part.series.channels.split(" ").map(pinNamed);
  defineAnalogPins(host, channels, (config[CONFIG.PINS] & PORT_B_ANALOG) !== 0);
  definePullUps(host);
  if (config[CONFIG.PINS] & MCLRE) watchResetPin(host, ports.all[4]);
  if (part.series !== PIC18FK22) noteOlderFeatures(part, chip, config[CONFIG.POWER]);
  for (const number of [0, 1, 2]) {
    const edge = registers.map.bit(`INTEDG${number}`)!;
    new ExternalInterrupt(host, `INT${number}`, `INT${number}IF`, edge);
  }
  new MismatchInterrupt(host);
  new ClassicTimer0(host);
  const { uarts, triggers } = buildCommonPeripherals(
    host,
    (module) =>
      part.series === PIC18FK22 ? choiceByField(host, module, 0) : choiceByTimer3(host, module),
  );
  switchable(host, "ADC", () => buildAdc(host, channels, triggers.get(part.series.adcTrigger)!));
  new Pic18Nvm(host, core);
  registers.bytes[RCON] = before ? before[RCON] & ~CLEARED_BY_RESET : POWERED_ON;
  return {
    ports,
    uarts,
    watchdog: buildWatchdog(part, chip, config[CONFIG.WATCHDOG]),
    idleEnable: registers.map.bit("IDLEN")!,
    powerUpNs: config[CONFIG.POWER] & NO_POWER_UP_TIMER ? 0 : POWER_UP_NS,
    obstacle: config[CONFIG.CPU] & XINST
      ? "its configuration turns on the extended instruction set (XINST), which is not emulated"
      : undefined,
  };
}

function noteOlderFeatures(part: Pic18Part, { registers, board }: BareChip, power: number): void {
  if (power & BOREN && !(power & LOW_BROWN_OUT)) {
    board.unmodelled("a brown-out reset at over 4 V, which stops a 3.3 V board");
  }
  if (part.series === PIC18F4550 || !part.has40Pins) return;
  registers.watch("TRISE", () => {
    if (registers.get("TRISE") & PSPMODE) {
      board.unmodelled("the parallel slave port, to which TRISE's bit 4 gives port D");
    }
  });
}

function fixedPins({ series, has40Pins }: Pic18Part, ports: Ports, config: number): PinMap {
  const pins: Record<string, string> = {
    ...series.signals,
    ...!has40Pins && series.signalsOn28Pins,
    ...config & CCP3_ON_RB5 ? { CCP3: "RB5" } : {},
    ...series === PIC18FK22 && !(config & T3CKI_ON_RC0) ? { T3CKI: "RB5" } : {},
    CCP2: config & CCP2_ON_RC1 ? "RC1" : "RB3",
  };
  const taken = new Set<string>();
  return {
    input: (signal) => pinNamed(pins[signal]),
    setOutput: (signal, isOn) => {
      if (isOn === taken.has(signal)) return;
      if (isOn) taken.add(signal);
      else taken.delete(signal);
      const pin = pins[signal];
      ports.route(pinNamed(pin), [...taken].find((other) => pins[other] === pin));
    },
  };
}

/** The K22 has a bit for each pin. The others have a count of channels, in ADCON1. */
function defineAnalogPins(host: PeripheralHost, channels: number[], isPortBAnalog: boolean): void {
  const { registers, ports } = host;
  const maskOf = (pins: number[], port: number): number =>
    pins.reduce((mask, pin) => pin >> 3 === port ? mask | 1 << (pin & 7) : mask, 0);
  if (registers.map.has("ANSELA")) {
    for (const port of ports.all) {
      const mask = maskOf(channels, port.index);
      const reset = port.index === 1 && !isPortBAnalog ? 0 : mask;
      port.defineMask(`ANSEL${portLetter(port.index)}`, "analog", mask, reset);
    }
    return;
  }
  const written = (value: number): void => {
    for (const port of ports.all) {
      port.analog = maskOf(channels.slice(0, 15 - (value & 0x0f)), port.index);
      port.sense();
    }
  };
  const reset = isPortBAnalog ? 0 : 7;
  registers.define("ADCON1", { reset, isRepeatable: true, written });
  written(reset);
}

function definePullUps({ registers, ports }: PeripheralHost): void {
  const port = ports.all[1];
  const hasMask = registers.map.has("WPUB");
  const update = (): void => {
    port.pulledUp = registers.get("INTCON2", 7, 1) ? 0 : hasMask ? registers.get("WPUB") : 0xff;
    port.update();
  };
  registers.watch("INTCON2", update);
  if (hasMask) registers.watch("WPUB", update);
}

/** Two bits of T3CON give Timer3 to CCP2 alone, or to both. */
function choiceByTimer3(
  { registers }: PeripheralHost,
  module: string,
): Pick<TimerChoice, "register" | "chosen"> {
  const mask = module === "CCP1" ? 0x40 : 0x48;
  return { register: "T3CON", chosen: () => registers.get("T3CON") & mask ? 1 : 0 };
}

function buildAdc(host: PeripheralHost, channels: number[], trigger: Trigger): Adc {
  const { registers } = host;
  const isK22 = registers.map.has("ANSELA");
  return new Adc(host, {
    on: 0x01,
    go: 0x02,
    input: () => channels[registers.get("ADCON0", 2, isK22 ? 5 : 4)],
    references: ["ADCON1", isK22 ? PVCFG_AND_NVCFG : VCFG],
    isRightJustified: () => registers.get("ADCON2", 7, 1) === 1,
    conversionNs: () =>
      (ACQUISITION_PERIODS[registers.get("ADCON2", 3, 3)] + CONVERSION_PERIODS) *
      adcPeriodNs(host, registers.get("ADCON2", 0, 3)),
    triggers: [trigger],
    trigger: () => trigger,
  });
}

function buildWatchdog({ series }: Pic18Part, chip: BareChip, config: number): Watchdog {
  const [mode, scale] = series === PIC18FK22
    ? [K22_WATCHDOG_MODES[config & 3], config >> 2]
    : [config & 1 ? WATCHDOG.ON : WATCHDOG.BY_SOFTWARE, config >> 1];
  return new Watchdog(chip, {
    mode,
    register: "WDTCON",
    periodNs: () => WATCHDOG_NS * 2 ** (scale & 0x0f),
  });
}
