// The public captures and the third-party drivers' traffic, against their own expected results.

import assert from "assert";
import { existsSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { memorySource } from "../basics/source.ts";
import { assertRefused, decode, sourceOf } from "../testing/captures.ts";
import { sharedPath, sharedTest } from "../testing/shared.ts";
import { HAS_SIGROK_CLI, sigrokBytes } from "../testing/sigrok_cli.ts";
import { edgesOf } from "./edge_list.ts";
import { Archive } from "./formats/archive.ts";
import { openFormat } from "./formats/open.ts";
import { packSession } from "./export/sigrok_writer.ts";

const pathOf = (name) => sharedPath(`samples/captures/${name}`);
const list = (path) => [...Deno.readDirSync(path)].map(({ name }) => name).sort();
const tsv = (name) =>
  Deno.readTextFileSync(pathOf(name)).trim().split("\n").slice(1).map((line) => line.split("\t"));

function load(name) {
  const path = pathOf(name);
  if (Deno.statSync(path).isDirectory) return list(path).flatMap((file) => load(`${name}/${file}`));
  const bytes = Deno.readFileSync(path);
  return [memorySource(name, name.endsWith(".gz") ? gunzipSync(bytes) : bytes)];
}

/** A channel's edges, in nanoseconds from the start. */
async function edgeTimes(name, number) {
  const waveform = await openFormat(load(name), {});
  const channel = waveform.channels.find((channel) => channel.number === number);
  const blocks = await Array.fromAsync(edgesOf(waveform.read([channel])));
  return blocks.flatMap(({ ticks }) => [...ticks]).slice(1)
    .map((tick) => Math.round(tick * waveform.nsPerTick));
}

const NO_BUS = /no SPI bus was found/;
const AMBIGUOUS = /fit more than one wiring/;
const ASCII = /export in ASCII has lost data/;
const NOT_SPI = /hold no levels and no SPI words/;

/** The files with no expected hash: how many bytes each has, or why it is refused. */
const OTHERS = {
  "dsl/dsview_demo_v3.dsl": 288,
  "kingst-csv/amiga_bus_EXCERPT.csv": NO_BUS,
  "sal/cap1.sal": NO_BUS,
  "sal/modbus_v2.sal": NO_BUS,
  "sal/nrf24_spi.sal": 272,
  "sal/sent_v3.sal": NO_BUS,
  "sal/small_spi_trimmed.sal": 172,
  "saleae1-spi/search_export_decimal.csv": 52,
  "saleae1-spi/spi_no_header.csv": 464,
  "saleae2-analyzer/modbus_v2_uart.csv": NOT_SPI,
  "saleae2-analyzer/ssd1306_dc_on_miso_EXCERPT.csv": 12,
  "saleae2-bin/cap1": NO_BUS,
  "saleae2-bin/spi": AMBIGUOUS,
  "saleae2-csv/cap1.csv": NO_BUS,
  "saleae2-csv/cap1_iso.csv": NO_BUS,
  "saleae2-csv/hc595_iso.csv": AMBIGUOUS,
  "saleae2-csv/sent_v3.csv": NO_BUS,
  "saleae2-table/small_spi_ascii.csv": ASCII,
  "saleae2-table/small_spi_iso.csv": ASCII,
  "saleae2-table/small_spi_three_analyzers.csv": ASCII,
  "saleae2-table/uart_hex.csv": NOT_SPI,
  "sr/chunks_out_of_order.sr": NO_BUS,
  "sr/no_samplerate.sr": /look like I2C/,
  "sr/probe_gaps.sr": 3,
  "sr/rate_spelled_mHz.sr": AMBIGUOUS,
  "sr/unitsize5.sr": NO_BUS,
  "sr/v2_single_member.sr": NO_BUS,
  "sr/with_analog.sr": AMBIGUOUS,
  "vcd/aldec_spi.vcd": AMBIGUOUS,
  "vcd/icarus_counter.vcd": NO_BUS,
  "vcd/migen_fractional_time.vcd": NO_BUS,
  "vcd/verilator.vcd": NO_BUS,
  "vcd/wokwi.vcd": NO_BUS,
};

sharedTest("each display capture gives its expected bytes with no option", async () => {
  for (const [name, length, commandCount, sha256] of tsv("EXPECTED.tsv")) {
    const { bytes, commands, events, faults, sha256: actual } = await decode(load(name));
    assert.deepEqual([name, bytes.length, commands.length, actual], [
      name,
      +length,
      +commandCount,
      sha256,
    ]);
    if (name.includes("undersampled")) assert(events.some((event) => event.edgesLost), name);
    else assert.deepEqual(faults, [], name);
  }
});

sharedTest("every other file decodes, or is refused for the right reason", async () => {
  const covered = [
    ...Object.keys(OTHERS),
    ...tsv("EXPECTED.tsv").map(([name]) => name),
    "spi-modes",
  ];
  for (const [file] of tsv("MANIFEST.tsv")) {
    assert(covered.some((name) => file.startsWith(name)), file);
  }
  for (const [name, outcome] of Object.entries(OTHERS)) {
    if (outcome instanceof RegExp) await assertRefused(decode(load(name)), outcome);
    else {
      const { bytes, faults } = await decode(load(name));
      assert.deepEqual([name, bytes.length, faults], [name, outcome, []]);
    }
  }
  const { bytes } = await decode(load("saleae2-bin/spi"), { pins: "mosi=spisdo" });
  assert.equal(bytes.length, 412);
});

sharedTest("Saleae's sessions have the edges and words that Logic exported from them", async () => {
  for (const channel of [0, 1]) {
    const expected = await edgeTimes("saleae2-csv/cap1.csv", channel);
    assert(expected.length > 900);
    for (const name of ["sal/cap1.sal", "saleae2-bin/cap1", "saleae2-csv/cap1_iso.csv"]) {
      // A session keeps a little more than Logic exports.
      assert.deepEqual(
        (await edgeTimes(name, channel)).filter((ns) => ns <= 300_033_900),
        expected,
        name,
      );
    }
  }
  assert.deepEqual(
    await edgeTimes("sal/sent_v3.sal", 2),
    await edgeTimes("saleae2-csv/sent_v3.csv", 2),
  );
  const table = Deno.readTextFileSync(pathOf("saleae2-table/small_spi_ascii.csv"));
  const letters = [...table.matchAll(/"\\0","(\w)"/g)].map(([, letter]) => letter).join("");
  // Logic leaves out the transfer that was under way when the kept range began.
  const { bytes } = await decode(load("sal/small_spi_trimmed.sal"));
  assert.equal(new TextDecoder().decode(bytes.slice(-129)).replace(/\W/g, ""), letters);
});

sharedTest("each driver's traffic gives its hash and no fault, named or not", async () => {
  for (const driver of list(pathOf("../drivers"))) {
    const expected = JSON.parse(Deno.readTextFileSync(pathOf(`../drivers/${driver}/case.json`)));
    const sources = load(`../drivers/${driver}/${expected.capture}`);
    const { sha256, commands, faults, events } = await decode(sources);
    assert.deepEqual([driver, sha256, commands.length, faults], [
      driver,
      expected.mosi_sha256,
      expected.commands,
      [],
    ]);
    const [{ hz }, ...others] = events.filter(({ kind }) => kind === "clock");
    assert(hz <= expected.spi_hz && hz > 0.99 * expected.spi_hz && others.length === 0, driver);
    if (expected.capture !== "bus.sr") continue;
    const archive = await Archive.open(sources[0]);
    const unnamed = packSession({
      channels: [0, 1, 2, 3, 4, 5, 6, 7].map((number) => ({ name: `D${number}`, number })),
      width: 1,
      sampleHz: expected.samplerate,
      chunks: archive.read(archive.numbered("logic-1-", 1)),
    });
    assert.equal((await decode(sourceOf(driver, unnamed))).sha256, expected.mosi_sha256, driver);
  }
});

/** These begin inside a byte. sigrok-cli counts from the cut, and gives a byte that nobody sent. */
const FIRST_WHOLE_BYTES = {
  "spi_0x5a6b7c8d9e_cpol0_cpha1_trigger_none_incomplete.sr": 0x9e,
  "spi_0x5a6b_cpol0_cpha1_trigger_clk_falling_ok.sr": 0x5a,
};

Deno.test({
  name: "every SPI mode gives the bytes that sigrok-cli finds",
  ignore: !HAS_SIGROK_CLI || !existsSync(pathOf("spi-modes")),
  async fn() {
    for (const file of list(pathOf("spi-modes"))) {
      const [, cpol, cpha] = /cpol(.)_cpha(.)/.exec(file);
      const [lsbFirst, csActiveHigh] = ["lsbfirst", "csactivehigh"].map((one) =>
        file.includes(one)
      );
      const options = { spiMode: 2 * cpol + +cpha, lsbFirst, csActiveHigh };
      const { bytes } = await decode(load(`spi-modes/${file}`), options);
      const theirs = sigrokBytes(
        pathOf(`spi-modes/${file}`),
        `clk=CLK:mosi=MOSI:cs=CS#:cpol=${cpol}:cpha=${cpha}:bitorder=${
          lsbFirst ? "lsb" : "msb"
        }-first` +
          `:cs_polarity=active-${csActiveHigh ? "high" : "low"}`,
      );
      const first = FIRST_WHOLE_BYTES[file];
      assert.deepEqual(bytes, first === undefined ? theirs : theirs.with(0, first), file);
    }
  },
});
