// The FIFOs between the RP2040's cores, and the boot ROM's part in starting the second core.

import type { Bus } from "./bus.ts";
import type { Cores } from "./cores.ts";

const DEPTH = 8;
// FIFO_ST
const VALID = 1;
const READY = 2;
const OVERFLOWED = 4;
const READ_EMPTY = 8;
/** The first core's. The second's follows it. */
const FIFO_INTERRUPT = 15;
/** After a 0 the ROM takes these words: 1, the vector table, the stack pointer and the entry. */
const LAUNCH_WORDS = 4;

const PSM_BASE = 0x40010000;
const FRCE_OFF = 0x04;
const PROC1 = 1 << 16;

export class Mailboxes {
  /** By the core that reads it. */
  readonly #boxes: number[][] = [[], []];
  readonly #errors = [0, 0];
  #launchWords: number[] = [];

  /** `waitAddress` is where the second core returns to, to wait for another launch. */
  constructor(
    private readonly bus: Bus,
    private readonly cores: Cores,
    private readonly waitAddress: number,
  ) {
    const psm = bus.findPeripheral(PSM_BASE);
    bus.attach(PSM_BASE, "PSM", {
      write: (offset, value, alias) => {
        const before = psm.readUint32(FRCE_OFF);
        psm.writeUint32Atomic(offset, value, alias);
        const after = psm.readUint32(FRCE_OFF);
        if (after & PROC1) cores.stopSecond();
        if (!(before & ~after & PROC1)) return;
        // Out of reset, the second core empties its FIFO and sends a 0.
        this.#boxes[1] = [];
        this.#launchWords = [];
        this.#post(0, 0);
      },
    });
  }

  get status(): number {
    const { number } = this.bus.processor;
    return (this.#boxes[number].length > 0 ? VALID : 0) |
      (this.#boxes[1 - number].length < DEPTH ? READY : 0) | this.#errors[number];
  }

  clearErrors(mask: number): void {
    this.#errors[this.bus.processor.number] &= ~mask;
    this.#changed();
  }

  read(): number {
    const { number } = this.bus.processor;
    const word = this.#boxes[number].shift();
    if (word === undefined) this.#errors[number] |= READ_EMPTY;
    this.#changed();
    return word ?? 0;
  }

  write(word: number): void {
    if (this.cores.isSecondRunning) return this.#post(1 - this.bus.processor.number, word);
    // The ROM answers each word with the same.
    this.#post(0, word);
    this.cores.sendEvent();
    const words = this.#launchWords;
    if (words.push(word) === 1 ? word !== 1 : word === 0) words.length = 0;
    if (words.length < LAUNCH_WORDS) return;
    const [, vectorTable, stackPointer, entry] = words.splice(0);
    this.cores.launchSecond({ vectorTable, stackPointer, entry, returnAddress: this.waitAddress });
  }

  #post(reader: number, word: number): void {
    if (this.#boxes[reader].length < DEPTH) this.#boxes[reader].push(word);
    else this.#errors[1 - reader] |= OVERFLOWED;
    this.#changed();
  }

  #changed(): void {
    this.bus.attend();
    this.#boxes.forEach((box, number) =>
      this.bus.setInterrupt(FIFO_INTERRUPT + number, box.length > 0 || this.#errors[number] !== 0)
    );
  }
}
