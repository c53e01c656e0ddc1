// Aligns a run with the loop in which its reference was stopped.

import type { Alignment } from "../align/alignment.ts";
import { isFrame, isLoop } from "../align/showings.ts";
import { LoopFollower } from "./waypoints.ts";

/** If the reference ends in a loop, the same alignment with waypoints as far as the runs meet. */
export async function throughLoop(alignment: Alignment): Promise<Alignment> {
  const { expected, actual } = alignment;
  const frames = expected.showings.filter(isFrame);
  const loop = frames.at(-1);
  // One list of frames means the very same traffic.
  if (!loop || !isLoop(expected.run, loop) || expected.run.frames === actual.run.frames) {
    return alignment;
  }
  // What the frames were paired with inside the loop may be from any lap of it.
  const count = 1 +
    alignment.matches.findLastIndex((match, nth) =>
      nth === 0 || (isFrame(match.expected) && match.expected.doubt !== "unfinished")
    );
  const from = alignment.matches[count - 1];
  const due = frames.filter(({ ended }) => ended.bytes > from.expected.ended.bytes);
  if (due.some((one) => !one.doubt || one.followsFreeStretch)) return alignment;

  await using follower = new LoopFollower(expected.run, actual.run);
  const waypoints = await follower.waypoints(from, loop, Infinity);
  const last = waypoints.at(-1) ?? from;
  const isThrough = last.expected === loop;
  const rowCount = alignment.rows.findIndex(({ match }) => match === from) + 1;
  const rows = count > 1 ? alignment.rows.slice(0, rowCount) : [];
  if (isThrough) rows.push({ status: "kept", expected: loop, actual: last.actual, match: last });
  const further = actual.showings.filter((one) =>
    isFrame(one) && one.ended.bytes > last.actual.lastSeen.bytes
  );
  return {
    ...alignment,
    matches: [...alignment.matches.slice(0, count), ...waypoints],
    rows,
    rest: { expected: isThrough ? [] : [loop], actual: further },
  };
}
