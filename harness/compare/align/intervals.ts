// The stretches from one frame of the reference to the next, in which both sides are compared.

import { NS_PER_MS } from "../../basics/units.ts";
import type { Match } from "./rows.ts";
import { isEdge, isFrame } from "./showings.ts";

/** Work may move across an incidental pause, so one ends an interval only after this long. */
const MIN_INCIDENTAL_INTERVAL_NS = 100 * NS_PER_MS;

export interface Interval {
  readonly from: Match;
  readonly to: Match;
  /** Doubtful frames went unpaired in it. */
  readonly hasDoubts: boolean;
}

/** Those with no changed, added, removed or free frame in them. */
export function intervalsOf(matches: readonly Match[]): Interval[] {
  const intervals: Interval[] = [];
  let [from, hasDoubts] = [matches[0], false];
  for (let nth = 1; nth < matches.length; nth++) {
    const to = matches[nth];
    hasDoubts ||= to.since === "doubtful";
    const isEarly = to.expected.doubt !== undefined &&
      to.expected.ended.timeNs - from.expected.ended.timeNs < MIN_INCIDENTAL_INTERVAL_NS;
    const goesOn = (matches[nth + 1]?.since ?? "other-frames") !== "other-frames";
    if (to.since !== "other-frames") {
      const isReferencePass = !isFrame(to.expected) && !isEdge(to.expected);
      if (goesOn && (isEarly || isReferencePass)) continue;
      if (!isReferencePass) intervals.push({ from, to, hasDoubts });
    }
    [from, hasDoubts] = [to, false];
  }
  return intervals;
}

/** Whether the run ended a frame at each end of it, as the reference did, and none between. */
export function isCutAlike({ from, to }: Pick<Interval, "from" | "to">): boolean {
  const follows = (side: "expected" | "actual"): boolean =>
    to[side].frames.at(0)?.index ===
      (isEdge(from[side]) ? -1 : from[side].frames.at(-1)?.index ?? NaN) + 1;
  return to.actualAt === to.actual.ended && follows("expected") && follows("actual");
}
