import assert from "assert";
import { GifReader } from "omggif";
import { TestProject } from "../../testing/project.ts";
import { sharedPath, sharedTest } from "../../testing/shared.ts";

// On this module the glass starts at column 52, row 40 of memory.
const LOG = `display st7789-135x240
clock 8MHz
reset
wait 120ms
cmd 11
wait 120ms
cmd 3A 55
cmd 21
cmd 29
cmd 2A 00 35 00 36
cmd 2B 00 2D 00 2D
cmd 2C F8 00 07 E0
frame one
wait 1s
cmd 2C 00 1F
frame two
wait 30ms
cmd 37 00 03
frame three
`;

Deno.test("blame follows a pixel through the offset and the scrolling", async () => {
  using project = new TestProject();
  project.write("a.spi", LOG);
  const { colour, memory, writes } = JSON.parse(
    (await project.run("blame a.spi 1,2 --json")).stdout,
  );
  assert.deepEqual([colour, memory], ["#0000ff", { column: 53, row: 45 }]);
  assert.deepEqual(
    writes.map(({ frame, command, before, after }) => [frame, command, before, after]),
    [
      [0, 6, "unknown", "#ff0000"],
      [1, 7, "#ff0000", "#0000ff"],
    ],
  );
  const { stdout } = await project.run("blame a.spi 1,5 --frame 0");
  assert.match(stdout, /1 time\.\n.*\n +0 +0\.240\d+s +RAMWR #6 +columns 53\.\.54, pages 45\.\.45/);
  assert.match(
    (await project.run("blame a.spi 135,0")).stderr,
    /135x240 picture has no pixel 135,0/,
  );
});

Deno.test("render makes a GIF of a range, with its holds", async () => {
  using project = new TestProject();
  project.write("a.spi", LOG);
  assert.equal((await project.run("render a.spi -o a.gif --frames 0-1")).code, 0);
  const gif = new GifReader(project.readBytes("a.gif"));
  assert.deepEqual([gif.width, gif.height, gif.numFrames()], [135, 240, 2]);
  assert.deepEqual([0, 1].map((nth) => gif.frameInfo(nth).delay), [100, 3]);
  assert.match((await project.run("render a.spi -o b.gif --frames 7-")).stderr, /only 3 frames/);
});

Deno.test("a trimmed case draws the same last picture, and needs no options", async () => {
  using project = new TestProject();
  project.copyCases("asteroids-short");
  assert.equal((await project.run("trim asteroids-short --frames 10-12 -o a.trace")).code, 0);
  await project.run("render asteroids-short --frames 12 -o whole.png");
  await project.run("render a.trace -o part.png");
  assert.deepEqual(project.readBytes("part.png"), project.readBytes("whole.png"));
  assert.match((await project.run("check a.trace")).stdout, /0 errors, 0 warnings/);
});

Deno.test("trim keeps a capture's own samples", async () => {
  using project = new TestProject();
  project.write("a.spi", LOG);
  await project.run("convert a.spi -o a.sr");
  const pins = "--pins sck=SCK,mosi=MOSI,cs=CS,dc=DC";
  const { code, text } = await project.run(`trim a.sr --from 1s --to 1.25s -o b.sr ${pins}`);
  assert.equal(code, 0, text);
  await project.run(`convert b.sr -o b.bin ${pins}`);
  assert.deepEqual([...project.readBytes("b.bin")], [0x2c, 0x00, 0x1f]);
});

Deno.test("trim refuses unclear requests, and never replaces its input", async () => {
  using project = new TestProject();
  project.write("a.spi", LOG);
  const refusals = {
    "-o a.spi --frames 1": /overwrite its own input/,
    "-o b.spi --frames 1 --to 1s": /exactly one way/,
    "-o b.spi --from 2s --to 1s": /not after/,
    "-o b.sr --frames 1": /capture's own samples/,
  };
  for (const [args, message] of Object.entries(refusals)) {
    const { code, stderr } = await project.run(`trim a.spi ${args}`);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal(project.read("a.spi"), LOG);
});

sharedTest("real captures come down to a few lines that break the same rule", async () => {
  using project = new TestProject();
  const samples = {
    "window-order": "drivers/ili9488-jaretburkett-r1-unclipped/bus.sr",
    "window-range": "captures/sal/st7735_buggy_windows_with_init.sal",
  };
  for (const [rule, sample] of Object.entries(samples)) {
    await project.run(["trim", sharedPath(`samples/${sample}`), "--finding", rule, "-o", "a.spi"]);
    assert.ok(project.read("a.spi").split("\n").length < 24);
    assert.match((await project.run("check a.spi")).stdout, new RegExp(rule));
  }
});
