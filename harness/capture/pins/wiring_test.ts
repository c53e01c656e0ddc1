import assert from "assert";
import * as fc from "fast-check";
import { createHash } from "node:crypto";
import { memorySource } from "../../basics/source.ts";
import { BenchBus } from "../../testing/bench_bus.ts";
import { salMembers, zipOf } from "../../testing/capture_files.ts";
import { assertRefused, decode } from "../../testing/captures.ts";
import { matchName } from "./names.ts";

const BUS = ["SCK", "MOSI", "CS", "DC"];
const noise = (count, seed) => Array.from({ length: count }, (_, n) => (n + seed) ** 3 % 251);
const idleHigh = (bus, ...lines) =>
  lines.reduce((same, line) => same.set(line, 1, -bus.nowNs), bus);

function rows(bus, count) {
  for (let y = 0; y < count; y++) bus.row(y, y, 10);
  return bus;
}

/** A display beside an SD card, a touch controller, a dimmed backlight and a blinking LED. */
function crowdedBus(options) {
  const bus = idleHigh(new BenchBus(options), "SD", "TOUCH", "IRQ", "VCC");
  bus.otherDevice("SD", noise(300, 1)).init().set("ENABLE", 1);
  for (let y = 0; y < 12; y++) {
    bus.row(y, y, 30).otherDevice("SD", noise(40, y)).set("LED", y & 1).pulse("MARK", 1);
    if (y % 4 === 1) bus.pulse("IRQ", 0, 15_000).otherDevice("TOUCH", [0xd0, 0, 0]);
  }
  for (let ns = 0; ns < bus.nowNs; ns += 23_000) bus.set("PWM", 1, -ns).set("PWM", 0, 7000 - ns);
  return bus;
}

Deno.test("the usual names are known, and those of other lines are not", () => {
  const names = {
    sck: ["SCL", "SCLK", "clk", "SPI1_SCK", "TFT SCK (GPIO18)", "spiclk"],
    mosi: ["SDA", "SDI", "DIN", "SDI(MOSI)", "lcd_mosi_o", "COPI"],
    cs: ["/CS", "CS#", "nCS", "cs_n", "CSX", "NSS", "TFTCS", "~SS", "CS1"],
    dc: ["RS", "A0", "D/C", "LCD_DC", "DC/RS", "D/CX"],
    rst: ["RES", "RESET", "rst_n", "ILI9488_RESX"],
    marker: ["MARKER", "frame"],
    undefined: ["MISO", "SDO", "SD_CS", "T_CS", "T_CLK", "LCD_BL", "D0", "Channel 3", "dcache"],
  };
  for (const [role, list] of Object.entries(names)) {
    for (const name of list) assert.equal(`${matchName(name)?.role}`, role, name);
  }
});

Deno.test("16 unnamed channels in any order give the display's traffic alone", () => {
  const lines = [
    ...BUS,
    "RST",
    "MISO",
    "SD",
    "TOUCH",
    "IRQ",
    "VCC",
    "ENABLE",
    "LED",
    "MARK",
    "PWM",
    "a",
    "b",
  ];
  const buses = [crowdedBus({}), crowdedBus({ gapNs: 400, spiMode: 3 })];
  const orders = fc.shuffledSubarray(lines, { minLength: 16 });
  return fc.assert(
    fc.asyncProperty(orders, fc.constantFrom(...buses), async (lines, bus) => {
      const { bytes, faults, header } = await decode(bus.capture({ lines, names: false }));
      assert.deepEqual([[...bytes], faults], [bus.sent, []]);
      const pins = [...BUS, "RST"].map((line) => `${line.toLowerCase()}="D${lines.indexOf(line)}"`);
      assert.deepEqual(header.notes, [`Pins: ${pins.join(", ")} (by signal)`]);
    }),
    { seed: 3, numRuns: 8 },
  );
});

Deno.test("the pins are found in a capture that starts deep inside a fill", async () => {
  for (const csTiedLow of [false, true]) {
    const bus = rows(new BenchBus({ csTiedLow }).command(0x2c).data(noise(12_000, 0)), 3);
    const lines = ["DC", "a", "MOSI", "CS", "RST", "SCK"];
    const { bytes, faults } = await decode(bus.capture({ lines, names: false, fromNs: 10_400 }));
    assert.deepEqual([[...bytes], faults], [bus.sent.slice(9), []]);
  }
});

Deno.test("a 3-wire bus is found from its signals, with or without CS", async () => {
  for (const lines of [["MOSI", "CS", "SCK"], ["MOSI", "SCK"]]) {
    const bus = rows(new BenchBus({ threeWire: true }).init(), 3);
    const { bytes, commands, header } = await decode(bus.capture({ lines, names: false }));
    assert.deepEqual([[...bytes], commands.length, header.lacksDataCommand], [bus.sent, 13, false]);
  }
});

Deno.test("with no D/C, every byte is given as data", async () => {
  const bus = rows(new BenchBus(), 2);
  const { bytes, commands, header } = await decode(bus.capture({ lines: ["SCK", "MOSI", "CS"] }));
  assert.deepEqual([[...bytes], commands, header.lacksDataCommand], [bus.sent, [], true]);
});

Deno.test("a backlight that comes on is not taken for the CS that is tied low", async () => {
  const lines = ["SCK", "MOSI", "BL", "DC"];
  const soon = rows(rows(new BenchBus({ csTiedLow: true }).init(), 2).set("BL", 1), 2);
  assert.deepEqual([...(await decode(soon.capture({ lines, names: false }))).bytes], soon.sent);

  const late = new BenchBus({ csTiedLow: true }).set("BL", 1, -1250).set("BL", 0).init().row(
    0,
    0,
    1,
  );
  late.data(noise(45_000, 0)).set("BL", 1).row(1, 1, 1);
  const source = await late.capture({ lines, names: false, sampleHz: 24e6 });
  await assertRefused(decode(source), /"D2" looked like CS.*--pins cs=2 or --pins cs=none/);
  assert.equal((await decode(source, { pins: "cs=none" })).bytes.length, late.sent.length);
});

Deno.test("a line that looked like RESET is given up when drawing goes on after it", async () => {
  const bus = rows(rows(new BenchBus().init(), 40).pulse("RST", 0, 20_000), 10);
  await assertRefused(decode(bus.capture({ names: false })), /looked like RESET.*rst=4 or .*none/);
  const { header } = await decode(bus.capture({ names: false }), { pins: "rst=none" });
  assert.equal(header.resetObserved, false);
});

Deno.test("of two lines that could be RESET, neither is chosen", async () => {
  const bus = rows(idleHigh(new BenchBus(), "OTHER").pulse("OTHER", 0, 20_000).init(), 2);
  const { header } = await decode(bus.capture({ lines: [...BUS, "RST", "OTHER"], names: false }));
  assert.equal(header.resetObserved, false);
  assert.match(header.notes[1], /--pins rst=4 or rst=5/);
});

Deno.test("two displays on one bus are a choice for the user", async () => {
  const bus = rows(idleHigh(new BenchBus(), "CS2"), 3);
  const first = [...bus.sent];
  for (let n = 0; n < 3; n++) {
    bus.select("CS2").words(0, [0x2a]).words(1, [0, 0, 0, n]).deselect("CS2");
  }
  const source = await bus.capture({ lines: [...BUS, "CS2"], names: false });
  await assertRefused(
    decode(source),
    /more than one wiring.*\n {2}--pins sck=0,mosi=1,cs=2,dc=3\n {2}--pins sck=0,mosi=1,cs=4,dc=3$/,
  );
  assert.deepEqual([...(await decode(source, { pins: "cs=2" })).bytes], first);
});

Deno.test("MOSI and MISO are a choice where no command tells them apart", async () => {
  const bus = new BenchBus();
  for (let n = 0; n < 4; n++) bus.otherDevice("CS", noise(5, n));
  const source = bus.capture({ lines: ["SCK", "MOSI", "MISO", "CS"], names: false });
  await assertRefused(decode(source), /mosi=1,cs=3,dc=none\n.*mosi=2,cs=3,dc=none/);
});

Deno.test("commands overrule names and settings that are for another bus", async () => {
  const bus = crowdedBus({});
  const lines = [...BUS, "LED", "PWM", "SD"];
  const names = ["D0", "D1", "D2", "D3", "SDA", "SCL", "D6"];
  assert.deepEqual([...(await decode(bus.capture({ lines, names }))).bytes], bus.sent);

  const settings = Object.entries({ Clock: 0, MOSI: 1, Enable: 6 })
    .map(([title, value]) => ({ title, setting: { value } }));
  const members = salMembers(bus.probe({ lines, names: false }), 3, [{ type: "SPI", settings }]);
  const { bytes, header } = await decode(memorySource("bus.sal", await zipOf(members)));
  assert.deepEqual([...bytes], bus.sent);
  assert.match(
    header.notes[0],
    /mosi="D1" \(by the file's SPI analyser\); cs="D2", dc="D3" \(by sig/,
  );
});

Deno.test("--pins takes names or numbers, and explains each mistake", async () => {
  const bus = rows(new BenchBus(), 2);
  const source = await bus.capture({ lines: BUS, names: ["MOSI", "SCK", "yellow", "Green wire"] });
  const { bytes, header } = await decode(source, { pins: " SCK = mosi, mosi=1,dc=greenwire" });
  assert.deepEqual([...bytes], bus.sent);
  assert.match(header.notes[0], /dc="Green wire" \(by --pins\); cs="yellow" \(by signal\)/);
  const mistakes = {
    "msoi=1": /no role "msoi"\. Did you mean "mosi"/,
    "cs=yelow": /no channel "yelow"\. Did you mean "yellow"/,
    "sck": /not ROLE=CHANNEL/,
    "sck=none": /without sck/,
    "sck=0,sck=1": /given twice/,
    "sck=0,mosi=0": /two roles/,
  };
  for (const [pins, message] of Object.entries(mistakes)) {
    await assertRefused(decode(source, { pins }), message);
  }
});

Deno.test("noise is never taken for a display", async () => {
  for (let seed = 0; seed < 12; seed++) {
    const noise = createHash("shake128", { outputLength: 2000 << seed % 6 }).update(`${seed}`)
      .digest();
    await assertRefused(decode(memorySource("noise.bin", noise), { sampleHz: 1e6 }), /--pins/);
  }
});

Deno.test("a capture with no bus on it lists its channels", () =>
  assertRefused(
    decode(new BenchBus().pulse("RST", 0).capture({ names: false })),
    /no SPI bus was found on its channels \(0 "D0", 1 "D1"/,
  ));
