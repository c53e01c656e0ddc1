// Push buttons.

import * as v from "valibot";
import { flag } from "../basics/schema.ts";
import { NS_PER_MS } from "../basics/units.ts";
import type { ButtonControl } from "./control.ts";
import { type ControlKind, type Move, pinSchema, wireSchema } from "./control_kind.ts";
import { type Dice, randomTicks } from "./dice.ts";
import type { InputStep } from "./input_step.ts";

/** A button is left alone, tapped once at the start, held, tapped now and then, or hammered. */
function randomSteps(name: string, dice: Dice, ticks: number): InputStep[] {
  const early = dice(8);
  const styles = [
    () => [],
    () => [],
    () => [early, early + 1],
    () => [early],
    () => randomTicks(dice, ticks, 16 << dice(4)),
    () => randomTicks(dice, ticks, 4),
  ];
  return styles[dice(styles.length)]().filter((tick) => tick < ticks)
    .map((tick, nth) => nth % 2 ? { tick, release: name } : { tick, press: name });
}

function isAmong(name: string, given: unknown): boolean {
  return Array.isArray(given) ? given.includes(name) : given === name;
}

export const button: ControlKind<ButtonControl> = {
  noun: "button",
  fields: { button: wireSchema(pinSchema), activeHigh: v.optional(flag) },
  // Longer than firmware debounces for, and shorter than it takes for a long press.
  dwellNs: 100 * NS_PER_MS,
  rest: () => false,
  movesIn({ release, press, tap }, name) {
    const moves: Move[] = [];
    if (isAmong(name, release)) moves.push({ action: { release: name }, settings: () => [false] });
    if (isAmong(name, press)) moves.push({ action: { press: name }, settings: () => [true] });
    if (tap === name) moves.push({ action: { tap: name }, settings: () => [true, false] });
    return moves;
  },
  random: (controls, dice, { ticks }) =>
    [...controls.keys()].flatMap((name) => randomSteps(name, dice, ticks)),
  simpler: ({ tap }, name) => tap ? [{ press: name }] : [],
};
