import { formatCount, plural } from "../basics/units.ts";
import { formatWrite, type MemoryWrite } from "../frames/memory_write.ts";
import { BLACK, formatColour, isDrawn } from "../panel/colour.ts";
import { Bounds, formatRect, type Image, Turn, turned } from "../panel/image.ts";
import { diagnose, type Pair } from "./diagnosis.ts";
import type { Difference, Evidence } from "./outcome.ts";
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

/** A difference in figures, in sentences and in pictures. */
export interface Explanation {
  readonly difference: Difference;
  /** Such as `12 pixels in 9x4 at 30,40`. */
  readonly extent: string;
  readonly details: readonly string[];
  readonly evidence: Evidence;
}

/** Explains how two stills differ, or returns nothing if they do not. */
export function explain(
  expected: Still,
  actual: Still,
  keptBits: Int32Array | undefined,
  laterFrames: number,
  knownDiagnosis?: string,
): Explanation | undefined {
  // Both are turned alike, so that a wrong rotation looks wrong.
  const upright = (pixels: Int32Array): Image => turned({ ...expected, pixels }, expected.rotation);
  const pair = {
    expected: upright(expected.pixels),
    actual: upright(actual.pixels),
    keptBits: keptBits && upright(keptBits).pixels,
  };
  const found = locate(expected, actual, keptBits);
  if (!found) return undefined;
  const difference = { ...found, laterFrames, diagnosis: knownDiagnosis ?? diagnose(pair) };
  return {
    difference,
    extent: `${plural(found.pixels, "pixel")} ${found.pixels > 1 ? "in" : "at"} ${
      formatRect(found.bounds)
    }`,
    details: detailsOf(difference, actual),
    evidence: {
      expected: pair.expected,
      actual: pair.actual,
      difference: differenceImage(pair),
      shown: {
        expectedFrame: expected.frame,
        actualFrame: actual.frame,
        actualBytes: actual.bytes,
      },
    },
  };
}

/** The first wrong pixel is the one drawn first in this frame, or else the first in reading order. */
function locate(
  expected: Still,
  actual: Still,
  keptBits: Int32Array | undefined,
): Pick<Difference, "pixels" | "bounds" | "firstWrongPixel"> | undefined {
  const turn = new Turn(expected, expected.rotation);
  const bounds = new Bounds();
  let pixels = 0;
  let first: { x: number; y: number; index: number; order: number } | undefined;
  for (let y = 0; y < turn.height; y++) {
    for (let x = 0; x < turn.width; x++) {
      const index = turn.indexOf(x, y);
      if (!((expected.pixels[index] ^ actual.pixels[index]) & (keptBits?.[index] ?? -1))) continue;
      pixels++;
      bounds.add(x, y);
      const write = actual.writes[index];
      const order = write && isFresh(write, actual) ? write.command : Infinity;
      if (!first || order < first.order) first = { x, y, index, order };
    }
  }
  if (!first) return undefined;
  const { x, y, index } = first;
  const colours = {
    expected: formatColour(expected.pixels[index]),
    actual: formatColour(actual.pixels[index]),
  };
  const firstWrongPixel = { x, y, ...colours, write: actual.writes[index] };
  return { pixels, bounds: bounds.rect!, firstWrongPixel };
}

function isFresh(write: MemoryWrite, { frame, sinceNs }: Still): boolean {
  return sinceNs === undefined ? write.frame === frame : (write.timeNs ?? Infinity) >= sinceNs;
}

function detailsOf(
  { diagnosis, laterFrames, firstWrongPixel }: Difference,
  still: Still,
): string[] {
  const { x, y, expected, actual, write } = firstWrongPixel;
  const origin = !write
    ? "No memory write shows there."
    : isFresh(write, still)
    ? `It was drawn by ${formatWrite(write)}.`
    : `This frame left it as ${formatWrite(write)} drew it earlier.`;
  return [
    ...diagnosis ? [diagnosis] : [],
    `The first wrong pixel is ${x},${y}: expected ${expected}, actual ${actual}.`,
    origin,
    laterFrames === 0
      ? "No later frame differs."
      : `${formatCount(laterFrames)} later ${
        laterFrames === 1 ? "frame differs" : "frames differ"
      } too.`,
  ];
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
  if (index < 0) return undefined;
  return `It equals ${index < due ? "an earlier" : "a later"} frame of the golden, frame ${index}.`;
}
