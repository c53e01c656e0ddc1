import { type Command, InvalidArgumentError } from "commander";
import { type CaseResult, exitStatusOf } from "../../compare/case_result.ts";
import { refuseOverwriting, writeAtomically } from "../../host/atomic_file.ts";
import { runCases, shardOf } from "../../project/run_cases.ts";
import { resultLines, summaryLine } from "../../report/results_text.ts";
import {
  type CaseFlags,
  chooseCases,
  NO_CASES,
  printResultsJson,
  runOptionsOf,
} from "../case_runs.ts";
import { newCommand, ROOT, withInputOptions } from "../shared_options.ts";
import { paint, print } from "../terminal.ts";
import * as values from "../values.ts";

interface Flags extends CaseFlags {
  readonly shard?: readonly [index: number, count: number];
  readonly junit?: string;
  readonly watch?: boolean;
}

function readShard(text: string): [number, number] {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index >= 1 && index <= count) return [index, count];
  throw new InvalidArgumentError("Use I/N with I from 1 to N, such as 2/4.");
}

async function verify(patterns: string[], flags: Flags): Promise<void> {
  if (flags.watch) return (await import("../watch.ts")).watch(ROOT);
  if (flags.junit && flags.capture) refuseOverwriting(flags.junit, [flags.capture]);
  const startMs = performance.now();
  const all = chooseCases(patterns, flags);
  const names = flags.shard ? shardOf(all, ...flags.shard) : all;
  const width = names.reduce((widest, name) => Math.max(widest, name.length), 0);
  const results: CaseResult[] = [];
  const running = all.length > 0
    ? runCases("check", ROOT, names, await runOptionsOf(flags))
    : [NO_CASES];
  for await (const result of running) {
    results.push(result);
    if (!flags.json) print(resultLines(result, paint, width));
  }
  if (flags.junit) {
    const { formatJunit } = await import("../../report/junit.ts");
    await writeAtomically(flags.junit, formatJunit(results));
  }
  if (flags.json) printResultsJson(results);
  else print(["", summaryLine(results, performance.now() - startMs, paint)]);
  Deno.exitCode = exitStatusOf(results);
}

const command: Command = withInputOptions(
  newCommand(
    "verify",
    "Replay cases, or take a capture, and check frames, budgets and rules",
    "",
    '"menu-*" --junit results.xml',
    "boot --capture bench.sr",
  )
    .argument("[names...]", "cases, or patterns with * and ?; all of them by default")
    .option("--capture <file>", "check this capture against the case's golden")
    .option("--partial", "accept a capture that starts late or stops early")
    .option("--wire", "demand the same bytes too, not just the same pictures")
    .option("--shard <i/n>", "run the i-th of n equal shares of the cases", readShard)
    .option("--jobs <n>", "cases at once (default: one a core)", values.wholeNumber(1, 256))
    .option("--junit <file>", "write the results as JUnit XML")
    .option("--watch", "run again whenever a file changes"),
).action(verify);

export default command;
