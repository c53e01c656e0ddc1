// The I/O ports: latches, directions, what the pins read, and which pins peripherals have taken.

import { type Board, type Level, NO_PIN } from "../../chip.ts";
import { lowestBit } from "../../bits.ts";
import { type Pads, portLetter } from "../pads.ts";
import type { Registers } from "../registers.ts";
import type { Timeline } from "../timeline.ts";

export interface PortsHost {
  readonly board: Board;
  readonly registers: Registers;
  readonly timeline: Timeline;
  readonly pads: Pads;
}

/** A mask for each port. */
export interface Package {
  readonly pins: readonly number[];
  readonly inputsOnly: readonly number[];
}

/** Hears of the pins whose input has changed, and gets the levels of the whole port. */
type EdgeListener = (changed: number, levels: number) => void;

/** Each mask has a bit for each pin. */
export class Port {
  analog = 0;
  pulledUp = 0;
  openDrain = 0;
  /** The pins that a peripheral drives in place of the latch. */
  taken = 0;
  /** What the firmware last read. */
  lastRead = 0;
  readonly firstPin: number;
  readonly #latch: number;
  readonly #direction: number;
  readonly #bytes: Uint8Array;
  readonly #listeners: EdgeListener[] = [];
  #sensed = 0;

  constructor(
    private readonly host: PortsHost,
    readonly index: number,
    readonly pins: number,
    private readonly drivable: number,
    onRouting: () => void,
  ) {
    const { registers } = host;
    const letter = portLetter(index);
    const update = (): void => this.update();
    this.firstPin = 8 * index;
    this.#bytes = registers.bytes;
    this.#latch = registers.define(`LAT${letter}`, { isRepeatable: true, written: update });
    this.#direction = registers.define(`TRIS${letter}`, {
      reset: pins,
      isRepeatable: true,
      written: (value, before) => {
        this.update();
        if ((value ^ before) & this.taken) onRouting();
      },
    });
    registers.define(`PORT${letter}`, {
      role: "input",
      writable: 0,
      isRepeatable: true,
      read: (mask) => this.#read(mask),
      written: (value) => {
        this.#bytes[this.#latch] = value;
        this.lastRead = this.levels;
        this.update();
      },
    });
  }

  get outputs(): number {
    return ~this.#bytes[this.#direction] & this.drivable;
  }

  /** What the digital inputs see. An analogue pin reads 0, even as an output. */
  get levels(): number {
    const { outputs } = this;
    const outside = ~this.host.pads.drivenLow[this.index] | outputs & ~this.openDrain;
    return (this.#bytes[this.#latch] | ~outputs) & outside & this.pins & ~this.analog;
  }

  /** Defines a register that says which pins are analogue, pulled up or open-drain. */
  defineMask(
    name: string,
    mask: "analog" | "pulledUp" | "openDrain",
    writable: number,
    reset: number,
  ): void {
    this[mask] = reset;
    const written = (value: number): void => {
      this[mask] = value & writable;
      this.update();
    };
    this.host.registers.define(name, { reset, writable, isRepeatable: true, written });
  }

  onEdge(listener: EdgeListener): void {
    this.#sensed = this.lastRead = this.levels;
    this.#listeners.push(listener);
  }

  /** Tells the board that the firmware looks at these pins, or would be interrupted by them. */
  noteReading(mask: number): void {
    const { board, timeline } = this.host;
    const inputs = mask & this.pins & (~this.outputs | this.openDrain) & ~this.analog;
    if (inputs !== 0) timeline.changesAtNs(board.pinsRead(this.firstPin, inputs, timeline.nowNs));
  }

  /** Call it after any change that may move a pin. */
  update(): void {
    const { board, pads, timeline } = this.host;
    const { index, outputs } = this;
    const driven = outputs & ~this.taken | this.pulledUp & this.pins & ~outputs;
    const levels = this.#bytes[this.#latch] | ~outputs;
    const moved = (levels ^ pads.reportedLevels[index] | ~pads.reported[index]) & driven;
    if (moved !== 0) {
      pads.reported[index] |= moved;
      pads.reportedLevels[index] = pads.reportedLevels[index] & ~moved | levels & moved;
      timeline.isDisturbed = true;
      for (let rest = moved; rest !== 0; rest &= rest - 1) {
        const bit = lowestBit(rest);
        board.pinChanged(this.firstPin + bit, (levels >> bit & 1) as Level, timeline.nowNs);
      }
    }
    this.sense();
  }

  /** Call it after any change to what the inputs see. */
  sense(): void {
    const { levels } = this;
    const changed = levels ^ this.#sensed;
    if (changed === 0) return;
    this.#sensed = levels;
    const listeners = this.#listeners;
    for (let index = 0; index < listeners.length; index++) listeners[index](changed, levels);
  }

  #read(mask: number): number {
    if (mask !== 0) this.noteReading(mask);
    return this.lastRead = this.levels;
  }
}

export class Ports {
  readonly all: readonly Port[];
  /** The output that drives each pin, as in `SCK1`. */
  readonly #signals: (string | undefined)[] = [];
  readonly #listeners: (() => void)[] = [];

  constructor(host: PortsHost, { pins, inputsOnly }: Package) {
    const onRouting = (): void => this.announceRouting();
    this.all = pins.map((mask, index) =>
      new Port(host, index, mask, mask & ~(inputsOnly[index] ?? 0), onRouting)
    );
  }

  /** Gives the pin to a peripheral's output, or with no signal back to its latch. */
  route(pin: number, signal: string | undefined): void {
    if (this.#signals[pin] === signal) return;
    this.#signals[pin] = signal;
    const port = this.all[pin >> 3];
    const mask = 1 << (pin & 7);
    port.taken = signal === undefined ? port.taken & ~mask : port.taken | mask;
    port.update();
    this.announceRouting();
  }

  /** The pins that a peripheral's output reaches. They must be outputs too. */
  pinsOf(signal: string): number[] {
    return this.#signals.flatMap((other, pin) =>
      other === signal && this.all[pin >> 3].outputs >> (pin & 7) & 1 ? [pin] : []
    );
  }

  pinOf(signal: string): number {
    return this.pinsOf(signal)[0] ?? NO_PIN;
  }

  onRouting(listener: () => void): void {
    this.#listeners.push(listener);
  }

  announceRouting(): void {
    for (const listener of this.#listeners) listener();
  }
}
