// An emulated chip on its board, with the display, the controls and the other devices wired to it.

import { lowestBit } from "../../chips/bits.ts";
import type {
  Board,
  Chip,
  ChipModel,
  FaultKind,
  Level,
  PowerOn,
  SerialPort,
  SpiPort,
} from "../../chips/chip.ts";
import type { FirmwareImage } from "../../chips/firmware_image.ts";
import type { ControlValue } from "../../controls/control.ts";
import { FixedSpiDevice, I2cDevices } from "../../devices/fixed_replies.ts";
import type { BusListener } from "./bus_listener.ts";
import type { Connections } from "./connections.ts";
import { SerialOutput } from "./serial_output.ts";
import { type Neighbour, SpiNeighbours } from "./spi_neighbours.ts";
import { TickCounter } from "./tick_counter.ts";
import { Tones } from "./tones.ts";
import { WiredControl } from "./wired_controls.ts";

/** All that it takes to build the same circuit again. */
export interface CircuitPlan {
  readonly model: ChipModel;
  readonly image: FirmwareImage;
  readonly clockHz?: number;
  readonly connections: Connections;
  /** The function that begins each tick. Without it, readings of the controls do. */
  readonly tickAddress?: number;
}

export type CircuitOptions = Partial<Pick<PowerOn, "ramAtPowerOn" | "tracksCalls" | "skipsLoops">>;

export interface Fault {
  readonly kind: FaultKind | "hang";
  readonly what: string;
  readonly timeNs: number;
  readonly stack: readonly number[];
}

/** Where a stick rests, which is the likeliest thing for an ADC that no control drives. */
const UNWIRED_ANALOG = 0.5;

export class Circuit<Bus extends BusListener = BusListener> implements Board {
  readonly chip: Chip;
  readonly i2c: I2cDevices;
  readonly ticks: TickCounter;
  readonly serial: SerialOutput;
  readonly tones: Tones;
  /** What stopped the chip. */
  failure: Fault | undefined;
  /** Counts of what the firmware has done, to tell whether it is stuck. */
  wordCount = 0;
  pinChangeCount = 0;
  /** The bytes of RAM that it has read before writing them. No others can have swayed it. */
  readonly unsetReads: number[] = [];
  onUnsetRead: ((address: number) => void) | undefined;
  /** Whether the chip is to pause at the end of each line that it prints. */
  pausesAtLines = false;
  readonly #controls: readonly WiredControl[];
  readonly #neighbours: SpiNeighbours;
  readonly #hasNeighbours: boolean;
  /** For each pin, which of the 32 from it on are wired to controls. */
  readonly #controlPins: Int32Array;
  readonly #controlAt: (WiredControl | undefined)[];
  readonly #unmodelled = new Set<string>();
  #isMovingControl = false;

  constructor(private readonly plan: CircuitPlan, readonly bus: Bus, options: CircuitOptions = {}) {
    const { model, image, clockHz, connections, tickAddress } = plan;
    const pinCount = model.pins.length;
    this.i2c = new I2cDevices(connections.devices);
    this.ticks = new TickCounter(bus);
    this.serial = new SerialOutput(bus);
    this.tones = new Tones(bus, pinCount);
    this.#controls = connections.controls.map((one, index) => new WiredControl(one, index));
    this.#controlAt = model.pins.map((_, pin) =>
      this.#controls.find(({ connection }) => connection.pins.includes(pin))
    );
    this.#controlPins = Int32Array.from(
      model.pins,
      (_, first) =>
        this.#controlAt.slice(first, first + 32)
          .reduce((mask, control, bit) => control ? mask | 1 << bit : mask, 0),
    );
    const neighbours = this.#makeNeighbours();
    this.#neighbours = new SpiNeighbours(neighbours, pinCount);
    this.#hasNeighbours = neighbours.length > 0;
    this.chip = model.powerOn({
      image,
      board: this,
      clockHz,
      watchedAddress: tickAddress,
      ramAtPowerOn: () => 0,
      tracksCalls: false,
      skipsLoops: true,
      ...options,
    });
    this.#isMovingControl = true;
    model.pins.forEach((name, pin) => name && this.chip.setAnalog(pin, UNWIRED_ANALOG));
    for (const control of this.#controls) control.rest(this.chip);
    this.#isMovingControl = false;
  }

  /** The place of the instruction in progress, and then of each call that led to it. */
  get stack(): number[] {
    // A return address may be in the next line, or even the next function.
    return [this.chip.pc, ...this.chip.callStack().map((address) => address - 1)];
  }

  set(name: string, value: ControlValue): void {
    this.#isMovingControl = true;
    this.#controlNamed(name)?.set(this.chip, value);
    this.#isMovingControl = false;
  }

  readings(name: string): number | undefined {
    return this.#controlNamed(name)?.readings;
  }

  pinChanged(pin: number, level: Level, timeNs: number): void {
    this.pinChangeCount++;
    if (!this.bus.pinChanged(pin, level, timeNs)) this.tones.pinChanged(pin, timeNs);
    if (this.#hasNeighbours) this.#neighbours.pinChanged(this.chip, pin, level, timeNs);
  }

  spiWord(port: SpiPort, word: number, startNs: number, endNs: number): number {
    const { bus } = this;
    const isDisplays = bus.hears(port);
    this.wordCount++;
    if (isDisplays) bus.word(port, word, startNs, endNs);
    return this.#neighbours.reply(port, word) ??
      (isDisplays && bus.isSelected ? 0 : (1 << port.bits) - 1);
  }

  spiCut(port: SpiPort, timeNs: number): void {
    if (this.bus.hears(port)) this.bus.cut(timeNs);
  }

  spiCollision(port: SpiPort, timeNs: number): void {
    const { bus } = this;
    if (bus.hears(port) && bus.isSelected) bus.signal({ kind: "write-collision" }, timeNs);
  }

  pinsRead(firstPin: number, mask: number, timeNs: number): number {
    let controls = 0;
    for (let rest = mask & this.#controlPins[firstPin]; rest !== 0; rest &= rest - 1) {
      controls |= this.#controlAt[firstPin + lowestBit(rest)]!.bit;
    }
    return controls === 0 ? Infinity : this.#reading(controls, timeNs);
  }

  serialPolled(port: SerialPort, timeNs: number): number {
    const control = this.#controlFeeding(port);
    return control ? this.#reading(control.bit, timeNs) : Infinity;
  }

  serialReceive(port: SerialPort): number {
    const control = this.#controlFeeding(port);
    const byte = control?.nextByte() ?? -1;
    if (byte >= 0) control!.readings++;
    return byte;
  }

  serialSent(_port: SerialPort, byte: number, timeNs: number): void {
    if (this.serial.add(byte, timeNs) && this.pausesAtLines) this.chip.pause();
  }

  tone(pin: number, hz: number, timeNs: number): void {
    this.tones.set(pin, hz, timeNs);
  }

  unsetRead(address: number): void {
    this.unsetReads.push(address);
    this.onUnsetRead?.(address);
  }

  entered(timeNs: number): void {
    this.ticks.begin(timeNs);
  }

  fault(kind: Fault["kind"], what: string): void {
    this.failure ??= { kind, what, timeNs: this.chip.nowNs, stack: this.stack };
  }

  unmodelled(feature: string): void {
    if (this.#unmodelled.has(feature)) return;
    this.#unmodelled.add(feature);
    const text = `The firmware relies on something that is not emulated: ${feature}.`;
    // The chip may say so as it powers on.
    this.bus.signal({ kind: "unmodelled", text }, this.chip?.nowNs ?? 0);
  }

  #reading(controls: number, timeNs: number): number {
    // An edge that raises an interrupt is noticed, but is no turn of the main loop.
    const untilNs = this.#isMovingControl || this.plan.tickAddress !== undefined
      ? Infinity
      : this.ticks.reading(controls, timeNs);
    const all = this.#controls;
    for (let index = 0; index < all.length; index++) {
      if (all[index].bit & controls) all[index].readings++;
    }
    return untilNs;
  }

  #controlNamed(name: string): WiredControl | undefined {
    return this.#controls.find(({ connection }) => connection.name === name);
  }

  #controlFeeding(port: SerialPort): WiredControl | undefined {
    for (const control of this.#controls) if (control.feeds(port)) return control;
    return undefined;
  }

  #makeNeighbours(): Neighbour[] {
    const touchControllers = this.#controls.flatMap(({ touchController, connection, bit }) =>
      touchController
        ? [{
          ...connection.spi!,
          device: touchController,
          onSelect: (timeNs: number): void => void this.#reading(bit, timeNs),
        }]
        : []
    );
    const others = this.plan.connections.spiDevices
      .map(({ device, spi }) => ({ ...spi, device: new FixedSpiDevice(device) }));
    return [...touchControllers, ...others];
  }
}
