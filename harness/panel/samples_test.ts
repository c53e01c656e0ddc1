import assert from "assert";
import { decode } from "fast-png";
import { openPath } from "../input/open_input.ts";
import { play } from "../testing/logs.ts";
import { sharedPath, sharedTest } from "../testing/shared.ts";
import { BLACK, RGB565_BITS, UNKNOWN } from "./colour.ts";

const MODULES = {
  "st7735-adafruit-80x160-r1": "st7735-80x160",
  "st7735-tftespi-80x160-r0": "st7735-80x160-ips",
  "st7789-lovyan-240x240-r3-nocs": "st7789-240x240",
  "st7789-tftespi-135x240-r1": "st7789-135x240",
  "st7796-adafruit-r3": "st7796-320x480-ips",
};

const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");
const playFile = async (path, options?) =>
  play((await openPath(sharedPath(path))).recording, options);

sharedTest(
  "every driver's traffic gives its own canvas, and only the faulty one an error",
  async (t) => {
    for (const { name } of Deno.readDirSync(sharedPath("samples/drivers"))) {
      await t.step(name, async () => {
        const folder = `samples/drivers/${name}`;
        const facts = JSON.parse(Deno.readTextFileSync(sharedPath(`${folder}/case.json`)));
        const unaided = await playFile(`${folder}/${facts.capture}`);
        assert.equal(unaided.decoder.setup.display.controller.name, facts.controller.toLowerCase());
        const module = MODULES[name];
        const { image, report } = module
          ? await playFile(`${folder}/${facts.capture}`, { display: { module } })
          : unaided;
        for (const errors of [errorsOf(report), errorsOf(unaided.report)]) {
          assert.deepEqual(
            errors.map(({ rule, count }) => [rule, count]),
            facts.exact ? [] : [["window-order", 44]],
          );
        }

        const { width, height, channels, data } = decode(
          Deno.readFileSync(sharedPath(`${folder}/expected.png`)),
        );
        assert.deepEqual([image.width, image.height], [width, height]);
        const wrong = [...image.pixels.keys()].filter((index) => {
          const [red, green, blue] = data.subarray(index * channels);
          return ((BLACK | red | green << 8 | blue << 16) ^ image.pixels[index]) & RGB565_BITS;
        });
        assert.equal(wrong.length, facts.exact ? 0 : 1185);
      });
    }
  },
);

sharedTest(
  "a real ST7735 has columns 2 to 129 and rows 3 to 130 black, and the rest unknown",
  async () => {
    const { image } = await playFile("samples/captures/sr/st7735.sr");
    assert.deepEqual([image.width, image.height], [132, 162]);
    image.pixels.forEach((pixel, index) => {
      const [x, y] = [index % 132, index / 132 | 0];
      assert.equal(pixel, x >= 2 && x <= 129 && y >= 3 && y <= 130 ? BLACK : UNKNOWN);
    });
  },
);

sharedTest("a real faulty driver's short and byte-swapped windows are named", async () => {
  const { report, decoder } = await playFile(
    "samples/captures/sal/st7735_buggy_windows_with_init.sal",
  );
  assert.equal(decoder.setup.display.controller.name, "st7735");
  assert.match(
    errorsOf(report).find(({ rule }) => rule === "short-parameters").message,
    /2 of its 4/,
  );
  assert.match(report.findings.find(({ rule }) => rule === "window-range").remedy, /byte-swapped/);
});

sharedTest("an undersampled capture is inconclusive, and nothing else is blamed", async () => {
  const { report } = await playFile("samples/captures/saleae2-csv/mono_lcd_undersampled.csv");
  assert.ok(report.inconclusive);
  assert.deepEqual([...new Set(report.findings.map(({ rule }) => rule))], ["undersampled"]);
});
