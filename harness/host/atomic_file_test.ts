import assert from "assert";
import { existsSync } from "node:fs";
import { runCommand, spiglassCommand, TestProject } from "../testing/project.ts";
import { writeAtomically } from "./atomic_file.ts";

Deno.test({
  name: "a full disk is an error, however small the file",
  ignore: !existsSync("/dev/full"),
}, async () => {
  await assert.rejects(writeAtomically("/dev/full", "x"), /cannot be written: no space left/);
});

Deno.test({
  name: "an update that cannot write leaves both files as they were",
  ignore: Deno.build.os === "windows",
}, async () => {
  using project = new TestProject();
  await project.run("record ball --program bounce --ticks 30");
  const contents =
    () => [project.readBytes("traces/ball.trace"), project.read("goldens/ball.golden")];
  const before = contents();
  project.editCase("ball", { source: { program: "bounce", ticks: 31 } });
  const limited = [
    "sh",
    "-c",
    'trap "" XFSZ; ulimit -f 1; exec "$@"',
    "sh",
    ...spiglassCommand(),
    "update",
  ];
  const { code, text } = await runCommand(limited, project.root);
  assert.deepEqual([code, /cannot be written/.test(text)], [2, true], text);
  assert.deepEqual(contents(), before);
  assert.equal([...Deno.readDirSync(project.path("traces"))].length, 2);
});
