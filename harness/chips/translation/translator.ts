// Runs the busy parts of a program as JavaScript, in place of a library that decodes each
// instruction as it comes. The result is the same to the cycle.

import type { FirmwareImage } from "../firmware_image.ts";
import { type InstructionSet, writeRegion } from "./region.ts";

/** Code that has run less often would not repay its translation. */
const BUSY_RUNS = 4000;
/** A place in a region that cannot be entered there. */
const INSIDE = BUSY_RUNS + 1;
const FIRST_ENTRY = INSIDE + 1;

export interface Machine extends InstructionSet {
  /** Of the next instruction. It may lie outside the code. */
  readonly place: number;
  /** The text asks as it runs, so that runs with and without call stacks share their functions. */
  readonly tracksCalls: boolean;
}

type RegionFunction = (machine: Machine, label: number) => boolean;

const functionsByImage = new WeakMap<FirmwareImage, Map<string, unknown>>();

/** Chips that run the same image share their functions, and so the engine's work on them. */
export function functionFor<T>(image: FirmwareImage, parameters: string, text: string): T {
  return functionsByImage.getOrInsertComputed(image, () => new Map())
    .getOrInsertComputed(text, () => new Function(parameters, text)) as T;
}

export class Translator {
  /** For each place: how often the library has run it, `INSIDE`, or its entry from `FIRST_ENTRY` on. */
  readonly #states: Int32Array;
  #entries: { readonly run: RegionFunction; readonly label: number }[] = [];

  constructor(
    private readonly image: FirmwareImage,
    private readonly machine: Machine,
    placeCount: number,
  ) {
    this.#states = new Int32Array(placeCount);
  }

  /** Runs on until the time is up, or to an instruction that the library must run. */
  run(): void {
    const { machine } = this;
    const states = this.#states;
    for (let place; (place = machine.place) >= 0 && place < states.length;) {
      const state = states[place];
      if (state >= FIRST_ENTRY) {
        const { run, label } = this.#entries[state - FIRST_ENTRY];
        if (!run(machine, label)) return;
      } else if (state === BUSY_RUNS) this.#translate(place);
      else {
        if (state < BUSY_RUNS) states[place]++;
        return;
      }
    }
  }

  /** The firmware has rewritten some of flash. */
  forget(): void {
    this.#states.fill(0);
    this.#entries = [];
  }

  #translate(start: number): void {
    const { text, labels, places } = writeRegion(start, this.machine);
    const run = functionFor<RegionFunction>(this.image, "machine, label", text);
    const states = this.#states;
    for (const place of places) {
      if (states[place] >= FIRST_ENTRY) continue;
      const label = labels.get(place);
      states[place] = label === undefined
        ? INSIDE
        : FIRST_ENTRY + this.#entries.push({ run, label }) - 1;
    }
  }
}
