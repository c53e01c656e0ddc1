// Writes probed samples as each analyser would, from the formats' descriptions.

import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { bytesOf } from "../basics/hash.ts";
import { joinBytes, memorySource, type Source } from "../basics/source.ts";
import type { Probed } from "./bench_bus.ts";

/** The first sample, each change, and the last sample. */
export function rowsOf({ samples, names }: Probed): { at: number; levels: number[] }[] {
  return [...samples.keys()]
    .filter((at) => at === samples.length - 1 || samples[at] !== samples[at - 1])
    .map((at) => ({ at, levels: names.map((_, bit) => samples[at] >> bit & 1) }));
}

/** The samples at which a channel flips. */
function togglesOf({ samples }: Probed, bit: number, from = 0, to = samples.length): number[] {
  const toggles: number[] = [];
  for (let at = from + 1; at < to; at++) {
    if ((samples[at] ^ samples[at - 1]) >> bit & 1) toggles.push(at);
  }
  return toggles;
}

export async function zipOf(
  members: Record<string, Uint8Array | string>,
  level = 6,
): Promise<Uint8Array> {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { level, useWebWorkers: false });
  for (const [name, content] of Object.entries(members)) {
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    await zip.add(name, new Uint8ArrayReader(bytes));
  }
  return zip.close();
}

const MAGIC = new TextEncoder().encode("<SALEAE>");
const u32 = (...values: number[]): Uint8Array => new Uint8Array(Uint32Array.from(values).buffer);
const f64 = (...values: number[]): Uint8Array => new Uint8Array(Float64Array.from(values).buffer);
const u64 = (...values: number[]): Uint8Array =>
  new Uint8Array(BigUint64Array.from(values, BigInt).buffer);

export function saleaeCsv(probed: Probed): string {
  const rows = rowsOf(probed).map(({ at, levels }) => [(at / probed.sampleHz).toFixed(9), levels]);
  return [["Time [s]", probed.names], ...rows].map((row) => `${row}\n`).join("");
}

export function simulatorVcd(probed: Probed): string {
  const ids = probed.names.map((_, bit) => ["#", "$", "1", "ab", "abc"][bit] ?? `z${bit}`);
  const changes = rowsOf(probed).map(({ at, levels }, row, rows) =>
    `#${Math.round(at * 1e12 / probed.sampleHz)}\n` +
    levels.map((level, bit) => level === rows[row - 1]?.levels[bit] ? "" : `${level}${ids[bit]}\n`)
      .join("")
  );
  return `$timescale\n\t1ps\n$end\n$scope module tb $end\n` +
    probed.names.map((name, bit) => `$var wire 1 ${ids[bit]} ${name} $end\n`).join("") +
    `$upscope $end\n$enddefinitions $end\n$dumpvars\nx${ids.join("\nx")}\n$end\n${
      changes.join("")
    }`;
}

export function saleaeBinary(probed: Probed, version: 0 | 1): Source[] {
  const { samples, sampleHz, names } = probed;
  const seconds = (at: number): number => at / sampleHz - 0.25;
  return names.map((_, bit) => {
    const times = togglesOf(probed, bit).map(seconds);
    const level = u32(samples[0] >> bit & 1);
    const start = version === 0 ? [level] : [u64(1), level, f64(sampleHz)];
    const span = f64(seconds(0), seconds(samples.length));
    const parts = [
      MAGIC,
      u32(version, 0),
      ...start,
      span,
      u64(times.length),
      bytesOf(Float64Array.from(times)),
    ];
    return memorySource(`export/digital_${bit}.bin`, joinBytes(parts));
  });
}

function runCode(length: number): number[] {
  const code = [];
  let value = length - 1;
  for (; value >= 64; value >>= 7) code.unshift(value & 0x7f | (code.length > 0 ? 0x80 : 0));
  return [value | (code.length > 0 ? 0x40 : 0), ...code];
}

/** The members of a `.sal` with two blocks for each channel. It begins past sample 2^32. */
export function salMembers(
  probed: Probed,
  version: 1 | 3,
  analyzers: unknown[] = [],
): Record<string, Uint8Array | string> {
  const { samples, sampleHz, names } = probed;
  const first = 5e9;
  const block = (bit: number, from: number, to: number): Uint8Array[] => {
    const ends = [...togglesOf(probed, bit, from, to), to];
    const runs = Uint8Array.from(ends.flatMap((end, n) => runCode(end - (ends[n - 1] ?? from))));
    const [span, level] = [u64(first + from, first + to), samples[from] >> bit & 1];
    return version === 1
      ? [span, u64(to - from, sampleHz, 1, runs.length), runs, u64(1, 0, 0), u32(level)]
      : [span, Uint8Array.of(level, 0), u64(runs.length), runs];
  };
  const header = [MAGIC, u32(version, 100), Uint8Array.of(1), f64(sampleHz), new Uint8Array(18)];
  const step = Math.min(Math.ceil(samples.length / 2), 1 << 20);
  const starts = Array.from({ length: Math.ceil(samples.length / step) }, (_, n) => n * step);
  const place = (bit: number): object => ({ type: "Digital", deviceChannel: bit });
  return {
    "meta.json": JSON.stringify({
      binData: names.map((_, bit) => ({ ...place(bit), file: `./digital-${bit}.bin` })),
      data: { rowsSettings: names.map((name, bit) => ({ name, channel: place(bit) })), analyzers },
    }),
    ...Object.fromEntries(names.map((_, bit) => [
      `digital-${bit}.bin`,
      joinBytes([
        ...header,
        u64(starts.length),
        ...starts.flatMap((from) => block(bit, from, Math.min(from + step, samples.length))),
      ]),
    ])),
  };
}

/** The members of a `.dsl` with two blocks for each channel. */
export function dslMembers(
  { samples, sampleHz, names }: Probed,
): Record<string, Uint8Array | string> {
  const members: Record<string, Uint8Array | string> = {
    header: `[header]\ntotal samples = ${samples.length}\nsamplerate = ${sampleHz / 1e6} MHz\n` +
      names.map((name, bit) => `probe${bit} = ${name}\n`).join(""),
  };
  for (const bit of names.keys()) {
    const bytes = new Uint8Array(Math.ceil(samples.length / 8) + 3);
    samples.forEach((sample, at) => bytes[at >> 3] |= (sample >> bit & 1) << (at & 7));
    members[`L-${bit}/0`] = bytes.subarray(0, 101);
    members[`L-${bit}/1`] = bytes.subarray(101);
  }
  return members;
}
