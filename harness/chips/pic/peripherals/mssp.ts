// The master synchronous serial port, as an SPI master or an I²C master.

import type { SpiPort } from "../../chip.ts";
import type { Flag } from "../interrupt_flags.ts";
import type { Counter } from "./counter.ts";
import type { PeripheralHost } from "./host.ts";
import { I2cMaster } from "./i2c_master.ts";

// SSPxSTAT
const BF = 0x01;
const CKE = 0x40;
// SSPxCON1
const CKP = 0x10;
const SSPEN = 0x20;
const WCOL = 0x80;

const MODE = { TIMER2: 3, I2C_MASTER: 8, DIVIDED: 10, OFF: -1 };
/** Cycles a bit, in the first three modes. */
const BIT_CYCLES = [1, 4, 16];

export class Mssp {
  readonly #flag: Flag;
  readonly #i2c: I2cMaster;
  readonly #bytes: Uint8Array;
  readonly #buffer: number;
  readonly #status: number;
  readonly #control: number;
  readonly #divider: number;
  #mode = MODE.OFF;
  #isSpiMaster = false;
  /** Made when a byte needs it, and again once a setting has changed. */
  #port: SpiPort | undefined;
  #isPortStale = true;
  /** A byte has been started, and what came back is not yet in the buffer. */
  #isShifting = false;
  #endCycle = Infinity;
  #reply = 0;

  constructor(
    private readonly host: PeripheralHost,
    private readonly number: number,
    private readonly timer2: Counter,
  ) {
    const { registers, interrupts, ports } = host;
    const name = `SSP${number}`;
    const role = "spi";
    const bytes = this.#bytes = registers.bytes;
    this.#flag = interrupts.claim(`${name}IF`, role);
    this.#divider = registers.define(`${name}ADD`, {});
    this.#buffer = registers.define(`${name}BUF`, {
      role,
      writable: 0,
      read: () => {
        this.#catchUp();
        bytes[this.#status] &= ~BF;
        return bytes[this.#buffer];
      },
      written: (value) => this.#send(value),
    });
    this.#status = registers.define(`${name}STAT`, {
      role,
      writable: 0xc0,
      isRepeatable: true,
      read: () => {
        this.#catchUp();
        return bytes[this.#status];
      },
      written: () => this.#isPortStale = true,
    });
    this.#control = registers.define(`${name}CON1`, {
      role,
      isRepeatable: true,
      written: (value, before) => (value ^ before) & 0x3f && this.#configure(),
    });
    this.#i2c = new I2cMaster(host, name, this.#flag);
    ports.onRouting(() => this.#isPortStale = true);
  }

  /** Ends the byte if its time is up. No alarm does, since an alarm for each byte would be slow. */
  #catchUp(): void {
    if (!this.#isShifting) return;
    const { timeline } = this.host;
    if (timeline.now < this.#endCycle) return timeline.changesAt(this.#endCycle);
    this.#isShifting = false;
    this.#bytes[this.#buffer] = this.#reply;
    this.#bytes[this.#status] |= BF;
  }

  #send(byte: number): void {
    const { board, timeline } = this.host;
    if (this.#isShifting) this.#catchUp();
    if (this.#isShifting || !this.#isSpiMaster) return this.#sendOtherwise(byte);
    if (this.#isPortStale) this.#describePort();
    const endCycle = this.#endCycle = timeline.now + Math.ceil(8 * this.#bitCycles);
    this.#isShifting = true;
    this.#flag.raiseAt(endCycle);
    // A stopped Timer2 gives no clock, and the byte never leaves.
    if (endCycle === Infinity) return;
    this.#reply = board.spiWord(this.#port!, byte, timeline.nowNs, timeline.nsAt(endCycle));
  }

  /** Kept apart so that `#send` is small enough to be inlined. */
  #sendOtherwise(byte: number): void {
    if (this.#isSpiMaster) {
      this.#bytes[this.#control] |= WCOL;
      this.host.board.spiCollision(this.#port!, this.host.timeline.nowNs);
    } else if (this.#mode !== MODE.I2C_MASTER) this.#bytes[this.#buffer] = byte;
    else if (!this.#i2c.send(byte)) this.#bytes[this.#control] |= WCOL;
  }

  get #bitCycles(): number {
    const mode = this.#mode;
    if (mode < MODE.TIMER2) return BIT_CYCLES[mode];
    return mode === MODE.TIMER2 ? 2 * this.timer2.periodCycles : this.#bytes[this.#divider] + 1;
  }

  #configure(): void {
    const { host: { board, timeline, pinMap }, number } = this;
    const control = this.#bytes[this.#control];
    const mode = control & SSPEN ? control & 0x0f : MODE.OFF;
    this.#isPortStale = true;
    if (mode === this.#mode) return;
    this.#catchUp();
    this.#mode = mode;
    this.#isSpiMaster = (mode >= 0 && mode <= MODE.TIMER2) || mode === MODE.DIVIDED;
    if (this.#isShifting && !this.#isSpiMaster) {
      this.#isShifting = false;
      this.#flag.raiseAt(Infinity);
      if (this.#endCycle !== Infinity) board.spiCut(this.#port!, timeline.nowNs);
    }
    if (mode === MODE.OFF) this.#bytes[this.#status] &= ~BF;
    this.#i2c.setOn(mode === MODE.I2C_MASTER);
    pinMap.setOutput(`SCK${number}`, this.#isSpiMaster);
    pinMap.setOutput(`SDO${number}`, this.#isSpiMaster);
    const isKnown = this.#isSpiMaster || mode === MODE.OFF || mode === MODE.I2C_MASTER;
    this.#flag.role = isKnown ? "spi" : "unmodelled";
    if (!isKnown) board.unmodelled(`MSSP${number} as a slave`);
  }

  #describePort(): void {
    const { host: { ports, pinMap }, number } = this;
    const idlesHigh = this.#bytes[this.#control] & CKP ? 2 : 0;
    const port: SpiPort = {
      name: `MSSP${number}`,
      sck: ports.pinOf(`SCK${number}`),
      mosi: ports.pinOf(`SDO${number}`),
      miso: pinMap.input(`SDI${number}`),
      bits: 8,
      mode: idlesHigh + (this.#bytes[this.#status] & CKE ? 0 : 1) as SpiPort["mode"],
      lsbFirst: false,
    };
    const old = this.#port;
    const isSame = old?.sck === port.sck && old.mosi === port.mosi && old.miso === port.miso &&
      old.mode === port.mode;
    if (!isSame) this.#port = port;
    this.#isPortStale = false;
  }
}
