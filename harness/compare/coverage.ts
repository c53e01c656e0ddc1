// Words how much of the golden a partial run covers.

import { formatMoment, plural } from "../basics/units.ts";
import { isFrame } from "./align/showings.ts";
import { isWaypoint } from "./loop/waypoints.ts";
import type { Outcome, Problem } from "./outcome.ts";
import type { Placement } from "./placement.ts";
import { isMeasured } from "./run.ts";

export interface Coverage extends Pick<Outcome, "covered"> {
  /** It is absent if the run shows every frame. */
  readonly problem?: Problem;
}

export function coverageOf({ alignment, begins }: Placement, stopsEarly: boolean): Coverage {
  const { expected, actual, matches } = alignment;
  const startsLate = begins === "late";
  if (!startsLate && !stopsEarly) return {};
  const isCapture = startsLate || isMeasured(actual.run);
  const what = `The ${isCapture ? "capture" : "run"} is partial`;
  const last = matches.slice(1).findLast((match) => isFrame(match.expected))?.expected.frames.at(
    -1,
  );
  if (!last) {
    const message = `${what}: it stops before the first frame is complete.`;
    const details = [
      "What it draws is right so far, but no frame can be checked. Let it go on for longer.",
    ];
    return { problem: { kind: "partial", message, details } };
  }
  const first = startsLate ? expected.showings.find(isFrame)!.frames.at(0)!.index : 0;
  const how = [startsLate && "starts late", stopsEarly && "stops early"].filter(Boolean);
  const end = matches.at(-1)!;
  const upTo = isWaypoint(end)
    ? `, up to the golden's ${formatMoment(end.expected.ended.timeNs)}`
    : "";
  const message = `${what}: it ${how.join(" and ")}, and covers frames ` +
    `${first} to ${last.index} of ${plural(expected.run.frames.length, "frame")}${upTo}.`;
  const remedy = isCapture
    ? "Pass --partial to accept it, or capture the whole run."
    : "Its stop comes before the golden's last frame.";
  const details = [`The pictures that it shows are right. ${remedy}`];
  return { covered: { first, last: last.index }, problem: { kind: "partial", message, details } };
}
