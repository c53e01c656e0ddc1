// Notices when firmware reads RAM that it has not written.

/** It may take a byte for unset that is not, which only costs a second run. */
export class UnsetRam {
  wasRead = false;
  /** For each byte, the bits that are still as at power-on. Whatever writes them clears them. */
  readonly bits: Uint8Array;

  constructor(bytes: number) {
    this.bits = new Uint8Array(bytes);
  }

  read(address: number, mask = 0xff): void {
    if ((this.bits[address] & mask) !== 0) this.wasRead = true;
  }
}
