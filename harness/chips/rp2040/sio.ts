// The RP2040's single-cycle I/O block: pins, spinlocks, and the way to the other core.

import { type Bus, SIO_BASE } from "./bus.ts";
import type { Gpio } from "./gpio.ts";
import type { Mailboxes } from "./mailboxes.ts";

const CPUID = 0x00;
const GPIO_IN = 0x04;
const GPIO_HI_IN = 0x08;
/** The flash's chip select, which is high unless BOOTSEL is pressed. */
const QSPI_SELECT = 2;
const GPIO_OUT = 0x10;
const GPIO_OE = 0x20;
const GPIO_HI_OUT = 0x30;
const FIFO_ST = 0x50;
const FIFO_WR = 0x54;
const FIFO_RD = 0x58;
const DIVIDER = 0x60;
const INTERPOLATORS = 0x80;
/** Gaps and one-way registers, of which rp2040js would complain on the console. */
const UNREADABLE = [0x0c, 0x7c, 0xbc, 0xfc];
const isResult = (offset: number) =>
  offset >= INTERPOLATORS ? (offset & 0x3f) >= 0x14 && (offset & 0x3f) <= 0x28 : offset >= 0x78;
const SPINLOCKS = 0x100;
const SPINLOCKS_END = 0x180;

/** A register, then its set, clear and XOR twins. */
function updated(old: number, offset: number, value: number): number {
  const twin = offset >> 2 & 3;
  return twin === 0
    ? value | 0
    : twin === 1
    ? old | value
    : twin === 2
    ? old & ~value
    : old ^ value;
}

export function connectSio(bus: Bus, gpio: Gpio, mailboxes: Mailboxes): void {
  const { sio, evidence } = bus;
  /** Each core has its own divider and interpolators. */
  const isOwn = (offset: number) => offset >= DIVIDER && offset < SPINLOCKS;

  bus.attach(SIO_BASE, "SIO", {
    read(offset) {
      if (offset === GPIO_IN) return gpio.read();
      if (offset === GPIO_HI_IN) return QSPI_SELECT;
      if (offset === CPUID) return bus.processor.number;
      if (offset === FIFO_ST) return mailboxes.status;
      if (offset === FIFO_RD) return mailboxes.read();
      if (offset === FIFO_WR || offset >= SPINLOCKS_END || UNREADABLE.includes(offset)) return 0;
      if (isOwn(offset)) return bus.changing(bus.processor.sio.readUint32(offset));
      return sio.readUint32(offset);
    },
    write(offset, value) {
      if (offset >= GPIO_OUT && offset < GPIO_HI_OUT) {
        const { gpioValue, gpioOutputEnable } = sio;
        if (offset < GPIO_OE) sio.gpioValue = updated(gpioValue, offset, value);
        else sio.gpioOutputEnable = updated(gpioOutputEnable, offset, value);
        if (sio.gpioValue === gpioValue && sio.gpioOutputEnable === gpioOutputEnable) return;
        evidence.disturbed = true;
        gpio.update();
      } else if (offset === FIFO_WR) mailboxes.write(value);
      else if (offset === FIFO_ST) mailboxes.clearErrors(value);
      else if (isOwn(offset)) {
        if (!isResult(offset)) bus.processor.sio.writeUint32(offset, bus.changing(value));
      } else if (offset >= SPINLOCKS && offset < SPINLOCKS_END) sio.writeUint32(offset, value);
    },
  });
}
