// Turns the code that can be reached from one place into the text of a JavaScript function.
//
// A place is an instruction's index in flash. Only numbers from the image ever reach the text. In
// it, `left` is the cycles that may yet be spent, and `pc` is the place at which it is left. The
// function gives false if the emulator's library must run the instruction there.

/** V8 does not optimise a function that is much longer. */
const MAX_INSTRUCTIONS = 192;

/** Statements that lead away from the instruction at `place`. */
export class Flow {
  place = 0;
  /** The places at which the function can be entered, each with its number. */
  readonly labels = new Map<number, number>();

  /** Leaves this instruction, of which nothing has been done yet, to the library. */
  get decline(): string {
    return declineAt(this.place);
  }

  /** Comes first in a call or a return, which a core that tracks them must see. */
  get declineIfTracked(): string {
    return `if (machine.tracksCalls) ${this.decline}`;
  }

  label(place: number): number {
    return this.labels.getOrInsert(place, this.labels.size);
  }

  jump(place: number): string {
    return `{ label = ${this.label(place)}; continue; }`;
  }

  /** For a call, or a place that is only known as it runs. */
  leave(place: number | string): string {
    return `{ pc = ${place}; break run; }`;
  }
}

export interface Instruction {
  /** It takes its cycles from `left`. */
  readonly text: string;
  readonly mostCycles: number;
  /** The place that it may run on into. */
  readonly next?: number;
  /** It may reach a peripheral, which may take any of the cycles that are left. */
  readonly callsOut?: boolean;
}

/** An instruction that does not branch. */
export function taking(cycles: number, text: string, next: number): Instruction {
  return { text: `${text} left -= ${cycles};`, mostCycles: cycles, next };
}

/** One that ends in `exit`, a statement from its `Flow`. */
export function leaving(text: string, cycles: number, exit: string): Instruction {
  return { text: `${text} left -= ${cycles}; ${exit}`, mostCycles: cycles };
}

export interface InstructionSet {
  translate(flow: Flow): Instruction;
  /** Puts round the body what loads its variables, `left` among them, and what stores them. */
  enclose(body: string): string;
}

interface Region {
  /** The function's parameters are `machine` and `label`. */
  readonly text: string;
  readonly labels: ReadonlyMap<number, number>;
  readonly places: ReadonlySet<number>;
}

function declineAt(place: number): string {
  return `{ pc = ${place}; goesOn = false; break run; }`;
}

export function writeRegion(start: number, set: InstructionSet): Region {
  const flow = new Flow();
  const found = new Map<number, Instruction>();
  flow.label(start);
  // Translating adds labels, which this loop then comes to.
  for (const first of flow.labels.keys()) {
    let place: number | undefined = first;
    while (place !== undefined && !found.has(place) && found.size < MAX_INSTRUCTIONS) {
      flow.place = place;
      found.set(place, set.translate(flow));
      place = found.get(place)!.next;
    }
  }
  const starts = [...flow.labels.keys()].sort((a, b) => a - b);
  const cases = starts.map((first, index) =>
    `case ${flow.label(first)}:\n${writeStretch(first, starts[index + 1], found, flow)}`
  );
  const body = `run: for (;;) switch (label) {\n${cases.join("\n")}\n}`;
  return {
    text: `"use strict"; let pc = 0, goesOn = true;\n${set.enclose(body)}\nreturn goesOn;`,
    labels: flow.labels,
    places: new Set(found.keys()),
  };
}

/** From one label to the next. It goes on only while the rest fits in the cycles that are left. */
function writeStretch(
  first: number,
  below: number | undefined,
  found: ReadonlyMap<number, Instruction>,
  flow: Flow,
): string {
  const places: number[] = [];
  let end: number | undefined = first;
  while (end !== undefined && found.has(end) && (end === first || !flow.labels.has(end))) {
    places.push(end);
    end = found.get(end)!.next;
  }
  if (places.length === 0) return flow.leave(first);
  let rest = places.reduce((sum, place) => sum + found.get(place)!.mostCycles, 0);
  const lines = places.map((place, index) => {
    const { text, mostCycles } = found.get(place)!;
    const isChecked = index === 0 || found.get(places[index - 1])!.callsOut;
    const check = isChecked ? `if (left < ${rest}) ${declineAt(place)}\n` : "";
    rest -= mostCycles;
    return check + text;
  });
  if (end !== undefined && end !== below) {
    lines.push(flow.labels.has(end) ? flow.jump(end) : flow.leave(end));
  }
  return lines.join("\n");
}
