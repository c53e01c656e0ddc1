// Words a flash or a lost colour, and finds the moment that shows it.

import { formatDuration, formatMoment, plural } from "../../basics/units.ts";
import { formatWrite } from "../../frames/memory_write.ts";
import { formatColour } from "../../panel/colour.ts";
import { Bounds, Turn } from "../../panel/image.ts";
import type { Interval } from "../align/intervals.ts";
import { evidenceOf, type Explained, formatExtent } from "../difference.ts";
import { frameProblems } from "../frame_problems.ts";
import { capitalise, nameFrame } from "../outcome.ts";
import { isWaypoint } from "../loop/waypoints.ts";
import type { Run } from "../run.ts";
import { stillAt } from "../still.ts";
import type { Pace } from "../timing/pace.ts";
import { REFRESH_NS } from "../visibility.ts";
import { lookBetweenFrames, type StrayColours } from "./between_frames.ts";
import { StayReader } from "./stay_reader.ts";
import { STEP_BYTES } from "./stretch_comparer.ts";

const IN_GLIMPSES = "No one pixel shows it for long, but one after another does.";

/** A colour's stay on a pixel. */
interface Stay {
  readonly pixel: number;
  readonly colour: number;
  readonly startNs: number;
  readonly lastedNs: number;
  /** The last count of bytes at which it showed. */
  readonly lastBytes: number;
}

export async function problemsBetweenFrames(
  pace: Pace,
  intervals: readonly Interval[],
): Promise<Explained[]> {
  const { expected, actual } = pace;
  // One list of frames means the very same traffic, in which nothing can have strayed.
  if (expected.frames === actual.frames) return [];
  const { strays, parted } = await lookBetweenFrames(expected, actual, intervals);
  return [
    ...await frameProblems(expected, actual, parted),
    ...await Array.fromAsync(strays, (stray) => strayProblem(expected, actual, stray)),
  ];
}

async function strayProblem(
  expected: Run,
  actual: Run,
  { kind, interval, stretch: ranges, strays: { pixels, firstStay }, later }: StrayColours,
): Promise<Explained> {
  const isFlash = kind === "flash" || kind === "blink";
  const [expectedFrom, actualFrom] = [ranges.expected[0], ranges.actual[0]];
  const [ownRange, otherRange] = isFlash
    ? [ranges.actual, ranges.expected]
    : [ranges.expected, ranges.actual];
  const stay = await stayNumbered(isFlash ? actual : expected, ownRange[0], firstStay);
  const index = stay.pixel;
  const share = (stay.lastBytes - ownRange[0]) / (ownRange[1] - ownRange[0]);
  const otherBytes = Math.round(otherRange[0] + share * (otherRange[1] - otherRange[0]));
  const [expectedBytes, actualBytes] = isFlash
    ? [otherBytes, stay.lastBytes]
    : [stay.lastBytes, otherBytes];
  const before = await stillAt(expected.playback, expectedFrom, expectedBytes);
  const after = await stillAt(actual.playback, actualFrom, actualBytes);

  const turn = new Turn(before, before.rotation);
  const bounds = new Bounds();
  for (const { x, y } of pixels.values().map((pixel) => turn.pointOf(pixel))) bounds.add(x, y);
  const { x, y } = turn.pointOf(index);
  const write = (isFlash ? after : before).originOf(index)?.write;
  const next = interval.to.expected.frames.at(0);
  const { index: frame, label } = next ?? interval.from.expected.frames.at(-1) ??
    expected.frames.get(0);
  const isInLoop = isWaypoint(interval.to);
  const when = `${isInLoop ? "in" : next ? "before" : "after"} ${nameFrame(frame, label)}`;
  const extent = formatExtent({ pixels: pixels.size, bounds: bounds.rect! });
  const details = [
    `At ${formatMoment(stay.startNs)} ${isFlash ? "the run" : "the golden"} shows ${
      formatColour(stay.colour)
    } at ${x},${y}, for ${formatDuration(stay.lastedNs)}.`,
    ...(kind === "flash" || kind === "lost-colour") && stay.lastedNs < REFRESH_NS
      ? [IN_GLIMPSES]
      : [],
    ...write ? [`It was drawn by ${formatWrite(write)}.`] : [],
    ...later > 0 ? [`The like happens at ${plural(later, "later frame")} too.`] : [],
  ];
  const what = {
    flash: "a colour that the golden does not draw there flashes",
    blink: "a colour that the golden covers at once now stays long enough to flicker",
    covered: "a colour that the golden shows most of the time is hardly shown",
    "lost-colour": `a colour that the golden shows for ${
      formatDuration(ranges.lostNs)
    } or more is not drawn`,
  };
  const firstWrongPixel = {
    x,
    y,
    expected: formatColour(isFlash ? before.pixels[index] : stay.colour),
    actual: formatColour(isFlash ? stay.colour : after.pixels[index]),
    ...isFlash ? { write } : { lostWrite: write },
  };
  return {
    problem: {
      kind: isFlash ? "flash" : "lost-colour",
      message: `${capitalise(when)}, ${what[kind]} on ${extent}.`,
      details,
      frame,
      actualFrame: after.frame,
      label,
      difference: {
        pixels: pixels.size,
        bounds: bounds.rect!,
        laterFrames: later,
        firstWrongPixel,
      },
    },
    evidence: evidenceOf(before, after, expected.keptBits, frame),
  };
}

async function stayNumbered(run: Run, from: number, wanted: number): Promise<Stay> {
  await using reader = new StayReader(run);
  let stay: Stay | undefined;
  await reader.begin(from, (pixel, colour, lastedNs) => {
    if (reader.stays !== wanted) return;
    const { nowNs, bytesBefore: lastBytes } = reader;
    stay = { pixel, colour, startNs: nowNs - lastedNs, lastedNs, lastBytes };
  });
  for (let to = from; !stay && to < run.end.bytes;) await reader.player.playTo(to += STEP_BYTES);
  return stay!;
}
