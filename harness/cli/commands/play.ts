// `spiglass play`.

import { basename } from "node:path";
import type { Command } from "commander";
import { PROGRAMS } from "../../../core/programs/mod.ts";
import { InputError } from "../../basics/errors.ts";
import { collectBytes } from "../../basics/source.ts";
import { suggest } from "../../basics/suggest.ts";
import { statOf } from "../../host/file_errors.ts";
import { mergeDisplays } from "../../panel/display.ts";
import type { Case } from "../../project/case.ts";
import { loadCase } from "../../project/load_case.ts";
import { sourceKindIn } from "../../project/open_any.ts";
import { caseNames, type CasePaths, findCase, pathsOf } from "../../project/project.ts";
import { assemblePage } from "../../serve/page.ts";
import { Games } from "../../serve/play/games.ts";
import { servePage } from "../../serve/server.ts";
import { type CaseSource, SOURCE_KINDS, sourceKindOf } from "../../sources/kinds.ts";
import type { PlayData } from "../../viewer/play/protocol.ts";
import { announce, type ServeFlags, withServeOptions } from "../serving.ts";
import {
  decodeOptionsOf,
  type InputFlags,
  newCommand,
  ROOT,
  withDisplayOptions,
  withJson,
} from "../shared_options.ts";
import {
  caseOfFlags,
  pathFrom,
  programOrigin,
  strayOption,
  withSourceOptions,
} from "../source_options.ts";
import { remark } from "../terminal.ts";

type Flags = InputFlags & ServeFlags;

async function storedCase(paths: CasePaths, flags: Flags): Promise<Case> {
  const spec = await loadCase(paths);
  if (sourceKindOf(spec.source).isRecorded) {
    const remedy = `Look at it with \`spiglass view ${paths.name}\`.`;
    throw new InputError(paths.case, "its source is a capture, so nothing can be run", remedy);
  }
  const stray = strayOption(undefined, flags);
  if (stray) {
    throw new InputError(paths.case, `${stray} does not apply to a case`, "Set it in the case.");
  }
  return { ...spec, pins: flags.pins ?? spec.pins };
}

async function caseOfFile(argument: string, flags: Flags): Promise<Case> {
  const fileKind = await sourceKindIn(argument);
  const [kind, origin] = fileKind
    ? [fileKind, pathFrom(ROOT, argument)]
    : programOrigin(ROOT, argument);
  const programs = PROGRAMS.map(({ name }) => name);
  if (kind !== "program" || programs.includes(argument.toLowerCase())) {
    return await caseOfFlags(ROOT, argument, kind, origin, flags);
  }
  if (statOf(argument)) {
    const remedy =
      "Give a .hex, .elf, .uf2 or .ts file. To look at a recording, use `spiglass view`.";
    throw new InputError(argument, "it is not firmware that can be run", remedy);
  }
  const remedy = suggest(argument, [...new Set([...programs, ...caseNames(ROOT)])]);
  throw new InputError(argument, "there is no such case, file or built-in program", remedy);
}

/** A case that only runs the built-in program of its own name does not hide that program. */
async function pathsOfCase(argument: string): Promise<CasePaths | undefined> {
  const name = findCase(ROOT, argument);
  if (name === undefined) return undefined;
  const { source } = await loadCase(pathsOf(ROOT, name));
  return source.kind === "program" && source.program === argument ? undefined : pathsOf(ROOT, name);
}

async function play(argument: string, flags: Flags): Promise<void> {
  const stored = await pathsOfCase(argument);
  const paths = stored ?? { ...pathsOf(ROOT, basename(argument)), case: argument };
  const games = new Games(paths, async () => {
    const spec = await (stored ? storedCase(stored, flags) : caseOfFile(argument, flags));
    return { ...spec, display: mergeDisplays(spec.display, decodeOptionsOf(flags).display) };
  });
  const [html, { notes }] = await Promise.all([
    assemblePage("play", { name: paths.name } satisfies PlayData).then(collectBytes),
    games.prepare(),
  ]);
  if (!flags.json) remark(notes);
  announce(servePage(html, flags.port ?? 0, games.actions), flags);
}

const KINDS = Object.keys(SOURCE_KINDS) as CaseSource["kind"][];

const command: Command = withDisplayOptions(withJson(withServeOptions(withSourceOptions(
  newCommand(
    "play",
    "Use firmware in the browser, and save what you did as a case",
    "asteroids",
    "menu",
    "dist/game.hex --chip pic16f18877",
    "my_game.ts --seed 7",
  )
    .argument("<source>", "a case's name, a firmware image, a built-in program or a .ts module")
    .option("--pins <roles>", "an image's display pins, such as cs=RC0,dc=RA0,rst=RC1"),
  KINDS,
  [...KINDS, "ticks", "stop", "inputs"],
)))).action(play);

export default command;
