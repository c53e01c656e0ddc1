// Notices when firmware reads RAM that it has not written.

/** It may take a byte for unset that is not, which only costs a second run. */
export class UnsetRam {
  /** For each byte, the bits that are still as at power-on. Whatever writes them clears them. */
  readonly bits: Uint8Array;

  constructor(bytes: number, private readonly onRead: (index: number) => void) {
    this.bits = new Uint8Array(bytes);
  }

  read(index: number, mask = 0xff): void {
    if ((this.bits[index] & mask) === 0) return;
    this.bits[index] = 0;
    this.onRead(index);
  }

  readRange(index: number, count: number): void {
    for (let at = index; at < index + count; at++) this.read(at);
  }
}
