// Reads a case's image, settles its chip and its wiring, and makes it ready to start.

import { resolve } from "node:path";
import { InputError } from "../../basics/errors.ts";
import { formatFrequency, NS_PER_MS } from "../../basics/units.ts";
import { chooseChip } from "../../chips/choose_chip.ts";
import { ImageSymbols } from "../../symbols/image_symbols.ts";
import type { LoadedSource, SourceContext } from "../source_kind.ts";
import { Circuit, type CircuitPlan } from "./circuit.ts";
import { connect } from "./connections.ts";
import { findPins, movesOf } from "./find_pins.ts";
import { openImage } from "./image_files.ts";
import type { ImageSource } from "./image_source.ts";
import { PinLog } from "./pin_search.ts";
import { StartedImage } from "./started_image.ts";
import { addressOfTick } from "./tick_address.ts";

/** Start-up code and constructors take far less. */
const SET_UP_NS = 5 * NS_PER_MS;

export async function loadImage(
  source: ImageSource,
  context: SourceContext,
): Promise<LoadedSource> {
  const { root, place, controls } = context;
  const files = await openImage(resolve(root, source.image), source.image);
  const isNamed = source.chip !== undefined || files.image.chip !== undefined;
  const image = isNamed ? files.image : { ...files.image, chip: await files.chipBeside() };
  const model = await chooseChip(image, source.chip);
  let loading: Promise<ImageSymbols> | undefined;
  const symbols = (): Promise<ImageSymbols> =>
    loading ??= files.symbolTable().then((table) => new ImageSymbols(table, model.bytesPerAddress));
  const stated: CircuitPlan = {
    model,
    image,
    clockHz: source.cpuClock,
    connections: connect(model, controls, source.devices ?? {}, place),
    tickAddress: source.tick === undefined
      ? undefined
      : addressOfTick(source.tick, await symbols(), model, image, place),
  };
  const cpuClock = intendedClock(stated);
  const plan = { ...stated, clockHz: stated.clockHz ?? cpuClock };
  const notes = cpuClock
    ? [
      `Clock: ${
        formatFrequency(cpuClock)
      }, which the sketch seems built for. Name another with --cpu-clock.`,
    ]
    : [];
  let wiring = await findPins(plan, context.pins, symbols, source.stop?.time);
  return {
    controls,
    isRepeatable: true,
    foundFields: () =>
      Promise.resolve({
        // The .elf file that named it may not be committed with a .hex file.
        ...image.format === "hex" && { chip: model.name },
        ...cpuClock && { cpuClock },
      }),
    pins: () => Promise.resolve(wiring.text || undefined),
    async start(run): Promise<StartedImage> {
      const { ticks, stop = {}, inputs } = run;
      const hasTicks = source.tick !== undefined || Object.keys(controls).length > 0;
      if (ticks !== undefined && !hasTicks) {
        throw new InputError(
          `${place}, ticks`,
          "an image with no controls has no ticks",
          'Name its loop\'s function with --tick, declare "controls", or stop it with --stop-time.',
        );
      }
      const started = (checksRam: boolean): StartedImage =>
        new StartedImage({ plan, wiring, notes, symbols, stop, checksRam });
      if (wiring.text === "" && inputs.length > 0) {
        // It may start its display only after a key or a line of text.
        const moves = await movesOf(started(false), controls, run);
        wiring = await findPins(plan, context.pins, symbols, stop.time, moves);
      }
      return started(!context.picturesOnly);
    },
  };
}

function intendedClock(plan: CircuitPlan): number | undefined {
  if (plan.clockHz !== undefined || !plan.model.showsClock) return undefined;
  const { chip } = new Circuit(plan, new PinLog());
  chip.run(SET_UP_NS);
  return chip.intendedClockHz;
}
