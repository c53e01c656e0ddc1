// An AVR's pins: outputs, pull-ups, and the external and pin change interrupts.

import { lowestBit } from "../bits.ts";
import type { Level } from "../chip.ts";
import type { AvrCpu, Interrupt } from "./cpu.ts";

const PCIFR = 0x3b;
const EIFR = 0x3c;
const EIMSK = 0x3d;
const MCUCR = 0x55;
const PULL_UP_DISABLE = 0x10;
const PCICR = 0x68;
const EICRA = 0x69;
const PCMSK0 = 0x6b;

/** An external interrupt's two bits of EICRA or EICRB. */
const LOW_LEVEL = 0;
const ANY_EDGE = 1;

/** The address of PINx, which DDRx and PORTx follow. */
function addressOf(letter: string): number {
  const lowPort = "ABCDEFG".indexOf(letter);
  return lowPort >= 0 ? 0x20 + 3 * lowPort : 0x100 + 3 * "HJKL".indexOf(letter);
}

/** Each field but the first two is a mask of the port's pins. */
class Port {
  drivenOutside = 0;
  outsideLevels = 0;
  /** A peripheral has the pin, so PORTx does not move it. */
  taken = 0;
  reported = 0;
  reportedLevels = 0;

  constructor(readonly address: number, readonly firstPin: number) {}
}

export class Ports {
  /** Called after any DDRx has changed. */
  readonly directionListeners: (() => void)[] = [];
  readonly #ports: Port[] = [];
  readonly #external: readonly Interrupt[];
  readonly #pinChange: readonly Interrupt[];
  /** By pin: its INTn's number, and its PCINTn's. -1 for none. */
  readonly #externalNumbers: readonly number[];
  readonly #pinChangeNumbers: readonly number[];

  constructor(private readonly cpu: AvrCpu) {
    const { pins, interruptPins, pinChangeGroups, vectors } = cpu.part;
    for (let first = 0; pins[first]?.startsWith("P"); first += 8) this.#addPort(first);
    this.#externalNumbers = pins.map((pin) => interruptPins.indexOf(pin));
    this.#pinChangeNumbers = pins.map((pin) => {
      const group = pinChangeGroups.findIndex((members) => members.includes(pin));
      return group < 0 ? -1 : 8 * group + pinChangeGroups[group].indexOf(pin);
    });
    this.#external = interruptPins.map((_, n) =>
      cpu.interrupt(1 + n, [EIFR, 1 << n], [EIMSK, 1 << n])
    );
    this.#pinChange = pinChangeGroups.map((_, n) =>
      cpu.interrupt(vectors.pinChange + n, [PCIFR, 1 << n], [PCICR, 1 << n])
    );
    for (const address of [EIMSK, EICRA, EICRA + 1]) {
      cpu.onChange(address, () => this.#external.forEach((_, n) => this.#updateExternal(n)));
    }
    cpu.onChange(PCICR, (value) => {
      for (const interrupt of this.#pinChange) cpu.updateInterruptEnable(interrupt, value);
    });
    cpu.onWrite(PCIFR, (value, mask) => {
      for (const interrupt of this.#pinChange) cpu.clearInterruptByFlag(interrupt, value & mask);
    });
    cpu.onWrite(EIFR, (value, mask) => {
      for (const interrupt of this.#external) {
        if (!interrupt.constant) cpu.clearInterruptByFlag(interrupt, value & mask);
      }
    });
    cpu.onChange(MCUCR, () => this.#ports.forEach((port) => this.#update(port)));
  }

  isOutput(pin: number): boolean {
    return (this.cpu.data[this.#ports[pin >> 3].address + 1] >> (pin & 7) & 1) === 1;
  }

  /** Hands a pin to a peripheral, or back to its port. */
  setTaken(pin: number, isTaken: boolean): void {
    const port = this.#ports[pin >> 3];
    const bit = 1 << (pin & 7);
    port.taken = isTaken ? port.taken | bit : port.taken & ~bit;
    this.#update(port);
  }

  drive(pin: number, level: Level | undefined): void {
    const port = this.#ports[pin >> 3];
    if (!port) return;
    const bit = 1 << (pin & 7);
    const before = this.cpu.data[port.address];
    port.drivenOutside = level === undefined ? port.drivenOutside & ~bit : port.drivenOutside | bit;
    port.outsideLevels = level ? port.outsideLevels | bit : port.outsideLevels & ~bit;
    this.#update(port);
    if (this.cpu.data[port.address] === before) return;
    this.cpu.evidence.disturbed = true;
    if (this.#canInterrupt(pin)) this.cpu.board.pinsRead(pin, 1, this.cpu.nowNs);
  }

  #canInterrupt(pin: number): boolean {
    const { data } = this.cpu;
    const [external, change] = [this.#externalNumbers[pin], this.#pinChangeNumbers[pin]];
    const group = change >> 3;
    return (external >= 0 && (data[EIMSK] >> external & 1) === 1) ||
      (change >= 0 && (data[PCICR] >> group & data[PCMSK0 + group] >> (change & 7) & 1) === 1);
  }

  #addPort(firstPin: number): void {
    const { cpu } = this;
    const letter = cpu.part.pins[firstPin][1];
    const address = addressOf(letter);
    const port = new Port(address, firstPin);
    this.#ports.push(port);
    cpu.label(address, `PIN${letter}`, "input");
    cpu.readHooks[address] = () => {
      const mask = cpu.bitsTested & ~cpu.data[address + 1];
      if (mask !== 0) cpu.boardSteadyUntil(cpu.board.pinsRead(firstPin, mask, cpu.nowNs));
      return cpu.data[address];
    };
    cpu.onWrite(address, (value, mask) => {
      cpu.data[address + 2] ^= value & mask;
      this.#update(port);
    });
    cpu.onChange(address + 1, () => {
      this.#update(port);
      for (const listener of this.directionListeners) listener();
    });
    cpu.onChange(address + 2, () => this.#update(port));
  }

  #update(port: Port): void {
    const { cpu } = this;
    const { data } = cpu;
    const outputs = data[port.address + 1];
    const latch = data[port.address + 2];
    const pulledUp = data[MCUCR] & PULL_UP_DISABLE ? 0 : latch & ~outputs;
    const inputLevels = port.outsideLevels | (pulledUp & ~port.drivenOutside);
    const levels = (latch & outputs) | (inputLevels & ~outputs);
    const moved = levels ^ data[port.address];
    data[port.address] = levels;
    const held = (outputs | pulledUp) & ~port.taken;
    const news = held & (~port.reported | (latch ^ port.reportedLevels));
    port.reported |= news;
    port.reportedLevels = (port.reportedLevels & ~news) | (latch & news);
    for (let left = moved | news; left !== 0; left &= left - 1) {
      const bit = lowestBit(left);
      const pin = port.firstPin + bit;
      if (moved >> bit & 1) this.#sense(pin, levels >> bit & 1);
      if (news >> bit & 1) cpu.board.pinChanged(pin, (latch >> bit & 1) as Level, cpu.nowNs);
    }
  }

  #sense(pin: number, level: number): void {
    const { cpu } = this;
    const change = this.#pinChangeNumbers[pin];
    if (change >= 0 && cpu.data[PCMSK0 + (change >> 3)] >> (change & 7) & 1) {
      cpu.setInterruptFlag(this.#pinChange[change >> 3]);
    }
    const external = this.#externalNumbers[pin];
    if (external < 0) return;
    const sense = this.#senseOf(external);
    if (sense === LOW_LEVEL) this.#updateExternal(external);
    else if (sense === ANY_EDGE || (sense & 1) === level) {
      cpu.setInterruptFlag(this.#external[external]);
    }
  }

  #senseOf(number: number): number {
    return this.cpu.data[EICRA + (number >> 2)] >> 2 * (number & 3) & 3;
  }

  /** A low level has no flag, and interrupts for as long as it lasts. */
  #updateExternal(number: number): void {
    const { cpu } = this;
    const interrupt = this.#external[number];
    interrupt.constant = this.#senseOf(number) === LOW_LEVEL;
    cpu.clearInterrupt(interrupt, interrupt.constant);
    if (!interrupt.constant) return cpu.updateInterruptEnable(interrupt, cpu.data[EIMSK]);
    const pin = this.#externalNumbers.indexOf(number);
    const isLow = (cpu.data[this.#ports[pin >> 3].address] >> (pin & 7) & 1) === 0;
    if (isLow && cpu.data[EIMSK] & interrupt.enableMask) cpu.queueInterrupt(interrupt);
  }
}
