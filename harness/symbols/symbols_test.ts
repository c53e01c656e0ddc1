import assert from "assert";
import { runCommand, TestProject } from "../testing/project.ts";
import { openElf } from "./elf_file.ts";
import { elfSymbols } from "./elf_symbols.ts";
import { ImageSymbols } from "./image_symbols.ts";
import { systemSymbols } from "./system_symbols.ts";
import { xc8Symbols } from "./xc8_symbols.ts";

const CODE = `volatile int port;
namespace game {
struct Ship { void move(int by); };
static inline __attribute__((always_inline)) void send(int value) {
  port = value;
}
__attribute__((noinline)) void Ship::move(int by) {
  for (int step = 0; step < by; step++)
    send(step * port);
}
}
int main() {
  for (game::Ship ship;;) ship.move(port);
}`;

const ARM = "-mcpu=cortex-m0plus -nostdlib -e main";
const BUILDS = [
  ["avr", "-mmcu=atmega328p -gdwarf-2"],
  ["avr", "-mmcu=atmega328p -gstabs"],
  ["arm-none-eabi", `${ARM} -gdwarf-4`],
  ["arm-none-eabi", `${ARM} -gdwarf-5`],
];

const isInstalled = (tool) => runCommand([tool, "--version"], ".").then(() => true, () => false);

for (const [target, flags] of BUILDS) {
  const ignore = !await isInstalled(`${target}-g++`);
  Deno.test(`lines agree with addr2line: ${target} ${flags}`, { ignore }, async () => {
    using project = new TestProject();
    project.write("game.cpp", CODE);
    const run = async (line) => (await runCommand(line.split(" "), project.root)).text;
    assert.equal(await run(`${target}-g++ -Os ${flags} game.cpp -o game.elf`), "");
    const table = await elfSymbols(await openElf("game.elf", project.readBytes("game.elf")));
    const symbols = new ImageSymbols(table, 1);
    const { start, end } = table.functions.find(({ name }) => name === "game::Ship::move");
    assert.equal(symbols.addressOf("move"), start);
    const addresses = Array.from({ length: (end - start) / 2 }, (_, at) => start + 2 * at);
    const hex = addresses.map((address) => address.toString(16)).join(" ");
    const theirs = (await run(`${target}-addr2line -ais -e game.elf ${hex}`)).split(/^0x.*\n/m);
    const stacks = await symbols.placesOf(addresses);
    assert.deepEqual(
      stacks.map((places) => places.map(({ file, line }) => `${file}:${line}`)),
      theirs.slice(1).map((text) => text.match(/\S+:\d+/g)),
    );
    assert.ok(stacks.every((places) => places.at(-1).function === "game::Ship::move"));
    const hasInlining = stacks.some(([place]) => place.function === "game::send");
    assert.equal(hasInlining, !flags.includes("stabs"));
  });
}

Deno.test("the system's tools name a program's addresses", {
  ignore: !await isInstalled("g++") || !await isInstalled("addr2line"),
}, async () => {
  using project = new TestProject();
  project.write("game.cpp", CODE);
  await runCommand(["g++", "-g", "game.cpp", "-o", "game"], project.root);
  const [, address] = /(\w+) T _ZN4game/.exec(
    (await runCommand(["nm", "game"], project.root)).text,
  );
  assert.deepEqual(await systemSymbols(project.path("game")).placesOf([parseInt(address, 16)]), [
    [{ function: "game::Ship::move", file: "game.cpp", line: 7 }],
  ]);
});

Deno.test("XC8's .sym file gives functions and lines, in a PIC16's words", async () => {
  const table = xc8Symbols(
    ["_draw 100 0 CODE 0", "__end_of_draw 110 0 CODE 0", "%locals", "C:\\src\\main.c"]
      .concat("12 100 0 CODE 0", "14 108 0 CODE 0").join("\r\n"),
  );
  assert.deepEqual(await new ImageSymbols(table, 2).placesOf([0x200, 0x212, 0x220]), [
    [{ function: "draw", file: "main.c", line: 12 }],
    [{ function: "draw", file: "main.c", line: 14 }],
    [{ function: "0x0110" }],
  ]);
});

Deno.test("XC8's variables have no sizes, and share addresses with each other and with flash", async () => {
  const [flash, ram] = [{ type: 1, addr: 0, size: 0x800 }, { type: 8, addr: 0x20, size: 0x10 }];
  const symbols = [["draw@x", 0x20, 1], ["move@step", 0x20, 1], ["_font", 0x21, 0], [
    "_name",
    0x28,
    1,
  ]]
    .map(([name, value, shndx]) => ({ name, value, shndx, size: 0, type: 1 }));
  const file = { architecture: "pic16", elf: { sections: [flash, ram, { symbols }] } };
  const table = new ImageSymbols(await elfSymbols(file), 2);
  const at = (address, inside) => table.variableAt(address, [{ function: inside }]);
  assert.deepEqual(
    [at(0x20, "draw"), at(0x21, "move"), at(0x21, "main"), at(0x2f, "draw"), at(0x30, "draw")],
    ["x", "step", undefined, "name", undefined],
  );
});
