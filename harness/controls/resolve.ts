// Matches the names in a case's steps with its controls.

import { InputError, quote } from "../basics/errors.ts";
import { givenFields } from "../basics/fields.ts";
import { suggest } from "../basics/suggest.ts";
import { readingsIn } from "./analog.ts";
import type { Control, ControlSet } from "./control.ts";
import type { Move } from "./control_kind.ts";
import type { InputStep } from "./input_step.ts";
import { CONTROL_KINDS, kindOf } from "./kinds.ts";

type Kinds = readonly Control["kind"][];

/** The steps with each control named as it is declared. `place` is where the list is. */
export function resolveInputs(
  inputs: readonly InputStep[],
  controls: ControlSet,
  place: string,
): InputStep[] {
  return inputs.map((step, nth) => resolveStep(step, controls, `${place}[${nth}]`));
}

/** What a resolved step does to each control. */
export function movesOf(
  step: InputStep,
  controls: ControlSet,
): (Move & { readonly name: string })[] {
  const moves: (Move & { readonly name: string })[] = [];
  for (const name of Object.keys(controls)) {
    for (const { action, settings } of kindOf(controls[name]).movesIn(step, name)) {
      moves.push({ action, settings, name });
    }
  }
  return moves;
}

function resolveStep(step: InputStep, controls: ControlSet, place: string): InputStep {
  const find = (typed: string | undefined, field: string, kinds: Kinds): string =>
    findControl(controls, typed, kinds, `${place}.${field}`);
  const each = (field: "press" | "release", kinds: Kinds): InputStep["press"] => {
    const typed = step[field];
    return typeof typed === "string"
      ? find(typed, field, kinds)
      : typed?.map((one, nth) => find(one, `${field}[${nth}]`, kinds));
  };
  const keys = (field: "set" | "turn", kinds: Kinds): InputStep["set"] =>
    step[field] &&
    Object.fromEntries(
      Object.entries(step[field]).map(([name, value]) => [find(name, field, kinds), value]),
    );
  const { tap, touch, send, stick, on } = step;
  const touches = touch !== undefined || typeof tap === "object";
  if (touches && send !== undefined) {
    throw new InputError(place, "it both touches and sends", "Make two steps of it.");
  }
  if (stick) { for (const axis of ["x", "y"]) find(axis, "stick", ["analog"]); }
  const resolved = {
    ...step,
    ...givenFields({
      press: each("press", ["button"]),
      release: each("release", ["button", "touch"]),
      tap: typeof tap === "string" ? find(tap, "tap", ["button"]) : tap,
      set: keys("set", ["analog"]),
      turn: keys("turn", ["encoder"]),
      on: touches
        ? find(on, touch ? "touch" : "tap", ["touch"])
        : send !== undefined
        ? find(on, "send", ["serial"])
        : undefined,
    }),
  };
  for (const [name, reading] of Object.entries(readingsIn(resolved))) {
    const control = controls[name];
    if (control?.kind === "analog" && reading <= control.max) continue;
    const field = Object.hasOwn(resolved.set ?? {}, name)
      ? `set.${name}`
      : `stick[${name === "x" ? 0 : 1}]`;
    const remedy = control?.kind === "analog"
      ? `Use a whole number from 0 to ${control.max}.`
      : "Name the stick's controls x and y, or use set.";
    throw new InputError(`${place}.${field}`, `${reading} will not do`, remedy);
  }
  return resolved;
}

/** With no name, it is the first of its kind. */
function findControl(
  controls: ControlSet,
  typed: string | undefined,
  kinds: Kinds,
  place: string,
): string {
  const names = Object.keys(controls).filter((name) => kinds.includes(controls[name].kind));
  const found = names.find((name) => name.toLowerCase() === (typed ?? name).trim().toLowerCase());
  if (found) return found;
  const cause = `there is no ${CONTROL_KINDS[kinds[0]].noun}${
    typed === undefined ? "" : ` ${quote(typed)}`
  }`;
  const choice = names.length > 0 ? `${suggest(typed!, names)} ` : "";
  throw new InputError(place, cause, `${choice}Controls are declared under "controls".`);
}
