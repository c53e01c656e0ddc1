// An RP2040 that has been powered on: its cores, its boot ROM and its peripherals, wired together.

import type { Chip, Level, PowerOn, RegisterReading } from "../chip.ts";
import { copyFromImage } from "../firmware_image.ts";
import { connectAdc, FIRST_ADC_PIN, setAnalog } from "./adc.ts";
import { AlarmClock } from "./alarm_clock.ts";
import { BootRom } from "./boot_rom.ts";
import { Bus, FLASH_START, RAM_BYTES, RAM_START } from "./bus.ts";
import { Cores } from "./cores.ts";
import { Dma } from "./dma.ts";
import { Gpio } from "./gpio.ts";
import { connectI2c } from "./i2c.ts";
import { listenToLog } from "./library_log.ts";
import { Mailboxes } from "./mailboxes.ts";
import { connectPio } from "./pio.ts";
import { Pwm } from "./pwm.ts";
import { type Receiver, Uart, UsbSerial } from "./serial.ts";
import { connectSio } from "./sio.ts";
import { Spi } from "./spi.ts";
import { connectSystem } from "./system.ts";

/** What rp2040js assumes until it is told that the chip starts on its ring oscillator. */
const NOMINAL_HZ = 125e6;
/** Of USB, the pins and the UARTs: those that something outside can raise. */
const OUTSIDE_INTERRUPTS = 1 << 5 | 1 << 13 | 0x3 << 20;
/** Of the PIOs and the SPI ports. */
const BACKGROUND_INTERRUPTS = 0xf << 7 | 0x3 << 18;
const BREAKPOINT = 0xbe;
/** The status with which the SDK exits after a panic or a failed assertion. */
const PANIC_STATUS = 1;

export class Rp2040Chip implements Chip {
  readonly #bus: Bus;
  readonly #cores: Cores;
  readonly #gpio: Gpio;
  readonly #receivers: readonly Receiver[];

  constructor(setup: PowerOn) {
    const { image, board, clockHz } = setup;
    const bus = this.#bus = new Bus(new AlarmClock(NOMINAL_HZ), board);
    const gpio = this.#gpio = new Gpio(bus);
    const dma = new Dma(bus);
    const cores = this.#cores = new Cores(bus, setup, {
      unseenUntil: () =>
        bus.enabledInterrupts & BACKGROUND_INTERRUPTS || gpio.interruptsOnPeripherals
          ? 0
          : dma.unseenUntil,
      readsMemory: () => dma.isRunning,
    });
    for (const index of [0, 1]) {
      new Spi(bus, gpio, dma, index);
      connectPio(bus, gpio, index);
      connectI2c(bus, index);
    }
    this.#receivers = [
      ...[0, 1].map((index) => new Uart(bus, gpio, dma, index)),
      new UsbSerial(bus),
    ];
    new Pwm(bus, gpio, dma);
    listenToLog(bus, cores);
    connectAdc(bus);
    const rom = new BootRom(bus, () => cores.current.exit());
    connectSio(bus, gpio, new Mailboxes(bus, cores, rom.waitAddress));
    connectSystem(bus);
    bus.xoscFreq = clockHz ?? bus.xoscFreq;
    bus.updateClocks();

    for (let at = 0; at < RAM_BYTES; at++) bus.sram[at] = setup.ramAtPowerOn(RAM_START + at);
    bus.unset.bits.fill(0xff);
    copyFromImage(image, FLASH_START, bus.flash);
    copyFromImage(image, RAM_START, bus.sram);
    bus.onBreak = () => rom.call(cores.current.instructionPc) || this.#stopAtBreakpoint();
    rom.boot(image.segments[0].address);
  }

  get nowNs(): number {
    return this.#bus.clock.nanos;
  }

  get pc(): number {
    return this.#cores.current.instructionPc;
  }

  get hasHalted(): boolean {
    const { clock, enabledInterrupts, core: { interruptsUpdated } } = this.#bus;
    if (this.#cores.haveExited) return clock.nextAlarmCycle === clock.nextForegroundCycle;
    return clock.nextAlarmCycle === Infinity && !(enabledInterrupts & OUTSIDE_INTERRUPTS) &&
      !interruptsUpdated && this.#cores.areStill;
  }

  run(untilNs: number): void {
    this.#cores.run(untilNs);
  }

  pause(): void {
    this.#cores.pause();
  }

  drive(pin: number, level: Level | undefined): void {
    this.#gpio.drive(pin, level);
  }

  setAnalog(pin: number, fraction: number): void {
    setAnalog(this.#bus, pin - FIRST_ADC_PIN, fraction);
  }

  serialArrived(): void {
    for (const receiver of this.#receivers) receiver.listen();
  }

  callStack(): number[] {
    return this.#cores.current.tracker.returnAddresses;
  }

  lastRegisterRead(): RegisterReading | undefined {
    return this.#bus.lastRegisterRead();
  }

  /** The SDK's `_exit` is a loop round a breakpoint, with the status in r0. */
  #stopAtBreakpoint(): void {
    const bus = this.#bus;
    const cores = this.#cores;
    const { pc } = this;
    if (pc < FLASH_START) {
      return cores.fault("exception", "it jumped into the boot ROM, as a null pointer makes it do");
    }
    if (bus.readUint16(pc) >> 8 !== BREAKPOINT) {
      return cores.fault("exception", "an undefined instruction caused a hard fault");
    }
    const isLoop = [2, 4].some((ahead) => (bus.readUint16(pc + ahead) & 0xfffc) === 0xe7fc);
    if (!isLoop || bus.core.IPSR !== 0) cores.fault("exception", "it stopped at a breakpoint");
    else if (bus.core.registers[0] !== PANIC_STATUS) cores.current.exit();
    else {cores.fault(
        "exception",
        "it exited with status 1, as after a panic or a failed assertion",
      );}
  }
}
