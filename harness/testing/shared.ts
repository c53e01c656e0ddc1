import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path in the reference material that may sit beside the project. */
export function sharedPath(path: string): string {
  return fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));
}

/** A test that needs the reference material, and is reported as ignored without it. */
export function sharedTest(name: string, fn: (t: Deno.TestContext) => void | Promise<void>): void {
  Deno.test({ name, ignore: !existsSync(sharedPath("samples")), fn });
}
