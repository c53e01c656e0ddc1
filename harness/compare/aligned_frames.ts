// Turns an alignment's rows into plain data, with one entry for each frame.

import type { Budgets } from "../cases/expectations.ts";
import { labelKey } from "../frames/frame.ts";
import type { Match, Row } from "./align/rows.ts";
import type { FrameCost } from "./budgets.ts";
import type { AlignedFrame } from "./outcome.ts";

export function alignedFrames(
  rows: readonly Row[],
  costs: readonly FrameCost[],
  budgets: Budgets,
  slow: ReadonlySet<Match>,
): AlignedFrame[] {
  const [ofActual, ofExpected] = [new Map<number, FrameCost>(), new Map<number, FrameCost>()];
  for (const cost of costs) {
    if (cost.actualFrame === undefined) ofExpected.set(cost.index, cost);
    else ofActual.set(cost.actualFrame, cost);
  }
  return rows.flatMap(({ status, expected, actual, actualBytes, match }) => {
    const length = Math.max(expected?.frames.length ?? 0, actual?.frames.length ?? 0);
    return Array.from({ length }, (_, nth): AlignedFrame => {
      const [mine, theirs] = [expected?.frames.at(nth), actual?.frames.at(nth)];
      const { label } = (mine ?? theirs)!;
      const cost = (theirs && ofActual.get(theirs.index)) ?? (mine && ofExpected.get(mine.index));
      const budget = budgets[labelKey(cost?.label ?? label)];
      const isOver = (status === "kept" && nth === 0 && slow.has(match)) ||
        (cost &&
          (cost.timeNs > (budget?.time ?? Infinity) || cost.bytes > (budget?.bytes ?? Infinity)));
      const bytes = status === "kept" ? match.actualAt.bytes : actual?.ended.bytes ?? actualBytes;
      return {
        status: status === "changed" && expected?.hash === actual?.hash ? "kept" : status,
        label,
        expected: mine?.index,
        actual: theirs?.index,
        expectedBytes: mine ? undefined : expected?.ended.bytes,
        actualBytes: theirs || status === "removed" ? undefined : bytes,
        timeNs: cost?.timeNs,
        allowedNs: budget?.time,
        isOver: isOver || undefined,
      };
    });
  });
}
