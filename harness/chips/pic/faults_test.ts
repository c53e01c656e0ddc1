import assert from "assert";
import { MS, pin, run, SPI16, test } from "./testing/helpers.ts";
import { pic16, PIC16_CONFIG, pic18 } from "./testing/programs.ts";

const startOf = (board) => 2 * (board.chip.core.flash[0] & 0x7ff);

test("a stack overflow stops the chip at the call, with the calls that led there", async () => {
  const board = await pic16("deeper: nop | call deeper");
  let place;
  board.fault = (...why) => place = [...why, board.chip.pc, board.chip.callStack()];
  const start = startOf(run(board));
  assert.deepEqual(place, [
    "stack",
    "the 16-level hardware stack overflowed",
    start + 2,
    Array(16).fill(start + 4),
  ]);
  assert.ok(board.chip.nowNs < MS / 100);
  assert.deepEqual(run(await pic18("deeper: rcall deeper")).troubles, [
    "stack: the 31-level hardware stack overflowed",
  ]);
});

test("a return from nothing, blank flash and a word that is no instruction are faults", async () => {
  for (
    const [make, code, trouble] of [
      [pic16, "return", /^stack: it returned with nothing/],
      [pic16, "goto 0x700", /^blank-flash: it ran into blank flash/],
      [pic16, "dw 2", /^exception: it ran the word 0x0002/],
      [pic18, "goto 0x4000", /^blank-flash: it ran into blank flash/],
      [pic18, "dw 0xef00, 0xf800", /^blank-flash: it ran past the end of flash/],
    ]
  ) assert.match(run(await make(code)).troubles.join(), trouble);
});

test("whatever is not emulated is named once the firmware relies on it", async () => {
  for (
    const [code, feature] of [
      ["put 0x990, 0x80 | btfsc 0x990, 6 | nop", "the comparators"],
      ["put 0x718, 1", "the interrupt flag C1IF"],
      ["put 0x1f10, 1", "the output CLC1 on RA0"],
      ["put 0x211, 9 | put 0x20e, 1", "Timer1 clocked by another peripheral"],
      ["put 0x20f, 0x80 | put 0x20e, 1", "Timer1's gate"],
      ["put 0x28f, 8 | put 0x28e, 0x80", "Timer2 in a mode other than free-running"],
      ["put 0x30e, 0x85", "CCP1's capture mode"],
      ["put 0x190, 0x24", "MSSP1 as a slave"],
      ["put 0x88c, 0x40", "Doze mode, which slows the CPU"],
      ["put 0x9e, 0x3d | put 0x93, 0x81", "an ADC channel inside the chip, which reads as 512"],
      ["put 0x1f28, 0x14", "the output SCK1 on RD0, which this chip's PPS cannot reach"],
      [`${SPI16} | put 0x79a, 0x10`, "switching off MSSP1 by PMD once it is set up"],
      ["put 0x59e, 1", "a register at 0x59E, where this chip has none"],
    ]
  ) assert.deepEqual(run(await pic16(code)).troubles, [`unmodelled feature: ${feature}`]);
  assert.deepEqual(run(await pic16("put 0x990, 0x80 | put 0x90e, 0xa0")).troubles, []);
});

test("a stuck loop's register is named, with its role, however far the loop is skipped", async () => {
  for (
    const [code, name, role] of [
      ["put 0x18c, 1 | await 0x70f, 0", "PIR3.SSP1IF", "spi"],
      [`${SPI16} | await 0x18f, 0`, "SSP1STAT", "spi"],
      ["await 0x41e, 5", "CRCCON0", "unmodelled"],
      ["await 0x70c, 5", "PIR0.TMR0IF", "timer"],
      ["await 0x0c, 0", "PORTA", "input"],
    ]
  ) {
    const { timeNs, ...reading } = run(await pic16(code), 1000 * MS).chip.lastRegisterRead();
    assert.deepEqual(reading, { name, role });
    assert.ok(timeNs > 999.9 * MS);
  }
});

test("a chip has halted only when nothing can move it again", async () => {
  const hasHalted = async (code) => run(await pic16(code)).chip.hasHalted;
  assert.equal(await hasHalted("nop"), true);
  assert.equal(await hasHalted("sleep | bra $-1"), true);
  assert.equal(await hasHalted("put 0x716, 0x20 | bsf 0x0b, 7"), false);
  assert.equal(await hasHalted("await 0x0c, 0"), false);
});

test("a button on MCLR is reported, unless the configuration makes that pin an input", async () => {
  const troublesWith = async (word) => {
    const board = run(await pic16("nop", { config: PIC16_CONFIG.with(1, word) }));
    board.chip.drive(pin(board, "RE3"), 0);
    return board.troubles;
  };
  assert.deepEqual(await troublesWith(0x3fff), ["unmodelled feature: a reset by the MCLR pin"]);
  assert.deepEqual(await troublesWith(0x3ffe), []);
});

test("references, tuning, a high brown-out and the parallel port are named", async () => {
  const [convert18, k22] = ["put ADCON0, 3", { chip: "pic18f46k22" }];
  const power = (setting) => ({ config: `OSC=INTIO67, WDT=OFF, ${setting}` });
  for (
    const [started, feature] of [
      [pic16("put 0x9a, 3 | put 0x93, 0x81"), /ADC reference/],
      [pic16("put 0x90c, 0x82 | put 0x9a, 3 | put 0x93, 0x81"), /ADREF has 3, FVRCON has 2/],
      [pic16("put 0x9e, 3 | put 0x9d, 3", { chip: "pic16f15376" }), /ADC reference/],
      [pic18(`put ADCON1, 0x10 | ${convert18}`), /ADC reference/],
      [pic18(`put ADCON1, 0x08 | ${convert18}`, k22), /ADC reference/],
      [pic16("put 0x892, 0x1f"), /OSCTUNE/],
      [pic18("put OSCTUNE, 0x0f"), /OSCTUNE/],
      [pic18("nop", power("BOREN=ON, BORV=1")), /brown-out/],
      [pic18("setf TRISE"), /parallel slave port/],
      [pic16("put 0x93, 0x81 | put 0x892, 0"), /^$/],
      [pic18(`put OSCTUNE, 0xc0 | put ADCON1, 0x0e | ${convert18}`, power("BORV=2")), /^$/],
      [pic18("nop", power("BOREN=OFF, BORV=0")), /^$/],
    ]
  ) assert.match(run(await started).troubles.join(), feature);
});

test("a read of RAM that was never written is noticed", async () => {
  const byFsr = "put 4, 0x30 | put 5, 0";
  for (
    const [started, isNoticed] of [
      [pic16("movf 0x70, w"), true],
      [pic16("btfss 0x70, 0 | clrf 0x70"), true],
      [pic16("bcf 0x70, 0 | btfss 0x70, 0 | nop"), false],
      [pic18("bsf 0x70, 0 | btfss 0x70, 1 | nop"), true],
      [pic16(`${byFsr} | moviw FSR0++`), true],
      [pic16(`${byFsr} | movwi FSR0++ | get 0x30 | clrf 0x70 | incf 0x70, f`), false],
      [pic18("lfsr 1, 0x100 | movf POSTDEC1, w | movwf LATC"), true],
      [pic18("lfsr 1, 0x100 | movf POSTDEC1, w | movf FSR1L, w"), false],
      [pic18("lfsr 1, 0x100 | clrf INDF1 | movff 0x100, 0x200 | movff 0x200, LATC"), false],
    ]
  ) assert.equal(run(await started).unsetReads.length > 0, isNoticed);
});

test("the board is told which instruction reads unset RAM", async () => {
  const { unsetReads } = run(await pic18("goto 0x80 | org 0x80 | nop | movf 0x70, w"));
  assert.deepEqual(unsetReads, [{ address: 0x70, pc: 0x82 }]);
});
