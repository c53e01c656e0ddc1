// The npm package's command. It runs under Node, and starts the Deno that came with the package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { permissionsFor } from "./permissions.ts";

// Deno's own `bin` would put a second Node process in between.
const deno: string = createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
const args = process.argv.slice(2);
const main = fileURLToPath(new URL("./main.js", import.meta.url));
const child = spawn(deno, ["run", "--no-lock", ...permissionsFor(args[0]), main, ...args], {
  stdio: "inherit",
  env: { ...process.env, DENO_NO_UPDATE_CHECK: "1" },
});

for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal!]));
