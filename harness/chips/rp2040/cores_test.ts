import assert from "assert";
import { TestProject } from "../../testing/project.ts";
import { compileSnippet, powerOn, runSnippet, testsFor } from "../testing/gcc_images.ts";

const CHIP = "rp2040";
const test = await testsFor(CHIP);

const BETWEEN_CORES = `
  static KEPT void post(uint32_t word) { while (!(SIO(0x50) & 2)); SIO(0x54) = word; asm("sev"); }
  static KEPT uint32_t take(void) { while (!(SIO(0x50) & 1)) asm("wfe"); return SIO(0x58); }
  static KEPT void launch(void (*entry)(void)) {
    while (SIO(0x50) & 1) SIO(0x58);
    uint32_t words[] = {0, 0, 1, REG(0xe000ed08), 0x20041000, (uint32_t)entry};
    for (int n = 0; n < 6; n++) if (post(words[n]), take() != words[n]) put('!');
  }`;

async function run(code, main, ms = 5) {
  const board = await runSnippet(CHIP, { code: BETWEEN_CORES + code, main }, ms);
  assert.deepEqual(board.troubles, []);
  return board;
}

test("the second core has its own number and divider, and can be started again", async () => {
  const board = await run(
    `void second(void) { SIO(0x60) = take(), SIO(0x64) = 7; post(SIO(0)); post(SIO(0x70)); }
    void endless(void) { asm volatile("1: str %0, [%1]\\n b 1b" :: "l"(1 << DC), "l"(&SIO(0x1c))); }`,
    `SIO(0x60) = 90, SIO(0x64) = 9;
    launch(second), post(70 * 7), show(take()), show(take()), show(SIO(0)), show(SIO(0x70));
    wait_us(10), launch(endless), wait_us(10);
    REG(0x40012004) = 1 << 16, REG(0x40013004) = 1 << 16, show(take());
    launch(second), post(14), take(), show(take());`,
  );
  assert.equal(board.printed, "1 70 0 10 0 2 ");
  // A store and a jump take three cycles, and the first core's wait takes none from it.
  const times = board.edges.filter(({ pin }) => pin === "GP6").slice(1).map(({ timeNs }) => timeNs);
  assert.ok(Math.abs(times.length - 10_000 / 24) < 45, `${times.length}`);
  assert.ok(times.slice(1).every((time, at) => Math.round(time - times[at]) === 24));
  board.chip.run(6e6);
  assert.ok(board.chip.hasHalted);
});

test("a spinlock keeps the cores from losing each other's counts", async () => {
  const counted = async (lock, unlock) =>
    (await run(
      `volatile uint32_t count;
      KEPT void add(void) { for (int n = 0; n < 3000; n++) { ${lock} uint32_t old = count; SIO(0); count = old + 1; ${unlock} } }
      void second(void) { add(), post(0); }`,
      "launch(second), add(), take(), show(count);",
    )).printed;
  assert.equal(await counted("while (!SIO(0x100));", "SIO(0x100) = 0;"), "6000 ");
  assert.ok(parseInt(await counted("", "")) < 6000);
});

test("each core takes only the interrupts that it has enabled", async () => {
  const board = await run(
    `void second(void) {
      IO(0x134) = 8 << 4, TIMER(0x38) = 1, TIMER(0x10) = 300;
      ENABLE_IRQ(0), ENABLE_IRQ(13), ENABLE_IRQ(16);
      for (;;);
    }
    void interrupt(void) {
      uint32_t number;
      asm volatile("mrs %0, ipsr" : "=r"(number));
      if (number == 15) REG(0xe000e010) = 0;
      else if (number == 16) TIMER(0x34) = 1;
      else if (number == 29) IO(0xf4) = IO(0x154);
      else SIO(0x58);
      show(100 * SIO(0) + number);
    }`,
    `launch(second), wait_us(100), post(5);
    REG(0xe000e014) = 500, REG(0xe000e018) = 0, REG(0xe000e010) = 3;
    for (;;) asm("wfi");`,
  );
  board.chip.drive(9, 1);
  board.chip.run(6e6);
  assert.equal(board.printed, "132 116 15 129 ");
});

/** One core draws into two buffers by turns, and the other sends them. Each also waits in every way. */
const PIPELINE = {
  code: `${BETWEEN_CORES}
    uint16_t rows[2][128];
    volatile uint32_t sent;
    static KEPT uint16_t shade(uint32_t x, uint32_t y) { return x * y / (x + SHADE); }
    void second(void) {
      for (;;) {
        uint32_t y = take();
        set_cs(0), window(0, y % 160, 128, 1);
        if (y & 2) for (int x = 0; x < 128; x++) send(rows[y & 1][x]), send(rows[y & 1][x] >> 8);
        else for (send_by_dma(rows[y & 1], 256, 0); DMA_IS_BUSY;);
        set_cs(1), sent = y + 1;
        if (y % 16 == 0) wait_us(90);
      }
    }`,
  main: `launch(second);
    for (uint32_t y = 0;; y++) {
      while (y > sent + 1);
      for (int x = 0; x < 128; x++) rows[y & 1][x] = shade(x, y);
      post(y);
      if (y % 20 == 0) wait_us(300), show(MICROS);
    }`,
  flags: ["-DSHADE=1"],
};

test("skipping loops, tracking calls and cutting up a run change nothing on two cores", async () => {
  const elf = await compileSnippet(CHIP, PIPELINE);
  const reportOf = async (setup, sliceNs) => {
    const board = await powerOn(CHIP, elf, setup);
    for (let ns = 0; ns < 15e6;) board.chip.run(ns = Math.min(ns + sliceNs, 15e6));
    const { edges, words, printed, troubles, chip: { nowNs, pc } } = board;
    return { nowNs, pc, printed, troubles, edges, words };
  };
  const plain = await reportOf({ skipsLoops: false, tracksCalls: false }, Infinity);
  const row = plain.words.slice(77 * 267 + 11, 78 * 267).map(({ word }) => word);
  assert.deepEqual(row, row.map((_, at) => at % 2 ? 0 : Math.floor(at / 2 * 77 / (at / 2 + 1))));
  assert.equal(row.length, 256);
  for (const [tracksCalls, sliceNs] of [[false, Infinity], [false, 777], [true, 1e6]]) {
    const report = await reportOf({ tracksCalls }, sliceNs);
    assert.ok(JSON.stringify(report) === JSON.stringify(plain), `${tracksCalls}, ${sliceNs}`);
  }
});

test("a wrong pixel from the second core fails its case, with that core's calls", async () => {
  using project = new TestProject();
  const main = `start_screen(); ${PIPELINE.main}`;
  const build = async (flags) =>
    project.write("fw.elf", await compileSnippet(CHIP, { ...PIPELINE, main, flags }));
  await build(["-DSHADE=1"]);
  for (const command of ["record two --image fw.elf --stop-time 300ms", "verify"]) {
    const { code, text } = await project.run(command);
    assert.equal(code, 0, text);
  }
  await build(["-DSHADE=2"]);
  const { code, text } = await project.run("verify");
  assert.equal(code, 1, text);
  assert.match(text, /from window \(board\.h:\d+\)\n +from second/);
});
