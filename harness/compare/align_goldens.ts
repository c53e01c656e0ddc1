// Aligns two lists of frames by their hashes alone, with no trace to play.

import type { Golden } from "../cases/golden.ts";
import { labelKey } from "../frames/frame.ts";
import { counterparts, pairOff, stretchesOf } from "./align/pairing.ts";
import type { AlignedFrame } from "./outcome.ts";

/** Every frame of either list, in order. A row has the newer label, where it has two. */
export function alignGoldens(before: Golden["frames"], after: Golden["frames"]): AlignedFrame[] {
  const [expected, actual] = [before, after].map((frames) =>
    Array.from(frames, ({ hash, label }, index) => ({ key: hash, weight: 1, label, index }))
  );
  const rows: AlignedFrame[] = [];
  for (const stretch of stretchesOf(expected, actual, pairOff(expected, actual))) {
    const pairs = counterparts(stretch.expected, stretch.actual, [({ label }) => labelKey(label)]);
    for (const [old, now] of [...pairs, ...stretch.next ? [stretch.next] : []]) {
      rows.push({
        status: !old ? "added" : !now ? "removed" : old.key === now.key ? "kept" : "changed",
        label: (now ?? old)!.label,
        ...old && { expected: old.index },
        ...now && { actual: now.index },
      });
    }
  }
  return rows;
}
