// Words the frames that were changed, added and removed, and explains the first of each.

import { formatCount, formatDuration, formatMoment, NS_PER_MS, plural } from "../basics/units.ts";
import { type Frame, labelKey } from "../frames/frame.ts";
import type { List } from "../frames/packed_list.ts";
import type { Row } from "./align/rows.ts";
import { comparesLabels, isFrame } from "./align/showings.ts";
import {
  asOtherFrame,
  countDifferences,
  explain,
  type Explained,
  type Explanation,
} from "./difference.ts";
import { capitalise, nameFrame, type Problem } from "./outcome.ts";
import { onEachChange, onKeptBits, Player } from "./player.ts";
import { framesWithin, isMeasured, type Run } from "./run.ts";
import { stillAt } from "./still.ts";

const MAX_RANGES_LISTED = 100;
/** What `millis()` and its like count in. */
const CLOCK_STEP_NS = NS_PER_MS;

/** Frames are numbered as the golden has them, but for those that only the run has. */
function framesOf({ expected, actual }: Row): List<Frame> {
  return (expected ?? actual)!.frames;
}

function isRelabelled({ expected, actual }: Row): boolean {
  return expected?.hash === actual?.hash;
}

/** One problem for each kind of row that fails, in the order of their first rows. */
export async function frameProblems(
  expected: Run,
  actual: Run,
  rows: readonly Row[],
): Promise<Explained[]> {
  const failing = rows.filter((row) => row.status !== "kept" && !isRelabelled(row));
  const explained: Explained[] = [];
  for (const some of Map.groupBy(failing, ({ status }) => status).values()) {
    const isAfterLast = !some[0].expected &&
      some[0].match.expected.frames.at(-1)?.index === expected.frames.length - 1;
    const hints = explained.length === 0 && !isAfterLast ? clockHints(actual, some[0]) : [];
    // Only the first pictures are saved.
    const wantsPictures = explained.every(({ evidence }) => !evidence);
    const { problem, evidence } = await explainRows(expected, actual, some, wantsPictures);
    explained.push({ problem: { ...problem, details: [...problem.details!, ...hints] }, evidence });
  }
  const relabelled = comparesLabels(expected, actual) &&
    rows.find((row) =>
      isRelabelled(row) && row.expected!.label !== row.actual!.label &&
      row.expected!.frames.length * row.actual!.frames.length > 0
    );
  return relabelled ? [...explained, { problem: labelProblem(relabelled) }] : explained;
}

/** The traffic cannot say whether a picture is wrong, or right for another reading of the clock. */
function clockHints(run: Run, { match: { expected, actual }, reason }: Row): string[] {
  const [wasNs, isNs] = [expected.left.resumedNs, actual.left.resumedNs];
  const isShifted = Math.abs(isNs - wasNs) >= CLOCK_STEP_NS && isFrame(expected) && isFrame(actual);
  if (reason || !isShifted || isMeasured(run)) return [];
  return [
    `It is drawn ${formatDuration(Math.abs(isNs - wasNs))} ${isNs < wasNs ? "sooner" : "later"} ` +
    "than in the golden. If the picture is worked out from the clock, that explains it: " +
    "accept it with `spiglass update`, or mask what moves.",
  ];
}

function labelProblem({ expected, actual }: Row): Problem {
  const [{ index: frame, label }, now] = [expected!, actual!].map(({ frames, label }) =>
    frames.values().find((one) => labelKey(one.label) === label) ?? frames.at(0)!
  );
  const message = `${capitalise(nameFrame(frame, label))} has the same picture, but its label is ` +
    `now ${now.label}.`;
  return { kind: "label", message, frame, actualFrame: now.index, label };
}

async function explainRows(
  expected: Run,
  actual: Run,
  rows: readonly Row[],
  wantsPictures: boolean,
): Promise<Explained> {
  const [{ status, match, expected: mine, actual: theirs, reason }] = rows;
  const count = rows.reduce((sum, row) => sum + framesOf(row).length, 0);
  // What an added frame is set against is the frame that was due, or else the last one.
  const lastIndex = match.expected.frames.at(-1)?.index ??
    framesWithin(expected, match.expected.ended.bytes - 1) - 1;
  const { index: frame, label } = mine?.frames.at(0) ?? expected.frames.get(lastIndex + 1) ??
    expected.frames.get(lastIndex);
  const explanation = wantsPictures || status === "changed"
    ? await differenceAt(expected, actual, rows[0], frame)
    : undefined;
  const ownFrame = theirs?.frames.at(0);
  const actualFrame = ownFrame?.index ?? explanation?.evidence.shown.actualFrame;
  const evidence = explanation &&
    {
      ...explanation.evidence,
      shown: { ...explanation.evidence.shown, actualFrame: actualFrame! },
    };
  const name = nameFrame(frame, label);
  const list = count > 1
    ? [`${capitalise(status)}: ${plural(count, "frame")}, ${listFrames(rows)}.`]
    : [];
  const place = { frame, actualFrame, label };
  if (status === "changed") {
    const problem: Problem = {
      kind: "picture",
      message: `${capitalise(name)} differs: ${
        explanation?.extent ?? "it comes at another moment"
      }.`,
      details: [
        ...explanation?.details ?? [],
        ...list.length > 0 ? list : ["No other frame is changed."],
        ...reason ? [reason] : [],
      ],
      ...place,
      difference: explanation && { ...explanation.difference, laterFrames: count - 1 },
    };
    return { problem, evidence };
  }
  const own = ownFrame && `the run's ${nameFrame(ownFrame.index, ownFrame.label)}`;
  const first = isMeasured(actual) && theirs ? `at ${formatMoment(theirs.firstSeen.timeNs)}` : own;
  const message = status === "removed"
    ? `${plural(count, "frame")} missing${count > 1 ? `, from ${name} on` : `: ${name}`}.`
    : `${plural(count, "extra frame")}, ${count > 1 ? "the first " : ""}${
      frame > lastIndex ? "before" : "after"
    } ${name}: ${first}.`;
  const kind = status === "removed" ? "missing-frame" : "extra-frame";
  const details = [...reason ? [reason] : [], ...list];
  return { problem: { kind, message, details, ...place }, evidence };
}

/** Plays both sides up to the row, and sets the run's picture against the reference's `frame`. */
async function differenceAt(
  expected: Run,
  actual: Run,
  row: Row,
  frame: number,
): Promise<Explanation | undefined> {
  const { status, match, expected: mine, actual: theirs, actualBytes, reason } = row;
  const expectedBytes = mine?.ended.bytes ?? expected.readings.get(frame).bytes;
  const since = reason && status !== "changed" ? 0 : match.actualAt.bytes;
  const bytes =
    theirs && (status === "added" || theirs.doubt !== "unfinished" || actualBytes === undefined)
      ? theirs.ended.bytes
      : status === "changed"
      ? await nearestMoment(expected, actual, row, actualBytes!)
      : actual.readings.at(framesWithin(actual, match.actualAt.bytes))?.bytes ?? since;
  return explain(
    { ...await stillAt(expected.playback, match.expected.ended.bytes, expectedBytes), frame },
    await stillAt(actual.playback, since, bytes),
    expected.keptBits,
    theirs && asOtherFrame(Array.from(expected.compared, ({ hash }) => hash), theirs.hash, frame),
  );
}

/** Such as `4-7 (play), 12 (over)`. */
function listFrames(rows: readonly Row[]): string {
  const ranges: { first: number; last: number; label: string }[] = [];
  for (const { index, label } of rows.values().flatMap(framesOf)) {
    const range = ranges.at(-1);
    if (range?.label === label && range.last === index - 1) range.last = index;
    else ranges.push({ first: index, last: index, label });
  }
  const listed = ranges.slice(0, MAX_RANGES_LISTED)
    .map(({ first, last, label }) => `${first}${last > first ? `-${last}` : ""} (${label})`);
  const more = ranges.slice(MAX_RANGES_LISTED).reduce(
    (sum, { first, last }) => sum + last - first + 1,
    0,
  );
  return `${listed.join(", ")}${
    more > 0 ? ` and ${formatCount(more)} more, which --json lists` : ""
  }`;
}

/**
 * The moment that most likely ends the run's try at a frame. It must resemble the picture, and have
 * about as much drawn as the reference has: else the moment after an erase would win.
 */
async function nearestMoment(
  expected: Run,
  actual: Run,
  { match, expected: due }: Row,
  likelyBytes: number,
): Promise<number> {
  const { keptBits } = expected;
  await using reference = new Player(expected.playback);
  await using run = new Player(actual.playback);
  await reference.playTo(match.expected.ended.bytes);
  await run.playTo(match.actualAt.bytes);
  const [wanted, shown] = [reference.decoder.glass, run.decoder.glass];
  let undrawn = 0;
  wanted.listener = onKeptBits(() => undrawn++, keptBits);
  onEachChange(reference.decoder, () => {});
  await reference.playTo(due!.ended.bytes);

  let distance = countDifferences({ expected: wanted, actual: shown, keptBits });
  shown.listener = onKeptBits((index, before, after) => {
    const colour = wanted.pixels[index] & (keptBits?.[index] ?? -1);
    distance += Number(before === colour) - Number(after === colour);
    undrawn--;
  }, keptBits);
  let best = { bytes: likelyBytes, score: Infinity, distance };
  onEachChange(run.decoder, () => {
    const score = distance + Math.abs(undrawn);
    const isNearer = score < best.score || (score === best.score && distance <= best.distance);
    if (distance > 0 && isNearer) best = { bytes: run.bytes, score, distance };
  });
  await run.playTo(2 * likelyBytes - match.actualAt.bytes);
  return best.bytes;
}
