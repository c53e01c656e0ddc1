// A frame, and the time that it took.

/** A time for which the bus idled, as part of a frame. */
export interface Hold {
  /** While the panel was asleep or off, or else before the frame's first byte, or after it. */
  readonly place: "dark" | "before" | "within";
  /** How long. */
  readonly ns: number;
}

export const NO_HOLDS: readonly Hold[] = Object.freeze([]);

/** What ended a frame: a mark, a screen's name, something that its rule asks for, or the end. */
export type FrameEnd = "mark" | "name" | "pause" | "tick" | "serial" | "clear" | "write" | "end";

/** An amount of traffic, and the time that it took. */
export interface Cost {
  /** In nanoseconds. */
  readonly timeNs: number;
  /** Commands and data. */
  readonly bytes: number;
}

/** What the glass showed at a frame boundary, and what it took to draw. */
export interface Frame {
  /** Counted from 0. */
  readonly index: number;
  /** The name that its mark or a step of the case gave it, or `frame`. */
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
  /** The times in it for which the bus idled for the hold time or longer. */
  readonly holds: readonly Hold[];
  /** What ended it. */
  readonly endedBy?: FrameEnd;
  /** The part of it, at its start, that went in waiting or in turns that changed nothing. */
  readonly idle?: Cost;
  /** The most that any one later turn took which left this picture as it was. */
  readonly worstIdleTurn?: Cost;
}

/** A tone that started during a frame. */
export interface Tone {
  /** The frame's index. */
  readonly frame: number;
  /** 0 is silence. */
  readonly hz: number;
}

/** A frame's whole time, less its idle start and the holds that `reference` has too. */
export function frameTimeNs(frame: Frame, reference: Pick<Frame, "holds"> = frame): number {
  return frame.endNs - frame.startNs - (frame.idle?.timeNs ?? 0) -
    sharedHoldsNs(frame.holds, reference.holds);
}

/** Each of the reference's holds stands for one in the same place, the likest in length first. */
export function sharedHoldsNs(holds: readonly Hold[], reference: readonly Hold[]): number {
  if (holds.length === 0) return 0;
  let totalNs = 0;
  for (const [place, own] of Map.groupBy(holds, ({ place }) => place)) {
    const theirs = reference.filter((hold) => hold.place === place);
    const meanNs = sumNs(theirs) / theirs.length;
    own.sort((a, b) => Math.abs(a.ns - meanNs) - Math.abs(b.ns - meanNs));
    totalNs += sumNs(own.slice(0, theirs.length));
  }
  return totalNs;
}

export function sumNs(holds: readonly Hold[]): number {
  return holds.reduce((sum, { ns }) => sum + ns, 0);
}

/** Labels are the same in any letter case, and however their accents are stored. */
export function labelKey(label: string): string {
  return label.normalize().toLowerCase();
}

/** Frames by label, in the order in which the labels first occur. */
export function groupByLabel<T extends { readonly label: string }>(
  frames: Iterable<T>,
): Map<string, T[]> {
  return Map.groupBy(frames, (frame) => labelKey(frame.label));
}

/** The smallest value that 95% of them do not exceed. */
export function percentile95(values: readonly number[]): number {
  return Float64Array.from(values).sort()[Math.ceil(values.length * 95 / 100) - 1];
}
