import assert from "assert";
import { avrTest, compileAvr, CONTROLS, CONTROLS_C, runImage } from "./testing/avr_images.ts";

const [RED, GREEN, BLUE] = ["#ff0000", "#00ff00", "#0000ff"];
const SECOND = { stop: { time: "1s" } };
/** Those of `start` in board.h, and of one `fill` before its pixels. */
const [START_BYTES, WINDOW_BYTES] = [5 + 11 + 128 * 160 * 2 + 1, 11];
const main = (body) => `int main(void) { start(); ${body} }`;
const rulesOf = (run) => run.rules.report().findings.filter(({ severity }) => severity !== "note");

avrTest("pins are found unaided, on an SPI port or bit-banged", async (project) => {
  for (const flags of [[], ["-DBIT_BANGED"]]) {
    await compileAvr(project, main("fill(3, 4, 1, 1, 0x1234); for (;;);"), ...flags);
    const run = await runImage(project, { stop: { time: "5s" } });
    assert.match(run.playback.setup.notes[0], /sck=PB5,mosi=PB3,cs=PB2,dc=PB1,rst=PB0$/);
    assert.equal(run.bytes.subarray(0, 5).toHex(), "113a0536c0");
    assert.equal(run.bytes.subarray(START_BYTES).toHex(), "2a000300032b000400042c1234");
    assert.equal(run.report.endedBy, "itself");
    assert.equal(run.totals.timing, "emulated");
    assert.deepEqual(rulesOf(run), []);
  }
});

avrTest(
  "firmware that draws nothing is told where it waits, until a key starts it",
  async (project) => {
    await compileAvr(project, "int main(void) { PORTD = 4; while (PIND & 4); start(); }");
    const { playback } = await runImage(project, SECOND);
    assert.match(playback.setup.notes[0], /No display .* was reading PIND in main \(fw\.c:1\)/);
    const { bytes } = await runImage(project, SECOND, {
      controls: { go: { button: "PD2" } },
      inputs: [{ tick: 100, press: "go" }],
    });
    assert.equal(bytes.length, START_BYTES);
  },
);

avrTest("a pin that only looked like RESET is not left to blank the screen", async (project) => {
  await compileAvr(
    project,
    main("for (;;) { _delay_ms(50); PORTB ^= RESET_PIN; fill(0, 0, 1, 1, RED); }"),
  );
  const source = { stop: { time: "2s" } };
  await assert.rejects(runImage(project, source), /"PB0" looked like RESET.*rst=none/);
  assert.equal((await runImage(project, source, { pins: "rst=none" })).pixel(0, 0), RED);
});

avrTest("each kind of control reaches the firmware, and a run repeats", async (project) => {
  await compileAvr(project, CONTROLS_C);
  const inputs = [
    { when: "still", tap: "fire" },
    { when: "still", tap: "fire" },
    { when: "still", set: { x: 1000 } },
    { when: "still", turn: { knob: -3 } },
    { when: "still", send: "z" },
    { when: "still", tap: [30, 100] },
  ];
  const run = await runImage(project, {}, { controls: CONTROLS, inputs });
  assert.deepEqual(
    [run.pixel(2, 0), run.pixel(100, 4), run.pixel(57, 8), run.pixel(122 & 63, 12)],
    [RED, GREEN, BLUE, RED],
  );
  assert.equal(run.pixel(30, 100), GREEN);
  assert.deepEqual(run.report.unreadSteps, []);
  const again = await runImage(project, {}, { controls: CONTROLS, inputs });
  assert.deepEqual([...again.frames], [...run.frames]);
});

avrTest("a tick is a reading of a control, or an entry to the function named", async (project) => {
  await compileAvr(project, CONTROLS_C);
  const inputs = [2, 4, 6].flatMap((tick) => [
    { tick, press: "fire" },
    { tick: tick + 1, release: "fire" },
  ]);
  for (const tick of [undefined, "turn"]) {
    const run = await runImage(project, { ticks: 8, tick }, { controls: CONTROLS, inputs });
    assert.equal(run.pixel(3, 0), RED);
    // `start` takes 0.4 s, and each turn 20 ms.
    assert.equal(Math.round(run.totals.timeNs / 20e6), 20 + 8);
  }
  await assert.rejects(
    runImage(project, { ticks: 8, tick: "trun" }),
    /no function "trun".*noinline.*"turn"/s,
  );
  await assert.rejects(runImage(project, { ticks: 8 }), /no controls has no ticks/);
});

avrTest("a function that was inlined into the main loop begins ticks too", async (project) => {
  await compileAvr(
    project,
    `void afterTurn(void) __attribute__((weak));
    static volatile uint8_t turns, scale = 1;
    static inline __attribute__((always_inline)) void loop(void) {
      for (uint8_t n = 0; n < 3; n++) fill(turns * 257u / 256, n, 1, 1, RED);
      turns += scale;
      _delay_ms(20);
    }
    int main(void) { start(); for (;;) { loop(); if (afterTurn) afterTurn(); } }`,
  );
  const run = await runImage(project, { ticks: 5, tick: "loop" });
  assert.deepEqual([run.pixel(4, 2), run.pixel(5, 0)], [RED, "#000000"]);
});

avrTest("a control on a pin that is absent or taken is refused", async (project) => {
  await compileAvr(project, CONTROLS_C);
  for (
    const [controls, message] of [
      [{ a: { button: "PD9" } }, /control a: the atmega328p has no pin "PD9"/],
      [{ a: { button: "PD2" }, b: { button: "2" } }, /PD2 is wired to control a already/],
      [{ a: { button: true } }, /needs to be told its pin/],
    ]
  ) await assert.rejects(runImage(project, SECOND, { controls }), message);
});

avrTest("serial output ends frames and runs, but never inside a command", async (project) => {
  await compileAvr(
    project,
    main(
      `for (uint8_t n = 0;; n++) { fill(n, 0, 20, 20, n + 1); print("drew "); printNumber(n); }`,
    ),
  );
  const run = await runImage(project, { stop: { text: "drew 4" } }, { frames: { serial: "drew" } });
  assert.match(run.report.serial, /^drew 0\ndrew 1\ndrew 2\ndrew 3\ndrew 4\n$/);
  assert.equal([...run.frames].filter(({ endedBy }) => endedBy === "serial").length, 5);
  const cut = await runImage(project, { stop: { time: "0.45s" } });
  assert.ok([0, 5, 10].includes((cut.bytes.length - START_BYTES) % (WINDOW_BYTES + 800)));
});

avrTest("other devices read as absent, or give their replies", async (project) => {
  const devices = { flash: { cs: "PD5", replies: { "9f": "ef 40" }, reply: "07" } };
  const byHand = { flash: { ...devices.flash, sck: "PB5", mosi: "PB3", miso: "PB4" } };
  const code = main(
    "PORTD = 0x60; PORTB |= 0x10; printNumber(ask(5, 0x9F)); printNumber(ask(5, 3)); printNumber(ask(6, 0x9F));" +
      "for (;;);",
  );
  for (const [given, ...flags] of [[devices], [byHand, "-DBIT_BANGED"]]) {
    await compileAvr(project, code, ...flags);
    const { report, bytes } = await runImage(project, { ...SECOND, devices: given });
    assert.equal(report.serial, `${0xef40}\n${0x0707}\n${0xffff}\n`);
    assert.equal(bytes.length, START_BYTES);
  }
});

avrTest("a hang, a watchdog reset and a wild jump fail with their place", async (project) => {
  for (
    const [body, kind, message] of [
      [
        "SPCR = 0; fill(0, 0, 1, 1, 0);",
        "endless-tick",
        /polled SPSR .*\n +in spi .*\n +from command/,
      ],
      ["wdt_enable(WDTO_15MS); for (;;) PORTC++;", "crash:watchdog", /in main \(fw\.c:1\)/],
      ["((void (*)(void)) 0x3000)(); for (;;);", "crash:blank-flash", /from main \(fw\.c:1\)/],
    ]
  ) {
    await compileAvr(project, main(body));
    const { crash } = (await runImage(project, { stop: { time: "3s" } })).report;
    assert.equal(crash.kind, kind);
    assert.match(crash.message, message);
  }
});

avrTest("waiting for a person is no hang", async (project) => {
  await compileAvr(project, main("while (PIND & 4); fill(0, 0, 1, 1, RED); for (;;);"));
  const run = await runImage(project, { stop: { time: "30s" } }, {
    controls: { go: { button: "PD2" } },
    inputs: [{ at: "20s", press: "go" }],
  });
  assert.equal(run.report.crash, undefined);
  assert.equal(run.pixel(0, 0), RED);
});

avrTest("what is not emulated is reported", async (project) => {
  await compileAvr(project, main("TCCR1B = 7; for (;;);"));
  const [{ rule, message }] = rulesOf(await runImage(project, SECOND));
  assert.equal(rule, "unmodelled");
  assert.match(message, /external clock/);
});

avrTest("CS that rises inside a byte, and a write collision, reach the rules", async (project) => {
  for (
    const [body, rule] of [
      ["SPDR = 0; _delay_us(8); PORTB |= CS_PIN;", "broken-byte"],
      ["SPDR = 0; SPDR = 0;", "write-collision"],
    ]
  ) {
    await compileAvr(
      project,
      main(`command(0x2C); SPCR |= 2; ${body} _delay_ms(1); for (;;);`),
    );
    assert.ok(rulesOf(await runImage(project, SECOND)).some((one) => one.rule === rule), rule);
  }
});

avrTest("RAM that was never written is a finding only if the picture shows it", async (project) => {
  const findingsOf = async (body) => {
    await compileAvr(project, `uint8_t score __attribute__((section(".noinit"))); ${main(body)}`);
    return rulesOf(await runImage(project, SECOND)).map(({ rule, message }) =>
      `${rule} ${message}`
    );
  };
  for (const body of ["fill(0, 0, 2, 2, score);", "if (score) fill(0, 0, 2, 2, RED);"]) {
    const [finding, ...others] = await findingsOf(`${body} for (;;);`);
    assert.match(finding, /^uninitialised-ram .* 0x100, score\. It is read in main \(fw\.c:1\)\.$/);
    assert.deepEqual(others, []);
  }
  const late = "_delay_ms(400); fill(0, 0, 2, 2, score); for (;;) PORTC++;";
  assert.match(`${await findingsOf(late)}`, /^uninitialised-ram/);
  assert.match(
    `${await findingsOf(
      late.replace("fill(0, 0, 2, 2, score)", "if (score) fill(0, 0, 2, 2, RED)"),
    )}`,
    /^uninitialised-ram/,
  );
  const sways = "if (score) _delay_ms(30); for (uint8_t n = 0;; n++) fill(n & 63, 0, 9, 9, n);";
  assert.deepEqual(await findingsOf(sways), []);
  const harmless = "PORTC = *(volatile char *) 0x500;";
  assert.match(
    `${await findingsOf(`${harmless} fill(0, 0, 2, 2, score); for (;;);`)}`,
    /, score\./,
  );
  assert.deepEqual(await findingsOf("score = 3; fill(0, 0, 2, 2, score); for (;;);"), []);
  assert.deepEqual(
    await findingsOf("fill(score & 63, 0, 2, 2, 0); for (;;) fill(9, 9, 1, 1, score++ * 0 + RED);"),
    [],
  );
});
