// Tells why a run shows no more of the reference's frames: it was stopped, hung, or sent garbage.

import { formatDuration, formatMoment } from "../basics/units.ts";
import type { Alignment } from "./align/alignment.ts";
import { intervalsOf } from "./align/intervals.ts";
import type { Showing } from "./align/showings.ts";
import { isPartOf } from "./between/between_frames.ts";
import type { ByteRange } from "./between/stretch_comparer.ts";
import { explain } from "./difference.ts";
import { nameFrame, type Problem } from "./outcome.ts";
import { Player } from "./player.ts";
import { isMeasured, type Run } from "./run.ts";
import { stillAt } from "./still.ts";
import type { Pace } from "./timing/pace.ts";

/** Another drawing order may send this many times the reference's bytes for a frame. */
const MAX_BYTES_RATIO = 2;
const MIN_STRANGE_COMMANDS = 3;
const MIN_STRANGE_SHARE = 0.5;

const GARBAGE_CAUSE =
  "From there on, most commands are none that the panel has. One stray clock edge does that where CS never rises.";

export interface EarlyEnd {
  /** It was stopped before the reference's end, and had done nothing wrong. */
  readonly stopsEarly?: boolean;
  readonly problem?: Problem;
}

export function isFinished({ doubt }: Showing): boolean {
  return doubt !== "unfinished";
}

/** Nothing, if the cause is that it drew other pictures. `due` are the frames that never came. */
export async function judgeEarlyEnd(
  { expected, actual, matches, rest }: Alignment,
  due: readonly Showing[],
  pace: Pace,
): Promise<EarlyEnd | undefined> {
  const match = matches.at(-1)!;
  const [{ frames: [{ index: frame, label }], followsFreeStretch, ended }] = due;
  const name = nameFrame(frame, label);
  const garbledNs = await garbledSince(actual.run, match.actualAt.bytes, expected.run);
  if (garbledNs !== undefined) {
    const when = formatMoment(garbledNs);
    const message = `At ${when} the traffic turns to garbage, and ${name} never comes.`;
    return { problem: { kind: "garbled", message, details: [GARBAGE_CAUSE], frame, label } };
  }

  const [last, ...earlier] = rest.actual.toReversed();
  const isDrawing = last !== undefined && !isFinished(last);
  if (followsFreeStretch) return !last || isDrawing ? { stopsEarly: true } : undefined;
  const { wasNs: dueNs, isNs: waitedNs } = pace.withoutWaiting(
    match,
    ended.timeNs,
    actual.run.end.resumedNs,
  );
  // A run that is slow throughout has not hung if it is no slower here.
  const slowest = intervalsOf(matches).reduce((most, { from, to }) => {
    const { wasNs, isNs } = pace.periodOf(from, to);
    return isNs > pace.allowedNs(wasNs) ? Math.max(most, isNs / wasNs) : most;
  }, 1);
  const isOverdue = waitedNs > pace.allowedNs(dueNs * slowest);
  if (last) {
    // What it drew last must be a right start on the frame that was due.
    const isHalfDrawn = isDrawing || (isOverdue && due.length > 1);
    const mine: ByteRange = [match.expected.ended.bytes, ended.bytes];
    const theirs: ByteRange = [match.actual.lastSeen.bytes, actual.run.end.bytes];
    const isRight = isHalfDrawn && earlier.every(({ doubt }) => doubt) &&
      theirs[1] - theirs[0] <= MAX_BYTES_RATIO * (mine[1] - mine[0]) &&
      await isPartOf([actual.run, theirs], [expected.run, mine], 0);
    if (!isRight) return undefined;
  }
  if (!isOverdue) return { stopsEarly: true };

  const since = formatMoment((last ?? match.actual).firstSeen.timeNs);
  const message = isDrawing
    ? `It is still drawing ${name} when it ends.`
    : `The screen stops changing at ${since}, and ${name} never comes.`;
  const what = isMeasured(actual.run) ? "capture" : "run";
  const details = [
    `The golden shows it after ${formatDuration(dueNs)}. ` +
    `This ${what} goes on for ${formatDuration(waitedNs)} without it.`,
  ];
  if (!last) {
    const wanted = await stillAt(expected.run.playback, match.expected.ended.bytes, ended.bytes);
    const shown = await stillAt(actual.run.playback, match.actualAt.bytes, actual.run.end.bytes);
    details.push(...explain(wanted, shown, expected.run.keptBits)?.details.slice(-2) ?? []);
  }
  return { problem: { kind: "quiet", message, details, frame, label } };
}

/** The time after `bytes` from which a run's commands are mostly unknown to panel and reference. */
async function garbledSince(
  { playback, end }: Run,
  bytes: number,
  reference: Run,
): Promise<number | undefined> {
  if (bytes >= end.bytes) return undefined;
  await using player = new Player(playback);
  await player.playTo(bytes);
  const known = playback.setup.display.controller.commands;
  let sinceNs: number | undefined;
  let [all, strange] = [0, 0];
  player.decoder.observe({
    command({ opcode, startNs }): void {
      if (opcode >= 0 && !known.has(opcode) && !reference.settings.has(opcode)) {
        sinceNs ??= startNs;
        strange++;
      }
      if (sinceNs !== undefined) all++;
    },
  });
  await player.playTo(Infinity);
  return strange >= Math.max(MIN_STRANGE_COMMANDS, MIN_STRANGE_SHARE * all) ? sinceNs : undefined;
}
