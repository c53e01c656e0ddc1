// The mistakes that people really make, each of which must give one finding that names it.

import assert from "assert";
import { playRun } from "../compare/run.ts";
import {
  complaintsOf,
  dot,
  fill,
  play,
  playbackOf,
  steps,
  VENDOR_STEPS,
  window,
} from "../testing/logs.ts";

const { ili9341, st7735, st7789 } = VENDOR_STEPS;
const BLUE = "00 1F";
const ESP_LCD = "reset wait 10, 11 wait 100, 36 00, 3A 55, B0 00 F0, 21";
const setUp = (vendor, madctl) =>
  steps(`reset wait 150, ${vendor}, 36 ${madctl}, 3A 55, 11 wait 150, 29`);
const write = (x, y, width, height, data) => `${window(x, y, width, height)}cmd 2C\ndata ${data}\n`;
/** An image of upright stripes. */
const stripes = (width, height) =>
  Array.from({ length: width }, (_, x) => x % 7 < 3 ? "FF FF" : "00 00").join(" ") + ` x${height}`;
const ILI9341 = setUp(ili9341, "48");
const CLEARED = ILI9341 + fill(0, 0, 240, 320, "00 00");
const ESP = steps(`${ESP_LCD}, 29`);

// Each: the traffic, and its only finding that is more than a note.
const COMPLAINTS = {
  "RGB565 for what may be an ILI9488": [
    setUp("13", "48") + fill(0, 0, 320, 480, BLUE),
    /^warning pixel-format: If this is an ILI9488/,
  ],
  "no COLMOD": [
    ILI9341.replace(/cmd 3A\n.*\n/, "") + fill(0, 0, 240, 320, BLUE),
    /^error pixel-format.*COLMOD 06, as a reset leaves it, sets 18-bit/,
  ],
  "parameters that are sent as commands": [
    steps("reset wait 150, 11 wait 150, 3A, 55, 36, 00, 21, 29") + fill(0, 0, 240, 320, BLUE),
    /^error short-parameters: COLMOD got 0/,
  ],
  "a count of pixels where bytes are due": [
    ILI9341 + write(0, 0, 240, 320, `${BLUE} x38400`),
    /^error window-size.*1 a pixel where 2 are due/,
  ],
  "half a window that is drawn over": [
    CLEARED + write(0, 0, 240, 320, `${BLUE} x38400`),
    /^warning window-size.*1 a pixel/,
  ],
  "32-bit colour": [
    CLEARED + fill(0, 0, 240, 32, "FF 00 00 FF"),
    /^warning window-overrun: 15,360 pixels were sent to a 240x32 window/,
  ],
  "a window that is one too small": [
    CLEARED + write(0, 0, 99, 29, stripes(100, 30)),
    /^error window-size: A 99x29 window got 100x30 pixels.*skewed/,
  ],
  "a small screen whose every window is one too large": [
    setUp(st7735, "C0") + write(0, 0, 129, 161, `${BLUE} x20480`),
    /^warning window-size: A 129x161 window got 128x160/,
  ],
  "an image that is narrower than its window": [
    CLEARED + write(0, 0, 50, 50, stripes(40, 50)),
    /^warning window-size.*suits an image of 40x50/,
  ],
  "nothing, where whole rows of a window are left out": [
    CLEARED + write(0, 0, 50, 50, stripes(50, 40)),
    /^$/,
  ],
  "a coordinate in 8 bits": [
    ILI9341 + write(0, 0, 240, 64, `${BLUE} x76800`),
    /^error window-size: A 240x64 window got 240x320 pixels.*high byte/,
  ],
  "byte-swapped windows": [
    ILI9341 + write(0, 0, 0xef01, 0x3f02, `${BLUE} x76800`),
    /^error window-range/,
  ],
  "landscape with no MV bit": [
    setUp(`${st7789}, 21`, "00") + fill(0, 0, 320, 240, BLUE),
    /^error window-range.*It would fit in the other rotation/,
  ],
  "a shape that hangs over the edge": [
    CLEARED + fill(200, 10, 100, 100, "F8 00"),
    /^warning window-range.*column is 239.$/,
  ],
  "a reset that undoes the init": [
    ILI9341 + steps("01 wait 120") + fill(0, 0, 240, 320, BLUE),
    /^error never-shown: The panel got no init after its last reset/,
  ],
  "no wait after an ILI9341's SWRESET": [
    steps(`01, ${ili9341}, 36 48, 3A 55, 11 wait 120, 29`) + fill(0, 0, 240, 320, BLUE),
    /^error too-soon.*At risk: MADCTL, COLMOD, SLPOUT/,
  ],
  "no wait after an ST7789's reset": [
    steps("reset, 11 wait 120, 3A 55, 21, 29") + fill(0, 0, 240, 240, BLUE),
    /^error too-soon: SLPOUT came 0ns after reset/,
  ],
  "no wait after a blip on an ST7789's reset line": [
    'header {"timing":"emulated","resetObserved":true}\nreset low\nwait 20us\nreset high\n' +
    steps("3A 55, 21 wait 150, 11 wait 150, 29") + fill(0, 0, 240, 240, BLUE),
    /^warning too-soon: COLMOD came 0ns after reset/,
  ],
  "one strip of a small screen": [
    `${ESP}${fill(52, 40, 135, 24, BLUE)}wait 2s`,
    /^error stalled-drawing.*the top 24 rows of 240/,
  ],
  "a forgotten offset": [
    ESP + fill(0, 0, 135, 240, "00 00"),
    /^error screen-offset.*column 52, row 40/,
  ],
  "a forgotten offset in strips": [
    ESP + fill(0, 0, 170, 160, "00 00") + fill(0, 160, 170, 160, "00 00"),
    /^error screen-offset.*column 35, row 0/,
  ],
  "an offset that is one out": [
    ESP + fill(53, 40, 135, 240, "00 00"),
    /^warning screen-offset.*column 52/,
  ],
  "an ST7735 of 128x128 with no offset": [
    steps(`01 wait 150, 11 wait 120, ${st7735}, 3A 05, 36 C8, 29`) + fill(0, 0, 128, 128, "00 00"),
    /^warning screen-offset.*column 2, row 3/,
  ],
  "IPS glass with no INVON": [
    ESP.replace("cmd 21\n", "") + fill(0, 0, 240, 240, "00 00"),
    /^warning orientation.*every colour is inverted/,
  ],
  "a mirrored small screen": [
    steps(`${ESP_LCD}, ${st7789}, 36 40, 29`) + fill(0, 0, 240, 240, "00 00") + dot(1, 1, "FF FF"),
    /^warning orientation.*mirrors/,
  ],
  "a count of bytes in 16 bits": [
    `${ESP}${window(0, 0, 240, 240)}cmd 2C\ndata 12 34 x24832\nwait 1s`,
    /^error count-overflow.*115,200 bytes got 49,664/,
  ],
  "a flush that is never reported done": [
    `${ESP}${fill(0, 0, 240, 32, "12 34")}wait 2s`,
    /^error stalled-drawing.*one strip: the top 32 rows of 320/,
  ],
  "a plain fill of a window that is one too large": [
    `${ESP}${fill(0, 0, 240, 320, "00 00")}${window(5, 5, 11, 11)}cmd 2C\ndata F8 00 x100`,
    /^warning window-size: A 11x11 window got 10x10/,
  ],
  "a lost MADCTL": [
    steps("reset, 36 48 wait 120, 11 wait 120, 29") + fill(0, 0, 320, 480, "00 00 00"),
    /^error too-soon: MADCTL came 0ns after reset/,
  ],
  "a lost MADCTL that is sent again": [
    steps("reset, 36 48 wait 120, 11 wait 120, 29, 36 48") + fill(0, 0, 320, 480, "00 00 00"),
    /^warning too-soon/,
  ],
  "an e-paper display": [
    steps(
      "reset wait 10, 12 wait 10, 01 27 01 00, 11 03, 44 00 0F, 45 00 00 27 01, 4E 00, 4F 00 00",
    ) +
    "cmd 24\ndata FF x4736\ncmd 22 F7\ncmd 20",
    /unknown-protocol: This is not a display that spiglass knows/,
  ],
};

for (const [name, [log, expected]] of Object.entries(COMPLAINTS)) {
  Deno.test(`one finding for ${name}`, async () => {
    const complaints = complaintsOf((await play(log)).report);
    assert.match(complaints, expected);
    assert.doesNotMatch(complaints, /\n/);
  });
}

Deno.test("a cause has its consequences under it, and they show once it is allowed", async () => {
  const { rules } = await playRun(await playbackOf(ESP + fill(0, 0, 135, 240, "00 00")));
  const report = rules.report();
  assert.deepEqual(report.findings[0].consequences.map(({ rule }) => rule), ["unwritten-pixels"]);
  assert.ok(
    rules.report(["screen-offset"]).findings.some(({ rule }) => rule === "unwritten-pixels"),
  );
});

Deno.test("nothing that was drawn is cropped away", async () => {
  const { image } = await play(ESP + fill(0, 0, 240, 240, "00 00") + dot(5, 300, "FF FF"));
  assert.equal(image.height, 320);
});

Deno.test("a capture of 16-bit drawing with no init is read at that depth", async () => {
  const log = fill(0, 0, 240, 320, "00 1F") + dot(1, 0, "F8 00");
  assert.equal(complaintsOf((await play(log)).report), "");
  assert.equal((await play(log)).at(1, 0), "#ff0000");
});

Deno.test("what the user states is kept, and the rest is recognised", async () => {
  const log = steps(`${ESP_LCD}, 36 08, 29`) + fill(0, 0, 240, 240, "F8 00");
  const { decoder, at } = await play(log, { display: { colourOrder: "rgb" } });
  assert.equal(decoder.setup.display.spec.module, "st7789-240x240");
  assert.equal(at(0, 0), "#0000ff");
  assert.equal((await play(log, { display: { size: [200, 200] } })).image.width, 200);
  assert.equal((await play(log, { display: { controller: "st7789" } })).image.height, 320);
});

Deno.test("one strip on a cleared screen is only a note, since it may be a title bar", async () => {
  const { report } = await play(`${CLEARED}${fill(0, 0, 240, 32, BLUE)}wait 2s`);
  assert.equal(report.findings.find(({ rule }) => rule === "stalled-drawing").severity, "note");
});

Deno.test("a BMP file that is drawn from the bottom up leaves the picture upright", async () => {
  const bitmap = `cmd 36 C8\n${dot(0, 0, "F8 00")}`;
  const display = { module: "ili9341-240x320" };
  const restored = await play(`${CLEARED}${bitmap}cmd 36 48`, { display });
  assert.deepEqual([restored.at(0, 319), complaintsOf(restored.report)], ["#ff0000", ""]);
  const left = await play(`${CLEARED}frame\n${dot(5, 5, BLUE)}frame\n${bitmap}`, { display });
  assert.match(complaintsOf(left.report), /^warning orientation.*mirrors/);
});

Deno.test("a screen that is overdrawn by a line or two is still recognised", async () => {
  const sizeAfter = async (log) => {
    const { image, report } = await play(log);
    return [image.width, image.height, complaintsOf(report)];
  };
  assert.deepEqual(await sizeAfter(setUp(st7735, "70") + fill(1, 1, 160, 130, BLUE)), [
    160,
    128,
    "",
  ]);
  assert.deepEqual(await sizeAfter(setUp("13", "A0") + fill(0, 0, 161, 130, BLUE)), [160, 128, ""]);
  assert.deepEqual(await sizeAfter(setUp(st7735, "A0") + fill(0, 0, 162, 132, BLUE)), [
    162,
    132,
    "",
  ]);
});

Deno.test("a driver may scroll by the offset, in place of adding it", async () => {
  const scrolled = async (rows) =>
    complaintsOf(
      (await play(`${ESP}cmd 36 C0\ncmd 37 00 ${rows}\n${fill(0, 0, 240, 240, BLUE)}`)).report,
    );
  assert.equal(await scrolled("50"), "");
  assert.match(await scrolled("28"), /^error screen-offset/);
});
