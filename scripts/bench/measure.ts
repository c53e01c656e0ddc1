import { join } from "node:path";
import { formatCount } from "../../harness/basics/units.ts";
import { REPOSITORY, spiglassCommand } from "../../harness/testing/project.ts";
import { FOLDER } from "./files.ts";

/** The command as `deno task install` makes it. */
const INSTALLED = spiglassCommand().with(-1, join(REPOSITORY, "dist/main.js"));

export interface Measure {
  readonly seconds: number;
  readonly megabytes: number;
}

export interface MeasureOptions {
  readonly cwd?: string;
  /** The exit status that shows that it did its job. */
  readonly status?: number;
  readonly runs?: number;
  /** Called before each run, and not timed. */
  readonly before?: () => void;
}

/** A whole process: the fastest of several runs, and its peak memory as GNU time reports it. */
export async function measure(
  command: readonly string[],
  options: MeasureOptions = {},
): Promise<Measure> {
  const { cwd = FOLDER, status = 0, runs = 3, before } = options;
  let best = { seconds: Infinity, megabytes: 0 };
  for (let run = 0; run < runs; run++) {
    before?.();
    const startMs = performance.now();
    const args = ["--format=%M", ...command];
    const { code, stderr } = await new Deno.Command("time", { args, cwd, stdout: "null" }).output();
    const seconds = (performance.now() - startMs) / 1000;
    const text = new TextDecoder().decode(stderr).trim();
    if (code !== status) throw new Error(`${command.join(" ")} exited with ${code}:\n${text}`);
    if (seconds < best.seconds) {
      best = { seconds, megabytes: Number(text.split("\n").at(-1)) / 1000 };
    }
  }
  return best;
}

export function spiglass(
  args: string | readonly string[],
  options?: MeasureOptions,
): Promise<Measure> {
  return measure(
    [...INSTALLED, ...typeof args === "string" ? args.split(" ") : args],
    options,
  );
}

/** The fastest of several runs in this process, in seconds. */
export async function warm(work: () => Promise<unknown>, runs = 5): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const startMs = performance.now();
    await work();
    best = Math.min(best, (performance.now() - startMs) / 1000);
  }
  return best;
}

export function time(seconds: number): string {
  return seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;
}

export function megabytes(count: number): string {
  return `${formatCount(count)} MB`;
}

export function rate(bytes: number, seconds: number): string {
  return `${megabytes(bytes / 1e6 / seconds)}/s`;
}

export function row(...cells: readonly (string | number)[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function heading(title: string, ...columns: readonly string[]): void {
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
}
