import { relative } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { UNFINISHED_SUFFIX } from "../host/atomic_file.ts";
import { permissionsFor } from "./permissions.ts";
import { paint, print } from "./terminal.ts";

/** Editors save in several steps. */
const SETTLING_MS = 150;
const IGNORED = /(^|[\\/])(\.git|\.spiglass|node_modules)([\\/]|$)|(~|\.sw[px])$/;

/** Runs this command line, less `--watch`, whenever a file under `root` changes. It never ends. */
export async function watch(root: string): Promise<void> {
  const changed = new Set<string>();
  let wake = (): void => {};
  const watching = (async (): Promise<void> => {
    for await (const { kind, paths } of Deno.watchFs(root)) {
      for (const path of kind === "access" ? [] : paths) {
        if (!IGNORED.test(relative(root, path)) && !path.endsWith(UNFINISHED_SUFFIX)) {
          changed.add(path);
        }
      }
      if (changed.size > 0) wake();
    }
  })();

  // A fresh process, since this one would keep the modules that it has loaded.
  const args = [
    "run",
    ...permissionsFor("verify"),
    Deno.mainModule,
    ...Deno.args.filter((one) => one !== "--watch"),
  ];
  for (let changedLastRun = new Set<string>();;) {
    changed.clear();
    await new Deno.Command(Deno.execPath(), { args }).spawn().status;
    await delay(SETTLING_MS);
    // What changes during every run is the run's own output. Anything else is an edit.
    const wasEdited = !changed.isSubsetOf(changedLastRun);
    changedLastRun = changedLastRun.union(changed);
    if (wasEdited) continue;
    changed.clear();
    print([paint("dim", "Watching for changes. Ctrl+C stops.")]);
    await Promise.race([watching, new Promise<void>((resolve) => wake = resolve)]);
    await delay(SETTLING_MS);
  }
}
