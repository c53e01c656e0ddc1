// Cuts batches.

import { clamp } from "../basics/clamp.ts";
import { firstIndexAbove } from "../basics/sorted.ts";
import type { Batch } from "./batch.ts";
import type { Recording } from "./recording.ts";

/** A place in the traffic, by how many bytes and events come before it. */
export interface TrafficOffset {
  readonly bytes: number;
  readonly events: number;
}

export const START: TrafficOffset = { bytes: 0, events: 0 };
export const END: TrafficOffset = { bytes: Infinity, events: Infinity };

export function endOf(batch: Batch): TrafficOffset {
  return { bytes: batch.bytes.length, events: batch.events.length };
}

export function plus(one: TrafficOffset, other: TrafficOffset, sign: 1 | -1 = 1): TrafficOffset {
  return { bytes: one.bytes + sign * other.bytes, events: one.events + sign * other.events };
}

/** Part of a batch. A run that is cut keeps its share of the time. */
export function sliceBatch(batch: Batch, from: TrafficOffset, to: TrafficOffset): Batch {
  const { bytes, offsets, isData } = batch;
  const first = clamp(from.bytes, 0, bytes.length);
  const end = clamp(to.bytes, first, bytes.length);
  const firstRun = firstIndexAbove(offsets, first) - 1;
  const endRun = end === first ? firstRun : firstIndexAbove(offsets, end - 1);
  const runs = endRun - firstRun;
  let startNs = batch.startNs.subarray(firstRun, endRun);
  let endNs = batch.endNs.subarray(firstRun, endRun);
  if (runs > 0 && offsets[firstRun] < first) {
    startNs = startNs.with(0, timeOfByte(batch, firstRun, first));
  }
  if (runs > 0 && offsets[endRun] > end) endNs = endNs.with(-1, timeOfByte(batch, endRun - 1, end));
  const ownOffsets = offsets.slice(firstRun, endRun + 1);
  for (let run = 1; run <= runs; run++) ownOffsets[run] = Math.min(ownOffsets[run], end) - first;
  ownOffsets[0] = 0;
  return {
    bytes: bytes.subarray(first, end),
    offsets: ownOffsets,
    isData: isData.subarray(firstRun, endRun),
    startNs,
    endNs,
    events: batch.events.slice(Math.max(0, from.events), Math.max(0, to.events))
      .filter(({ run }) => offsets[run] >= from.bytes)
      .map((event) => ({ ...event, run: Math.min(runs, event.run - firstRun) })),
  };
}

function timeOfByte({ offsets, startNs, endNs }: Batch, run: number, offset: number): number {
  const share = (offset - offsets[run]) / (offsets[run + 1] - offsets[run]);
  return startNs[run] + Math.floor((endNs[run] - startNs[run]) * share);
}

/** The traffic between two positions. It reads no further than it must. */
export async function* sliceTraffic(
  traffic: Pick<Recording, "batches">,
  from: TrafficOffset,
  to: TrafficOffset,
  borrow = false,
): AsyncGenerator<Batch, void> {
  let passed = START;
  for await (const batch of traffic.batches(borrow)) {
    const part = sliceBatch(batch, plus(from, passed, -1), plus(to, passed, -1));
    if (part.bytes.length + part.events.length > 0) yield part;
    passed = plus(passed, endOf(batch));
    if (passed.bytes >= to.bytes && passed.events >= to.events) return;
  }
}

/** The same traffic, moved in time so that `fromNs` becomes `toNs`, and none of it comes sooner. */
export function retimed(batch: Batch, fromNs: number, toNs: number): Batch {
  const move = (timeNs: number): number => toNs + Math.max(0, timeNs - fromNs);
  const [startNs, endNs] = [batch.startNs.slice(), batch.endNs.slice()];
  for (let run = 0; run < startNs.length; run++) {
    startNs[run] = move(startNs[run]);
    endNs[run] = move(endNs[run]);
  }
  return {
    ...batch,
    startNs,
    endNs,
    events: batch.events.map((event) => ({ ...event, timeNs: move(event.timeNs) })),
  };
}
