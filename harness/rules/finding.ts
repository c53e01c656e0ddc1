/** The rules, in the order in which one fault tends to cause the next. */
export const RULE_NAMES: readonly RuleName[] = [
  "undersampled",
  "dead-line",
  "spi-mode",
  "broken-byte",
  "dc-glitch",
  "pixel-format",
  "short-parameters",
  "window-order",
  "stray-data",
  "never-shown",
  "too-soon",
  "window-range",
  "window-overrun",
  "orientation",
  "unwritten-pixels",
  "scroll-area",
  "clock-rate",
  "unknown-command",
];

/** The name of a protocol rule. */
export type RuleName =
  | "broken-byte"
  | "clock-rate"
  | "dc-glitch"
  | "dead-line"
  | "never-shown"
  | "orientation"
  | "pixel-format"
  | "scroll-area"
  | "short-parameters"
  | "spi-mode"
  | "stray-data"
  | "too-soon"
  | "undersampled"
  | "unknown-command"
  | "unwritten-pixels"
  | "window-order"
  | "window-overrun"
  | "window-range";

/** An error makes a real panel's picture wrong or undefined. A warning often works all the same. */
export type Severity = "error" | "warning" | "note";

/** A place in the traffic. */
export interface Place {
  /** Absent where the recording has no times. */
  readonly timeNs?: number;
  /** The index of the frame that was being drawn. */
  readonly frame: number;
  /** The command's index, as `dump` numbers them, and its name. */
  readonly command?: { readonly index: number; readonly name: string };
}

/** A broken protocol rule, at the place where it first broke. */
export interface Finding extends Place {
  /** Which rule. */
  readonly rule: RuleName;
  /** How much it matters. */
  readonly severity: Severity;
  /** How many times it broke in this way. */
  readonly count: number;
  /** What was measured, against what is allowed. */
  readonly message: string;
  /** What to change. */
  readonly remedy: string;
}

/** What the rules made of a recording. */
export interface RuleReport {
  /** Errors first, and causes before their effects. */
  readonly findings: readonly Finding[];
  /** The capture lost clock edges, or holds no command, so nothing can be said of the firmware. */
  readonly inconclusive: boolean;
  /** What this recording gives no way to check. */
  readonly notChecked: readonly string[];
}

export function errorsOf(findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => finding.severity === "error");
}
