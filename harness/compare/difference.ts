// Explains how two pictures differ, and which write is to blame.

import { plural } from "../basics/units.ts";
import { formatCommand, formatWrite } from "../frames/memory_write.ts";
import { BLACK, formatColour, isDrawn } from "../panel/colour.ts";
import { Bounds, formatRect, type Image, Turn, turned } from "../panel/image.ts";
import { diagnose, type Pair } from "./diagnosis.ts";
import type { Difference, Evidence, Problem } from "./outcome.ts";
import type { Still } from "./still.ts";

const MAGENTA = 0xffff00ff | 0;
const MASKED = 0xff503020 | 0;

export function countDifferences({ expected, actual, keptBits }: Pair): number {
  let count = 0;
  for (let index = 0; index < expected.pixels.length; index++) {
    if ((expected.pixels[index] ^ actual.pixels[index]) & (keptBits?.[index] ?? -1)) count++;
  }
  return count;
}

/** The differing pixels in magenta, on the expected picture in dim grey. Masks are blue. */
export function differenceImage({ expected, actual, keptBits }: Pair): Image {
  const pixels = expected.pixels.map((pixel, index) => {
    const kept = keptBits?.[index] ?? -1;
    if (kept === 0) return MASKED;
    if ((pixel ^ actual.pixels[index]) & kept) return MAGENTA;
    const sum = isDrawn(pixel) ? (pixel & 0xff) + (pixel >> 8 & 0xff) + (pixel >> 16 & 0xff) : 0;
    return BLACK | (sum / 7 | 0) * 0x010101;
  });
  return { width: expected.width, height: expected.height, pixels };
}

/** A problem, with the pictures that show it. */
export interface Explained {
  readonly problem: Problem;
  readonly evidence?: Evidence;
}

/** A difference in figures, in sentences and in pictures. */
export interface Explanation {
  readonly difference: Omit<Difference, "laterFrames">;
  /** Such as `12 pixels in 9x4 at 30,40`. */
  readonly extent: string;
  readonly details: readonly string[];
  readonly evidence: Evidence;
}

/** Both are turned alike, so that a wrong rotation looks wrong. */
function uprightPair(expected: Still, actual: Still, keptBits?: Int32Array): Pair {
  const upright = (pixels: Int32Array): Image => turned({ ...expected, pixels }, expected.rotation);
  return {
    expected: upright(expected.pixels),
    actual: upright(actual.pixels),
    keptBits: keptBits && upright(keptBits).pixels,
  };
}

export function evidenceOf(
  expected: Still,
  actual: Still,
  keptBits: Int32Array | undefined,
  expectedFrame: number,
): Evidence {
  const pair = uprightPair(expected, actual, keptBits);
  const shown = {
    expectedFrame,
    expectedBytes: expected.bytes,
    actualFrame: actual.frame,
    actualBytes: actual.bytes,
  };
  return { expected: pair.expected, actual: pair.actual, difference: differenceImage(pair), shown };
}

export function formatExtent({ pixels, bounds }: Pick<Difference, "pixels" | "bounds">): string {
  return `${plural(pixels, "pixel")} ${pixels > 1 ? "in" : "at"} ${formatRect(bounds)}`;
}

/** Explains how two stills differ, or returns nothing if they do not. */
export function explain(
  expected: Still,
  actual: Still,
  keptBits: Int32Array | undefined,
  knownDiagnosis?: string,
): Explanation | undefined {
  const found = locate(expected, actual, keptBits);
  if (!found) return undefined;
  const { pixels, bounds, first: { x, y, index } } = found;
  const diagnosis = knownDiagnosis ?? diagnose(uprightPair(expected, actual, keptBits));
  const [wanted, shown] = [expected.pixels[index], actual.pixels[index]].map(formatColour);
  const { blame, write, lostWrite } = blameOnMode(expected, actual, index) ??
    blameOnWrite(expected, actual, index);
  const firstWrongPixel = { x, y, expected: wanted, actual: shown, write, lostWrite };
  return {
    difference: { pixels, bounds, diagnosis, firstWrongPixel },
    extent: formatExtent(found),
    details: [
      ...diagnosis ? [diagnosis] : [],
      `The first wrong pixel is ${x},${y}: expected ${wanted}, actual ${shown}.`,
      blame,
    ],
    evidence: evidenceOf(expected, actual, keptBits, expected.frame),
  };
}

type Blame =
  & { readonly blame: string }
  & Pick<Difference["firstWrongPixel"], "write" | "lostWrite">;

/** Nothing, unless the two sides show their memory in different ways and that is all. */
function blameOnMode(expected: Still, actual: Still, index: number): Blame | undefined {
  const [shownBefore, shownNow] = [expected.originOf(index), actual.originOf(index)];
  if (shownBefore && shownNow && shownBefore.stored !== shownNow.stored) return undefined;
  for (const name of new Set([...expected.modes.keys(), ...actual.modes.keys()])) {
    const [mine, theirs] = [expected.modes.get(name), actual.modes.get(name)];
    if (mine?.value === theirs?.value) continue;
    const isGone = mine?.command && (!theirs?.command || (mine.isFresh && !theirs.isFresh));
    const cause = "No write is to blame:";
    if (isGone) {
      return { blame: `${cause} the golden sends ${formatCommand(mine.command!)}, which is gone.` };
    }
    if (theirs?.command) {
      return { blame: `${cause} ${formatCommand(theirs.command)} changed how memory is shown.` };
    }
  }
  return undefined;
}

function blameOnWrite(expected: Still, actual: Still, index: number): Blame {
  if (isLost(expected, actual, index)) {
    const lostWrite = expected.originOf(index)!.write;
    const blame = `The golden draws it with ${formatWrite(lostWrite)}, and that write is gone.`;
    return { blame, lostWrite };
  }
  const origin = actual.originOf(index);
  if (!origin) return { blame: "No memory write shows there." };
  const { write, isFresh } = origin;
  const blame = isFresh
    ? `It was drawn by ${formatWrite(write)}.`
    : `This frame left it as ${formatWrite(write)} drew it earlier.`;
  return { blame, write };
}

/** Whether the run merely stopped at a colour that the reference went on to draw over. */
function isLost(expected: Still, actual: Still, index: number): boolean {
  const [mine, theirs] = [expected.originOf(index), actual.originOf(index)];
  if (!mine?.isFresh) return false;
  return !theirs?.isFresh ||
    (mine.covered === actual.pixels[index] && theirs.covered !== expected.pixels[index]);
}

/** The first wrong pixel is the first that the run drew wrong, or else the first that it left out. */
function locate(
  expected: Still,
  actual: Still,
  keptBits: Int32Array | undefined,
):
  | Pick<Difference, "pixels" | "bounds"> & { first: { x: number; y: number; index: number } }
  | undefined {
  const turn = new Turn(expected, expected.rotation);
  const bounds = new Bounds();
  const orderOf = (index: number): number => {
    const [mine, theirs] = [expected.originOf(index), actual.originOf(index)];
    if (isLost(expected, actual, index)) return Number.MAX_SAFE_INTEGER / 2 + mine!.write.command;
    return theirs?.isFresh ? theirs.write.command : Infinity;
  };
  let pixels = 0;
  let first: { x: number; y: number; index: number; order: number } | undefined;
  for (let y = 0; y < turn.height; y++) {
    for (let x = 0; x < turn.width; x++) {
      const index = turn.indexOf(x, y);
      if (!((expected.pixels[index] ^ actual.pixels[index]) & (keptBits?.[index] ?? -1))) continue;
      pixels++;
      bounds.add(x, y);
      const order = orderOf(index);
      if (!first || order < first.order) first = { x, y, index, order };
    }
  }
  return first && { pixels, bounds: bounds.rect!, first };
}

/** Says so if `hash` belongs to another of the reference's frames, and names the nearest. */
export function asOtherFrame(
  hashes: readonly string[],
  hash: string,
  due: number,
): string | undefined {
  const later = hashes.indexOf(hash, due);
  const earlier = hashes.lastIndexOf(hash, due);
  const index = later >= 0 && (earlier < 0 || later - due <= due - earlier) ? later : earlier;
  if (index < 0 || index === due) return undefined;
  return `It equals ${index < due ? "an earlier" : "a later"} frame of the golden, frame ${index}.`;
}
