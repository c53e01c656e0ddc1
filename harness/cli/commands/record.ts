// `spiglass record`.

import type { Command } from "commander";
import { InputError } from "../../basics/errors.ts";
import { exitStatusOf, timedResult } from "../../judge/case_result.ts";
import { buildCase } from "../../project/build.ts";
import { checkCaseName, pathsOf } from "../../project/project.ts";
import { resultLines } from "../../report/results_text.ts";
import { RULE_NAMES, type RuleName } from "../../rules/finding.ts";
import { type CaseSource, SOURCE_KINDS } from "../../sources/kinds.ts";
import { recordCase, refuseTakenName } from "../../verify/record_case.ts";
import { type CaseFlags, printResultsJson, runOptionsOf } from "../case_runs.ts";
import { newCommand, ROOT, withReadingOptions } from "../shared_options.ts";
import {
  caseOfFlags,
  commandOrigin,
  pathFrom,
  programOrigin,
  type SourceFlags,
  withSourceOptions,
} from "../source_options.ts";
import { paint, print, remark } from "../terminal.ts";
import * as values from "../values.ts";

interface Flags extends CaseFlags, SourceFlags {
  readonly program?: string;
  readonly image?: string;
  readonly ignoreSetting?: string[];
  readonly allow?: RuleName[];
}

/** The option that a file stands for when it follows the name directly, as in other commands. */
function optionOfFile([file, ...more]: readonly string[]): Partial<Flags> | undefined {
  if (file === undefined || more.length > 0 || Deno.args.includes("--")) return undefined;
  if (/\.(hex|elf|uf2)$/i.test(file)) return { image: file };
  return /\.(sr|sal|dsl|vcd|csv|trace|spi)(\.gz)?$/i.test(file) ? { capture: file } : undefined;
}

/** The source's kind, and the value of the field of that name. */
function originOf(
  name: string,
  command: string[],
  { program, image, capture }: Flags,
): [CaseSource["kind"], unknown] {
  if ([program, image, capture, command[0]].filter((given) => given !== undefined).length !== 1) {
    throw new InputError(
      `record ${name}`,
      "a new case needs exactly one source",
      "Give --image FILE, --program NAME, --capture FILE, or -- COMMAND. For a case file that you wrote, run `update`.",
    );
  }
  if (capture !== undefined) {
    return ["capture", capture.split(/[\\/]/).findLast(Boolean) ?? capture];
  }
  if (image !== undefined) return ["image", pathFrom(ROOT, image)];
  return program === undefined ? commandOrigin(ROOT, command) : programOrigin(ROOT, program);
}

async function record(name: string, command: string[], flags: Flags): Promise<void> {
  const meant = flags.image ?? flags.capture ? undefined : optionOfFile(command);
  if (meant) return record(name, [], { ...flags, ...meant });
  checkCaseName(name);
  const paths = pathsOf(ROOT, name);
  const given = await caseOfFlags(ROOT, `record ${name}`, ...originOf(name, command, flags), flags);
  const spec = {
    ...given,
    allow: [...given.allow ?? [], ...flags.allow ?? []],
    ignoreSettings: flags.ignoreSetting,
  };
  refuseTakenName(paths);
  const result = await timedResult(name, async () => {
    using _ = await buildCase(paths, spec);
    return await recordCase(paths, spec, await runOptionsOf(flags));
  });
  if (result.error) throw InputError.worded(result.error);
  if (flags.json) printResultsJson([result]);
  else {
    print(resultLines(result, paint, 0, result.written ? "recorded" : undefined));
    print([
      result.written
        ? `Look at it with \`spiglass view ${paint("plain", name)}\` before you commit it.`
        : "Nothing was written.",
    ]);
    if (result.written && command.length > 0 && !spec.source.build) {
      remark(["The case has no build. If the command is compiled, add one, or it may go stale."]);
    }
  }
  Deno.exitCode = exitStatusOf([result]);
}

const command: Command = withReadingOptions(withSourceOptions(
  newCommand(
    "record",
    "Make a new case, with its trace, golden and budgets",
    "game --image game.hex --chip pic16f18877 --stop-time 20s",
    "demo --program fountain --seed 7 --ticks 200",
    "boot --capture good.sr",
    'menu --build "make host" --stop-frames 20 -- ./build/firmware',
  )
    .argument("<name>", "the new case's name")
    .argument("[source...]", "an image or a capture; or after --, a build for this computer")
    .option("--program <name|file.ts>", "a built-in program, or a module of your own")
    .option("--capture <file>", "a known-good capture, trace or text log")
    .option(
      "--ignore-setting <name>",
      "do not compare this command's parameters, such as GMCTRP1 or E0; repeatable",
      values.many(String),
    )
    .option(
      "--allow <rule>",
      "let this protocol rule be broken; repeatable",
      values.many(values.oneOf(RULE_NAMES)),
    ),
  Object.keys(SOURCE_KINDS) as CaseSource["kind"][],
)).action(record);

export default command;
