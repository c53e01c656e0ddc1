// Which pixels and which frames a case compares.

import { InputError, quote } from "../basics/errors.ts";
import { suggest } from "../basics/suggest.ts";
import type { Expectations } from "../cases/expectations.ts";
import { labelKey } from "../frames/frame.ts";
import { inRange } from "../frames/frame_range.ts";
import type { List } from "../frames/packed_list.ts";
import { RGB565_BITS } from "../panel/colour.ts";
import type { Display } from "../panel/display.ts";
import type { Rotation } from "../panel/glass.ts";
import { formatRect, Turn } from "../panel/image.ts";

/** For each pixel of the glass, the bits that are compared. Nothing if they all are. */
export function keptBitsOf(
  { masks = [], depth }: Expectations,
  display: Display,
  rotation: Rotation,
  fileName: string,
): Int32Array | undefined {
  if (masks.length === 0 && depth !== "rgb565") return undefined;
  const kept = new Int32Array(display.width * display.height);
  kept.fill(depth === "rgb565" ? RGB565_BITS : -1);
  const turn = new Turn(display, rotation);
  for (const [index, mask] of masks.entries()) {
    if (!turn.contains(mask.x, mask.y)) {
      throw new InputError(
        `${fileName}, masks[${index}]`,
        `${formatRect(mask)} lies outside the ${turn.width}x${turn.height} picture`,
        "Give it in the coordinates of the picture that `render` makes.",
      );
    }
    for (let y = mask.y; y < Math.min(turn.height, mask.y + mask.height); y++) {
      for (let x = mask.x; x < Math.min(turn.width, mask.x + mask.width); x++) {
        kept[turn.indexOf(x, y)] = 0;
      }
    }
  }
  if (kept.some((bits) => bits !== 0)) return kept;
  throw new InputError(
    `${fileName}, masks`,
    "they hide the whole picture",
    "Leave some to compare.",
  );
}

/** Whether a case compares the reference's frame of this index and label. */
export function isSelected({ only }: Expectations, index: number, label: string): boolean {
  return (!only?.frames || inRange(index, only.frames)) &&
    (!only?.labels || only.labels.some((wanted) => labelKey(wanted) === labelKey(label)));
}

/** Refuses a budget or a selection that could never apply, and so could never fail. */
export function checkLabels(
  expectations: Expectations,
  frames: List<{ readonly label: string }>,
  fileName: string,
): void {
  const known = [...new Set(frames.values().map(({ label }) => labelKey(label)))];
  const { budgets, measuredBudgets, only } = expectations;
  const named = [
    ...Object.keys(budgets ?? {}).map((label) => [`budgets.${label}`, label]),
    ...Object.keys(measuredBudgets ?? {}).map((label) => [`measuredBudgets.${label}`, label]),
    ...(only?.labels ?? []).map((label, index) => [`only.labels[${index}]`, label]),
  ];
  for (const [path, label] of named) {
    if (known.includes(labelKey(label))) continue;
    const cause = `no frame has the label ${quote(label)}`;
    throw new InputError(`${fileName}, ${path}`, cause, suggest(label, known));
  }
  if (only && !frames.values().some(({ label }, index) => isSelected(expectations, index, label))) {
    const remedy = `The golden has frames 0 to ${frames.length - 1}.`;
    throw new InputError(`${fileName}, only`, "it selects no frame", remedy);
  }
}
