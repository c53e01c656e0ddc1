import assert from "assert";
import { crc32 } from "node:zlib";
import { diceFor } from "../../controls/dice.ts";
import { AvrMachine } from "../avr/avr_machine.ts";
import { AvrCore } from "../avr/core.ts";
import { AvrCpu } from "../avr/cpu.ts";
import { ATMEGA2560, ATMEGA328P } from "../avr/parts.ts";
import { AlarmClock } from "../rp2040/alarm_clock.ts";
import { Bus, FLASH_START, RAM_BYTES, RAM_START } from "../rp2040/bus.ts";
import { ThumbMachine } from "../rp2040/thumb_machine.ts";
import { writeRegion } from "./region.ts";

const PROGRAMS = 4000;
const STATES = 6;
const START = 0x200;
const pick = (dice, choices) => choices[dice(choices.length)];

/**
 * Runs short random programs as regions, each from several random states, and then again from the
 * same state an instruction at a time. Gives how many instructions that compared.
 */
function compareWithSteps(rig) {
  let steps = 0;
  for (let index = 0; index < PROGRAMS; index++) {
    const dice = diceFor(1, index);
    const words = Array.from({ length: 1 + index % 4 }, () => rig.randomWords(dice)).flat();
    rig.flash.fill(rig.blank, START, START + 16).set(words, START);
    const run = new Function("machine", "label", writeRegion(START, rig.machine).text);
    for (let turn = 0; turn < STATES; turn++) {
      const what = `program ${index}, state ${turn}: ${words.map((word) => word.toString(16))}`;
      const { clock } = rig;
      const restore = rig.randomState(dice);
      const cycles = pick(dice, [3, 8, 40, 40]);
      const reset = () => {
        restore();
        Object.assign(clock, { cycles: 2 ** 33, attentionCycle: 2 ** 33 + cycles });
      };
      reset();
      run(rig.machine, 0);
      const [actual, endCycle] = [rig.state(), clock.cycles];
      for (reset(); clock.cycles < endCycle; steps++) {
        assert.ok(clock.cycles < clock.attentionCycle, `It ran for too long in ${what}`);
        rig.step();
      }
      assert.deepEqual([actual, endCycle], [rig.state(), clock.cycles], what);
    }
  }
  return steps;
}

Deno.test("translated Thumb code does what rp2040js does, to the cycle", () => {
  const bus = new Bus(new AlarmClock(125e6), { unsetRead: () => assert.fail("It read unset RAM") });
  const { core, clock, sram } = bus;
  bus.onFault = (_kind, what) => assert.fail(what);
  const ends = [sram.subarray(0, 2048), sram.subarray(-2048)];
  const unsetEnds = [bus.unset.bits.subarray(0, 2048), bus.unset.bits.subarray(-2048)];
  const noise = diceFor(2, 0);
  const contents = ends[0].map(() => noise(256));
  bus.flash.set(contents);
  const valueFrom = (dice) =>
    pick(dice, [
      dice(2 ** 32),
      dice(40),
      31 + dice(3),
      -dice(5),
      2 ** 31 - dice(2),
      RAM_START + 4 * dice(64),
      RAM_START + dice(256),
      RAM_START + RAM_BYTES - 4 * dice(16),
      FLASH_START + 2 * dice(64),
    ]);
  const steps = compareWithSteps({
    machine: new ThumbMachine(bus, core, { tracksCalls: false }),
    flash: bus.flash16,
    blank: 0xde00,
    clock,
    randomWords: (dice) =>
      pick(dice, [
        [dice(0xc000)],
        [dice(0x10000)],
        [0x4000 + dice(0x800)],
        [0x4000 + 64 * pick(dice, [2, 3, 4, 7]) + dice(64)],
        [0x4700 + 8 * dice(32)],
        [0xb000 + dice(0x1000)],
        [0xd000 | dice(14) << 8 | dice(6) - 4 & 0xff],
        dice(4) ? [dice(0x4000)] : [0xf000 + dice(0x800), 0xd000 | dice(0x3000)],
      ]),
    randomState(dice) {
      const registers = Uint32Array.from({ length: 16 }, () => valueFrom(dice));
      registers[13] = pick(dice, [RAM_START + 4 * dice(200), RAM_START + RAM_BYTES - 4 * dice(9)]);
      registers[15] = FLASH_START + 2 * START;
      const [flags, unsetAt] = [dice(16) << 28, dice(256)];
      return () => {
        core.registers.set(registers);
        core.APSR = flags;
        for (const end of ends) end.set(contents);
        for (const end of unsetEnds) end.fill(0).fill(0xff, unsetAt, unsetAt + 16);
      };
    },
    state: () => [
      ...core.registers,
      core.APSR,
      ...[...ends, ...unsetEnds].map((end) => crc32(end)),
    ],
    step: () => clock.cycles += core.executeInstruction(),
  });
  assert.ok(steps > PROGRAMS * STATES, `${steps}`);
});

for (const part of [ATMEGA328P, ATMEGA2560]) {
  Deno.test(`translated ${part.name} code does what single steps do, to the cycle`, () => {
    let log = [];
    const note = (...what) => log.push([cpu.pc, cpu.cycles, ...what].join());
    const board = { unsetRead: note, fault: (_kind, what) => assert.fail(what) };
    const cpu = new AvrCpu(part, new Uint16Array(part.flashBytes / 2), board, 16e6);
    const setup = { board, tracksCalls: false, skipsLoops: false };
    // It looks at each word once, and then takes care over any that is erased.
    cpu.progMem.fill(0xffff);
    const core = new AvrCore(cpu, setup);
    // Peripherals that take time, or that need the run to end.
    for (let address = 0x20; address < 0x5b; address++) {
      const use = (value) => {
        note(address, value);
        if (address % 3 === 0) cpu.cycles += 5;
        if (address % 5 === 0) cpu.attentionCycle = address % 2 ? 0 : cpu.cycles + 2;
        return address * 37 & 0xff;
      };
      cpu.readHooks[address] = cpu.writeHooks[address] = use;
    }
    const noise = diceFor(2, 0);
    const contents = cpu.data.map(() => pick(noise, [0, 2, noise(256)]));
    const steps = compareWithSteps({
      machine: new AvrMachine(cpu, setup),
      flash: cpu.progMem,
      blank: 0xffff,
      clock: cpu,
      randomWords: (dice) =>
        pick(dice, [
          [dice(0x10000)],
          [dice(0x3000)],
          [dice(0x400)],
          [0x9000 + dice(0x1000)],
          [0x9000 + dice(0x600)],
          [0x9000 + 16 * dice(64), dice(0x300)],
          [pick(dice, [0xb000, 0xb60c]) | dice(0x10000) & pick(dice, [0xfff, 0x9f3])],
          [0xf000 | dice(2) << 10 | (dice(6) - 3 & 0x7f) << 3 | dice(8)],
          [pick(dice, [
            0x9409,
            0x9508,
            0x9509,
            0x95c8,
            0x94f8,
            0xd000,
            0xcffe,
            0xf800 + dice(0x800),
          ])],
        ]),
      randomState(dice) {
        const data = contents.slice();
        for (let at = 0; at < 32; at++) data[at] = pick(dice, [0, 0x7f, 0x80, 0xff, dice(256)]);
        for (const high of [27, 29, 31]) data[high] = pick(dice, [0, 2, 2, dice(256)]);
        data.set([0, dice(2), dice(256), pick(dice, [2, 2, 2, dice(40)]), dice(256)], 0x5b);
        const unsetAt = 0x200 + dice(256);
        return () => {
          cpu.data.set(data);
          cpu.unset.bits.fill(0).fill(0xff, unsetAt, unsetAt + 64);
          cpu.pc = START;
          log = [];
        };
      },
      state:
        () => [cpu.pc, log, cpu.data.slice(0, 96).toHex(), crc32(cpu.data), crc32(cpu.unset.bits)],
      step: () => core.execute(),
    });
    assert.ok(steps > PROGRAMS * STATES, `${steps}`);
  });
}
