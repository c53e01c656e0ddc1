import assert from "assert";
import { decode } from "fast-png";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compile, hasCompilerFor } from "../harness/chips/testing/gcc_images.ts";
import { REPOSITORY, runCommand, TestProject } from "../harness/testing/project.ts";
import { fileOf, smallImages } from "../harness/testing/small_images.ts";

const hasNpm = await runCommand(["npm", "--version"], ".").then(() => true, () => false);

const hasScript = Deno.build.os === "linux" &&
  await runCommand(["script", "--version"], ".").then(() => true, () => false);

async function succeed(command, cwd, env = {}) {
  const result = await runCommand(command, cwd, { env });
  assert.equal(result.code, 0, `${command.join(" ")}\n${result.text}`);
  return result.text;
}

function copyOfCheckout() {
  const copy = new TestProject();
  for (
    const path of [
      "core",
      "harness",
      "scripts",
      "deno.json",
      "deno.lock",
      "package.json",
      "LICENSE",
      ".gitignore",
    ]
  ) {
    cpSync(join(REPOSITORY, path), copy.path(path), { recursive: true });
  }
  return copy;
}

const PROGRAM = `import { BLACK, drawText, Ili9488, type Program, WHITE } from "spiglass";
export default {
  name: "counter",
  start(board) {
    const display = new Ili9488(board);
    display.init();
    display.fillScreen(BLACK);
    let count = 0;
    const tick = () => {
      drawText(display, String(++count), 8, 8, { colour: WHITE, background: BLACK });
      board.frame("count");
    };
    return { state: {}, tick };
  },
} satisfies Program;`;

const USER_TEST = `import { assertGolden, replay } from "spiglass";
import counter from "./counter.ts";
Deno.test("as a case", () => assertGolden("counter"));
Deno.test("as a recording", () => assertGolden("counter", replay(counter, { ticks: 5 })));`;

const BOARD = join(REPOSITORY, "harness/sources/image/testing/board.h");
const DOT_IN_CPP = `namespace screens {
  __attribute__((noinline)) void dot(int x) { fill(x, 9, 1, 1, RED); _delay_ms(50); }
}
int main() { start(); screens::dot(3); for (;;); }`;

/** A CommonJS library in a file of its own has only a default export, though its source has more. */
function assertLateImportsExist(dist) {
  const read = (name) => Deno.readTextFileSync(join(dist, name));
  const uses = Deno.readDirSync(dist).filter(({ name }) => name.endsWith(".js"))
    .flatMap(({ name }) => read(name).matchAll(/import\("\.\/(.*?\.js)"\)(\)\.default)?/g))
    .filter(([, name]) => /^export default require_/m.test(read(name))).toArray();
  assert.ok(uses.length > 0);
  for (const [use, , isByDefault] of uses) assert.ok(isByDefault, use);
}

/** The page that a serving command gives at the address that it prints. */
async function pageOf([program, ...args], cwd) {
  const child = new Deno.Command(program, {
    args: [...args, "--no-open"],
    cwd,
    stdout: "piped",
    stderr: "null",
  }).spawn();
  try {
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      return await (await fetch(/http:\/\/127\.0\.0\.1\S+/.exec(text)[0])).text();
    }
  } finally {
    child.kill();
    await child.status;
  }
}

async function useAsNewUser(spiglass, user) {
  const run = (args) => succeed([spiglass, ...args.split(" ")], user.root);
  await run("init");
  await run("record ball --program bounce --ticks 20");
  await run("convert ball -o ball.sr");
  await run("verify ball --capture ball.sr");
  assert.match(await run("verify"), /2 passed/);
  await run("render ball -o ball.png");
  assert.ok(user.readBytes("ball.png").length > 1000);
  await run("render ball -o ball.gif");
  for (const [chip, image] of Object.entries(smallImages())) {
    const [ending, content] = fileOf(image);
    user.write(chip + ending, content);
    await run(
      `render ${chip}${ending} --chip ${chip} --cpu-clock 12MHz --stop-time 5ms -o dot.png`,
    );
    assert.deepEqual([...decode(user.readBytes("dot.png")).data.subarray(0, 3)], [255, 0, 0], chip);
  }
  if (await hasCompilerFor("atmega328p")) {
    user.write("dot.elf", await compile("atmega328p", DOT_IN_CPP, "-include", BOARD, "-x", "c++"));
    assert.match(await run("blame dot.elf 3,9 --stop-time 1s"), /screens::dot\b/);
  }
  if (hasScript) {
    // On a terminal, a capture this long shows a progress bar.
    user.write("long.spi", "clock 8MHz\ncmd 2C\ndata 12 34 56 x20000000");
    await run("convert long.spi -o long.sr");
    assert.match(
      await succeed(["script", "-qec", `"${spiglass}" info long.sr`, "/dev/null"], user.root),
      /bytes/,
    );
  }
  for (const args of [["view", "ball"], ["play", "asteroids"]]) {
    assert.ok((await pageOf([spiglass, ...args], user.root)).length > 50_000);
  }
}

/** Deno shares the launcher's output, so that this ends only when both have. */
async function killLauncher(spiglass, args, cwd) {
  const launcher = new Deno.Command(spiglass, { args, cwd, stdout: "piped", stderr: "null" })
    .spawn();
  const output = launcher.stdout.getReader();
  assert.equal((await output.read()).done, false);
  launcher.kill("SIGKILL");
  const timer = setTimeout(() => output.releaseLock(), 60_000);
  while (!(await output.read().catch(() => assert.fail("Deno outlived its launcher"))).done);
  clearTimeout(timer);
  await launcher.status;
}

/** It has a listener for SIGTERM that it never gets to. */
const STUBBORN = `Deno.addSignalListener("SIGTERM", () => {});
console.log("started");
for (const end = Date.now() + 90_000; Date.now() < end;);`;

/** Node's report on Alpine has no version of glibc. */
const AS_ON_ALPINE = "process.report.getReport = () => ({ header: {} });";

Deno.test({ name: "the npm tarball gives a command and a library", ignore: !hasNpm }, async () => {
  using checkout = copyOfCheckout();
  using user = new TestProject();
  await succeed(["npm", "pack"], checkout.root);
  const { name } = Deno.readDirSync(checkout.root).find(({ name }) => name.endsWith(".tgz"));
  user.write("package.json", { type: "module" });
  await succeed(["npm", "install", "--no-audit", checkout.path(name)], user.root);
  const spiglass = user.path("node_modules/.bin/spiglass");
  await useAsNewUser(spiglass, user);
  assert.doesNotMatch(user.read("node_modules/spiglass/dist/mod.d.ts"), /^import /m);

  user.write("counter.ts", PROGRAM);
  user.write("counter_test.ts", USER_TEST);
  await succeed(
    [spiglass, "record", "counter", "--program", "counter.ts", "--ticks", "5"],
    user.root,
  );
  assert.match(await succeed([spiglass, "verify"], user.root), /3 passed/);
  assert.match(
    await succeed([Deno.execPath(), "test", "-A", "counter_test.ts"], user.root),
    /2 passed/,
  );

  await killLauncher(spiglass, ["view", "ball", "--no-open"], user.root);
  user.write("node_modules/spiglass/dist/main.js", STUBBORN);
  await killLauncher(spiglass, [], user.root);

  Deno.removeSync(user.path("node_modules/deno"), { recursive: true });
  user.write("alpine.cjs", AS_ON_ALPINE);
  const reasons = {
    "": /npm install --include=optional/,
    "-r ./alpine.cjs": /no build for Alpine/,
  };
  for (const [NODE_OPTIONS, reason] of Object.entries(reasons)) {
    const { code, text } = await runCommand([spiglass], user.root, { env: { NODE_OPTIONS } });
    assert.equal(code, 2);
    assert.match(text, reason);
  }
});

// It builds the package once more, so it is left to CI.
Deno.test(
  { name: "a git URL gives a command", ignore: !hasNpm || !Deno.env.has("CI") },
  async () => {
    using checkout = copyOfCheckout();
    using user = new TestProject();
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    for (
      const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Test"]]
    ) await succeed(["git", ...args], checkout.root);
    // npm cannot clone from a path that has a space in it.
    const clone = Deno.makeTempDirSync();
    try {
      await succeed(["git", "clone", checkout.root, clone], ".");
      user.write("package.json", {});
      user.write(".npmrc", "allow-git=root\n");
      await succeed(["npm", "install", "--no-audit", `git+${pathToFileURL(clone)}`], user.root);
    } finally {
      Deno.removeSync(clone, { recursive: true });
    }
    await useAsNewUser(user.path("node_modules/.bin/spiglass"), user);
  },
);

Deno.test("deno install gives a command", async () => {
  using user = new TestProject();
  using home = new TestProject();
  using checkout = copyOfCheckout();
  await succeed([Deno.execPath(), "task", "install", "--root", home.root], checkout.root);
  // The script that Deno writes finds `deno` on the PATH.
  const PATH = `${join(Deno.execPath(), "..")}:${Deno.env.get("PATH")}`;
  home.write("spiglass", `#!/bin/sh\nPATH="${PATH}" exec "${home.path("bin/spiglass")}" "$@"\n`);
  Deno.chmodSync(home.path("spiglass"), 0o755);
  assertLateImportsExist(checkout.path("dist"));
  await useAsNewUser(home.path("spiglass"), user);

  user.write("counter.ts", PROGRAM);
  const run = (args) => succeed([home.path("spiglass"), ...args.split(" ")], user.root);
  await run("record counter --program counter.ts --ticks 5");
  assert.match(await run("verify"), /3 passed/);
});
