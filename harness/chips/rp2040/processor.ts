// What each of the RP2040's two cores has to itself, as rp2040js models it.

import type { Bus } from "./bus.ts";

export interface Processor {
  readonly number: number;
  readonly cpu: Bus["core"];
  /** The interrupt controller and SysTick. */
  readonly ppb: Bus["ppb"];
  /** The divider and the interpolators. Its pins and spinlocks are not used. */
  readonly sio: Bus["sio"];
}

/** rp2040js makes one of each, and does not export their classes. */
function another<Model extends object>(model: Model, ...parameters: unknown[]): Model {
  return Reflect.construct(model.constructor, parameters);
}

export function newProcessor(bus: Bus, number: number): Processor {
  const cpu = another(bus.core, bus);
  cpu.readUint16 = bus.fetch;
  const chip = {
    core: cpu,
    clock: bus.clock,
    clkSys: bus.clkSys,
    get logger(): Bus["logger"] {
      return bus.logger;
    },
  };
  return { number, cpu, ppb: another(bus.ppb, chip, "PPB"), sio: another(bus.sio, chip) };
}
