// The RP2040's pins: which peripheral has each, its level and its pulls. All 30 are worked on at once.

import { lowestBit } from "../bits.ts";
import { type Level, NO_PIN } from "../chip.ts";
import type { Bus } from "./bus.ts";
import { bitsTested } from "./readings.ts";

export const PIN_COUNT = 30;
const ALL_PINS = 2 ** PIN_COUNT - 1;

/** Values of a pin's FUNCSEL. */
export const SPI_FUNCTION = 1;
export const UART_FUNCTION = 2;
export const PWM_FUNCTION = 4;
const SIO_FUNCTION = 5;
const PIO_FUNCTION = 6;
const BACKGROUND_FUNCTIONS = [SPI_FUNCTION, PIO_FUNCTION, PIO_FUNCTION + 1];

const IO_BANK0_BASE = 0x40014000;
const INTR0 = 0xf0;
const PROC0_INTE0 = 0x100;
const PROC1_INTE0 = 0x130;
const DORMANT_WAKE_INTE0 = 0x160;
const PADS_BANK0_BASE = 0x4001c000;
/** The input and the pull-down are on. rp2040js starts with the input off. */
const PAD_AT_RESET = 0x56;
const LEVEL_LOW_INTERRUPT = 1;

/** What a pin's OUTOVER, OEOVER or INOVER does to a signal, as masks of pins. */
class Override {
  #kept = ALL_PINS;
  #flipped = 0;

  /** In order, the settings are: as it is, inverted, low and high. */
  set(bit: number, setting: number): void {
    this.#kept = setting & 2 ? this.#kept & ~bit : this.#kept | bit;
    this.#flipped = setting & 1 ? this.#flipped | bit : this.#flipped & ~bit;
  }

  apply(signals: number): number {
    return (signals & this.#kept) ^ this.#flipped;
  }
}

/** Each number here that is not a pin is a mask of pins. */
export class Gpio {
  /** Called after any pin has been given another function. */
  readonly functionListeners: (() => void)[] = [];
  /** What the SPI ports do with their own chip selects. */
  spiSelects = 0;
  spiSelectLevels = ALL_PINS;
  /** The pins that a PIO has ever waited for. */
  awaited = 0;
  /** Those that a PIO or an SPI port has, and that can interrupt. */
  interruptsOnPeripherals = 0;
  #levels = 0;
  readonly #functions = new Int32Array(32);
  readonly #output = new Override();
  readonly #enable = new Override();
  readonly #input = new Override();
  #outputs = 0;
  #pulledUp = 0;
  #inputEnabled = 0;
  #outputEnabled = 0;
  #drivenOutside = 0;
  #outsideLevels = 0;
  #reported = 0;
  #reportedLevels = 0;

  constructor(private readonly bus: Bus) {
    for (const pin of bus.gpio) {
      pin.padValue = PAD_AT_RESET;
      pin.irqStatus = LEVEL_LOW_INTERRUPT;
    }
    this.#configure();
    Object.defineProperty(bus, "gpioValues", { get: () => this.#inputs() });
    const [io, pads] = [IO_BANK0_BASE, PADS_BANK0_BASE].map((base) => bus.findPeripheral(base));
    // rp2040js has only the first core's interrupt registers, which serve whichever core uses them.
    const isSeconds = (offset: number) => offset >= PROC1_INTE0 && offset < DORMANT_WAKE_INTE0;
    const shared = (offset: number) => offset - (isSeconds(offset) ? PROC1_INTE0 - PROC0_INTE0 : 0);
    const users = new Set<boolean>();
    bus.attach(IO_BANK0_BASE, "IO_BANK0", {
      read: (offset) => bus.changing(io.readUint32(shared(offset))),
      write: (offset, value, alias) => {
        io.writeUint32Atomic(shared(offset), value, alias);
        if (shared(offset) >> 4 === PROC0_INTE0 >> 4 && io.readUint32(shared(offset)) !== 0) {
          if (users.add(isSeconds(offset)).size > 1) {
            bus.board.unmodelled("pin interrupts on both cores");
          }
        }
        if (offset < INTR0 || offset >= PROC0_INTE0) this.#configure();
      },
    });
    bus.attach(PADS_BANK0_BASE, "PADS_BANK0", {
      write: (offset, value, alias) => {
        pads.writeUint32Atomic(offset, value, alias);
        this.#configure();
      },
    });
  }

  /** The first pin that has this function, among those that pass `test`. */
  find(selected: number, test: (pin: number) => boolean): number {
    for (let pin = 0; pin < PIN_COUNT; pin++) {
      if (this.#functions[selected] >> pin & 1 && test(pin)) return pin;
    }
    return NO_PIN;
  }

  /** The firmware reads GPIO_IN. */
  read(): number {
    const { bus } = this;
    const mask = bitsTested(bus) & ALL_PINS & ~this.#outputs;
    if (mask !== 0) bus.boardSteadyUntil(bus.board.pinsRead(0, mask, bus.clock.nanos));
    bus.clock.steadyUntilNextAlarm();
    return this.#inputs();
  }

  drive(pin: number, level: Level | undefined): void {
    const bit = 1 << pin;
    const before = this.#levels;
    const driven = this.#drivenOutside;
    this.#drivenOutside = level === undefined ? driven & ~bit : driven | bit;
    this.#outsideLevels = level ? this.#outsideLevels | bit : this.#outsideLevels & ~bit;
    this.update();
    if (this.#levels === before) return;
    const { bus } = this;
    bus.evidence.disturbed = true;
    if (bus.gpio[pin].irqEnableMask !== 0) bus.board.pinsRead(pin, 1, bus.clock.nanos);
  }

  /** Call it whenever a peripheral may have moved its outputs. */
  update(): void {
    const { bus } = this;
    const { sio, pio } = bus;
    const bySio = this.#functions[SIO_FUNCTION];
    const byPio0 = this.#functions[PIO_FUNCTION];
    const byPio1 = this.#functions[PIO_FUNCTION + 1];
    const outputs = this.#outputs = this.#outputEnabled & this.#enable.apply(
      (sio.gpioOutputEnable & bySio) | (pio[0].pinDirections & byPio0) |
        (pio[1].pinDirections & byPio1) | this.spiSelects,
    );
    const values = outputs & this.#output.apply(
      (sio.gpioValue & bySio) | (pio[0].pinValues & byPio0) | (pio[1].pinValues & byPio1) |
        (this.spiSelectLevels & this.spiSelects),
    );
    const own = values | (this.#pulledUp & ~outputs);
    const outside = this.#drivenOutside & ~outputs;
    const levels = (own & ~outside) | (this.#outsideLevels & outside);
    const moved = levels ^ this.#levels;
    const news = (outputs | this.#pulledUp) & (~this.#reported | (own ^ this.#reportedLevels));
    this.#levels = levels;
    this.#reported |= news;
    this.#reportedLevels = (this.#reportedLevels & ~news) | (own & news);
    for (let left = moved | news; left !== 0; left &= left - 1) {
      const pin = lowestBit(left);
      if (news >> pin & 1) bus.board.pinChanged(pin, (own >> pin & 1) as Level, bus.clock.nanos);
      if (moved >> pin & 1) this.#sense(pin);
    }
  }

  #inputs(): number {
    return this.#input.apply(this.#levels & this.#inputEnabled);
  }

  /** rp2040js's own way is slow, and only an input, an interrupt or a waiting PIO needs it. */
  #sense(index: number): void {
    const pin = this.bus.gpio[index];
    const isHigh = (this.#levels >> index & 1) === 1;
    const isHeeded = (this.awaited | ~this.#outputs) >> index & 1 || pin.irqEnableMask !== 0;
    if (isHeeded) pin.setInputValue(isHigh);
    else pin["rawInputValue"] = isHigh;
  }

  #configure(): void {
    this.#functions.fill(0);
    this.#pulledUp =
      this.#inputEnabled =
      this.#outputEnabled =
      this.interruptsOnPeripherals =
        0;
    for (const pin of this.bus.gpio) {
      const bit = 1 << pin.index;
      this.#functions[pin.functionSelect] |= bit;
      this.#output.set(bit, pin.outputOverride);
      this.#enable.set(bit, pin.outputEnableOverride);
      this.#input.set(bit, pin.inputOverride);
      if (pin.pullupEnabled && !pin.pulldownEnabled) this.#pulledUp |= bit;
      const isOnPeripheral = BACKGROUND_FUNCTIONS.includes(pin.functionSelect);
      if (isOnPeripheral && pin.irqEnableMask !== 0) this.interruptsOnPeripherals |= bit;
      if (pin.inputEnable) this.#inputEnabled |= bit;
      if (!pin.outputDisable) this.#outputEnabled |= bit;
    }
    this.bus.clock.attentionCycle = 0;
    for (const listener of this.functionListeners) listener();
    this.update();
  }
}
