// Builds dist/ for the npm package. Deno refuses TypeScript under node_modules, so it is bundled.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { writePageAssets } from "../harness/serve/page_assets.ts";

const DIST = "dist";

async function bundle(...args: string[]): Promise<void> {
  const command = new Deno.Command(Deno.execPath(), { args: ["bundle", "--quiet", ...args] });
  if (!(await command.spawn().status).success) {
    throw new Error(`deno bundle ${args.join(" ")} failed`);
  }
}

if (existsSync(DIST)) Deno.removeSync(DIST, { recursive: true });
// Each lands in dist/ itself, where the others look for it.
for (const entry of ["harness/cli/main.ts", "harness/worker.ts"]) {
  await bundle("--code-splitting", `--outdir=${DIST}`, entry);
}
await bundle("--declaration", `--output=${DIST}/mod.js`, "harness/mod.ts");
await bundle(`--output=${DIST}/launcher.js`, "harness/cli/launcher.ts");
await writePageAssets(DIST);

const launcher = join(DIST, "launcher.js");
Deno.writeTextFileSync(launcher, `#!/usr/bin/env node\n${Deno.readTextFileSync(launcher)}`, {
  mode: 0o755,
});
