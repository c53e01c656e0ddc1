// What view and play share.

import type { Command } from "commander";
import { openBrowser } from "../serve/open_browser.ts";
import type { PageServer } from "../serve/server.ts";
import { paint, print, printJson } from "./terminal.ts";
import * as values from "./values.ts";

export interface ServeFlags {
  readonly port?: number;
  readonly open: boolean;
  readonly json?: boolean;
}

export function withServeOptions(command: Command): Command {
  return command
    .option("--port <n>", "on 127.0.0.1 (default: any that is free)", values.wholeNumber(0, 65535))
    .option("--no-open", "print the address, and leave the browser alone");
}

/** Sends the user to a page. Its server keeps the process alive until it is interrupted. */
export function announce({ url }: PageServer, flags: ServeFlags): void {
  if (flags.json) printJson({ url });
  else print([paint("cyan", url), paint("dim", "Press Ctrl+C to stop.")]);
  if (flags.open) openBrowser(url);
}
