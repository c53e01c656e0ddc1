import assert from "assert";
import { spiglassCommand, TestProject } from "../testing/project.ts";

Deno.test("watch runs again after an edit, also one made during a run, and then rests", async () => {
  using project = new TestProject();
  const script = (code) => [Deno.execPath(), "eval", code];
  const log = (label) => `cmd 11\ncmd 29\ncmd 36 48\ncmd 2C FF FF FF\nframe ${label}`;
  // The build writes its output each time. When asked to, it also edits the source behind its back.
  const build = script(`Deno.copyFileSync("source", "built");
    if (Deno.readTextFileSync("built").includes("#")) Deno.writeTextFileSync("source", ${
    JSON.stringify(log("b"))
  })`);
  project.write("source", log("a"));
  project.write("traces/fw.json", {
    source: { build, command: script('console.log(Deno.readTextFileSync("built"))') },
  });
  await project.run("update");

  const [program, ...args] = [...spiglassCommand(), "verify", "--watch"];
  const child = new Deno.Command(program, {
    args,
    cwd: project.root,
    env: { NO_COLOR: "1" },
    stdout: "piped",
  }).spawn();
  const giveUp = setTimeout(() => child.kill(), 60_000);
  const verdicts = [];
  let seen = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    seen += text;
    if (!text.includes("Watching")) continue;
    if (verdicts.push(seen.match(/PASS|FAIL/g).at(-1)) === 2) break;
    project.write("source", `${log("a")} #`);
  }
  clearTimeout(giveUp);
  child.kill();
  await child.status;
  assert.deepEqual(verdicts, ["PASS", "FAIL"]);
});
