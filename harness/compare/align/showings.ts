// Lays a run out as the pictures that it shows, one after another.

import { NS_PER_MS, NS_PER_S } from "../../basics/units.ts";
import { type Frame, labelKey } from "../../frames/frame.ts";
import { type List, ListRange } from "../../frames/packed_list.ts";
import { type Reading, readingBetween } from "../meter.ts";
import { isMeasured, type Run } from "../run.ts";
import type { Entry } from "./pairing.ts";

/** A shorter pause in the midst of longer drawing is arithmetic, which a refactor may move. */
const MAX_INCIDENTAL_PAUSE_NS = 5 * NS_PER_MS;
/** The pairing gives up any number of doubtful frames before it gives up one other. */
const DOUBTFUL_WEIGHT = 1 / 1024;

/** Drawing that goes on for this long with no frame's end may be a loop. */
export const MIN_LOOP_NS = NS_PER_S;

/** Why a frame may be absent from a run that shows the same. */
export type Doubt = "empty" | "incidental" | "unfinished";

/** A stretch in which the screen shows one picture, though it may erase and redraw it. */
export interface Showing extends Entry {
  readonly hash: string;
  /** Equal neighbours are one showing. There are none where the run only passes through it. */
  readonly frames: List<Frame>;
  /** The name that a mark or a step gave it. */
  readonly label?: string;
  readonly doubt?: Doubt;
  /** Where its first frame ended, and where the work on the next picture began. */
  readonly ended: Reading;
  readonly left: Reading;
  /** The first and the last moment at which it is known to be on the screen. */
  readonly firstSeen: Reading;
  readonly lastSeen: Reading;
}

export function isFrame({ frames }: Showing): boolean {
  return frames.length > 0;
}

/** The start or the end of a run, as something to match. */
export function edgeAt(reading: Reading): Showing {
  return passing("", reading);
}

export function isEdge({ hash }: Showing): boolean {
  return hash === "";
}

/** A cut frame that is very long, or has most of its run's bytes, is a loop that never pauses. */
export function isLoop({ readings, start }: Run, { doubt, ended, frames }: Showing): boolean {
  if (doubt !== "unfinished") return false;
  const began = readings.get(frames.at(0)!.index - 1) ?? start;
  return ended.bytes > 2 * began.bytes || ended.timeNs - began.resumedNs >= MIN_LOOP_NS;
}

export function shownNs({ firstSeen, lastSeen }: Showing): number {
  return lastSeen.resumedNs - firstSeen.timeNs;
}

/** A picture that the run passes through. */
export function passing(hash: string, firstSeen: Reading, lastSeen: Reading = firstSeen): Showing {
  return {
    key: hash,
    weight: 0,
    hash,
    frames: [],
    ended: firstSeen,
    left: lastSeen,
    firstSeen,
    lastSeen,
  };
}

/** A capture's marks have no labels, and nothing names its screens. */
export function comparesLabels(expected: Run, actual: Run): boolean {
  return expected.hasMarks === actual.hasMarks && !isMeasured(expected) && !isMeasured(actual);
}

export interface Layout {
  readonly hasLabels: boolean;
  /** It may have been stopped in the middle of a frame. */
  readonly isCutOff: boolean;
  /** Which frames are compared. All of them, if this is absent. */
  readonly selects?: (frame: Frame) => boolean;
}

export function showingsOf(run: Run, { hasLabels, isCutOff, selects }: Layout): Showing[] {
  const groups: Group[] = [];
  let isAfterGap = false;
  for (const frame of run.frames) {
    if (selects && !selects(frame)) {
      isAfterGap = true;
      continue;
    }
    const isLabelled = hasLabels && (frame.endedBy === "mark" || frame.endedBy === "name");
    const label = isLabelled ? labelKey(frame.label) : undefined;
    const { hash } = run.compared === run.frames ? frame : run.compared.at(frame.index)!;
    const group = groups.at(-1);
    if (group?.hash === hash && !isAfterGap && (group.label ?? label) === (label ?? group.label)) {
      group.length++;
      group.label ??= label;
    } else {
      groups.push({ start: frame.index, length: 1, hash, label, followsFreeStretch: isAfterGap });
    }
    isAfterGap = false;
  }
  return groups.map((group) => showingOf(run, group, isCutOff));
}

interface Group {
  readonly start: number;
  length: number;
  readonly hash: string;
  label?: string;
  readonly followsFreeStretch: boolean;
}

function showingOf(run: Run, group: Group, isCutOff: boolean): Showing {
  const { start, length, hash, label, followsFreeStretch } = group;
  const frames = new ListRange(run.frames, start, length);
  const ended = run.readings.get(start);
  const last = start + length - 1;
  // Most showings are one frame, and then one reading serves for both ends.
  const left = afterIdling(run, last, length > 1 ? run.readings.get(last) : ended);
  const doubt = doubtOf(run, frames, left.resumedNs - ended.timeNs, isCutOff);
  return {
    // A joined string is flat, and so takes less memory than a concatenation.
    key: label !== undefined && run.hasMarks ? [hash, label].join(" ") : hash,
    weight: doubt ? DOUBTFUL_WEIGHT : 1,
    hash,
    frames,
    ended,
    left,
    firstSeen: ended,
    lastSeen: left,
    label,
    doubt,
    followsFreeStretch,
  };
}

/** The place after a frame and the turns that left its picture as it was. */
function afterIdling({ frames, readings, end }: Run, index: number, ended: Reading): Reading {
  const next = frames.at(index + 1);
  if (!next) return end;
  if (!next.idle?.bytes) return ended;
  const reading = readingBetween(ended, readings.get(index + 1), ended.bytes + next.idle.bytes);
  return { ...reading, resumedNs: next.startNs + next.idle.timeNs };
}

function doubtOf(
  run: Run,
  frames: List<Frame>,
  stayedNs: number,
  isCutOff: boolean,
): Doubt | undefined {
  const [frame] = frames;
  if (frame.index < run.emptyFrames && !run.playback.setup.lateStart) return "empty";
  if (frames.length > 1) return undefined;
  if (frame.endedBy === "end" && isCutOff) return "unfinished";
  const drawnNs = frame.endNs - frame.startNs - (frame.idle?.timeNs ?? 0);
  const isIncidental = frame.endedBy === "pause" && frame.index < run.frames.length - 1 &&
    stayedNs < Math.min(MAX_INCIDENTAL_PAUSE_NS, drawnNs / 2);
  return isIncidental ? "incidental" : undefined;
}
