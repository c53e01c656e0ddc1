// Leads from a verdict to the code: the calls behind a wrong pixel or a finding, and what got slower.

import { formatDuration } from "../basics/units.ts";
import { formatStack } from "../bus/code_place.ts";
import type { Profile, TimeSpan } from "../bus/firmware_code.ts";
import type { Run } from "../compare/run.ts";
import { withStacks } from "../frames/call_stacks.ts";
import { BUS_WAIT, keepProfile, keptTimes } from "../frames/kept_profile.ts";
import type { Finding } from "../rules/finding.ts";
import type { Failure } from "./failure.ts";
import type { Verdict } from "./judge.ts";

const MAX_FUNCTIONS_NAMED = 8;
/** Less than this share of a span may be an accident of sampling. */
const NOISE = 0.03;
/** A function is named if it grew by this share of the whole growth. */
const NOTABLE = 0.15;

/** The command whose calls are wanted for a finding. A note is not worth another run. */
export function commandToBlame({ severity, command }: Finding): number | undefined {
  return severity === "note" ? undefined : command?.index;
}

/** The same verdict, with what the run's firmware can add. It runs that again, if there is cause. */
export async function withCodeBehind(
  verdict: Verdict,
  run: Run,
  reference?: Run,
): Promise<Verdict> {
  const { setup } = run.playback;
  if (!setup.header.code) return verdict;
  const { failures, rules } = verdict;
  const commands = [
    ...failures.map(({ difference }) => difference?.firstWrongPixel.write?.command),
    // A case that passes stays quick. `check` has the calls behind its warnings.
    ...failures.length > 0 ? rules.findings.map(commandToBlame) : [],
  ];
  const blamed = await withStacks(setup, commands.map((at) => ({ at })), ({ at }) => at);
  const spans = failures.map((failure) => slowSpansOf(failure, run, reference));
  const profiles = spans.some(Boolean)
    ? await setup.header.code.profile?.(spans.map((pair) => pair ? [pair.actual] : []))
    : undefined;
  const known = reference?.playback.setup;
  const kept = profiles && known &&
    (known.header.profile ?? await keepProfile(known, reference.frames));
  return {
    ...verdict,
    failures: failures.map((failure, at) => {
      const [{ stack }, pair, profile] = [blamed[at], spans[at], profiles?.[at]];
      const before = kept && pair?.expected &&
        { span: pair.expected, times: keptTimes(kept, pair.expected) };
      const details = [...failure.details ?? []];
      if (stack) {
        const write = new RegExp(`#${commands[at]}\\b`);
        const after = details.findIndex((line) => write.test(line)) + 1 || details.length;
        details.splice(after, 0, ...formatStack(stack).map((line) => `  ${line}`));
      }
      if (pair && profile) details.push(...timeLines(pair.actual, profile, before));
      return stack || profile ? { ...failure, details, stack } : failure;
    }),
    rules: {
      ...rules,
      findings: rules.findings.map((finding, at) => {
        const stack = blamed[failures.length + at]?.stack;
        return stack ? { ...finding, stack } : finding;
      }),
    },
  };
}

function slowSpansOf(
  failure: Failure,
  run: Run,
  reference?: Run,
): { actual: TimeSpan; expected?: TimeSpan } | undefined {
  if (failure.kind === "slower") return failure;
  if (failure.kind !== "budget" || failure.limit === "bytes") return undefined;
  const actual = run.frames.get(failure.actualFrame ?? failure.frame ?? -1);
  return actual && { actual, expected: reference?.frames.get(failure.frame ?? -1) };
}

const lengthOf = ({ startNs, endNs }: TimeSpan): number => endNs - startNs;

/** The functions that grew, or where there is no earlier profile, those that take the longest. */
function timeLines(
  span: TimeSpan,
  { functions, busWaitNs }: Profile,
  before?: { readonly span: TimeSpan; readonly times: ReadonlyMap<string, number> },
): string[] {
  const growthNs = lengthOf(span) - (before ? lengthOf(before.span) : 0);
  const leastNs = Math.max(NOISE * lengthOf(span), NOTABLE * growthNs);
  const lines = [...functions, { function: BUS_WAIT, totalNs: busWaitNs }]
    .map(({ function: name, totalNs }) => ({ name, totalNs, wasNs: before?.times.get(name) ?? 0 }))
    .filter(({ name, totalNs, wasNs }) => name !== "main" && totalNs - wasNs >= leastNs)
    .sort((a, b) => (b.totalNs - b.wasNs) - (a.totalNs - a.wasNs))
    .slice(0, MAX_FUNCTIONS_NAMED)
    .map(({ name, totalNs, wasNs }) => {
      const was = before ? `, was ${wasNs > 0 ? formatDuration(wasNs, 2) : "next to nothing"}` : "";
      return `  ${name}: ${formatDuration(totalNs, 2)}${was}`;
    });
  const heading = before ? "These functions grew" : "Its time goes in these functions";
  return lines.length > 0 ? [`${heading}, each with all that it calls:`, ...lines] : [];
}
