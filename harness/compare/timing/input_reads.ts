// Finds where firmware first looked at its controls after one of them was moved.

import type { Run } from "../run.ts";

/** It is there that firmware may wait for a person who is slower to let go than the case was. */
export async function inputReadsNs({ playback, inputsNs }: Run): Promise<number[]> {
  const readsNs: number[] = [];
  if (inputsNs.length === 0) return readsNs;
  let isUnread = false;
  for await (const { events } of playback.batches(true)) {
    for (const { kind, timeNs } of events) {
      if (kind === "tick" && isUnread) readsNs.push(timeNs);
      if (kind === "tick" || kind === "input") isUnread = kind === "input";
    }
  }
  return readsNs;
}
