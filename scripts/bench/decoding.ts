// Decoding traces and captures, and how the cost grows.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { formatCount } from "../../harness/basics/units.ts";
import { Decoder } from "../../harness/frames/decoder.ts";
import { playAll, preparePlayback } from "../../harness/frames/playback.ts";
import { Rules } from "../../harness/rules/rules.ts";
import { sharedPath } from "../../harness/testing/shared.ts";
import { projectOf } from "./commands.ts";
import { fileOf, SAMPLE_HZ, sizeOf } from "./files.ts";
import {
  heading,
  type Measure,
  measure,
  megabytes,
  rate,
  row,
  spiglass,
  time,
  warm,
} from "./measure.ts";
import { type Kind, traffic } from "./traffic.ts";

const LIBRARY_RUN = fileURLToPath(new URL("./library_run.ts", import.meta.url));

const render = (path: string, runs?: number): Promise<Measure> =>
  spiglass([
    "render",
    path,
    "-o",
    "out.png",
    ...path.endsWith(".samples") ? [`--sample-rate=${SAMPLE_HZ}`] : [],
  ], { runs });

export async function benchTraces(): Promise<void> {
  heading(
    "Decoding and hashing a trace",
    "Traffic",
    "Bytes",
    "`render`",
    "Library",
    "Target",
    "Rules add",
  );
  const traces: [Kind, number, string][] = [
    ["fills", 2000, "1.2 of `gzip -dc`"],
    ["noise", 300, ""],
    ["pixels", 15_000, "100 MB/s"],
    ["scatter", 3000, ""],
    ["scrolling", 2000, ""],
  ];
  for (const [kind, frames, target] of traces) {
    const path = await fileOf(`${kind}-${frames}.trace`, traffic(kind, frames));
    const { bytes } = await sizeOf(traffic(kind, frames));
    const [command, library] = [
      await render(path),
      await measure([Deno.execPath(), "run", "-A", LIBRARY_RUN, path]),
    ];
    const rates = [command, library].map(({ seconds }) => rate(bytes, seconds));
    row(kind, megabytes(bytes / 1e6), ...rates, target, await costOfRules(kind, frames / 20));
  }
  await benchTraceOutput();
}

async function benchTraceOutput(): Promise<void> {
  heading("Other work on a trace", "What", "Result", "Target");
  const fills = await fileOf("fills-2000.trace", traffic("fills", 2000));
  const bytes = fills.replace(/trace$/, "bin");
  if (!existsSync(`${bytes}.gz`)) {
    await measure(["gzip", await fileOf("fills-2000.bin", traffic("fills", 2000))], { runs: 1 });
  }
  const [own, peer] = [await render(fills), await measure(["gzip", "-dc", `${bytes}.gz`])];
  row("Fills, at the rate of `gzip -dc` times", (peer.seconds / own.seconds).toFixed(1), "1.2");
  const pixels = await fileOf("pixels-1500.trace", traffic("pixels", 1500));
  const writers = {
    "`dump`": ["dump"],
    "`convert` to `.spi`": ["convert", "-o", "out.spi"],
    "`convert` to `.sr`": ["convert", "-o", "out.sr"],
  };
  for (const [what, args] of Object.entries(writers)) {
    const taken = await spiglass([...args, pixels], { runs: 1 });
    const result = `${time(taken.seconds)}, ${megabytes(taken.megabytes)}`;
    row(`${what}, of 4 million commands`, result, "200 MB");
  }
  const dots = await fileOf("dots-200000.trace", traffic("dots", 200_000));
  const gif = await spiglass(["render", dots, "-o", "out.gif"], { runs: 1 });
  row("A GIF of 200,000 frames", time(gif.seconds), "");
}

/** On batches that are in memory already, so that reading the file does not dilute it. */
async function costOfRules(kind: Kind, frames: number): Promise<string> {
  const { header, batches } = traffic(kind, frames);
  const all = await Array.fromAsync(batches());
  const playback = await preparePlayback(kind, { header, batches: () => all });
  const play = (withRules: boolean): Promise<unknown> => {
    const decoder = new Decoder(playback.setup);
    if (withRules) new Rules(decoder);
    return playAll(playback, decoder);
  };
  let [plain, ruled] = [Infinity, Infinity];
  for (let round = 0; round < 7; round++) {
    plain = Math.min(plain, await warm(() => play(false), 1));
    ruled = Math.min(ruled, await warm(() => play(true), 1));
  }
  return `${Math.round((ruled / plain - 1) * 100)}%`;
}

export async function benchCaptures(): Promise<void> {
  heading("`render` on a `.sr`", "Traffic", "Samples", "Time", "`unzip -p`", "Ratio", "Memory");
  const sessions: [string, Kind, number][] = [
    ["dense fills.sr", "fills", 30],
    ["dense noise.sr", "noise", 30],
    ["dense pixels.sr", "pixels", 900],
    ["16 unnamed channels.16.sr", "fills", 16],
    ["mostly idle.sr", "idle", 30],
    ["5 billion samples.sr", "fills", 330],
  ];
  for (const [name, kind, frames] of sessions) {
    const recording = traffic(kind, frames, { dense: true });
    const path = await fileOf(name, recording);
    const runs = frames === 330 ? 1 : 3;
    const [own, peer] = [await render(path, runs), await measure(["unzip", "-p", path], { runs })];
    const millions = `${formatCount((await sizeOf(recording)).samples / 1e6)} million`;
    const ratio = (own.seconds / peer.seconds).toFixed(2);
    row(
      name.split(".")[0],
      millions,
      time(own.seconds),
      time(peer.seconds),
      ratio,
      megabytes(own.megabytes),
    );
  }

  heading("Other captures", "What", "Result", "Target");
  for (const [ending, target] of [["vcd", "100 MB/s"], ["csv", "70 MB/s"]]) {
    const path = await fileOf(`text.${ending}`, traffic("pixels", 40, { dense: true }));
    const { size } = Deno.statSync(path);
    row(
      `${ending.toUpperCase()} of ${megabytes(size / 1e6)}`,
      rate(size, (await render(path)).seconds),
      target,
    );
  }
  const real = sharedPath("samples/captures/sr/st7735.sr");
  if (!existsSync(real)) return;
  const peer = await measure([
    "sigrok-cli",
    "-i",
    real,
    "-P",
    "spi:clk=SCLK:mosi=MOSI:cs=CS",
    "-B",
    "spi=mosi",
  ]);
  const own = await render(real, 10);
  const times = `${(peer.seconds / own.seconds).toFixed(1)} times (${time(own.seconds)} against ${
    time(peer.seconds)
  })`;
  row("A real ST7735 capture, faster than sigrok-cli by", times, "10");
}

export async function benchGrowth(): Promise<void> {
  heading("Ten times the input", "What", "Time", "Ten times", "Ratio", "Memory", "Ten times");
  const compare = async (what: string, run: (scale: number) => Promise<Measure>): Promise<void> => {
    const [small, large] = [await run(1), await run(10)];
    const ratio = (large.seconds / small.seconds).toFixed(1);
    row(
      what,
      time(small.seconds),
      time(large.seconds),
      ratio,
      megabytes(small.megabytes),
      megabytes(large.megabytes),
    );
  };
  const pixels = (frames: number, ending: string, seed = 1): Promise<string> =>
    fileOf(`growth-${frames}-${seed}.${ending}`, traffic("pixels", frames, { dense: true, seed }));
  const sizes = {
    trace: 1000,
    spi: 100,
    sr: 400,
    samples: 100,
    vcd: 30,
    csv: 20,
    sal: 15,
    dsl: 15,
    saleae: 15,
  };
  for (const [ending, frames] of Object.entries(sizes)) {
    const what = { samples: "bare samples", saleae: "a Saleae binary export" }[ending] ??
      `\`.${ending}\``;
    await compare(
      `Reading ${what}`,
      async (scale) => render(await pixels(frames * scale, ending), 2),
    );
  }

  const cwd = await projectOf("growth", { none: { source: { program: "bounce", ticks: 1 } } });
  for (const scale of [1, 10]) {
    await spiglass(["record", `x${scale}`, "--capture", await pixels(100 * scale, "trace")], {
      cwd,
      runs: 1,
    });
  }
  for (const [what, seed] of [["Aligning", 1], ["Aligning, when nothing matches", 2]] as const) {
    await compare(
      what,
      async (scale) =>
        spiglass(["verify", `x${scale}`, "--capture", await pixels(100 * scale, "sr", seed)], {
          cwd,
          runs: 1,
          status: seed - 1,
        }),
    );
  }
  const onTrace = (command: string, ...rest: string[]) => async (scale: number): Promise<Measure> =>
    spiglass([command, await pixels(1000 * scale, "trace"), ...rest], { runs: 1 });
  await compare("Writing `.trace`", onTrace("convert", "-o", "out.trace"));
  await compare("`trim --frames`", onTrace("trim", "--frames=500-", "-o", "out.trace"));
  await compare("`trim --pixel`", onTrace("trim", "--pixel=240,160", "-o", "out.spi"));
  await compare("`blame`", onTrace("blame", "240,160"));
}
