// Time by function as a trace keeps it, so that a later run can be told which functions grew.

import type { KeptProfile, TimeSpan } from "../bus/firmware_code.ts";
import type { Setup } from "./decoder.ts";
import { type Frame, sumNs } from "./frame.ts";

/** It stands among the functions for the wait on the display's SPI port. */
export const BUS_WAIT = "(waiting for the bus)";
/** A longer run keeps several frames in each. */
const MAX_SLICES = 8000;
const PARTS = 100;

/** Nothing, unless the recording is of an image with symbols. */
export async function keepProfile(
  { header }: Setup,
  frames: Iterable<Frame>,
): Promise<KeptProfile | undefined> {
  if (!header.code?.profile) return undefined;
  const bounds: number[] = [];
  for (const { startNs, endNs, idle, holds } of frames) {
    const waitNs = (idle?.timeNs ?? 0) + sumNs(holds.filter(({ place }) => place === "before"));
    for (const ns of [Math.min(endNs, Math.round(startNs + waitNs)), endNs]) {
      if (ns !== (bounds.at(-1) ?? 0)) bounds.push(ns);
    }
  }
  const step = Math.ceil(bounds.length / MAX_SLICES);
  const endsNs = bounds.filter((_, at) => (bounds.length - 1 - at) % step === 0);
  const profiles = await header.code.profile(
    endsNs.map((endNs, at) => [{ startNs: endsNs[at - 1] ?? 0, endNs }]),
  );
  const numbers = new Map([[BUS_WAIT, 0]]);
  const slices = profiles?.map(({ functions, busWaitNs }, at) => {
    const lengthNs = endsNs[at] - (endsNs[at - 1] ?? 0);
    const shares = [{ function: BUS_WAIT, totalNs: busWaitNs }, ...functions].flatMap((time) => {
      const parts = Math.round(time.totalNs / lengthNs * PARTS);
      if (!(parts > 0)) return [];
      if (!numbers.has(time.function)) numbers.set(time.function, numbers.size);
      return [[numbers.get(time.function)!, parts]];
    });
    // In a steady order, slices that are alike compress well.
    return [lengthNs, ...shares.sort(([a], [b]) => a - b).flat()].join(" ");
  });
  return slices && { functions: [...numbers.keys()], slices };
}

/** The time that each function took in a span of the kept run, with all that it called. */
export function keptTimes({ functions, slices }: KeptProfile, span: TimeSpan): Map<string, number> {
  const times = new Map<string, number>();
  let endNs = 0;
  for (const slice of slices) {
    const [lengthNs, ...shares] = slice.split(" ").map(Number);
    const startNs = endNs;
    endNs += lengthNs;
    if (startNs >= span.endNs) break;
    const sharedNs = Math.min(endNs, span.endNs) - Math.max(startNs, span.startNs);
    for (let at = 0; sharedNs > 0 && at < shares.length; at += 2) {
      const name = functions[shares[at]];
      times.set(name, (times.get(name) ?? 0) + sharedNs * shares[at + 1] / PARTS);
    }
  }
  return times;
}
