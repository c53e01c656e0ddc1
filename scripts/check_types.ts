// Type-checks the source. Tests need no annotations, so they are left out.

import { readdirSync } from "node:fs";
import { join } from "node:path";

const files = ["core", "harness", "scripts"]
  .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => join(top, String(path))))
  .filter((path) => /\.tsx?$/.test(path) && !path.endsWith("_test.ts"));
const checking = new Deno.Command(Deno.execPath(), { args: ["check", "--quiet", ...files] })
  .spawn();
Deno.exit((await checking.status).code);
