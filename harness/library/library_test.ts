import assert from "assert";
import {
  assertGolden,
  BLACK,
  Ili9488,
  openRecording,
  readFrames,
  replay,
  VirtualPanel,
  WHITE,
} from "spiglass";
import { recapture } from "../testing/captures.ts";
import { CLEARED } from "../testing/logs.ts";
import { REPOSITORY, TestProject } from "../testing/project.ts";

const dots = (step) =>
  replay({
    name: "dots",
    start(board) {
      const display = new Ili9488(board);
      display.init();
      display.fillScreen(BLACK);
      let x = 0;
      const tick = () => {
        display.drawPixel(x += step, 0, WHITE);
        board.frame("dot");
      };
      return { state: {}, tick };
    },
  }, { ticks: 3 });

Deno.test("assertGolden records only when told to, and then holds recordings to it", async () => {
  using project = new TestProject();
  const root = project.root;
  await assert.rejects(assertGolden("dots", dots(1), { root }), /no case[^]*--update/);
  await assertGolden("dots", dots(1), { root, update: true });
  await assertGolden("dots", dots(1), { root });
  await assertGolden("dots", await recapture(dots(1)), { root });
  await assert.rejects(
    assertGolden("dots", dots(2), { root }),
    /Frame 0 \(dot\) differs: 2 pixels/,
  );
  await assert.rejects(assertGolden("dots", undefined, { root }), /not run/);
  await assertGolden("dots", dots(2), { root, update: true });
  await assert.rejects(assertGolden("dots", dots(1), { root }), /differs/);
});

Deno.test("a frame's picture cannot be had once the reading has moved on", async () => {
  const frames = await Array.fromAsync(readFrames(dots(1)));
  assert.throws(() => frames[0].screen(), /is gone/);
  assert.equal(frames[2].screen().colourAt(3, 0), 0xffffff);
});

Deno.test("a panel fed by hand hashes as a log does", async () => {
  const panel = new VirtualPanel().command(0x11).command(0x29).reset().command(0x11).command(0x29);
  panel.command(0x36, 0x48).command(0x2c).data(new Uint8Array(460800));
  const [frame] = await Array.fromAsync(
    readFrames(await openRecording(new TextEncoder().encode(CLEARED))),
  );
  assert.equal(panel.hash(), frame.hash);
  assert.deepEqual([...(await panel.screen().toPng()).subarray(1, 4)], [0x50, 0x4e, 0x47]);
});

Deno.test("the package and the command have one version", () => {
  const versionIn = (file) => JSON.parse(Deno.readTextFileSync(`${REPOSITORY}/${file}`)).version;
  assert.equal(versionIn("package.json"), versionIn("deno.json"));
});
