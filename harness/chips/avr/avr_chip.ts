// An AVR that has been powered on: its core and its peripherals, wired together.

import {
  type AVRClock,
  AVREEPROM,
  AVRWatchdog,
  eepromConfig,
  EEPROMMemoryBackend,
  watchdogConfig,
} from "avr8js";
import type { Chip, Level, PowerOn, RegisterReading } from "../chip.ts";
import { copyFromImage } from "../firmware_image.ts";
import { Adc } from "./adc.ts";
import { arduinoClockHz } from "./arduino_clock.ts";
import { AvrCore } from "./core.ts";
import { AvrCpu } from "./cpu.ts";
import { DEFAULT_CRYSTAL_HZ, RC_OSCILLATOR_HZ, readFuses } from "./fuses.ts";
import type { Part } from "./parts.ts";
import { Ports } from "./ports.ts";
import { connectPowerReduction } from "./power.ts";
import { Spi } from "./spi.ts";
import { Timer } from "./timer.ts";
import { connectTwi } from "./twi.ts";
import { Usart } from "./usart.ts";

/** Where the GNU tools put RAM, and after it the EEPROM and the fuses. */
export const DATA_SPACE = 0x800000;
const EEPROM_SPACE = 0x810000;
const EEPROM_STEP_SECONDS = 0.0017;

const ACSR = 0x50;
const ANALOG_COMPARATOR_OFF = 0x80;
const ANALOG_COMPARATOR_INTERRUPT = 0x08;
const CLKPR = 0x61;
const CLOCK_CHANGE_ENABLE = 0x80;
const OSCCAL = 0x66;
const EEPROM_READY_ENABLE = 0x08;
const POWER_ON_RESET_FLAG = 1;
// WDTCSR
const WDE = 0x08;
const WDIE = 0x40;

export class AvrChip implements Chip {
  readonly #cpu: AvrCpu;
  readonly #core: AvrCore;
  readonly #ports: Ports;
  readonly #adc: Adc;
  readonly #usarts: readonly Usart[];
  readonly #watchdog: AVRWatchdog;
  readonly #usesCrystal: boolean;
  #sketchHz = Infinity;

  constructor(part: Part, setup: PowerOn) {
    const { image, board } = setup;
    const { sourceHz, prescaler, forcesWatchdog } = readFuses(setup);
    const startHz = sourceHz / 2 ** prescaler;
    this.#usesCrystal = sourceHz === DEFAULT_CRYSTAL_HZ;
    const flash = new Uint8Array(part.flashBytes).fill(0xff);
    copyFromImage(image, 0, flash);
    const cpu = this.#cpu = new AvrCpu(part, new Uint16Array(flash.buffer), board, startHz);
    for (let address = part.ramStart; address < cpu.data.length; address++) {
      cpu.data[address] = setup.ramAtPowerOn(address);
    }
    cpu.unset.bits.fill(0xff, part.ramStart);
    const core = this.#core = new AvrCore(cpu, setup);
    const ports = this.#ports = new Ports(cpu);
    const adc = this.#adc = new Adc(cpu);
    const timers = part.timers.map((spec) => new Timer(cpu, spec, ports));
    this.#usarts = part.usarts.map((spec, number) => new Usart(cpu, spec, number));
    this.#watchdog = this.#connectWatchdog(forcesWatchdog);
    new Spi(cpu, ports);
    connectTwi(cpu);
    this.#connectEeprom(setup);
    connectPowerReduction(cpu, timers);

    core.onSleepMode = (mode) => {
      for (const timer of timers) timer.setSleepMode(mode);
      adc.setSleepMode(mode);
    };
    adc.onFirstUse = (divider) => this.#sketchHz = arduinoClockHz(cpu.data, divider) ?? Infinity;
    cpu.data[CLKPR] = prescaler;
    cpu.onChange(CLKPR, (value, old) => {
      if (old === CLOCK_CHANGE_ENABLE) core.setFrequency(sourceHz / 2 ** (value & 0xf));
    });
    cpu.onChange(OSCCAL, () => {
      if (sourceHz === RC_OSCILLATOR_HZ) board.unmodelled("tuning the oscillator with OSCCAL");
    });
    cpu.label(ACSR, "ACSR", "unmodelled");
    cpu.onChange(ACSR, (value) => {
      if (value & ANALOG_COMPARATOR_INTERRUPT) board.unmodelled("the analogue comparator");
    });
    cpu.readHooks[ACSR] = () => {
      const isTested = cpu.bitsTested !== 0xff && cpu.bitsTested & ~ANALOG_COMPARATOR_OFF;
      if (isTested) board.unmodelled("the analogue comparator");
      return cpu.data[ACSR];
    };
  }

  get nowNs(): number {
    return this.#cpu.nowNs;
  }

  get pc(): number {
    return 2 * this.#cpu.pc;
  }

  get hasHalted(): boolean {
    return this.#core.isStill && !this.#cpu.hasEnabledInterrupt && !this.#watchdog.enabled;
  }

  get intendedClockHz(): number | undefined {
    // A sketch may divide a faster crystal down to the clock that it was built for.
    const hz = this.#sketchHz * DEFAULT_CRYSTAL_HZ / this.#cpu.clock.hz;
    return this.#usesCrystal && hz < DEFAULT_CRYSTAL_HZ ? hz : undefined;
  }

  run(untilNs: number): void {
    this.#core.run(untilNs);
  }

  pause(): void {
    this.#core.pause();
  }

  drive(pin: number, level: Level | undefined): void {
    this.#ports.drive(pin, level);
  }

  setAnalog(pin: number, fraction: number): void {
    this.#adc.setAnalog(pin, fraction);
  }

  serialArrived(): void {
    for (const usart of this.#usarts) usart.listen();
  }

  callStack(): number[] {
    return this.#core.callStack();
  }

  lastRegisterRead(): RegisterReading | undefined {
    return this.#cpu.lastRegisterRead();
  }

  #connectWatchdog(isForced: boolean): AVRWatchdog {
    const cpu = this.#cpu;
    cpu.data[watchdogConfig.MCUSR] = POWER_ON_RESET_FLAG;
    cpu.onReset = () => this.#core.fault("watchdog", "the watchdog ran out");
    const clock = {
      get frequency(): number {
        return cpu.clock.hz;
      },
    };
    const config = { ...watchdogConfig, watchdogInterrupt: 2 * cpu.part.vectors.watchdog };
    const watchdog = new AVRWatchdog(cpu, config, clock as AVRClock);
    if (isForced) {
      const write = cpu.writeHooks[config.WDTCSR];
      cpu.writeHooks[config.WDTCSR] = (value, ...rest) => write(value & ~WDIE | WDE, ...rest);
      cpu.writeData(config.WDTCSR, cpu.data[config.WDTCSR] = WDE);
    }
    return watchdog;
  }

  #connectEeprom({ image }: PowerOn): void {
    const cpu = this.#cpu;
    const { eepromBytes, vectors } = cpu.part;
    const { EECR } = eepromConfig;
    const backend = new EEPROMMemoryBackend(eepromBytes);
    copyFromImage(image, EEPROM_SPACE, backend.memory);
    const stepCycles = Math.round(EEPROM_STEP_SECONDS * cpu.clock.hz);
    new AVREEPROM(cpu, backend, {
      ...eepromConfig,
      eepromReadyInterrupt: 2 * vectors.eeprom,
      eraseCycles: stepCycles,
      writeCycles: stepCycles,
    });
    cpu.interrupt(vectors.eeprom, [EECR, 0], [EECR, EEPROM_READY_ENABLE]);
    cpu.label(EECR, "EECR", "other");
  }
}
