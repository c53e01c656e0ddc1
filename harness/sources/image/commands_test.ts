import assert from "assert";
import { avrTest, compileAvr, CONTROLS, CONTROLS_C } from "./testing/avr_images.ts";

const GAME = `static KEPT void drawShip(uint8_t x) {
  fill(x, 9, 4, 4, COLOUR);
}
static KEPT void physics(void) {
  for (volatile uint16_t step = 0; step < STEPS; step++);
}
int main(void) {
  start();
  for (uint8_t x = 0;; x += 4) {
    physics();
    drawShip(x);
    _delay_ms(10);
  }
}`;

async function succeeds(project, args, status = 0) {
  const { code, text, stdout } = await project.run(args);
  assert.equal(code, status, text);
  return stdout;
}

avrTest("a wrong pixel leads to its line, and a slow frame to its function", async (project) => {
  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=1000");
  await succeeds(project, "record game --image fw.elf --stop-time 0.6s");
  const calls = /from fill \(board\.h:\d+\)\n +from drawShip \(fw\.c:2\)\n +from main \(fw\.c:11\)/;

  await compileAvr(project, GAME, "-DCOLOUR=BLUE", "-DSTEPS=1000");
  assert.match(await succeeds(project, "verify", 1), calls);
  assert.match(await succeeds(project, "blame game 5,10"), calls);

  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=8000");
  const slower = await succeeds(project, "verify", 1);
  assert.match(slower, /functions grew.*\n +physics: [\d.]+ms, was [\d.]+ms/);
  assert.doesNotMatch(slower, /drawShip:|_delay_ms:/);
});

avrTest("record takes an image or a capture straight after the name", async (project) => {
  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=1000");
  await succeeds(project, "record game fw.elf --stop-time 0.6s");
  await succeeds(project, "convert game -o good.vcd");
  await succeeds(project, "record bench good.vcd");
  const sourceOf = (name) => JSON.parse(project.read(`traces/${name}.json`)).source;
  assert.equal(sourceOf("game").image, "fw.elf");
  assert.equal(sourceOf("bench").capture, "good.vcd");
  assert.equal((await project.run("record both fw.elf --image fw.elf")).code, 2);
});

avrTest("info splits a frame's time by function", async (project) => {
  const delays = GAME.replace(/for \(volatile.*/, "_delay_us(5000);");
  await compileAvr(project, delays, "-DCOLOUR=RED");
  const { worstFrame, profiles: [, { functions, busWaitNs }] } = JSON.parse(
    await succeeds(project, "info fw.elf --stop-time 0.6s --frame 5 --json"),
  );
  const timeOf = (name) => functions.find((one) => one.function === name).totalNs;
  assert.equal(worstFrame, 0);
  assert.ok(Math.abs(timeOf("physics") - 5e6) < 2e4);
  // 43 bytes take 1 us each on the wire, and the loop has begun to wait a few cycles later.
  assert.ok(busWaitNs > 25e3 && busWaitNs <= 46e3, `${busWaitNs}`);
  assert.ok(timeOf("drawShip") > busWaitNs);
});

avrTest("an image's case is checked against a capture, trimmed and viewed", async (project) => {
  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=1000");
  await succeeds(project, "record game --image fw.elf --stop-time 0.5s");
  await succeeds(project, "convert fw.elf --stop-time 0.5s -o bench.sr");
  await succeeds(project, "verify game --capture bench.sr");
  await succeeds(project, "trim game --frames 3 -o part.trace");
  await succeeds(project, "view game -o game.html");
});

avrTest("hunt finds an image's hang, and shrinks it", async (project) => {
  project.write("spiglass.json", { controls: CONTROLS });
  await compileAvr(project, CONTROLS_C, "-DHANGS_AT_SECOND_PRESS");
  await succeeds(project, "record menu --image fw.elf --ticks 100");
  const text = await succeeds(project, "hunt menu --seed 1 --runs 20 --jobs 1", 1);
  assert.match(text, /polled SPSR/);
  // Two presses need a release between them.
  assert.match(text, /to \d+ ticks and [23] inputs/);
  assert.match(await succeeds(project, `verify ${/\S+\.trace/.exec(text)}`, 1), /polled SPSR/);
});

avrTest("a case that states no pins fails when the firmware moves one", async (project) => {
  project.write("traces/game.json", { source: { image: "fw.elf", stop: { time: "0.5s" } } });
  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=1");
  await succeeds(project, "update");
  assert.doesNotMatch(await succeeds(project, "verify"), /Pins/);
  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=1", "-DSWAPS_DC_AND_RESET");
  assert.match(await succeeds(project, "verify", 1), /pins changed: .*dc=PB1.*actual .*dc=PB0/);
  await succeeds(project, "update");
  await succeeds(project, "verify");
});

avrTest("a build is given the same date every time", async (project) => {
  await compileAvr(project, GAME, "-DCOLOUR=RED", "-DSTEPS=1");
  const note = `Deno.writeTextFileSync("date", Deno.env.get("SOURCE_DATE_EPOCH"))`;
  project.write("spiglass.json", { build: [Deno.execPath(), "eval", note] });
  await project.run("record game --image fw.elf --stop-time 0.5s", {
    env: { SOURCE_DATE_EPOCH: "1" },
  });
  assert.equal(new Date(project.read("date") * 1000).toISOString(), "2024-01-01T10:09:36.000Z");
});

avrTest("hunt finds a picture that depends on unset RAM", async (project) => {
  project.write("spiglass.json", { controls: { go: { button: "PD2" } } });
  await compileAvr(
    project,
    `uint8_t score __attribute__((section(".noinit")));
    int main(void) { start(); for (;; _delay_ms(10)) if (!(PIND & 4)) fill(0, 0, 2, 2, score); }`,
  );
  await succeeds(project, "record idle --image fw.elf --ticks 30");
  const text = await succeeds(project, "hunt idle --seed 1 --runs 6 --jobs 1", 1);
  assert.match(text, /rule:uninitialised-ram.*score/s);
});

avrTest(
  "a sketch runs at the clock that it was built for, which record writes down",
  async (project) => {
    const init = "TCCR0A = 3; TCCR0B = 3; TIMSK0 = 1; TCCR1A = 1;";
    const build = (setUp) =>
      compileAvr(project, `int main(void) { ${setUp} start(); fill(0, 0, 2, 2, RED); for (;;); }`);
    const clockOf = async (name, setUp) => {
      await build(setUp);
      await succeeds(project, `record ${name} --image fw.elf`);
      return JSON.parse(project.read(`traces/${name}.json`)).source.cpuClock;
    };
    assert.equal(await clockOf("uno", `${init} ADCSRA = 0x87;`), undefined);
    assert.equal(await clockOf("bare", "ADCSRA = 0x86;"), undefined);
    assert.equal(
      await clockOf("divided", `${init} ADCSRA = 0x86; CLKPR = 0x80; CLKPR = 1;`),
      undefined,
    );
    assert.equal(await clockOf("mini", `${init} ADCSRA = 0x86;`), "8MHz");
    assert.match(await succeeds(project, "info fw.elf"), /clock +4MHz/);
  },
);

avrTest(
  "a change to something that is not emulated fails, until it is accepted",
  async (project) => {
    const build = (reference) =>
      compileAvr(
        project,
        `int main(void) { start(); ADMUX = ${reference} << 6; ADCSRA = 0xc7; fill(0, 0, 4, 4, RED); }`,
      );
    await build(1);
    await succeeds(project, "record meter --image fw.elf");
    await build(3);
    assert.match(await succeeds(project, "verify", 1), /New: .*ADC reference.*REFS is 3/);
    await succeeds(project, "update");
    await succeeds(project, "verify");
    await build(1);
    assert.match(await succeeds(project, "verify", 1), /No longer: .*ADC reference/);
  },
);
