// The flags that Deno is started with.

/** The commands that serve a page on loopback, and run until they are interrupted. */
export const SERVERS: readonly string[] = ["view", "play"];

/** Left alone, V8 lets garbage grow to several times the live heap, and gains little speed by it. */
export const HEAP_FLAG = "--v8-flags=--max-semi-space-size=8,--heap-growing-percent=25";

/** Deno would otherwise read every command's code before it starts one. deno.json says the same. */
const LAZY_FLAG = "--unstable-lazy-dynamic-imports";

/** Any command may run a case's build, with its environment. */
const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-run"];

export function denoFlagsFor(command: string | undefined): string[] {
  const network = SERVERS.includes(command ?? "") ? ["--allow-net=127.0.0.1"] : [];
  return [HEAP_FLAG, LAZY_FLAG, ...PERMISSIONS, ...network];
}
