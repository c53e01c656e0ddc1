// Turns a run of instructions into the text of a JavaScript function, for the engine to compile.
//
// That is several times faster than a loop that decodes each instruction as it comes. Only numbers
// from the image ever reach the text. In it, `c` is the core, `m` its data memory, `t` the
// timeline, `v` an instruction's value, `old` what it replaces and `cell` where an FSR leads. It
// returns the next instruction's address.

import type { UnsetRam } from "../unset_ram.ts";
import { memory, type Operand, type Operation } from "./operands.ts";

/** Longer blocks would repeat more of each other, and take longer to compile. */
const MAX_INSTRUCTIONS = 96;
/** How many NOPs a delay loop may be padded with. */
const MAX_PADDING = 16;

/** What a writer needs to know of its chip. */
interface BlockSetting {
  readonly flash: Uint16Array;
  readonly unset: UnsetRam;
  readonly skipsLoops: boolean;
  /** The word address for `CoreHost.entered`, or -1. */
  readonly watchedPc: number;
  /** A block that is worth joining already starts here. */
  hasBlockAt(pc: number): boolean;
}

/** All that is known when an instruction is reached. */
interface Place {
  /** The address after the word that is being translated. */
  pc: number;
  context: number;
  /** The bits of the context that the block itself has set. */
  contextSet: number;
  /** Where the calls that the block has followed will return to. */
  returns: readonly number[];
}

/** How far the writer had got as an instruction began. */
interface Mark {
  readonly line: number;
  readonly cycles: number;
  readonly effects: number;
  readonly readings: number;
}

/**
 * A block is written for one context: the bank, and on a PIC16 also PCLATH. So the addresses in it
 * are constants. It follows jumps, calls and their returns, and a way back to one of its own
 * instructions becomes a loop. It is left by a branch that is taken, or when the slice is over.
 */
export class BlockWriter {
  /** The bits of the context, as it was on entry, that the block relies on. */
  contextMask = 0;
  instructionCount = 0;
  #place: Place;
  #isOpen = true;
  #cycles = 0;
  /** A count of the statements that may change something. */
  #effects = 0;
  /** And of those that read a register. */
  #readings = 0;
  #cyclesAtReading = 0;
  /** The latest branch that is in no finished loop, and the place that it leads to. */
  #branch: { line: number; condition: string; place: Place } | undefined;
  readonly #lines: string[] = [];
  readonly #marks = new Map<string, Mark>();

  constructor(pc: number, context: number, private readonly setting: BlockSetting) {
    this.#place = { pc, context, contextSet: 0, returns: [] };
  }

  /** The address after the word that is being translated. */
  get pc(): number {
    return this.#place.pc;
  }

  get text(): string {
    return `"use strict"; let v = 0, cell = 0, old = 0;\n${this.#lines.join("\n")}`;
  }

  /** Moves on to the next instruction, and gives whether the block has one. */
  next(): boolean {
    while (this.#isOpen) {
      const { pc, context, returns } = this.#place;
      const key = `${pc} ${context} ${returns}`;
      const head = this.#marks.get(key);
      const joins = this.instructionCount > 0 && returns.length === 0 &&
        this.setting.hasBlockAt(pc);
      if (head) this.#closeLoop(head);
      else if (joins || this.instructionCount === MAX_INSTRUCTIONS) this.leave(`${pc}`);
      else {
        this.#marks.set(key, {
          line: this.#lines.length,
          cycles: this.#cycles,
          effects: this.#effects,
          readings: this.#readings,
        });
        this.#lines.push(`if (t.left <= 0) return ${pc};`);
        this.instructionCount++;
        this.passWord();
        if (pc === this.setting.watchedPc) this.callOut("c.host.entered();");
        break;
      }
    }
    return this.#isOpen;
  }

  passWord(): void {
    this.#place.pc++;
  }

  emit(statement: string): void {
    if (statement === "") return;
    this.#lines.push(statement);
    this.#effects++;
  }

  spend(cycles: number): void {
    this.#lines.push(`t.left -= ${cycles};`);
    this.#cycles += cycles;
  }

  /** For a statement that may reach the board, which may ask where the firmware is. */
  callOut(statement: string): void {
    this.emit(`c.pc = ${this.pc}; ${statement}`);
  }

  readContext(mask: number): number {
    this.contextMask |= mask & ~this.#place.contextSet;
    return this.#place.context & mask;
  }

  setContext(mask: number, value: number): void {
    const place = this.#place;
    place.contextSet |= mask;
    place.context = place.context & ~mask | value;
    this.#lines.push(`c.context = c.context & ${~mask} | ${value};`);
  }

  /** Plain memory. Only a byte that is still unset as the block is written costs a check. */
  ram(address: number): Operand {
    const plain = memory(address);
    if (this.setting.unset.bits[address] === 0) return plain;
    const write = (mask: number): string =>
      `m[${address}] = v; c.unset.bits[${address}] &= ${~mask & 0xff};`;
    const place = `c.pc = ${this.pc}`;
    return {
      read: (mask) => `(${place}, c.unset.read(${address}, ${mask || 0xff}), m[${address}])`,
      write: () => write(0xff),
      overwriting: (mask) => ({ ...plain, write: () => write(mask) }),
    };
  }

  /** A peripheral's register. The block itself calls the peripheral, which can so be inlined. */
  register(address: number): Operand {
    const place = `c.pc = ${this.pc}`;
    return {
      isRegister: true,
      read: (mask) =>
        `(${place}, c.registers.beginRead(${address}, ${mask})?.(${mask}) ?? m[${address}])`,
      write: () =>
        `${place}; old = m[${address}]; c.registers.beginWrite(${address}, v)?.(v, old);`,
    };
  }

  /** Whatever cell an expression gives. Those below `firstRegister` are plain memory. */
  cell(expression: string, firstRegister: number): Operand {
    return {
      isRegister: true,
      locate: `c.pc = ${this.pc}; cell = ${expression};`,
      read: (mask) =>
        `cell < ${firstRegister} ? (c.unset.read(cell), m[cell]) : c.load(cell, ${mask})`,
      write: (setsFlags) =>
        `if (cell < ${firstRegister}) { m[cell] = v; c.unset.bits[cell] = 0; } else c.store(cell, v, ${setsFlags});`,
    };
  }

  /** An instruction of one cycle, which reads as it starts and writes as it ends. */
  operate(
    operation: Operation,
    from: Operand | undefined,
    to: Operand | undefined,
    mask = 0xff,
  ): void {
    this.emit(from?.locate ?? "");
    if (from) this.#lines.push(`v = ${from.read(from === to ? 0 : mask)};`);
    if (from?.isRegister) {
      this.#readings++;
      this.#cyclesAtReading = this.#cycles;
    }
    if (to !== from) this.emit(to?.locate ?? "");
    this.spend(1);
    if (operation.result !== "v") this.emit(`v = ${operation.result};`);
    this.emit(to?.write(operation.setsFlags ?? false) ?? "");
    if (operation.skipIf) this.branchIf(operation.skipIf, this.pc + 1);
  }

  /** BSF or BCF. */
  setBit(file: Operand, mask: number, isSet: boolean): void {
    const place = file.overwriting?.(mask) ?? file;
    this.operate({ result: isSet ? `v | ${mask}` : `v & ${~mask}` }, place, place);
  }

  /** It costs one more cycle if it is taken. */
  branchIf(condition: string, target: number): void {
    this.#branch = { line: this.#lines.length, condition, place: { ...this.#place, pc: target } };
    this.#lines.push(`if (${condition}) { t.left--; return ${target}; }`);
  }

  jump(target: number): void {
    this.#place.pc = target;
  }

  call(target: number, returnAddress: number): void {
    this.callOut(`c.push(${returnAddress});`);
    this.#place.returns = [...this.#place.returns, returnAddress];
    this.jump(target);
  }

  return(): void {
    const { returns } = this.#place;
    this.callOut("v = c.pop();");
    if (returns.length === 0) return this.leave("v");
    // The firmware may have rewritten the stack.
    this.emit(`if (v !== ${returns.at(-1)}) return v;`);
    this.#place.returns = returns.slice(0, -1);
    this.jump(returns.at(-1)!);
  }

  /** Ends the block. The expression gives the next address. */
  leave(expression: string): void {
    this.emit(`return ${expression};`);
    this.#isOpen = false;
  }

  /**
   * Call it for a jump that has been paid for. If it ends a loop of NOPs and then one DECFSZ, the
   * turns that fit in the slice are run at once. `counterOf` gives that word's counter, if it is
   * one.
   */
  skipDelay(target: number, counterOf: (word: number) => Operand | undefined): void {
    const { flash, skipsLoops, watchedPc } = this.setting;
    const at = this.pc - 1;
    const isLoop = skipsLoops && target < at && at - target <= MAX_PADDING + 1 &&
      (watchedPc < target || watchedPc > at) &&
      flash.subarray(target, at - 1).every((word) => word === 0);
    const counter = isLoop ? counterOf(flash[at - 1]) : undefined;
    if (!counter || counter.isRegister) return;
    this.emit(`v = c.countDown(${counter.read(0)}, ${at - target + 2}); ${counter.write(false)}`);
  }

  /** The loop's last branch becomes its way out, and the block goes on from there. */
  #closeLoop(head: Mark): void {
    const lines = this.#lines;
    const { pc } = this;
    // Reading one register may change what another reads.
    const onlyPolls = this.setting.skipsLoops && head.effects === this.#effects &&
      this.#readings - head.readings <= 1;
    lines[head.line] = `for (;;) { ${onlyPolls ? "t.beginPoll(); " : ""}${lines[head.line]}`;
    const readCycles = Math.max(0, this.#cyclesAtReading - head.cycles);
    if (onlyPolls) this.emit(`t.skipPolls(${this.#cycles - head.cycles}, ${readCycles});`);
    else this.emit(`c.lastLoop = ${pc}; if (c.loopProbe === ${pc}) return ${pc};`);
    this.emit("}");
    for (const [key, { line }] of this.#marks) if (line > head.line) this.#marks.delete(key);
    const branch = this.#branch;
    this.#branch = undefined;
    if (!branch || branch.line < head.line) this.#isOpen = false;
    else {
      lines[branch.line] = `if (${branch.condition}) { t.left--; break; }`;
      this.#place = branch.place;
    }
  }
}
