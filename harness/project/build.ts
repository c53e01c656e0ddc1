// Runs a case's build.

import { globSync } from "node:fs";
import { join } from "node:path";
import { MAX_BUILD_SECONDS } from "../basics/limits.ts";
import { ProgramCrash } from "../bus/crash.ts";
import { fileError, statOf } from "../host/file_errors.ts";
import { makeFolder } from "../host/folders.ts";
import type { Subprocess } from "../host/subprocess.ts";
import type { Case } from "./case.ts";
import { type CasePaths, OUTPUT_FOLDER } from "./project.ts";
import { withSketchAsCpp } from "./sketch_build.ts";

/** 2024-01-01 10:09:36 UTC, for `__DATE__` and `__TIME__`, which clocks and splash screens draw. */
const BUILD_ENV = { SOURCE_DATE_EPOCH: "1704103776" };

/**
 * Builds a case's firmware, if it has a build. A failed one throws `ProgramCrash`. Until the result
 * is disposed of, no other spiglass builds in this project, and so none replaces the firmware.
 */
export async function buildCase(
  paths: CasePaths,
  { source: { build } }: Case,
): Promise<Disposable> {
  using held = new DisposableStack();
  if (!build) return held.move();
  // Compilers make no folders, and Git ignores this one, so it is the place for the binary.
  makeFolder(join(paths.root, OUTPUT_FOLDER));
  const lockPath = join(paths.root, OUTPUT_FOLDER, "build.lock");
  const lock = await Deno.open(lockPath, { create: true, write: true }).catch((error) =>
    Promise.reject(fileError(lockPath, "written", error))
  );
  await held.use(lock).lock(true);
  const { Subprocess } = await import("../host/subprocess.ts");
  const place = `${paths.case}, source.build`;
  const words = await withSketchAsCpp(expandPatterns(build, paths.root), paths.root);
  await using child = new Subprocess(words, { folder: paths.root, place, env: BUILD_ENV });
  const fault = await waitForBuild(child);
  if (!fault) return held.move();
  await child.stop();
  throw new ProgramCrash({
    kind: "build",
    message: [`${build[0]} ${fault}.`, ...child.tail].join("\n"),
  });
}

/** As in a shell, a pattern that matches nothing stays as it is. An option is never a pattern. */
export function expandPatterns(words: readonly string[], root: string): string[] {
  return words.flatMap((word) => {
    const isPattern = /^[^-].*[*?]|^[*?]/.test(word) && !statOf(join(root, word));
    const matches = isPattern ? globSync(word.replaceAll("\\", "/"), { cwd: root }).sort() : [];
    // A file's name must not become an option.
    return matches.length > 0 ? matches.map((path) => path.replace(/^(?=[-@])/, "./")) : [word];
  });
}

/** Says what went wrong, if anything did. */
async function waitForBuild(child: Subprocess): Promise<string | undefined> {
  const deadlineMs = performance.now() + MAX_BUILD_SECONDS * 1000;
  const decoder = new TextDecoder();
  for (let leftMs; (leftMs = deadlineMs - performance.now()) > 0;) {
    const next = await child.read(leftMs);
    if (next === "ended") return child.fault && `ended with ${child.fault}`;
    if (next === "silent") break;
    child.addToTail(decoder.decode(next, { stream: true }));
  }
  return `was still running after ${MAX_BUILD_SECONDS} seconds`;
}
