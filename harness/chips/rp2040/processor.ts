// What each of the RP2040's two cores has to itself, as rp2040js models it.

import type { RP2040 } from "rp2040js";

export interface Processor {
  readonly number: number;
  readonly cpu: RP2040["core"];
  /** The interrupt controller and SysTick. */
  readonly ppb: RP2040["ppb"];
  /** The divider and the interpolators. Its pins and spinlocks are not used. */
  readonly sio: RP2040["sio"];
}

/** rp2040js makes one of each, and does not export their classes. */
function another<Model extends object>(model: Model, ...parameters: unknown[]): Model {
  return Reflect.construct(model.constructor, parameters);
}

export function newProcessor(
  bus: RP2040 & { fetch(address: number): number },
  number: number,
): Processor {
  const cpu = another(bus.core, bus);
  cpu.readUint16 = bus.fetch;
  const chip = {
    core: cpu,
    clock: bus.clock,
    clkSys: bus.clkSys,
    get logger(): RP2040["logger"] {
      return bus.logger;
    },
  };
  return { number, cpu, ppb: another(bus.ppb, chip, "PPB"), sio: another(bus.sio, chip) };
}
