// Where the viewer stands, and its spelling as a URL fragment.

import { useEffect, useState } from "preact/hooks";
import type { Moment, Point } from "./inspector.ts";
import { isAligned, type Subject } from "./page_data.ts";

export const MODES = ["side-by-side", "slider", "expected", "actual", "difference"] as const;
export const TABS = ["commands", "findings", "pixel", "about"] as const;

/** Browsers ignore a page that rewrites its address too often. */
const SETTLE_MS = 120;

export interface Position extends Moment {
  readonly case?: string;
  /** How far the expected frame's number is ahead of the actual one's. */
  readonly ahead?: number;
  readonly pixel?: Point;
  readonly tab?: typeof TABS[number];
  readonly mode?: typeof MODES[number];
  readonly overdraw?: boolean;
}

/** Moves the viewer. A new frame or command leaves the finer parts of the old moment behind. */
export type Go = (change: Partial<Position>) => void;

export function moved(from: Position, change: Partial<Position>): Position {
  const leaves = "frame" in change || "command" in change;
  return { ...from, ...leaves && { command: undefined, bytes: undefined }, ...change };
}

/** The first difference of a failure, or else the frame of its first problem, or the start. */
export function openingPosition({ name, result, trace }: Subject): Position {
  if (!result || !trace) return { case: result && name, frame: 0 };
  const { shown, problems, findings = [], actual } = result;
  if (!shown) {
    const blamed = problems.find(({ frame }) => frame !== undefined)?.frame;
    const finding = findings.find(({ severity }) => severity === "error");
    const ahead = result.covered?.first;
    if (ahead) return { case: name, frame: 0, ahead, mode: "actual" };
    if (blamed !== undefined && !isAligned(result)) {
      return { case: name, frame: blamed, mode: "actual" };
    }
    const frame = finding?.frame ?? Math.max(0, (actual?.frames ?? 0) - 1);
    const tab = finding && "findings";
    return { case: name, frame, command: finding?.command?.index, tab, mode: "actual" };
  }
  const wrong = problems.find(({ difference }) => difference)?.difference?.firstWrongPixel;
  return {
    case: name,
    frame: shown.actualFrame,
    bytes: isAligned(result) ? shown.actualBytes : undefined,
    ahead: shown.expectedFrame - shown.actualFrame || undefined,
    pixel: wrong && { x: wrong.x, y: wrong.y },
    tab: wrong && "pixel",
  };
}

export function formatFragment({ pixel, overdraw, ...rest }: Position): string {
  const all = { ...rest, pixel: pixel && `${pixel.x},${pixel.y}`, overdraw: overdraw || undefined };
  const given = Object.entries(all).filter(([, value]) => value !== undefined);
  const fields = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return `#${fields}`.replaceAll("%2C", ",");
}

/** What makes no sense in a fragment is left out. */
export function parseFragment(fragment: string, subjects: readonly Subject[]): Position {
  const fields = new URLSearchParams(fragment.slice(1));
  const number = (key: string, form = /^\d{1,15}$/): number | undefined =>
    form.test(fields.get(key) ?? "") ? Number(fields.get(key)) : undefined;
  const opening = openingPosition(subjectOf(fields.get("case") ?? undefined, subjects));
  const frame = number("frame");
  if (frame === undefined) return opening;
  const [x, y] = /^(\d+),(\d+)$/.exec(fields.get("pixel") ?? "")?.slice(1).map(Number) ?? [];
  return {
    case: opening.case,
    frame,
    command: number("command"),
    bytes: number("bytes"),
    ahead: number("ahead", /^-?\d{1,15}$/),
    pixel: x === undefined ? undefined : { x, y },
    tab: TABS.find((tab) => tab === fields.get("tab")),
    mode: MODES.find((mode) => mode === fields.get("mode")),
    overdraw: fields.has("overdraw"),
  };
}

export function subjectOf(name: string | undefined, subjects: readonly Subject[]): Subject {
  return subjects.find((subject) => subject.name === name) ?? subjects[0];
}

/** The position, kept in step with the address bar. */
export function usePosition(subjects: readonly Subject[]): [Position, Go] {
  const read = (url: string): Position => parseFragment(new URL(url).hash, subjects);
  const [position, setPosition] = useState(() => read(location.href));
  useEffect(() => {
    // The timer below may have put the old address back before this event arrives.
    const follow = ({ newURL }: HashChangeEvent): void => setPosition(read(newURL));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(() => {
    const timer = setTimeout(
      () => history.replaceState(null, "", formatFragment(position)),
      SETTLE_MS,
    );
    return () => clearTimeout(timer);
  }, [position]);
  return [position, (change) => setPosition((from) => moved(from, change))];
}
