// Compares two text logs as `verify` compares a run with its trace.

import { chooseFrames } from "../../frames/choose_frames.ts";
import { BLACK, CLEARED, fill, playbackOf } from "../../testing/logs.ts";
import { type CompareOptions, compareRuns } from "../compare.ts";
import type { Outcome } from "../outcome.ts";
import { playRun, type Run } from "../run.ts";

/** It takes 30 ms, and changes nothing. */
export const BUSY: string = fill(100, 100, 100, 100, BLACK);

export async function compare(
  reference: string,
  changed: string,
  options: CompareOptions = {},
): Promise<Outcome> {
  const { rule: frames } = await chooseFrames(await playbackOf(reference));
  const runOf = async (log: string): Promise<Run> => playRun(await playbackOf(log, { frames }));
  return compareRuns(await runOf(reference), await runOf(changed), options);
}

export async function kindsOf(...args: Parameters<typeof compare>): Promise<string[]> {
  return (await compare(...args)).problems.map(({ kind }) => kind);
}

export function wait(ms: number): string {
  return `wait ${ms}ms\n`;
}

/** A square in each colour in turn, on a cleared screen. */
export function screens(colours: readonly string[], ms = 100): string {
  return CLEARED + colours.map((colour) => fill(0, 0, 9, 9, colour) + wait(ms)).join("");
}
