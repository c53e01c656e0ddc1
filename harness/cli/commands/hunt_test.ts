import assert from "assert";
import { join } from "node:path";
import { openPath } from "../../input/open_input.ts";
import { checkCase } from "../../verify/check_case.ts";
import { pathsOf } from "../../project/project.ts";
import { loadCase } from "../../project/load_case.ts";
import { verifyTraceFile } from "../../hunt/verify_trace.ts";
import { REPOSITORY, TestProject } from "../../testing/project.ts";
import { writeTrace } from "../../trace/trace_file.ts";
import { collectBytes } from "../../basics/source.ts";

/** A program that does `fault` in each tick in which A and B are down, from tick 3 on. */
const moduleWith = (fault) =>
  `export default {
  name: "mine",
  controls: { stick: false, buttons: { A: "a", B: "b" } },
  start(board) {
    const send = (opcode, ...data) => { board.command(opcode); data.forEach((b) => board.data(b)); };
    send(0x11); board.delayMs(120); send(0x36, 0x48); send(0x29); send(0x2c, 0, 0, 0);
    board.frame("start");
    let tick = 0;
    return { state: {}, tick() {
      send(0x2c, tick * 4, 0, 0);
      if (tick++ >= 3 && board.isPressed("A") && board.isPressed("B")) { ${fault} }
      board.frame("play");
    } };
  },
};`;

async function hunt(project, args) {
  const { code, stdout, text } = await project.run(`hunt ${args} --seed 1 --json`);
  const report = JSON.parse(stdout);
  assert.equal(code, report.failures?.length > 0 ? 1 : 0, text);
  return report.failures;
}

async function projectWithCase(fault) {
  const project = new TestProject();
  project.write("mine.ts", moduleWith(""));
  assert.equal((await project.run("record mine --program mine.ts --ticks 30")).code, 0);
  project.editCase("mine", { budgets: { play: { time: "5ms" } } });
  project.write("mine.ts", moduleWith(fault));
  return project;
}

const FAULTS = {
  "crash:no slot N": "throw new Error(`no slot ${tick}`);",
  "endless-tick": "for (;;) board.readStick('x');",
  "rule:window-order": "send(0x2a, 0, 9, 0, 1); send(0x2c, 0, 0, 0);",
  "budget:play:time": "board.delayMs(9);",
};

for (const [kind, fault] of Object.entries(FAULTS)) {
  Deno.test(`${kind} is found, shrunk and kept, and seen to be mended`, async () => {
    using project = await projectWithCase(fault);
    const [{ failure, run, file, kept, replay }, ...rest] = await hunt(
      project,
      "mine --runs 8 --keep",
    );
    assert.deepEqual([failure.kind, run.ticks, run.inputs.length, rest], [kind, 4, 2, []]);
    assert.equal(replay, `spiglass verify ${file}`);
    const verdicts = async () => [
      await project.verify(file),
      await project.verify(kept),
    ];
    const [trace, keptCase] = await verdicts();
    assert.match(trace.problems[0].message, /The bug is still there/);
    assert.equal(keptCase.status, "passed");
    assert.match(
      (await project.run(`update ${kept}`)).stdout,
      /^0 cases updated, 1 left alone\.\n/,
    );

    project.write("mine.ts", moduleWith(""));
    const [mended, stale] = await verdicts();
    assert.equal(mended.status, "passed");
    assert.equal(stale.problems.at(-1).message, `It no longer fails with ${kind}.`);
  });
}

Deno.test("a hunt finds the same on one core as on three, and nothing in sound code", async () => {
  using project = await projectWithCase(FAULTS["rule:window-order"]);
  const found = await hunt(project, "mine --runs 12 --jobs 1");
  assert.deepEqual(await hunt(project, "mine --runs 12 --jobs 3"), found);
  project.write("mine.ts", moduleWith(""));
  assert.deepEqual(await hunt(project, "mine --runs 12"), []);
});

Deno.test("two runs that differ are found in a module with no case, and replay", async () => {
  using project = new TestProject();
  project.write(
    "mine.ts",
    moduleWith("board.spend(globalThis.calls = (globalThis.calls ?? 0) + 1);"),
  );
  const [{ failure, replay, file }] = await hunt(project, "mine.ts --runs 12 --ticks 20");
  assert.equal(failure.kind, "unrepeatable");
  assert.match((await project.run(replay.replace("spiglass ", ""))).stdout, /FAIL +unrepeatable/);
  await assert.rejects(verifyTraceFile(project.root, project.path(file)), /no built-in program/);
});

Deno.test("a difference from another checkout is found, and goes when it is mended", async () => {
  using project = await projectWithCase("send(0x21);");
  project.write("old/mine.ts", moduleWith(""));
  const [{ failure, run, file }] = await hunt(project, "mine --runs 8 --against old");
  assert.deepEqual([failure.kind, run.ticks, run.inputs.length], ["differs", 4, 2]);
  assert.equal((await project.verify(file)).problems[0].kind, "picture");
  project.write("mine.ts", moduleWith(""));
  assert.equal((await project.verify(file)).status, "passed");
});

Deno.test("a difference under the case's masks is none", async () => {
  using project = await projectWithCase("send(0x2c, 0, 0, 252);");
  project.write("old/mine.ts", moduleWith(""));
  const [{ file }] = await hunt(project, "mine --runs 8 --against old");
  const spec = JSON.parse(project.read("traces/mine.json"));
  project.write("traces/mine.json", { ...spec, masks: [{ x: 0, y: 0, width: 1, height: 1 }] });
  assert.deepEqual(await hunt(project, "mine --runs 8 --against old"), []);
  assert.equal((await project.verify(file)).status, "passed");
});

Deno.test("--against plays the other checkout's own built-in program", async () => {
  using project = new TestProject();
  const other = moduleWith("").replace("export default", "export const PROGRAMS = [");
  project.write("old/core/programs/mod.ts", other.replace("mine", "bounce").replace(/;$/, "];"));
  const [{ failure }] = await hunt(project, "bounce --runs 1 --ticks 2 --against old");
  assert.match(failure.message, /differ in frame 0 \(start\)/);
});

Deno.test("shrink finds the failure of a trace that names none, and keeps it", async () => {
  using project = new TestProject();
  await project.run("record bad --program fountain --option erase=unshifted --ticks 60");
  const { failure, run } = JSON.parse(
    (await project.run("shrink traces/bad.trace --keep k --json")).stdout,
  );
  assert.deepEqual([failure.kind, run.ticks], ["invariant:no-stray-pixels", failure.tick + 1]);
  const paths = pathsOf(project.root, "k");
  const spec = await loadCase(paths);
  assert.deepEqual(spec.expect, [failure.kind]);
  assert.equal((await checkCase(paths, spec, {})).status, "passed");
  project.copyCases("bounce");
  assert.match((await project.run("shrink traces/bounce.trace")).stderr, /does not fail/);
});

Deno.test("a trace can name only a built-in program or a case", async () => {
  using project = new TestProject();
  project.write("mine.ts", moduleWith(""));
  project.write("mine.json", { source: { module: "mine.ts", ticks: 1 } });
  const { recording } = await openPath(join(REPOSITORY, "traces/asteroids-short.trace"));
  const verify = async (changes) => {
    const header = { ...recording.header, ...changes };
    project.write("a.trace", await collectBytes(writeTrace({ ...recording, header })));
    return verifyTraceFile(project.root, project.path("a.trace"));
  };
  const run = { ticks: 1, inputs: [] };
  assert.equal((await verify({})).status, "passed");
  await assert.rejects(verify({ run: { ...run, program: "mine.ts" } }), /no program "mine.ts"/);
  await assert.rejects(verify({ run: { ...run, case: "../mine" } }), /not under this folder/);
  await assert.rejects(verify({ run: undefined }), /cannot be run again/);
  for (const kind of ["invariant:dropped", "rule:dropped"]) {
    await assert.rejects(verify({ failure: { kind, message: "" } }), /nothing here checks/);
  }
});
