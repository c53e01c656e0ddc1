// The RP2040's timer, clocks, watchdog and the blocks that firmware only sets up.

import type { Bus } from "./bus.ts";

const TIMER_BASE = 0x40054000;
/** TIMEHR, TIMELR, TIMERAWH and TIMERAWL. */
const TIME_REGISTERS = [0x08, 0x0c, 0x24, 0x28];
const ALARM0 = 0x10;

const CLOCKS_BASE = 0x40008000;
const FC0_SRC = 0x94;
const FC0_STATUS = 0x98;
const FC0_DONE = 0x10;
const FC0_RESULT = 0x9c;

const ROSC_BASE = 0x40060000;
const ROSC_STATUS = 0x18;
const STABLE_AND_ENABLED = 0x80001000;
const RANDOMBIT = 0x1c;

const XOSC_BASE = 0x40024000;
/** Written to an oscillator's DORMANT register, it stops every clock until a pin moves. */
const COMA = 0x636f6d61;

const PPB_BASE = 0xe000e000;
const SYST_CSR = 0x10;
const SYST_CVR = 0x18;
const REFERENCE_TICK_HZ = 1e6;

const WATCHDOG_BASE = 0x40058000;
const WATCHDOG_CTRL = 0x00;
const REASON = 0x08;
const RAN_OUT = 1;
const AIRCR = 0xd0c;
const SYSRESETREQ = 4;

const XIP_CTRL_BASE = 0x14000000;
const XIP_STAT = 0x08;
const STREAM_CTR = 0x18;
const FLUSHED_AND_EMPTY = 3;

/** rp2040js serves these as it is. */
const OTHER_BLOCKS: Readonly<Record<string, number>> = {
  XIP_SSI: 0x18000000,
  SYSINFO: 0x40000000,
  SYSCFG: 0x40004000,
  RESETS: 0x4000c000,
  PADS_QSPI: 0x40020000,
  PLL_SYS: 0x40028000,
  PLL_USB: 0x4002c000,
  BUSCTRL: 0x40030000,
  WATCHDOG: WATCHDOG_BASE,
  RTC: 0x4005c000,
  TBMAN: 0x4006c000,
};

export function connectSystem(bus: Bus): void {
  for (const [name, base] of Object.entries(OTHER_BLOCKS)) bus.attach(base, name);
  const write = () => {};
  bus.attach(0x40018000, "IO_QSPI", { read: () => 0, write });
  bus.attach(0x40064000, "VREG", { read: () => 1 << 12, write });
  bus.attach(XIP_CTRL_BASE, "XIP_CTRL", {
    read: (offset) => offset === XIP_STAT ? FLUSHED_AND_EMPTY : 0,
    write(offset) {
      if (offset === STREAM_CTR) bus.board.unmodelled("streaming from the flash");
    },
  });
  bus.attach(XOSC_BASE, "XOSC", {
    write(offset, value, alias) {
      if (value === COMA) bus.board.unmodelled("the dormant state");
      else bus.findPeripheral(XOSC_BASE).writeUint32Atomic(offset, value, alias);
    },
  });
  connectTimer(bus);
  connectFrequencyCounter(bus);
  connectRandomBit(bus);
  connectResetsAndSysTick(bus);
}

function connectTimer(bus: Bus): void {
  const timer = bus.findPeripheral(TIMER_BASE);
  const { alarms } = timer as unknown as {
    alarms: { targetMicros: number; clockAlarm: { scheduleAt(dueNs: number): void } }[];
  };
  bus.attach(TIMER_BASE, "TIMER", {
    role: "timer",
    read(offset) {
      if (TIME_REGISTERS.includes(offset)) bus.evidence.readsTime = true;
      return timer.readUint32(offset);
    },
    write(offset, value, alias) {
      timer.writeUint32Atomic(offset, value, alias);
      // The library's alarm fires up to a microsecond before the count reaches it.
      const alarm = alarms[(offset - ALARM0) / 4];
      if (!alarm) return;
      const nowNs = bus.clock.nanos;
      const micros = Math.floor(nowNs / 1000);
      const dueNs = (micros + ((alarm.targetMicros - micros) >>> 0)) * 1000;
      alarm.clockAlarm.scheduleAt(Math.max(dueNs, nowNs));
    },
  });
}

function connectFrequencyCounter(bus: Bus): void {
  const { clocks, pllSys, pllUsb } = bus;
  let source = 0;
  /** By FC0_SRC. The last are clk_usb, clk_adc and clk_rtc, as the SDK sets them. */
  const frequencies = () =>
    [
      [0, pllSys.frequency, pllUsb.frequency, bus.roscFreq, bus.roscFreq, bus.xoscFreq, 0, 0],
      [clocks.refFreq, bus.clkSys, bus.clkPeri, 48e6, 48e6, 46875],
    ].flat();
  bus.attach(CLOCKS_BASE, "CLOCKS", {
    read(offset) {
      if (offset === FC0_STATUS) return FC0_DONE;
      // In kHz, with five bits of fraction.
      if (offset === FC0_RESULT) return Math.round((frequencies()[source] ?? 0) / 1000 * 32);
      return clocks.readUint32(offset);
    },
    write(offset, value, alias) {
      if (offset === FC0_SRC) source = value;
      else clocks.writeUint32Atomic(offset, value, alias);
    },
  });
}

/** The same bits in every run, from a xorshift generator. */
function connectRandomBit(bus: Bus): void {
  let state = 0x2545f491;
  bus.attach(ROSC_BASE, "ROSC", {
    read(offset) {
      if (offset !== RANDOMBIT) return offset === ROSC_STATUS ? STABLE_AND_ENABLED : 0;
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      return bus.changing(state >>> 31);
    },
    write(_offset, value) {
      if (value === COMA) bus.board.unmodelled("the dormant state");
    },
  });
}

function connectResetsAndSysTick(bus: Bus): void {
  const watchdog = bus.findPeripheral(WATCHDOG_BASE);
  const restart = () => bus.onFault("unmodelled", "it restarts the chip, which is not emulated");
  Object.assign(watchdog, {
    onWatchdogTrigger() {
      // Left on, it would run out again at once, for ever.
      watchdog.writeUint32(WATCHDOG_CTRL, 0);
      if (watchdog.readUint32(REASON) === RAN_OUT) bus.onFault("watchdog", "the watchdog ran out");
      else restart();
    },
  });
  // The library's SysTick always counts the system clock.
  const chooseTickClock = () => {
    for (const { ppb } of bus.processors) {
      ppb.systickTimer.frequency = ppb.systickClkSource ? bus.clkSys : REFERENCE_TICK_HZ;
    }
  };
  bus.addClockListener(chooseTickClock);
  bus.attach(PPB_BASE, "PPB", {
    role: "timer",
    read: (offset) => bus.changing(bus.processor.ppb.readUint32(offset)),
    write(offset, value) {
      const { ppb } = bus.processor;
      if (offset === AIRCR) return value & SYSRESETREQ ? restart() : undefined;
      // It also takes a count that is cleared for one that has run out.
      if (offset === SYST_CVR) ppb.systickTimer.set(ppb.systickReload);
      else ppb.writeUint32(offset, value);
      if (offset === SYST_CSR) chooseTickClock();
    },
  });
}
