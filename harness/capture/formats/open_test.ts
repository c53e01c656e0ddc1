import assert from "assert";
import * as fc from "fast-check";
import { InputError } from "../../basics/errors.ts";
import { MAX_CHANNELS, MAX_METADATA_BYTES } from "../../basics/limits.ts";
import { collectBytes, memorySource } from "../../basics/source.ts";
import { bareSamples, BenchBus } from "../../testing/bench_bus.ts";
import * as files from "../../testing/capture_files.ts";
import { assertRefused, chunkedSource, decode } from "../../testing/captures.ts";
import { looksLikeCapture } from "../mod.ts";

const bus = new BenchBus().init(2000).row(3, 5, 6);
const probed = bus.probe({ sampleHz: 40e6 });
const METADATA = "[device 1]\ncapturefile=logic-1\nsamplerate=40 MHz\nunitsize=1\n" +
  "probe1=SCK\nprobe2=MOSI\nprobe3=CS#\nprobe4=DC\nprobe5=RST\n";
const samples = bareSamples(probed, 1);
const zipped = async (members, level?) =>
  memorySource("bus.zip", await files.zipOf(members, level));

const ARCHIVES = {
  "sigrok 1": { version: "1", metadata: METADATA.replaceAll("=", " = "), "logic-1": samples },
  "sigrok 2, chunks in text order": {
    metadata: METADATA.replace("unitsize=1", "unitsize=3"),
    ...Object.fromEntries([1, 10, 11, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => [
      `logic-1-${n}`,
      bareSamples(probed, 3).subarray(1000 * (n - 1), n < 11 ? 1000 * n : undefined),
    ])),
  },
  "sal 1": files.salMembers(probed, 1),
  "sal 3": files.salMembers(probed, 3),
  dsl: files.dslMembers(probed),
};

async function assertSameTraffic(sources, options?) {
  const { bytes, commands, runs, faults } = await decode(sources, options);
  assert.deepEqual([[...bytes], commands.length, faults], [bus.sent, 7, []]);
  assert(Math.abs(runs.at(-1).endNs - (bus.nowNs - 375)) < 30, `${runs.at(-1).endNs}`);
}

Deno.test("every format gives the same bytes at the same times", async (t) => {
  for (const [name, members] of Object.entries(ARCHIVES)) {
    await t.step(name, async () => {
      for (const level of [0, 6]) await assertSameTraffic(await zipped(members, level));
    });
  }
  for (const version of [0, 1]) await assertSameTraffic(files.saleaeBinary(probed, version));
  for (const size of [7, 1e6]) {
    await assertSameTraffic(chunkedSource("bus.vcd", files.simulatorVcd(probed), size));
    await assertSameTraffic(chunkedSource("bus.csv", files.saleaeCsv(probed), size));
    const bare = chunkedSource("bus.bin", bareSamples(probed, 2), size);
    await assertSameTraffic({ ...bare, size: 10 }, { sampleHz: 40e6, sampleBytes: 2 });
  }
});

Deno.test("a member too large to hold, and a session long enough for the worker", async () => {
  const idle = new Uint8Array(4 << 20).fill(samples[0]);
  const long = { metadata: METADATA };
  for (let n = 1; n <= 26; n++) {
    long[`logic-1-${n}`] = n % 3 ? idle : await collectBytes([samples, idle]);
  }
  const huge = {
    metadata: METADATA,
    "logic-1": await collectBytes([idle, samples, idle, samples]),
  };
  for (const [members, count] of [[long, 8], [huge, 2]]) {
    const { bytes } = await decode(zipped(members, 1));
    assert.deepEqual([...bytes], new Array(count).fill(bus.sent).flat());
  }
});

Deno.test("a session with no rate has no times, unless the rate is given", async () => {
  const source = await zipped({
    metadata: METADATA.replace(/samplerate.*/, ""),
    "logic-1": samples,
  });
  const { header, runs, events } = await decode(source);
  assert.deepEqual([header.timing, runs.at(-1).endNs, events.at(-1).timeNs], ["absent", 0, 0]);
  await assertSameTraffic(source, { sampleHz: 40e6 });
});

Deno.test("a VCD's vectors, aliases, comments and VHDL letters are read", async () => {
  const changes = files.rowsOf(probed).map(({ at, levels }) =>
    `#${at * 25}.0 $comment 1! #0 $end b${
      levels.slice(0, 4).toReversed().join("").replace(/^0+(?=.)/, "")
    } ! ` +
    `${levels[4] ? "H" : "L"}% r1.5 & bx !`
  );
  const vcd = `$timescale 1 ns $end $var wire 4 ! port[3:0] $end $var real 1 & volts $end
    $scope module top $end $var wire 1 % n5 $end $var wire 1 % lcd_reset $end $upscope $end
    $enddefinitions $end ${changes.join("\r\n")}`;
  await assertSameTraffic(memorySource("bus.vcd", vcd));
  const { header } = await decode(memorySource("bus.vcd", vcd), { pins: "sck=port[0],rst=top.n5" });
  assert.match(header.notes[0], /sck="port\[0\]", rst="n5" \(by --pins\)/);
  const utf16 = new Uint8Array(Uint16Array.from(`\ufeff${vcd}`, (one) => one.charCodeAt(0)).buffer);
  await assertSameTraffic(chunkedSource("bus.vcd", utf16, 33));
});

Deno.test("captures are told from text logs by their first bytes", () => {
  const looksSo = (text) => looksLikeCapture(new TextEncoder().encode(text));
  const captures = [
    files.simulatorVcd(probed),
    files.saleaeCsv(probed),
    "PK\x03\x04",
    "a,b\n0,1\n",
  ];
  assert.deepEqual(captures.map(looksSo), [true, true, true, true]);
  const logs = [
    "",
    "cmd 2A 00\nwait 5ms",
    "# Time [s], $date\ndata 0,1,0",
    "# a,start_time,b\nreset",
  ];
  assert.deepEqual(logs.map(looksSo), [false, false, false, false]);
});

Deno.test("damaged and foreign files are refused with the cause", async () => {
  const stored = await files.zipOf(ARCHIVES["sigrok 1"], 0);
  const [first, ...others] = files.saleaeBinary(probed, 0);
  const vcd = files.simulatorVcd(probed);
  const refusals = [
    [
      memorySource("a.sr", stored.with(2000, stored[2000] ^ 0x80)),
      /"logic-1": it fails its checksum/,
    ],
    [memorySource("a.sr", stored.slice(0, -30)), /damaged or cut short/],
    [
      zipped({ metadata: METADATA, "logic-1-1": samples, "logic-1-3": samples }),
      /1-2": it is missing/,
    ],
    [zipped({ metadata: METADATA, "analog-1-1-1": samples }), /no logic samples/],
    [zipped({ "notes.txt": "hello" }), /ZIP file, but not a session/],
    [zipped({ "meta.json": "{" }), /meta.json is not as expected/],
    [
      [memorySource("digital_0.bin", (await collectBytes(first.stream())).slice(0, 99)), ...others],
      /cut short/,
    ],
    [[first], /needs more channels/],
    [[memorySource("x/a.vcd", vcd), memorySource("x/b.vcd", vcd)], /several captures/],
    [memorySource("a.vcd", `${vcd}#5\n`), /line \d+: time goes back/],
    [memorySource("a.vcd", `${vcd}oops\n`), /"oops" is not a time or a change/],
    [memorySource("a.vcd", vcd.slice(0, 99)), /cut short before \$enddefinitions/],
    [memorySource("a.lac", '{"Settings":{}}'), /Export the capture as CSV/],
    [memorySource("a.bin", samples), /not a capture in any known format.*--sample-rate/],
  ];
  for (const [source, message] of refusals) await assertRefused(decode(source), message);
});

Deno.test("an archive that unpacks to more than it declares is refused", async () => {
  for (const declared of [1000, 6 << 20]) {
    const zip = await files.zipOf({ metadata: METADATA, "logic-1": new Uint8Array(9 << 20) }, 1);
    const view = new DataView(zip.buffer);
    for (let at = 0; at + 4 <= zip.length; at++) {
      if (view.getUint32(at, true) === 9 << 20) view.setUint32(at, declared, true);
    }
    await assertRefused(
      decode(memorySource("bomb.sr", zip)),
      /unpacks to more than the [\d,]+ bytes/,
    );
  }
});

Deno.test("input past a limit is refused, even if it never ends", async () => {
  const endless = (start, filler) => {
    function* chunks(end) {
      yield new TextEncoder().encode(start);
      while (end === undefined) yield new TextEncoder().encode(filler.repeat(1 << 18));
    }
    return { name: "endless", size: 1, stream: (_, end) => ReadableStream.from(chunks(end)) };
  };
  const many = (line) => Array.from({ length: MAX_CHANNELS + 1 }, (_, n) => line(n + 1)).join("");
  const refusals = [
    [endless("Time [s],SCK,MOSI\n0,0,", "0"), /a line is over/],
    [endless("$date ", "x "), /declarations are over/],
    [endless("$var wire 1 ! SCK $end $enddefinitions $end #0 ", "1"), /a word is over/],
    [memorySource("a", `Time [s]${many((n) => `,${n}`)}\n0\n`), /over 4,096 channels/],
    [memorySource("a", `${many((n) => `$var wire 1 ${n} a $end\n`)}$enddefinitions`), /4,096 chan/],
    [zipped({ metadata: METADATA + many((n) => `probe${n}=a\n`), "logic-1": "" }), /4,096 chan/],
    [zipped({ metadata: new Uint8Array(MAX_METADATA_BYTES + 1) }, 1), /over the limit/],
  ];
  for (const [source, message] of refusals) await assertRefused(decode(source), message);
});

Deno.test("a mutated or cut file gives a result or an InputError", async () => {
  const bytesOf = (content) =>
    typeof content === "string" ? new TextEncoder().encode(content) : content;
  const whole = (content) => (mutate) => memorySource("file", mutate(bytesOf(content)));
  const inside = (members, name) => (mutate) =>
    zipped({ ...members, [name]: mutate(bytesOf(members[name])) }, 0);
  const [first, ...others] = files.saleaeBinary(probed, 1);
  const channel = await collectBytes(first.stream());
  const makers = [
    whole(files.simulatorVcd(probed)),
    whole(files.saleaeCsv(probed)),
    whole(
      'name,type,start_time,duration,"mosi","miso"\n' +
        '"SPI","result",1,1e-6,0x2A,0x00\n'.repeat(9),
    ),
    whole("1-9 spi-1: 00\n1-9 spi-1: 2A\n11-19 spi-1: FF\n11-19 spi-1: 01\n"),
    whole(await files.zipOf(ARCHIVES["sigrok 1"])),
    inside(ARCHIVES["sigrok 1"], "metadata"),
    inside(ARCHIVES["sal 1"], "digital-0.bin"),
    inside(ARCHIVES["sal 3"], "digital-2.bin"),
    inside(ARCHIVES["sal 3"], "meta.json"),
    inside(ARCHIVES.dsl, "header"),
    (mutate) => [memorySource("digital_0.bin", mutate(channel)), ...others],
  ];
  const place = fc.oneof(fc.nat(120), fc.noBias(fc.nat(1e5)));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...new TextEncoder().encode('\n",;#$ 09e-')));
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.nat(makers.length - 1)),
      fc.array(fc.tuple(place, byte), { maxLength: 4 }),
      fc.option(place, { freq: 2 }),
      async (maker, edits, cut) => {
        const mutate = (bytes) =>
          edits.reduce((copy, [at, value]) => copy.with(at % copy.length, value), bytes)
            .slice(0, cut ?? undefined);
        try {
          const { events } = await decode(makers[maker](mutate));
          assert(events.every(({ timeNs }) => timeNs >= 0 && timeNs < Infinity));
        } catch (thrown) {
          if (!(thrown instanceof InputError)) throw thrown;
        }
      },
    ),
    { seed: 4, numRuns: 400 },
  );
});
