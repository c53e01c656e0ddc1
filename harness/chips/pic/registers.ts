// A PIC's special function registers: what reading and writing each one does.

import type { RegisterReading } from "../chip.ts";
import type { Bit, RegisterMap } from "./register_map.ts";
import type { Timeline } from "./timeline.ts";

export type Role = RegisterReading["role"];

interface RegisterSpec {
  /** `other` unless it says so. */
  readonly role?: Role;
  /** Its value after a reset, in place of the map's. */
  readonly reset?: number;
  /** The bits that a write stores: all unless it says so. */
  readonly writable?: number;
  /** Gives the value in place of the stored one. `mask` has the bits that are looked at. */
  readonly read?: (mask: number) => number;
  /** Called once the writable bits have been stored. `value` is all that was written. */
  readonly written?: (value: number, before: number) => void;
  /** Writing the same value again does nothing, so that a loop which does so is still idle. */
  readonly isRepeatable?: boolean;
  /** The name and role of single bits, where they differ from the register's. */
  readonly describeBit?: (mask: number) => Pick<RegisterReading, "name" | "role"> | undefined;
}

/** While it is on, the registers that have it ignore writes. */
interface Lock {
  isOn: boolean;
  /** One of them has been written. */
  hasBeenUsed: boolean;
}

/** Every field is present, so that all registers have one shape and are quick to use. */
class Register {
  readonly role: Role;
  readonly writable: number;
  readonly read: RegisterSpec["read"];
  written: RegisterSpec["written"];
  readonly isRepeatable: boolean;
  readonly describeBit: RegisterSpec["describeBit"];

  constructor(readonly name: string, spec: RegisterSpec, readonly lock: Lock | undefined) {
    this.role = spec.role ?? "other";
    this.writable = spec.writable ?? 0xff;
    this.read = spec.read;
    this.written = spec.written;
    this.isRepeatable = spec.isRepeatable ?? false;
    this.describeBit = spec.describeBit;
  }
}

export function hexAddress(address: number): string {
  return `0x${address.toString(16).toUpperCase().padStart(3, "0")}`;
}

/** Each register of the map only stores its value, until a peripheral defines it. */
export class Registers {
  readonly #table: (Register | undefined)[];
  #lock: Lock | undefined;
  #lastAddress = -1;
  #lastMask = 0;
  #lastCycle = NaN;

  /** `bytes` is the whole data memory. `onStray` hears of writes to where no register is. */
  constructor(
    readonly map: RegisterMap,
    readonly bytes: Uint8Array,
    private readonly timeline: Timeline,
    private readonly onStray: (address: number) => void,
  ) {
    this.#table = new Array(bytes.length).fill(undefined);
    for (const [name, address] of map.addresses) {
      this.#table[address] = new Register(name, {}, undefined);
      bytes[address] = map.resets[name] ?? 0;
    }
  }

  /** Gives its address. */
  define(name: string, spec: RegisterSpec): number {
    const address = this.map.at(name);
    this.#table[address] = new Register(this.nameAt(address), spec, this.#lock);
    if (spec.reset !== undefined) this.bytes[address] = spec.reset;
    return address;
  }

  nameAt(address: number): string {
    return this.#table[address]!.name;
  }

  /** Adds to what a write does, for a register that peripherals share. Gives its address. */
  watch(name: string, listener: () => void): number {
    const address = this.map.at(name);
    const register = this.#table[address]!;
    const { written } = register;
    register.written = (value, before) => {
      written?.(value, before);
      if (this.bytes[address] !== before) listener();
    };
    return address;
  }

  /** The registers that `build` defines have this lock. */
  lockedBy<T>(lock: Lock, build: () => T): T {
    this.#lock = lock;
    const built = build();
    this.#lock = undefined;
    return built;
  }

  /** What is stored in a register, or in `width` of its bits. It is too slow for a busy path. */
  get(name: string, lowestBit = 0, width = 8): number {
    return this.bytes[this.map.at(name)] >> lowestBit & (1 << width) - 1;
  }

  isSet(bit: Bit): boolean {
    return (this.bytes[bit[0]] >> bit[1] & 1) === 1;
  }

  setBits(address: number, mask: number, areSet: boolean): void {
    this.bytes[address] = areSet ? this.bytes[address] | mask : this.bytes[address] & ~mask;
  }

  /** Two registers as one number, the low byte first. */
  pair(address: number): number {
    return this.bytes[address] | this.bytes[address + 1] << 8;
  }

  setPair(address: number, value: number): void {
    this.bytes[address] = value;
    this.bytes[address + 1] = value >> 8;
  }

  /** A read by the firmware. `mask` is 0 where it reads only to write the value back changed. */
  read(address: number, mask: number): number {
    return this.beginRead(address, mask)?.(mask) ?? this.bytes[address];
  }

  /** All of `read` but the peripheral's part, which it gives. */
  beginRead(address: number, mask: number): RegisterSpec["read"] {
    if (mask !== 0) {
      this.#lastAddress = address;
      this.#lastMask = mask;
      this.#lastCycle = this.timeline.now;
    }
    return this.#table[address]?.read;
  }

  /** A write by the firmware. */
  write(address: number, value: number): void {
    const before = this.bytes[address];
    this.beginWrite(address, value)?.(value, before);
  }

  /** All of `write` but the peripheral's part, which it gives. */
  beginWrite(address: number, value: number): RegisterSpec["written"] {
    const register = this.#table[address];
    if (register === undefined) return void this.onStray(address);
    const { lock, writable, written } = register;
    if (lock !== undefined) {
      if (lock.isOn) return undefined;
      lock.hasBeenUsed = true;
    }
    this.bytes[address] = value & writable | this.bytes[address] & ~writable;
    if (written !== undefined && !register.isRepeatable) this.timeline.isDisturbed = true;
    return written;
  }

  lastRead(): RegisterReading | undefined {
    if (this.#lastAddress < 0) return undefined;
    const register = this.#table[this.#lastAddress];
    const { name, role } = register?.describeBit?.(this.#lastMask) ?? register ??
      { name: hexAddress(this.#lastAddress), role: "unmodelled" };
    return { name, role, timeNs: this.timeline.nsAt(this.#lastCycle) };
  }
}
