import assert from "assert";
import { collectBytes } from "../basics/source.ts";
import { statOf } from "../host/file_errors.ts";
import { TestProject } from "../testing/project.ts";
import { assemblePage } from "./page.ts";
import { reportData, writeFailureReport } from "./report.ts";

const failure = (name, message = "Wrong.", files = []) => ({
  name,
  status: "failed",
  problems: [{ kind: "crash", message }],
  files,
});

Deno.test("no report is written when nothing failed", async () => {
  using project = new TestProject();
  const results = [{ name: "a", status: "passed", problems: [] }];
  assert.equal(await writeFailureReport(project.root, results), undefined);
  assert.equal(statOf(project.path(".spiglass")), undefined);
});

Deno.test("a report that cannot be written says so, and does not throw", async () => {
  using project = new TestProject();
  project.write(".spiglass", "a file, where the folder should be");
  const told = [];
  const path = await writeFailureReport(project.root, [failure("a")], (text) => told.push(text));
  assert.equal(path, undefined);
  assert.match(told.join(), /report was not written.*report\.html/);
});

Deno.test("thousands of wordy failures stay within the room, and the rest are counted", async () => {
  const results = Array.from({ length: 3000 }, (_, nth) => failure(`c${nth}`, "x".repeat(50_000)));
  const data = await reportData(".", results);
  assert(JSON.stringify(data).length < 2.2e6);
  assert(data.subjects.length > 400);
  assert.equal(data.subjects.length + data.run.omitted, 3000);
});

Deno.test("a case whose traces do not fit keeps its words", async () => {
  using project = new TestProject();
  project.copyCases("asteroids-short", "aim", "asteroids-screens");
  const results = ["asteroids-short", "aim", "asteroids-screens"].map((name) => {
    project.write(`${name}/actual.trace`, project.readBytes(`traces/${name}.trace`));
    return failure(name, "Wrong.", [project.path(`${name}/actual.trace`)]);
  });
  const { subjects } = await reportData(project.root, results, { words: 1e6, traces: 60_000 });
  assert.deepEqual(subjects.map(({ trace }) => trace !== undefined), [true, false, true]);
  assert.match(subjects[1].notes[0], /no room/);
  assert.equal(subjects[1].result.problems[0].message, "Wrong.");
  const page = new TextDecoder().decode(
    await collectBytes(await assemblePage("viewer", { subjects })),
  );
  assert(!page.includes(project.root));
  assert(page.includes(`"${project.readBytes("traces/asteroids-short.trace").toBase64()}"`));
});
