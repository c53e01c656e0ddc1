// A board that only notes what its chip tells it, for tests of the chips.

import type {
  Board,
  Chip,
  ChipModel,
  I2cBus,
  Level,
  PowerOn,
  SerialPort,
  SpiPort,
} from "../chip.ts";
import type { FirmwareImage } from "../firmware_image.ts";

export class ProbeBoard implements Board {
  readonly chip: Chip;
  readonly edges: { pin: string; level: Level; timeNs: number }[] = [];
  readonly words: { port: SpiPort; word: number; startNs: number; endNs: number }[] = [];
  readonly tones: { pin: string; hz: number; timeNs: number }[] = [];
  readonly entries: number[] = [];
  readonly unsetReads: { address: number; pc: number }[] = [];
  /** Faults, collisions, cut words and unmodelled features, each as `kind: what`. */
  readonly troubles: string[] = [];
  printed = "";
  /** What the chip's UART is yet to receive. */
  readonly toReceive: number[] = [];
  reply = 0;
  readonly i2c: I2cBus = { start: () => false, write: () => false, read: () => 0xff, stop() {} };

  constructor(readonly model: ChipModel, image: FirmwareImage, setup: Partial<PowerOn> = {}) {
    const defaults = { ramAtPowerOn: () => 0, tracksCalls: true, skipsLoops: true };
    this.chip = model.powerOn({ image, board: this, ...defaults, ...setup });
  }

  pinChanged(pin: number, level: Level, timeNs: number): void {
    this.edges.push({ pin: this.model.pins[pin], level, timeNs });
  }

  spiWord(port: SpiPort, word: number, startNs: number, endNs: number): number {
    this.words.push({ port, word, startNs, endNs });
    return this.reply;
  }

  spiCut(port: SpiPort): void {
    this.troubles.push(`cut: ${port.name}`);
  }

  spiCollision(port: SpiPort): void {
    this.troubles.push(`collision: ${port.name}`);
  }

  pinsRead(): number {
    return Infinity;
  }

  serialPolled(): number {
    return Infinity;
  }

  serialReceive(): number {
    return this.toReceive.shift() ?? -1;
  }

  serialSent(_port: SerialPort, byte: number): void {
    this.printed += String.fromCharCode(byte);
  }

  tone(pin: number, hz: number, timeNs: number): void {
    this.tones.push({ pin: this.model.pins[pin], hz, timeNs });
  }

  unsetRead(address: number): void {
    this.unsetReads.push({ address, pc: this.chip.pc });
  }

  entered(timeNs: number): void {
    this.entries.push(timeNs);
  }

  fault(kind: string, what: string): void {
    this.troubles.push(`${kind}: ${what}`);
  }

  unmodelled(feature: string): void {
    this.troubles.push(`unmodelled feature: ${feature}`);
  }
}
