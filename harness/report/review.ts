// What changed between two states of a project's cases, as plain data.

import type { Rect } from "../basics/rect.ts";
import type { AlignedFrame, Totals } from "../compare/outcome.ts";
import type { Cost } from "../frames/frame.ts";
import type { Image } from "../panel/image.ts";

/** One frame of one case that was changed, added or removed. */
export interface FrameChange {
  readonly case: string;
  readonly status: Exclude<AlignedFrame["status"], "kept">;
  readonly label: string;
  /** Its number before and after. */
  readonly before?: number;
  readonly after?: number;
  /** The hashes of both pictures. Frames with the same key are one change of a screen. */
  readonly key: string;
  readonly costBefore?: Cost;
  readonly costAfter?: Cost;
}

/** How two pictures of one size differ. */
export interface PixelChange {
  readonly pixels: number;
  readonly bounds: Rect;
  /** The colour before and after that the most pixels share. */
  readonly commonest: readonly [string, string];
  /** How many pixels no swap of one colour for another explains. */
  readonly redrawn: number;
}

export function isRecolouring({ pixels, redrawn }: PixelChange): boolean {
  return 2 * redrawn < pixels;
}

/** How a screen looks on each side that has it. */
export interface ScreenFacts {
  readonly before?: Omit<Image, "pixels">;
  readonly after?: Omit<Image, "pixels">;
  /** Given where both sides have it at one size. */
  readonly change?: PixelChange;
}

/** A screen that was changed, added or removed, and every frame that shows it. */
export interface ScreenChange extends ScreenFacts {
  readonly frames: readonly FrameChange[];
}

/** Screens that changed in a like way. */
export interface ChangeGroup {
  readonly title: string;
  readonly screens: readonly ScreenChange[];
}

export interface CaseReview {
  readonly name: string;
  readonly status: "changed" | "added" | "removed" | "renamed" | "unreadable";
  readonly frames: readonly FrameChange[];
  readonly before?: Totals;
  readonly after?: Totals;
  /** What changed beside the frames, and what could not be read. */
  readonly notes: readonly string[];
  /** The lines of its file that went and came, each after a - or a +. */
  readonly edits: readonly string[];
}

export interface Review {
  /** What the earlier state is called. */
  readonly base: string;
  /** Those that differ in any way. */
  readonly cases: readonly CaseReview[];
  /** As a case's `edits`, for the project's defaults. */
  readonly edits: readonly string[];
  readonly groups: readonly ChangeGroup[];
}

/** The page draws the pictures from the traces, which are far smaller than they are. */
export interface ReviewPageData<File = string> extends Review {
  /** By case, in base64. Those that would make the page too large are absent. */
  readonly traces: readonly (readonly [string, { before?: File; after?: File }])[];
}
