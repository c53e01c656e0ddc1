import assert from "assert";
import { TestProject } from "../../testing/project.ts";
import { compile, compileSnippet, powerOn, runSnippet, testsFor } from "../testing/gcc_images.ts";

const CHIP = "rp2040";
const test = await testsFor(CHIP);
const run = (main, code, ms = 5) => runSnippet(CHIP, { main, code }, ms);
const gapsOf = (times) => times.slice(1).map((time, index) => Math.round(time - times[index]));
const wordsOf = ({ words }) => words.map(({ word }) => word);

test("SPI, PIO and DMA send a scene's bytes, and the command finds their pins", async () => {
  using project = new TestProject();
  const bytesOf = async (...flags) => {
    project.write("fw.elf", await compile(CHIP, '#include "scenes.c"', ...flags));
    const { code, text } = await project.run("convert fw.elf --stop-time 300ms -o fw.bin");
    assert.equal(code, 0, text);
    assert.match(text, /sck=GP2,mosi=GP3,cs=GP5,dc=GP6/);
    // The init, and the clearing of the screen.
    return [...project.readBytes("fw.bin").subarray(7 + 11 + 128 * 160 * 2)];
  };
  const window = (x, y, right, bottom) => [0x2a, 0, x, 0, right, 0x2b, 0, y, 0, bottom, 0x2c];
  const tiles = [
    [window(0, 0, 31, 31), Array(2048).fill(0)],
    [window(8, 24, 39, 55), Array(1024).fill([0x08, 0x61])],
  ].flat(3);
  for (const flags of [[], ["-DWITH_PIO"]]) {
    assert.deepEqual((await bytesOf("-DSCENE=tiles", ...flags)).slice(0, tiles.length), tiles);
  }
  const rows = [...window(0, 0, 127, 159), ...Array.from({ length: 1024 }, (_, at) => at & 255)];
  assert.deepEqual((await bytesOf("-DSCENE=rows")).slice(0, rows.length), rows);
});

test("SPI words have their size and the pace of the true clock", async () => {
  const { words } = await run(`send(0x1a); finish_sending();
    SPI(0) = 0x0f; SPI(8) = 0x1234; SPI(8) = 0x5678; finish_sending();
    set_clock(5, 3); SPI(8) = 9;`);
  assert.deepEqual(
    words.map(({ port, word, startNs, endNs }) => [word, port.mode, Math.round(endNs - startNs)]),
    [[0x1a, 3, 8 * 32], [0x1234, 0, 16 * 32], [0x5678, 0, 16 * 32], [9, 0, 16 * 40]],
  );
  // In mode 0 a clock and a half pass between words.
  assert.equal(Math.round(words[2].startNs - words[1].endNs), 48);
});

test("the SPI port's own chip select stays low over a burst, and a full FIFO drops words", async () => {
  const board = await run(
    "FUNCTION(CS) = TO_SPI; SPI(0x10) = 100; for (int n = 0; n < 10; n++) SPI(8) = n;",
  );
  assert.deepEqual(wordsOf(board), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
  assert.deepEqual(board.troubles, ["collision: SPI0"]);
  assert.deepEqual(
    board.edges.filter(({ pin }) => pin === "GP5").slice(1).map((
      { level, timeNs },
    ) => [level, timeNs]),
    [[0, board.words[0].startNs], [1, board.words[8].endNs]],
  );
});

test("DMA keeps the SPI port busy, swaps bytes, chains, and interrupts at its end", async () => {
  const board = await run(
    `SPI(0) = 0xcf; DMA(0x404) = 2; ENABLE_IRQ(11);
    DMA(0x40) = (uint32_t)words; DMA(0x44) = (uint32_t)&SPI(8); DMA(0x48) = 20;
    DMA(0x50) = 1 << 22 | 16 << 15 | 1 << 11 | 2 << 6 | 1 << 4 | 1 << 2 | 1;
    DMA(0) = (uint32_t)words; DMA(4) = (uint32_t)&SPI(8); DMA(8) = 3;
    DMA(0x0c) = 16 << 15 | 1 << 11 | 1 << 4 | 1 << 2 | 1;
    for (;;) asm("wfi");`,
    `const uint16_t words[] __attribute__((aligned(4))) = {0x0102, 0x0304, 0x0506};
    void interrupt(void) { show(DMA(0x40c)); DMA(0x40c) = 2; }`,
  );
  assert.deepEqual(wordsOf(board), [
    0x0102,
    0x0304,
    0x0506,
    ...Array(10).fill([0x0201, 0x0403]).flat(),
  ]);
  assert.deepEqual(new Set(gapsOf(board.words.map(({ startNs }) => startNs))), new Set([512]));
  assert.equal(board.printed, "2 ");
});

test("DMA copies a word a cycle, or at its timer's pace, and ends an empty transfer", async () => {
  const { printed } = await run(
    "copy(2500, 63); DMA(0x420) = 1 << 16 | 125; copy(100, 59); copy(0, 63); show(to[2499]);",
    `uint32_t to[2500]; const uint32_t seven = 7;
    KEPT void copy(int count, int request) {
      wait_us(100);
      uint32_t from = MICROS;
      DMA(0) = (uint32_t)&seven; DMA(4) = (uint32_t)to; DMA(8) = count;
      DMA(0x0c) = request << 15 | 1 << 5 | 2 << 2 | 1;
      while (DMA_IS_BUSY);
      asm volatile("" ::: "memory");
      show(MICROS - from);
    }`,
    30,
  );
  assert.equal(printed, "20 100 0 7 ");
});

test("a PIO runs at its divider, fractions too", async () => {
  const main = "PIO(0xc8) = 5 << 16 | 128 << 8; send(0xa5); finish_sending();";
  const { edges } = await runSnippet(CHIP, { main, flags: ["-DWITH_PIO"] });
  const rises = edges.filter(({ pin, level }) => pin === "GP2" && level === 1);
  assert.deepEqual(gapsOf(rises.map(({ timeNs }) => timeNs)), Array(7).fill(2 * 5.5 * 8));
});

test("the ADC reads its pins, and PWM is a tone", async () => {
  const main = `ADC(0) = 1 << 12 | 5; while (!(ADC(0) & 0x100)); show(ADC(4));
    FUNCTION(15) = TO_PWM; PWM(0x90) = 125 << 4; PWM(0x9c) = 1999; PWM(0x98) = 1000 << 16;
    PWM(0x8c) = 1; wait_ms(1); PWM(0x8c) = 0;`;
  const board = await powerOn(CHIP, await compileSnippet(CHIP, { main }));
  board.chip.setAnalog(27, 0.25);
  board.chip.run(5e6);
  assert.equal(board.printed, "1024 ");
  assert.deepEqual(board.tones.map(({ pin, hz }) => [pin, hz]), [["GP15", 500], ["GP15", 0]]);
});

test("a pulled-up pin interrupts as it falls, and the UART receives", async () => {
  const board = await run(
    `PAD(9) = 0x48; FUNCTION(9) = TO_SIO; show(GPIO_IN >> 9 & 1); IO(0x104) = 4 << 4; ENABLE_IRQ(13);
    for (;;) if (!(UART(0x18) & 0x10)) put(UART(0) + 1);`,
    "void interrupt(void) { IO(0xf4) = 4 << 4; show(GPIO_IN >> 9 & 1); }",
  );
  const read = [];
  board.pinsRead = (first) => (read.push(first), Infinity);
  board.chip.drive(8, 1);
  board.chip.drive(9, 0);
  assert.deepEqual(read, [9]);
  board.toReceive.push(..."HAL".split("").map((letter) => letter.charCodeAt(0)));
  board.chip.serialArrived();
  board.chip.run(10e6);
  assert.equal(board.printed, "1 0 IBM");
});

test("a reading of GPIO_IN names only the pins that the firmware tests", async () => {
  const code = "KEPT int get(int pin) { return (GPIO_IN & 1 << pin) != 0; } volatile int kept;";
  const main = `if (GPIO_IN & 1 << 10) put('a'); kept = get(11); kept = GPIO_IN >> 12 & 1;
    kept = ~GPIO_IN & 0x90; kept = GPIO_IN;
    uint32_t all = GPIO_IN; if (all & 1 << 8) kept = 1; if (all & 1 << 9) kept = 2;`;
  const board = await powerOn(CHIP, await compileSnippet(CHIP, { code, main }));
  const masks = [];
  board.pinsRead = (_first, mask) => (masks.push(mask), Infinity);
  board.chip.run(5e6);
  const inputs = 2 ** 30 - 1 - 0x60;
  assert.deepEqual(masks, [1 << 10, 1 << 11, 1 << 12, 0x90, inputs, inputs]);
});

test("a terminal opens the USB serial port, and bytes go both ways", async () => {
  const board = await powerOn(CHIP, await compile(CHIP, '#include "usb_echo.c"'));
  board.toReceive.push(..."HAL".split("").map((letter) => letter.charCodeAt(0)));
  board.chip.run(20e6);
  assert.deepEqual([board.printed, board.troubles], ["IBM", []]);
});

test("DMA feeds the UART at its baud rate, and an absent I2C device does not answer", async () => {
  const { printed } = await run(
    `uint32_t from = MICROS; static const char dots[132] = {[0 ... 131] = '.'};
    DMA(0) = (uint32_t)dots; DMA(4) = (uint32_t)&UART(0); DMA(8) = 132; DMA(0x0c) = 20 << 15 | 0x11;
    while (DMA_IS_BUSY);
    show((MICROS - from) / 100);
    I2C(0x04) = 0x48; I2C(0x6c) = 1; I2C(0x10) = 0x200; wait_ms(1); show(I2C(0x80) & 1);`,
  );
  // 99 bytes of 10.24 µs have gone when the last is taken.
  assert.equal(printed, `${".".repeat(132)}10 1 `);
});

test("the timer's alarm and SysTick wake it on time", async () => {
  const { edges } = await run(
    `TIMER(0x38) = 1; ENABLE_IRQ(0); TIMER(0x10) = 1000; asm("wfi");
    REG(0xe000e014) = 999; REG(0xe000e018) = 0; REG(0xe000e010) = 3; for (;;) asm("wfi");`,
    "void interrupt(void) { SIO(0x1c) = 1 << DC; TIMER(0x34) = 1; }",
    3.5,
  );
  const times = edges.filter(({ pin }) => pin === "GP6").slice(1).map(({ timeNs }) => timeNs);
  assert.deepEqual(times.map((timeNs) => Math.round(timeNs / 1e4)), [100, 200, 300]);
});

test("the boot ROM's functions and tables are found as the SDK finds them", async () => {
  const { printed } = await run(
    `show(*(volatile uint8_t *)0x10), show(((int (*)(int))find(0x14, "P3"))(0xf0f1));
    char text[4] = {0}; ((void (*)(void *, int, int))find(0x14, "MS"))(text, 'x', 3); print(text);
    void **floats = find(0x16, "SF"), **doubles = find(0x16, "SD");
    float root = ((float (*)(float))floats[0x18 / 4])(2);
    show(((int (*)(float, int))floats[0x20 / 4])(root, 16));
    double angle = ((double (*)(double, double))doubles[0x58 / 4])(1, 1);
    show(((int (*)(double, int))doubles[0x20 / 4])(angle, 24)); show(find(0x14, "??") == 0);`,
    `KEPT void *half(volatile uint16_t *at) { return (void *)(uint32_t)*at; }
    KEPT void *find(int table, const char *code) {
      return ((void *(*)(void *, int))half((void *)0x18))(half((void *)table), code[0] | code[1] << 8);
    }`,
  );
  const fixed = [Math.SQRT2 * 2 ** 16, Math.PI / 4 * 2 ** 24].map(Math.floor);
  assert.equal(printed, `77 9 xxx${fixed.join(" ")} 1 `);
});

test("the call stack has each call and interrupt in progress", async () => {
  const board = await run(
    'print("returns"); TIMER(0x38) = 1; ENABLE_IRQ(0); TIMER(0x10) = 6000; for (;;);',
    `volatile int done; KEPT void inner(void) { while (!done); }
    KEPT void outer(void) { inner(); done = 2; } void interrupt(void) { outer(); done = 3; }`,
  );
  const [{ pc }, { length }] = [board.chip, board.chip.callStack()];
  board.chip.run(7e6);
  assert.equal(board.chip.callStack().length, length + 3);
  assert.equal(board.chip.callStack()[2], pc);
});

test("a byte of flash is read at a negative index", async () => {
  const board = await run(
    `uint32_t byte;
    asm("ldrb %0, [%1, %2]" : "=l"(byte) : "l"(table + 2), "l"(-1));
    show(byte);`,
    "const uint8_t table[] = {10, 20, 30};",
  );
  assert.deepEqual([board.printed, board.troubles], ["20 ", []]);
});

test("busy code in flash runs anew once the ROM has rewritten it", async () => {
  const board = await run(
    `uint32_t (*look_up)(uint32_t, uint32_t) = (void *)(uint32_t)*(volatile uint16_t *)0x18;
    void (*program)(uint32_t, const void *, uint32_t) =
      (void *)look_up(*(volatile uint16_t *)0x14, 'R' | 'P' << 8);
    show(sum());
    program((uint32_t)three - 0x10000001, "\\1", 1);
    show(sum());`,
    `__attribute__((naked, noipa)) int three(void) { asm(".syntax unified\\n movs r0, #3\\n bx lr"); }
    __attribute__((noipa)) int sum(void) {
      int total = 0;
      for (int n = 0; n < 20000; n++) total += three();
      return total;
    }`,
    10,
  );
  assert.deepEqual([board.printed, board.troubles], ["60000 20000 ", []]);
});

const TROUBLES = [
  ["((void (*)(void))0x10100001)();", /^blank-flash/],
  ["void (*volatile none)(void) = 0; none();", /^exception: it jumped into the boot ROM/],
  [
    "volatile uint32_t at = 0x20000002; show(REG(at));",
    /^exception: a misaligned access to 0x20000002/,
  ],
  ["REG(0x30000000) = 1;", /^exception: writing 0x30000000, where nothing is/],
  ['asm("udf 0");', /^exception: an undefined instruction/],
  ["REG(0x40058004) = 2000; REG(0x40058000) = 1 << 30;", /^watchdog/],
  ["REG(0xe000ed0c) = 0x05fa0004;", /^unmodelled: it restarts the chip/],
  ["SPI(4) = 6;", /^unmodelled feature: SPI0 as a slave/],
  ["REG(0x4005c010) = 1 << 28;", /^unmodelled feature: the RTC's alarm/],
  ["REG(0x40024008) = 0x636f6d61;", /^unmodelled feature: the dormant state/],
  ["show(UART(0x20));", /^unmodelled feature: UART0's register at offset 0x20/],
];

test("a crash, or a feature that is not emulated, is named", async () => {
  for (const [main, expected] of TROUBLES) {
    assert.match((await run(main)).troubles.join(), expected);
  }
});

test("a read of RAM that was never written is noticed, whatever its width", async () => {
  const notices = async (main) => (await run(main)).unsetReads.length > 0;
  const at = (type) => `*(volatile ${type} *) 0x20010000`;
  for (const type of ["char", "short", "int"]) {
    assert.equal(await notices(`show(${at(type)});`), true);
    assert.equal(await notices(`${at(type)} = 1; show(${at(type)});`), false);
  }
  assert.equal(await notices(`${at("short")} = 1; show(${at("int")});`), true);
});
