import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HEAP_FLAG } from "../cli/deno_flags.ts";
import type { CaseResult } from "../judge/case_result.ts";

export const REPOSITORY: string = fileURLToPath(new URL("../..", import.meta.url));

export interface CommandResult {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
  /** Standard output and standard error together. */
  readonly text: string;
}

export interface CommandOptions {
  readonly stdin?: Uint8Array | string;
  /** Where it runs, inside a test's project. */
  readonly folder?: string;
  readonly env?: Record<string, string>;
}

/** Runs a program to its end. */
export async function runCommand(
  [program, ...args]: readonly string[],
  cwd: string,
  { stdin = "", env }: CommandOptions = {},
): Promise<CommandResult> {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
  const child = new Deno.Command(program, { args, cwd, env: { NO_COLOR: "1", ...env }, ...pipes })
    .spawn();
  const feeding = new Blob([stdin as BlobPart]).stream().pipeTo(child.stdin).catch(() => {});
  const [output] = await Promise.all([child.output(), feeding]);
  const [stdout, stderr] = [output.stdout, output.stderr].map((bytes) =>
    new TextDecoder().decode(bytes)
  );
  return { code: output.code, stdout, stderr, text: stdout + stderr };
}

/** The command line that starts a checkout's spiglass, with the flags of `deno task spiglass`. */
export function spiglassCommand(checkout: string = REPOSITORY): string[] {
  const flags = [
    HEAP_FLAG,
    "--allow-read",
    "--allow-write",
    "--allow-env",
    "--allow-run",
    "--allow-net=127.0.0.1",
  ];
  return [Deno.execPath(), "run", ...flags, join(checkout, "harness/cli/main.ts")];
}

/** A temporary folder in which tests drive the real command. Declare it with `using`. */
export class TestProject implements Disposable {
  readonly root: string = Deno.makeTempDirSync({ prefix: "spiglass tést " });

  path(name: string): string {
    return join(this.root, name);
  }

  /** Anything but text and bytes is written as JSON. */
  write(name: string, content: unknown): void {
    Deno.mkdirSync(join(this.path(name), ".."), { recursive: true });
    if (content instanceof Uint8Array) Deno.writeFileSync(this.path(name), content);
    else {Deno.writeTextFileSync(
        this.path(name),
        typeof content === "string" ? content : JSON.stringify(content),
      );}
  }

  read(name: string): string {
    return Deno.readTextFileSync(this.path(name));
  }

  readBytes(name: string): Uint8Array<ArrayBuffer> {
    return Deno.readFileSync(this.path(name));
  }

  /** Copies committed cases here, with their traces and goldens. */
  copyCases(...names: string[]): void {
    for (const name of names) {
      for (
        const file of [`traces/${name}.json`, `traces/${name}.trace`, `goldens/${name}.golden`]
      ) {
        this.write(file, Deno.readFileSync(join(REPOSITORY, file)));
      }
    }
  }

  /** Changes some fields of a case. */
  editCase(name: string, changes: object): void {
    const file = `traces/${name}.json`;
    this.write(file, { ...JSON.parse(this.read(file)), ...changes });
  }

  /** Runs spiglass. Text is split at spaces; pass a list for arguments that hold some. */
  run(args: string | readonly string[], options?: CommandOptions): Promise<CommandResult> {
    const words = typeof args === "string" ? args.split(" ") : args;
    return runCommand([...spiglassCommand(), ...words], this.path(options?.folder ?? ""), options);
  }

  /** The result of verifying one case or trace. */
  async verify(name: string, ...options: string[]): Promise<CaseResult> {
    return JSON.parse((await this.run(["verify", name, "--json", ...options])).stdout).cases[0];
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.root, { recursive: true });
  }
}
