// The interface between an emulated chip and the board that it sits on.
//
// A pin is its index in `ChipModel.pins`. A time is nanoseconds since power-on, and may have a
// fraction. A code address counts bytes as the .hex file does, so it is twice a PIC16's word address.

import type { FirmwareImage } from "./firmware_image.ts";

export type Level = 0 | 1;

/** In place of a pin, where a peripheral's line reaches none. */
export const NO_PIN = -1;

/** For `Board.unmodelled`. It has the setting, so that a change from one to another shows. */
export function otherAdcReference(setting: string): string {
  return `an ADC reference other than the supply (${setting}), which changes no reading here`;
}

/** How an SPI master is set up. It never changes: the chip makes another when a setting does. */
export interface SpiPort {
  /** As the datasheet has it: `MSSP1`, `SPI0`. */
  readonly name: string;
  readonly sck: number;
  readonly mosi: number;
  readonly miso: number;
  /** In a word: 4 to 16. */
  readonly bits: number;
  /** The clock's idle level times 2, plus 1 if data is sampled on its second edge. */
  readonly mode: 0 | 1 | 2 | 3;
  readonly lsbFirst: boolean;
}

/** A UART, or a serial port over USB. */
export interface SerialPort {
  /** As the datasheet has it: `EUSART1`, `USART0`, `USB`. It tells ports apart. */
  readonly name: string;
  readonly rx: number;
}

/** Why a chip cannot go on. */
export type FaultKind =
  | "stack"
  | "watchdog"
  | "blank-flash"
  /** An illegal instruction, a hard fault, a breakpoint or a panic. */
  | "exception"
  /** The firmware needs something that the emulator lacks, such as a restart. */
  | "unmodelled";

/** The I²C bus, from its master's side. Where no device is, nothing is acknowledged. */
export interface I2cBus {
  /** A start or repeated start, with a 7-bit address. Gives whether it was acknowledged. */
  start(address: number, reading: boolean): boolean;
  /** Gives whether it was acknowledged. */
  write(byte: number): boolean;
  read(): number;
  stop(): void;
}

/**
 * What a chip tells the world, in order of time. From inside any of these the board may call the
 * chip's `drive`, `setAnalog`, `serialArrived`, `pause` and `callStack`, and read its `pc`.
 */
export interface Board {
  /**
   * An output moved, or was driven or pulled up for the first time. A pin that is let go keeps its
   * level. The edges of a hardware SPI word, a UART or a PWM are not reported here.
   */
  pinChanged(pin: number, level: Level, timeNs: number): void;
  /**
   * A word starts, and its clock runs until `endNs`. Gives the word that comes back, which the
   * firmware may see from `endNs`. Pins that move before then are reported as usual, afterwards.
   */
  spiWord(port: SpiPort, word: number, startNs: number, endNs: number): number;
  /** The port was turned off inside its last word. */
  spiCut(port: SpiPort, timeNs: number): void;
  /** The firmware wrote a word while the port was busy or its queue full, and it was dropped. */
  spiCollision(port: SpiPort, timeNs: number): void;
  /**
   * The firmware is about to read pins: bit n of `mask` is pin `firstPin + n`. Call it before taking
   * the levels, with only the bits that the instruction looks at, where that is known. An ADC calls
   * it with a mask of 1 as it samples, and so does a pin that is driven while it can interrupt.
   *
   * Gives the time before which the same reading would tell the board nothing, often `Infinity`. An
   * idle loop may be skipped up to the earliest that its last turn was given.
   */
  pinsRead(firstPin: number, mask: number, timeNs: number): number;
  /** The firmware is about to look whether a byte has come. Gives a time as `pinsRead` does. */
  serialPolled(port: SerialPort, timeNs: number): number;
  /** Takes the next byte for a receiver that is on, or gives -1. Ask at the pace of the baud rate. */
  serialReceive(port: SerialPort): number;
  serialSent(port: SerialPort, byte: number, timeNs: number): void;
  /** A timer, PWM or NCO now drives the pin at this frequency. 0 is silence. */
  tone(pin: number, hz: number, timeNs: number): void;
  readonly i2c: I2cBus;
  /** The firmware reads a byte of RAM that it has not written. Once for each data address. */
  unsetRead(address: number): void;
  /** The instruction at `PowerOn.watchedAddress` is about to run. */
  entered(timeNs: number): void;
  /**
   * Call it while `pc` and `callStack` still give the place, which the board adds, and then run no
   * further. `what` is a clause, as in "the 16-level hardware stack overflowed".
   */
  fault(kind: FaultKind, what: string): void;
  /**
   * The firmware relies on something that the emulator lacks, as in "the comparator C1", but can
   * run on. The user is warned, once for each.
   */
  unmodelled(feature: string): void;
}

/** A reading of a peripheral's register by the firmware. */
export interface RegisterReading {
  /** As the datasheet has it, or else its address. */
  readonly name: string;
  /** `input` is what a person can change: a port's pins, an ADC, a UART's receiver. */
  readonly role: "input" | "spi" | "timer" | "other" | "unmodelled";
  /** Skipping an idle loop that reads it moves this on too. */
  readonly timeNs: number;
}

/** A chip that has been powered on. The same calls must give the same reports. */
export interface Chip {
  readonly nowNs: number;
  /** The code address of the instruction in progress, or between runs of the next. */
  readonly pc: number;
  /** Nothing can move it again: it sleeps or jumps to itself, and no interrupt is enabled. */
  readonly hasHalted: boolean;
  /** Given no `clockHz`, the one that its set-up shows it was built for, if that is not the usual. */
  readonly intendedClockHz?: number;
  /**
   * Runs whole instructions until `nowNs` reaches `untilNs`, which is finite, or until `pause` or a
   * fault. Sleep and skipped loops stop there too. How a run is cut up must change nothing.
   */
  run(untilNs: number): void;
  /** Makes the `run` in progress return after this instruction. */
  pause(): void;
  /** Drives a pin from outside, or with `undefined` lets it go: high, unless pulled down. */
  drive(pin: number, level: Level | undefined): void;
  /** From 0 up to 1, and 0 at first. An ADC of n bits reads `floor(fraction * 2 ** n)`. */
  setAnalog(pin: number, fraction: number): void;
  /** `serialReceive` may have bytes again, after it gave -1. */
  serialArrived(): void;
  /** The return addresses of the calls and interrupts in progress, innermost first. */
  callStack(): number[];
  /** The latest, leaving out the core's own registers. It names what a stuck loop waits for. */
  lastRegisterRead(): RegisterReading | undefined;
}

export interface PowerOn {
  readonly image: FirmwareImage;
  readonly board: Board;
  /** The crystal or external clock, if the user gave one. */
  readonly clockHz?: number;
  /** What the byte of RAM at this data address holds before it is written. */
  ramAtPowerOn(address: number): number;
  /** The code address for `Board.entered`. */
  readonly watchedAddress?: number;
  /** Without it `callStack` may be empty, where keeping it would cost time. */
  readonly tracksCalls: boolean;
  /** Without it no turn of a loop is skipped, and no library is passed by. Only the speed may differ. */
  readonly skipsLoops: boolean;
}

/** A part number. */
export interface ChipModel {
  /** In lower case, as `--chip` takes it. */
  readonly name: string;
  /** As the datasheet has them: `RC0`, `PB2`, `GP9`. An empty name is a gap in a port. */
  readonly pins: readonly string[];
  /** Other names for pins, such as Arduino's `10`, `D10` and `A0`, each to one of `pins`. */
  readonly pinAliases?: Readonly<Record<string, string>>;
  /** What a code address is divided by in the maker's listings: 2 on a PIC16, otherwise 1. */
  readonly bytesPerAddress: 1 | 2;
  /** Its chips have `intendedClockHz`. */
  readonly showsClock?: boolean;
  /** The jumps and branches in the code from `start` up to `end`. */
  jumpsIn?(image: FirmwareImage, start: number, end: number): { from: number; to: number }[];
  /** Why the image cannot be for this chip, as a clause: "it has 40 KB of code, and ...". */
  misfit(image: FirmwareImage): string | undefined;
  /** It throws `InputError` if the image needs a `clockHz` and has none. */
  powerOn(setup: PowerOn): Chip;
}

/** Chips that share an emulator. */
export interface ChipFamily {
  readonly models: readonly ChipModel[];
  /**
   * The chips that the image shows signs of being built for, or none. If there is just one, it is
   * used without `--chip`. It may name a chip that is not emulated.
   */
  suggest(image: FirmwareImage): readonly string[];
}
