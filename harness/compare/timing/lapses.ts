// Times each frame against its counterpart in the reference, and words those that took too long.

import {
  formatCount,
  formatDuration,
  formatMoment,
  NS_PER_MS,
  plural,
} from "../../basics/units.ts";
import type { Interval } from "../align/intervals.ts";
import type { Match } from "../align/rows.ts";
import { isEdge } from "../align/showings.ts";
import { isWaypoint, MIN_LEG_NS } from "../loop/waypoints.ts";
import { capitalise, nameFrame, type SlowerProblem } from "../outcome.ts";
import { isMeasured } from "../run.ts";
import { NOTICED_NS, REFRESH_NS } from "../visibility.ts";
import { drawingOf, lengthOf, type Pace, type Times } from "./pace.ts";

/** A wait that shrank by up to this may have been arithmetic, which the next wait makes up for. */
const MAX_GAIN_FROM_WAIT_NS = 50 * NS_PER_MS;
/** A chip's ratio to a PC build is worth a word from here on. */
const NOTABLE_RATIO = 1.15;

/** One part of a frame that took too long. */
interface Lapse extends Times {
  readonly part: SlowerProblem["part"];
  readonly interval: Interval;
}

export interface PaceOutcome {
  readonly problems: readonly SlowerProblem[];
  /** The matches that were reached too slowly. */
  readonly slow: ReadonlySet<Match>;
  readonly note?: string;
}

export function checkPace(pace: Pace, intervals: readonly Interval[]): PaceOutcome {
  const { expected, actual } = pace;
  if (!pace.isComparable) {
    const note = expected.totals.timing === actual.totals.timing
      ? undefined
      : "The pace was not checked: the two sides are not timed alike.";
    return { problems: [], slow: new Set(), note };
  }
  // Nothing says how much of a frame that was cut off came after its picture.
  const timed = intervals.filter((interval) =>
    isWaypoint(interval.to)
      ? lengthOf(drawingOf(interval).expected) >= MIN_LEG_NS
      : interval.to.actual.doubt !== "unfinished"
  );
  const { lapses, wasNs, isNs } = lapsesOf(pace, timed);
  const ofFrames = lapses.filter(({ interval }) => !isEdge(interval.to.expected));
  const count = timed.filter(({ to }) => !isEdge(to.expected)).length;
  const problems = [
    ...Map.groupBy(
      ofFrames.length > 0 ? ofFrames : lapses,
      ({ part, interval }) => isWaypoint(interval.to) || part,
    ).values(),
  ]
    .map((some) => problemOf(pace, some, count));
  const slow = new Set(lapses.map(({ interval }) => interval.to));
  if (!pace.isChipAgainstPc || !(isNs / wasNs >= NOTABLE_RATIO) || wasNs === 0) {
    return { problems, slow };
  }

  const message =
    `It takes ${(isNs / wasNs).toFixed(1)} times as long as the golden's run on a PC, ` +
    "whose arithmetic takes no time.";
  if (problems.length > 0 || isNs <= pace.allowedNs(wasNs)) {
    return { problems, slow, note: message };
  }
  const [mine, theirs] = [expected, actual].map(({ start, end }) => ({
    startNs: start.resumedNs,
    endNs: end.timeNs,
  }));
  const whole = { part: "period", expected: mine, actual: theirs } as const;
  return { problems: [{ kind: "slower", message, details: [pace.limitInWords], ...whole }], slow };
}

/** If the run took too long over a stretch of a loop. */
export function lagProblem(pace: Pace, times: Times): SlowerProblem | undefined {
  const lags = times.wasNs >= MIN_LEG_NS && times.isNs > pace.allowedNs(times.wasNs);
  return lags && pace.isComparable ? loopProblem(pace, { ...times, part: "period" }) : undefined;
}

function loopProblem(
  pace: Pace,
  { part, expected, actual, wasNs, isNs }: Omit<Lapse, "interval">,
): SlowerProblem {
  const message = `The loop is slower: after ${formatMoment(actual.startNs)} it takes ` +
    `${formatDuration(isNs)} to draw what took ${formatDuration(wasNs)}.`;
  return { kind: "slower", message, details: [pace.limitInWords], part, expected, actual };
}

/** With them, the sum of all periods on each side. */
function lapsesOf(
  pace: Pace,
  intervals: readonly Interval[],
): { lapses: Lapse[]; wasNs: number; isNs: number } {
  const all = { lapses: [] as Lapse[], wasNs: 0, isNs: 0 };
  let [gainedNs, beforeNs] = [0, 0];
  for (const interval of intervals) {
    const [drawing, period] = [drawingOf(interval), pace.periodOf(interval.from, interval.to)];
    // A frame that the stop cut short has the slack of a whole one, such as the one before.
    const lentNs = interval.to.expected.doubt === "unfinished" && !isWaypoint(interval.to)
      ? beforeNs
      : 0;
    const allowedNs = (wasNs: number): number => pace.allowedNs(wasNs + lentNs) - lentNs;
    beforeNs = drawing.wasNs;
    if (!isEdge(interval.to.expected) && drawing.isNs > allowedNs(drawing.wasNs)) {
      all.lapses.push({ ...drawing, part: "drawing", interval });
    } else if (period.isNs - gainedNs > allowedNs(period.wasNs)) {
      all.lapses.push({ ...period, part: "period", interval });
    } else if (isWaypoint(interval.to) && period.wasNs > 0) {
      // Faster turns around it make up for no stall.
      const { turnNs: wasNs, actualTurnNs: isNs } = interval.to;
      const stalls = isNs >= pace.allowedNs(wasNs) + NOTICED_NS;
      if (stalls) all.lapses.push({ ...period, wasNs, isNs, part: "period", interval });
    }
    // A loop on a timer waits for as much longer as its turns were quicker since its last wait.
    const drawingGainNs = Math.max(0, lengthOf(drawing.expected) - lengthOf(drawing.actual));
    const gainNs = Math.min(period.wasNs - period.isNs, drawingGainNs + MAX_GAIN_FROM_WAIT_NS);
    const hasWaited =
      drawing.expected.startNs - interval.from.expected.ended.timeNs > REFRESH_NS / 4;
    gainedNs = isWaypoint(interval.to) ? 0 : Math.max(0, gainNs + (hasWaited ? 0 : gainedNs));
    all.wasNs += period.wasNs;
    all.isNs += period.isNs;
  }
  return all;
}

/** It names the worst of them, and of several that are about as bad, the first. */
function problemOf(pace: Pace, lapses: readonly Lapse[], count: number): SlowerProblem {
  const worst = lapses
    .reduce((worst, one) => one.isNs - one.wasNs > 2 * (worst.isNs - worst.wasNs) ? one : worst);
  const { part, interval: { from, to }, expected, actual, wasNs, isNs } = worst;
  if (isWaypoint(to)) return loopProblem(pace, worst);
  const [last, next] = [from.expected.frames.at(-1), to.expected.frames.at(0)];
  const { index: frame, label } = next ?? last ?? pace.expected.frames.get(0);
  const name = nameFrame(frame, label);
  const what = part === "drawing"
    ? `${name} is slower: drawing it takes`
    : next
    ? `${name} is late: from ${last ? "the frame before" : "the start"} it takes`
    : `the run is slower after ${name}: it goes on for`;
  const share = next
    ? `${formatCount(lapses.length)} of ${plural(count, "frame")} went over. `
    : "";
  const mayBePerson = part === "period" && isMeasured(pace.actual);
  return {
    kind: "slower",
    message: `${capitalise(what)} ${formatDuration(isNs)}, and took ${formatDuration(wasNs)}.`,
    details: [
      share + pace.limitInWords,
      ...mayBePerson ? ['If a person sets the pace, write "pace": "person" in the case.'] : [],
    ],
    frame,
    actualFrame: to.actual.frames.at(0)?.index,
    label,
    part,
    expected,
    actual,
  };
}
