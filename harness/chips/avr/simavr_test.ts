import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runCommand, TestProject } from "../../testing/project.ts";
import { compile, hasCompilerFor, powerOn } from "../testing/gcc_images.ts";

const ignore = !existsSync("/usr/include/simavr") || !await hasCompilerFor("atmega328p");
const BYTES = 3000;
const SPI_BITS = { atmega328p: ["5", "3"], atmega2560: ["1", "2"] };

/** The first bytes that simavr sees, each with its cycle. */
async function inSimavr(project, chip, count = BYTES) {
  const source = join(import.meta.dirname, "../testing/simavr_oracle.c");
  const build = await runCommand(["gcc", source, "-o", "oracle", "-lsimavr"], project.root);
  assert.equal(build.code, 0, build.text);
  const run = [project.path("oracle"), "fw.elf", chip, ...SPI_BITS[chip], `${count}`];
  const { code, text } = await runCommand(run, project.root);
  assert.equal(code, 0, text);
  return [...text.matchAll(/^byte (\d+) (\d+)$/gm)].map((match) => match.slice(1).map(Number));
}

for (const chip of Object.keys(SPI_BITS)) {
  for (const flags of [[], ["-DBIT_BANGED"]]) {
    const name = `${chip} ${flags}: the command finds the pins, and gives simavr's bytes`;
    Deno.test(name, { ignore }, async () => {
      using project = new TestProject();
      const elf = await compile(chip, '#include "arithmetic.c"', ...flags);
      project.write("fw.elf", elf);
      const expected = await inSimavr(project, chip);
      assert.equal(expected.length, BYTES);
      // The .hex file does not name its chip, which is found from its start-up code.
      await runCommand(["avr-objcopy", "-O", "ihex", "fw.elf", "fw.hex"], project.root);
      const { code, text } = await project.run("convert fw.hex --stop-time 300ms -o fw.bin");
      assert.equal(code, 0, text);
      assert.match(text, /cs=PC0,dc=PC1/);
      const bytes = [...project.readBytes("fw.bin").subarray(0, BYTES)];
      assert.deepEqual(bytes, expected.map(([byte]) => byte));

      // simavr gives every byte of the SPI port 100 µs, so only bit-banged times compare.
      if (flags.length === 0) return;
      const board = await powerOn(chip, elf);
      board.chip.run(300e6);
      const rises = board.edges.filter(({ pin, level }) =>
        level && pin === `PB${SPI_BITS[chip][0]}`
      );
      const cycles = expected.map((_, index) => rises[8 * index + 7].timeNs / 62.5);
      assert.deepEqual(cycles, expected.map(([, cycle]) => cycle));
    });
  }
}

Deno.test(
  "each instruction that sets flags gives simavr's result and SREG",
  { ignore },
  async () => {
    using project = new TestProject();
    const elf = await compile("atmega328p", '#include "flags.c"');
    project.write("fw.elf", elf);
    const expected = await inSimavr(project, "atmega328p", 60_000);
    const board = await powerOn("atmega328p", elf);
    board.chip.run(500e6);
    assert.equal(expected.length, 60_000);
    assert.equal(expected.findIndex(([byte], at) => byte !== board.words[at].word), -1);
  },
);
