import assert from "assert";
import { compileSnippet, powerOn, runSnippet, testsFor } from "../testing/gcc_images.ts";

const UNO = "atmega328p";
const MEGA = "atmega2560";
const test = await testsFor(UNO);
const pinOf = ({ model }, name) => model.pins.indexOf(model.pinAliases[name] ?? name);
const gapsOf = (times) => times.slice(1).map((time, index) => time - times[index]);
const timesOf = ({ edges }, name) => edges.filter(({ pin }) => pin === name).map((e) => e.timeNs);

test("Arduino's numbers name the pins of the Uno and the Mega", async () => {
  const aliases = async (chip) => (await runSnippet(chip, { main: "" }, 0)).model.pinAliases;
  const [uno, mega] = [await aliases(UNO), await aliases(MEGA)];
  assert.deepEqual(["0", "D10", "13", "A5"].map((name) => uno[name]), ["PD0", "PB2", "PB5", "PC5"]);
  assert.deepEqual(
    ["4", "13", "21", "37", "49", "53", "A15"].map((name) => mega[name]),
    ["PG5", "PB7", "PD0", "PC0", "PL0", "PB0", "PK7"],
  );
});

test("an SPI byte takes eight clocks, gives its reply, and collides if written early", async () => {
  const main = `send(1); show(SPDR);
    SPCR |= _BV(SPR0) | _BV(CPOL) | _BV(DORD); SPSR = 0; SPDR = 2; SPDR = 3; show(SPSR & _BV(WCOL));`;
  const board = await powerOn(UNO, await compileSnippet(UNO, { main }), { clockHz: 8e6 });
  board.reply = 77;
  board.chip.run(20e6);
  assert.deepEqual(
    board.words.map((
      { word, startNs, endNs, port },
    ) => [word, endNs - startNs, port.mode, port.lsbFirst]),
    [[1, 8 * 2 * 125, 0, false], [2, 8 * 16 * 125, 2, true]],
  );
  assert.equal(board.printed, "77 64 ");
  assert.deepEqual(board.troubles, ["collision: SPI"]);
});

for (const [chip, channel, pin] of [[UNO, 3, "A3"], [MEGA, 11, "A11"]]) {
  test(`the ${chip}'s ADC reads ${pin}, in 25 of its clocks and then 13`, async () => {
    const main = `ADMUX = ${channel & 7}; ADCSRB = ${channel & 8}; DDRD = 0x80;
      for (int n = 0; n < 2; n++) { PIND = 0x80; ADCSRA = 0xc7; while (ADCSRA & _BV(ADSC)); }
      PIND = 0x80; show(ADC); ADMUX |= _BV(ADLAR); ADCSRA = 0xc7; wait_ms(1); show(ADCH);`;
    const board = await powerOn(chip, await compileSnippet(chip, { main }));
    board.chip.setAnalog(pinOf(board, pin), 0.75);
    board.chip.run(10e6);
    assert.equal(board.printed, "768 192 ");
    const clocks = gapsOf(timesOf(board, "PD7").slice(1)).map((ns) => Math.round(ns / 8000));
    assert.deepEqual(clocks, [25, 13]);
  });
}

for (const [chip, edgePin, changePin] of [[UNO, "PD2", "PD4"], [MEGA, "PD0", "PK4"]]) {
  test(`the ${chip}'s pins have pull-ups, and wake it by interrupt`, async () => {
    const [edgePort, changePort] = [edgePin[1], changePin[1]];
    const board = await runSnippet(chip, {
      code:
        `ISR(INT0_vect) { put('F'); } ISR(PCINT2_vect) { put('0' + (PIN${changePort} >> 4 & 1)); }`,
      main: `show(PIN${changePort} & 16); PORT${changePort} |= 16; show(PIN${changePort} & 16);
        PORT${edgePort} |= 1 << ${edgePin[2]}; EICRA = 2; EIMSK = 1; PCMSK2 = 16; PCICR = 4; sei();
        set_sleep_mode(SLEEP_MODE_PWR_DOWN); for (;;) sleep_mode();`,
    }, 5);
    assert.equal(board.chip.hasHalted, false);
    const read = new Set();
    board.pinsRead = (first, mask) => (read.add(first + Math.log2(mask)), Infinity);
    board.chip.drive(pinOf(board, "PD5"), 1);
    for (const pin of [edgePin, changePin]) {
      for (const level of [0, undefined]) {
        board.chip.drive(pinOf(board, pin), level);
        board.chip.run(board.chip.nowNs + 1e6);
      }
    }
    assert.equal(board.printed, "0 16 F01");
    assert.ok(read.has(pinOf(board, edgePin)) && !read.has(pinOf(board, "PD5")));
  });
}

const TIMER_PERIODS = [
  [UNO, "TIMER0_OVF", "TCCR0A = 3; TCCR0B = 3; TIMSK0 = 1;", 64 * 256],
  [UNO, "TIMER1_COMPA", "OCR1A = 1999; TCCR1B = 8 | 2; TIMSK1 = 2;", 8 * 2000],
  [UNO, "TIMER1_OVF", "ICR1 = 5000; TCCR1A = 2; TCCR1B = 0x10 | 1; TIMSK1 = 1;", 2 * 5000],
  [UNO, "TIMER2_COMPA", "OCR2A = 99; TCCR2A = 2; TCCR2B = 5; TIMSK2 = 2;", 128 * 100],
  [MEGA, "TIMER0_OVF", "TCCR0B = 3; TIMSK0 = 1;", 64 * 256],
  [MEGA, "TIMER5_COMPC", "OCR5A = 249; OCR5C = 7; TCCR5B = 8 | 3; TIMSK5 = 8;", 64 * 250],
];

test("timers interrupt at the periods that the datasheet gives", async () => {
  for (const [chip, vector, setup, cycles] of TIMER_PERIODS) {
    const board = await runSnippet(chip, {
      code: `ISR(${vector}_vect) { PIND = 0x80; }`,
      main: `DDRD = 0x80; ${setup} sei(); for (;;) sleep_mode();`,
    }, 10);
    assert.deepEqual(
      new Set(gapsOf(timesOf(board, "PD7").slice(1))),
      new Set([cycles * 62.5]),
      vector,
    );
  }
});

test("a timer that toggles its pin is a tone", async () => {
  const main = "DDRB |= 2; OCR1A = 999; TCCR1A = 0x40; TCCR1B = 8 | 2; wait_ms(10); TCCR1A = 0;";
  const { tones } = await runSnippet(UNO, { main });
  assert.deepEqual(tones.map(({ pin, hz }) => [pin, hz]), [["PB1", 1000], ["PB1", 0]]);
  assert.equal(Math.round((tones[1].timeNs - tones[0].timeNs) / 1e6), 10);
});

test("the UART receives by interrupt, at its baud rate", async () => {
  const board = await runSnippet(UNO, {
    code: "ISR(USART_RX_vect) { PIND = 0x80; UDR0 = UDR0 + 1; }",
    main: "DDRD = 0x80; UBRR0 = 99; UCSR0B |= _BV(RXCIE0); sei(); for (;;);",
  }, 1);
  board.toReceive.push(..."HAL".split("").map((letter) => letter.charCodeAt(0)));
  board.chip.serialArrived();
  board.chip.run(10e6);
  assert.equal(board.printed, "IBM");
  // Ten bits at 10,000 baud.
  assert.deepEqual(gapsOf(timesOf(board, "PD7").slice(1)).map((ns) => Math.round(ns / 1e4)), [
    100,
    100,
  ]);
});

test("the EEPROM starts as the image has it, and keeps what is written", async () => {
  const { printed } = await runSnippet(UNO, {
    code: "uint8_t EEMEM saved = 42;",
    main: `show(eeprom_read_byte(&saved)); show(eeprom_read_byte((void *)900));
      eeprom_write_word((void *)900, 1234); show(eeprom_read_word((void *)900));`,
  });
  assert.equal(printed, "42 255 1234 ");
});

test("an I2C address that nothing has is not acknowledged", async () => {
  const { printed } = await runSnippet(UNO, {
    code: "void step(int bits) { TWCR = 0x84 | bits; while (!(TWCR & 0x80)); show(TWSR); }",
    main: "TWBR = 72; step(_BV(TWSTA)); TWDR = 0x76 << 1; step(0);",
  });
  assert.equal(printed, `${0x08} ${0x20} `);
});

test("the call stack has each call and interrupt in progress", async () => {
  const board = await runSnippet(UNO, {
    code: `volatile char done; KEPT void inner(void) { while (!done); }
      KEPT void outer(void) { inner(); done = 2; } ISR(INT0_vect) { outer(); }`,
    main: 'print("returns"); PORTD = 4; EIMSK = 1; sei(); for (;;);',
  }, 5);
  assert.equal(board.chip.callStack().length, 1);
  const { pc } = board.chip;
  board.chip.drive(pinOf(board, "2"), 0);
  board.chip.run(6e6);
  assert.equal(board.chip.callStack().length, 4);
  assert.equal(board.chip.callStack()[2], pc);
});

const TROUBLES = [
  ["wdt_enable(WDTO_15MS); for (;;);", /^watchdog/],
  ["((void (*)(void))0x3000)();", /^blank-flash/],
  ["deeper(0);", /^stack: the stack outgrew/],
  ['asm("pop r0\\n pop r0\\n ret");', /^stack: it returned with nothing/],
  ["TCCR1B = 7;", /^unmodelled feature: timer 1's external clock/],
  ["TIMSK1 = _BV(ICIE1);", /^unmodelled feature: timer 1's input capture/],
  ["ACSR = _BV(ACIE);", /^unmodelled feature: the analogue comparator/],
];

test("a crash, or a feature that is not emulated, is named", async () => {
  const code =
    "KEPT void deeper(int n) { volatile char pad[20]; pad[0] = n; deeper(n + 1); pad[1] = 0; }";
  for (const [main, expected] of TROUBLES) {
    const { troubles } = await runSnippet(UNO, { code, main });
    assert.match(troubles.join(), expected);
  }
});

test("it has halted once main returns, and a stopped timer is not worth waiting for", async () => {
  assert.ok((await runSnippet(UNO, { main: "" })).chip.hasHalted);
  const { chip } = await runSnippet(UNO, { main: "while (!(TIFR1 & 1));" });
  const { name, role } = chip.lastRegisterRead();
  assert.deepEqual([chip.hasHalted, name, role], [false, "TIFR1", "other"]);
});

test("fuses choose the clock, and those that are not emulated are named", async () => {
  const run = async (fuses, main = "") => {
    const board = await runSnippet(UNO, { code: `FUSES = {${fuses}};`, main: `${main} send(1);` });
    const [{ startNs, endNs }] = board.words;
    return [16e3 / (endNs - startNs), ...board.troubles].join();
  };
  assert.equal(await run("0xff, 0xde, 0xfd"), "16");
  assert.equal(await run("0x7f, 0xde, 0xfd"), "2");
  assert.equal(await run("0x62, 0xd9, 0xff"), "1");
  assert.equal(await run("0x62, 0xd9, 0xff", "CLKPR = 0x80; CLKPR = 0;"), "8");
  assert.match(await run("0xe2, 0xd9, 0xfc", "OSCCAL++;"), /^8,.*brown-out.*OSCCAL$/);
});

test("the WDTON fuse keeps the watchdog on, though its period can change", async () => {
  const resetMs = async (main) => {
    const board = await runSnippet(UNO, { code: "FUSES = {0xff, 0xce, 0xff};", main }, 100);
    return board.troubles.length > 0 && [...board.troubles, Math.round(board.chip.nowNs / 1e6)];
  };
  assert.deepEqual(await resetMs("wdt_disable();"), ["watchdog: the watchdog ran out", 16]);
  assert.equal((await resetMs("wdt_enable(WDTO_60MS);"))[1], 64);
  assert.equal(await resetMs("for (;;) wait_ms(10), ({ wdt_reset(); });"), false);
});

for (const [chip, register] of [[UNO, "PRR"], [MEGA, "PRR0"]]) {
  test(`a module that the ${chip}'s ${register} switches off does nothing`, async () => {
    const { words, printed } = await runSnippet(chip, {
      main: `TCCR2B = 1; ${register} = _BV(PRTIM2) | _BV(PRSPI); uint8_t count = TCNT2; SPDR = 1;
        show(TCNT2 == count); ${register} = 0; send(2); show(TCNT2 == count);`,
    });
    assert.deepEqual([words.map(({ word }) => word), printed], [[2], "1 0 "]);
  });
}

test("an ADC reference inside the chip is named", async () => {
  const troubles = async (mux) =>
    (await runSnippet(UNO, { main: `ADMUX = ${mux}; ADCSRA = 0xc7;` })).troubles.join();
  assert.equal(await troubles("_BV(REFS0)"), "");
  assert.match(await troubles("_BV(REFS0) | _BV(REFS1)"), /ADC reference.*REFS is 3/);
});

test("a read of RAM that was never written is noticed, and one of pushed arguments is not", async () => {
  const code = `#include <stdarg.h>
    __attribute__((noinline)) int first(int n, ...) { va_list all; va_start(all, n); return va_arg(all, int); }`;
  const notices = async (main) => (await runSnippet(UNO, { code, main })).unsetReads.length > 0;
  assert.equal(await notices("show(first(1, 0));"), false);
  assert.equal(await notices("show(*(volatile char *) 0x500);"), true);
});
