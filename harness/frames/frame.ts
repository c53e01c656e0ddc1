/** What the glass showed at a frame boundary, and what it took to draw. */
export interface Frame {
  /** Counted from 0. */
  readonly index: number;
  /** The name that its mark gave it, or `frame`. */
  readonly label: string;
  /** Of the whole glass, as 16 hexadecimal digits. */
  readonly hash: string;
  /** The end of the frame before. */
  readonly startNs: number;
  /** Its mark, or the end of its last byte. */
  readonly endNs: number;
  /** Commands and data sent in it. */
  readonly bytes: number;
  /** Commands begun in it. */
  readonly commands: number;
  /** Time spent in a hold before its first byte. */
  readonly holdBeforeNs: number;
  /** Time spent in holds after its first byte. */
  readonly holdWithinNs: number;
}

/** A tone that started during a frame. */
export interface Tone {
  /** The frame's index. */
  readonly frame: number;
  /** 0 is silence. */
  readonly hz: number;
}

/** A frame's whole time, less the holds of each kind that `reference` has too. */
export function frameTimeNs(frame: Frame, reference: Frame = frame): number {
  return frame.endNs - frame.startNs -
    (reference.holdBeforeNs > 0 ? frame.holdBeforeNs : 0) -
    (reference.holdWithinNs > 0 ? frame.holdWithinNs : 0);
}

/** Labels are the same in any letter case. */
export function labelKey(label: string): string {
  return label.toLowerCase();
}

/** Frames by label, in the order in which the labels first occur. */
export function groupByLabel<T extends { readonly label: string }>(
  frames: readonly T[],
): Map<string, T[]> {
  return Map.groupBy(frames, (frame) => labelKey(frame.label));
}

/** The smallest value that 95% of them do not exceed. */
export function percentile95(values: readonly number[]): number {
  return Float64Array.from(values).sort()[Math.ceil(values.length * 95 / 100) - 1];
}
