// Interrupt flags, as their peripherals and the firmware see them.
//
// A flag that is due at a known cycle needs an alarm only if its interrupt is enabled. Otherwise it
// is brought up to date when the firmware looks, which keeps polled SPI and idle timers cheap.

import { lowestBit } from "../bits.ts";
import type { Bit } from "./register_map.ts";
import type { Role } from "./registers.ts";
import type { Alarm, Timeline } from "./timeline.ts";

export interface InterruptSource {
  readonly name: string;
  readonly flag: Bit;
  readonly enable: Bit;
  /** Set for high priority. Without it the priority is always high. */
  readonly priority: Bit | undefined;
  /** Without priorities, it needs PEIE as well as GIE. */
  readonly isPeripheral: boolean;
}

/** One flag, as its peripheral sees it. */
export class Flag {
  role: Role = "unmodelled";
  readonly #bit: number;
  readonly #alarm: Alarm;

  constructor(readonly source: InterruptSource, private readonly register: FlagRegister) {
    this.#bit = source.flag[1];
    this.#alarm = register.timeline.alarm(() => register.catchUp());
    register.flags[this.#bit] = this;
    register.flagMask |= 1 << this.#bit;
  }

  get isRaised(): boolean {
    return (this.register.value >> this.#bit & 1) === 1;
  }

  get isEnabled(): boolean {
    return (this.register.enabled >> this.#bit & 1) === 1;
  }

  setEnabled(isEnabled: boolean): void {
    if (isEnabled === this.isEnabled) return;
    this.register.enabled ^= 1 << this.#bit;
    this.#alarm.at(isEnabled ? this.register.dueCycleOf(this.#bit) : Infinity);
  }

  /** The firmware cannot change it. */
  protect(): void {
    this.register.readOnly |= 1 << this.#bit;
  }

  onCleared(listener: () => void): void {
    this.register.onCleared.set(this.#bit, listener);
  }

  /** The listener is called before the firmware tests this flag alone. */
  onPolled(listener: (() => void) | undefined): void {
    this.register.onPolled.set(this.#bit, listener);
  }

  raise(): void {
    this.register.raise(1 << this.#bit);
  }

  set(isRaised: boolean): void {
    if (isRaised) this.raise();
    else this.register.lower(1 << this.#bit);
  }

  /** Replaces any cycle that has yet to come. `Infinity` is never. */
  raiseAt(cycle: number): void {
    this.register.schedule(this.#bit, cycle);
    if (this.isEnabled) this.#alarm.at(cycle);
  }
}

/** A listener for each of some bits. */
class BitListeners {
  #mask = 0;
  readonly #listeners: ((() => void) | undefined)[] = [];

  set(bit: number, listener: (() => void) | undefined): void {
    this.#listeners[bit] = listener;
    this.#mask = listener ? this.#mask | 1 << bit : this.#mask & ~(1 << bit);
  }

  call(mask: number): void {
    if ((mask & this.#mask) !== 0) this.#callEach(mask & this.#mask);
  }

  #callEach(mask: number): void {
    for (let rest = mask; rest !== 0; rest &= rest - 1) this.#listeners[lowestBit(rest)]!();
  }
}

/** A register that has flags, and perhaps other bits. Each number in it is a mask of its bits. */
export class FlagRegister {
  readonly flags: (Flag | undefined)[] = [];
  readonly onCleared = new BitListeners();
  readonly onPolled = new BitListeners();
  flagMask = 0;
  enabled = 0;
  readOnly = 0;
  /** The flags that have a cycle at which they rise. */
  due = 0;
  readonly #dueCycles = new Float64Array(8);
  #firstDueCycle = Infinity;

  constructor(
    private readonly address: number,
    private readonly bytes: Uint8Array,
    readonly timeline: Timeline,
  ) {}

  get value(): number {
    return this.bytes[this.address];
  }

  dueCycleOf(bit: number): number {
    return this.due >> bit & 1 ? this.#dueCycles[bit] : Infinity;
  }

  raise(mask: number): void {
    this.bytes[this.address] |= mask;
    if (this.enabled & mask) this.timeline.endSlice();
  }

  lower(mask: number): void {
    this.bytes[this.address] &= ~mask;
  }

  schedule(bit: number, cycle: number): void {
    if (this.due !== 0) this.catchUp();
    const wasDue = this.due >> bit & 1;
    this.#dueCycles[bit] = cycle;
    this.due = cycle === Infinity ? this.due & ~(1 << bit) : this.due | 1 << bit;
    if (wasDue) this.#takeDue(-Infinity);
    else if (cycle < this.#firstDueCycle) this.#firstDueCycle = cycle;
  }

  /** Raises the flags whose cycle has come. */
  catchUp(): void {
    const { now } = this.timeline;
    if (this.#firstDueCycle > now) return;
    const { due } = this;
    // One flag alone is the usual case, as for each byte of SPI.
    if ((due & due - 1) !== 0) return this.raise(this.#takeDue(now));
    this.due = 0;
    this.#firstDueCycle = Infinity;
    this.raise(due);
  }

  read(mask: number): number {
    if (mask !== 0xff) this.onPolled.call(mask);
    if (this.due !== 0) {
      this.catchUp();
      this.timeline.changesAt(this.#firstDueCycle);
    }
    return this.value;
  }

  /** Gives whether the write did more than clear flags. */
  written(value: number, before: number): boolean {
    // A flag that rose unseen before this cycle is overwritten too.
    if (this.due !== 0) before |= this.#takeDue(this.timeline.now - 1);
    const changed = value ^ before;
    if (changed & this.readOnly) this.bytes[this.address] ^= changed & this.readOnly;
    const cleared = changed & before & this.flagMask;
    this.onCleared.call(cleared);
    return changed !== cleared;
  }

  /** Gives the flags that are due by this cycle, which then no longer are. */
  #takeDue(cycle: number): number {
    let taken = 0;
    let first = Infinity;
    for (let rest = this.due; rest !== 0; rest &= rest - 1) {
      const dueCycle = this.#dueCycles[lowestBit(rest)];
      if (dueCycle <= cycle) taken |= rest & -rest;
      else if (dueCycle < first) first = dueCycle;
    }
    this.due &= ~taken;
    this.#firstDueCycle = first;
    return taken;
  }
}
