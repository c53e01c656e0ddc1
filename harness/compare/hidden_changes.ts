// What no picture shows is compared too: settings, tones, and what a chip's emulator lacks.

import { formatBytes } from "../basics/units.ts";
import type { Golden } from "../cases/golden.ts";
import type { Tone } from "../frames/frame.ts";
import type { Controller } from "../panel/controllers.ts";
import { commandName } from "../panel/describe.ts";
import type { RuleName } from "../rules/finding.ts";
import type { Row } from "./align/rows.ts";
import { nameFrame, type Problem } from "./outcome.ts";
import type { Run } from "./run.ts";

const PURPOSES: readonly (readonly [RegExp, string])[] = [
  [/GAM|GMC|GC\d?$/, "gamma"],
  [/^VM|VCOM|^VCM/, "VCOM"],
  [/^PW/, "power"],
  [/^FRM?C/, "frame rate"],
];

export function changedSettings(
  expected: Golden,
  actual: Golden,
  controller: Controller,
  ignoreSettings: readonly string[] = [],
): Problem[] {
  const ignored = ignoreSettings.map((name) =>
    name.trim().toUpperCase().replace(/^0X(..)$|^(..)H$/, "$1$2")
  );
  const opcodes = new Set([...expected.settings.keys(), ...actual.settings.keys()]);
  return [...opcodes].sort((a, b) => a - b).flatMap((opcode): Problem[] => {
    const [before, after] = [expected.settings.get(opcode), actual.settings.get(opcode)];
    if (before === after) return [];
    const name = commandName(opcode, controller);
    if (ignored.includes(name) || ignored.includes(formatBytes([opcode]))) return [];
    const purpose = PURPOSES.find(([pattern]) => pattern.test(name))?.[1];
    const what = [formatBytes([opcode]), ...purpose ? [purpose] : []].join(", ");
    const show = (sent?: string): string => sent === undefined ? "not sent" : sent || "sent";
    const message = `Setting ${name} (${what}) changed: expected ${show(before)}, actual ${
      show(after)
    }.`;
    return [{ kind: "setting", message }];
  });
}

/** With `isOpenEnded`, the run may go on to further tones. */
export function changedTones(
  expected: Golden,
  actual: Golden,
  rows: readonly Row[],
  isOpenEnded: boolean,
): Problem[] {
  if (expected.tones.length + actual.tones.length === 0) return [];
  // A tone's frame is known as the reference numbers it only where frames pair off one to one.
  const counterparts = new Map(
    rows.flatMap(({ expected, actual }) =>
      expected?.frames.length === actual?.frames.length
        ? Array.from(
          actual!.frames,
          ({ index }, nth) => [index, expected!.frames.at(nth)!.index] as const,
        )
        : []
    ),
  );
  const isCutAlike = counterparts.size === expected.frames.length;
  const count = Math.max(expected.tones.length, isOpenEnded ? 0 : actual.tones.length);
  for (let index = 0; index < count; index++) {
    const [before, own] = [expected.tones.at(index), actual.tones.at(index)];
    const place = own &&
      (isCutAlike
        ? counterparts.get(own.frame) ?? expected.frames.length
        : before?.frame ?? own.frame);
    const after = own && { hz: own.hz, frame: place! };
    if (before?.hz === after?.hz && before?.frame === after?.frame) continue;
    if (!own && isOpenEnded && before!.frame >= expected.frames.length - 1) break;
    const frame = Math.min(before?.frame ?? Infinity, after?.frame ?? Infinity);
    const show = (tone?: Tone): string =>
      tone?.frame !== frame ? "no change" : tone.hz ? `${Number(tone.hz.toFixed(2))}Hz` : "silence";
    const label = expected.frames.at(frame)?.label ?? "after the last";
    const message = `The tone changed in ${nameFrame(frame, label)}: ` +
      `expected ${show(before)}, actual ${show(after)}.`;
    return [{ kind: "tone", message, frame, label }];
  }
  return [];
}

/** Such a change may well show on the board, though it cannot in an emulator's pictures. */
export function changedUnmodelled(
  expected: Run,
  actual: Run,
  rows: readonly Row[],
  allow?: readonly RuleName[],
): Problem[] {
  const runs = { expected, actual };
  if ([expected, actual].some(({ totals }) => totals.timing !== "emulated")) return [];
  const usesOf = (run: Run) =>
    run.rules.report(allow).findings.filter(({ rule }) => rule === "unmodelled");
  const onlyIn = (side: "expected" | "actual", other: Run, whose: string): Problem[] => {
    // One side may have come further than the other.
    const last = rows.findLast((row) => row[side]?.frames.length)?.[side]?.frames.at(-1)?.index ??
      -1;
    const shared = usesOf(other).map(({ message }) => message);
    return usesOf(runs[side])
      .filter(({ frame, message }) => frame <= last + 1 && !shared.includes(message))
      .map(({ message }) => ({
        kind: "setting",
        message: "The chip is used in another way, which no picture here can show.",
        details: [`${whose}: ${message}`],
      }));
  };
  return [...onlyIn("expected", actual, "No longer"), ...onlyIn("actual", expected, "New")];
}
