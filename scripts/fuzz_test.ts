import { fuzz, fuzzTargets } from "./fuzz.ts";

for (const [name, target] of Object.entries(await fuzzTargets())) {
  Deno.test(`a damaged ${name} gives a result or a clear error`, () => fuzz(target, 25, 8));
}
