// The model of a display controller.

import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import {
  type CommandRecord,
  emptyCommandRecord,
  KEPT_PARAMETERS,
  parametersOf,
  wordAt,
} from "./command_record.ts";
import { type Display, isWholeScreen } from "./display.ts";
import { FrameMemory } from "./memory.ts";
import { type ModeCommand, modeCommandsOf } from "./mode_commands.ts";
import { Observers } from "./observer.ts";
import * as op from "./opcodes.ts";
import { pixelFormatOf } from "./pixel_formats.ts";
import { PixelWriter, type WritePointer } from "./pixel_writer.ts";
import { PlainDrawing } from "./plain_drawing.ts";
import {
  type AddressWindow,
  depthOf,
  effectiveMadctl,
  type Modes,
  modesAfterReset,
  modesAfterSoftReset,
  wholeWindow,
} from "./registers.ts";

const { CASET, NO_COMMAND, PASET, RAMWR, RAMWRC, SWRESET } = op;

/** All that a panel remembers besides its memory, its write pointer and the open command. */
export interface PanelRegisters {
  readonly modes: Modes;
  readonly window: AddressWindow;
  /** The last parameters of each configuration command since the last reset. */
  readonly settings: Map<number, Uint8Array>;
  inReset: boolean;
  /** On a 16-bit bus, the first half of a word has arrived. */
  inWord: boolean;
  /** Bytes and commands seen, and the end of the last byte. */
  bytes: number;
  commands: number;
  busyUntilNs: number;
  /** Frames ended so far. Whoever cuts frames keeps it up. */
  frames: number;
}

/** A panel at one moment, as plain data. */
export interface PanelSnapshot {
  readonly registers: PanelRegisters;
  readonly pointer: WritePointer;
  readonly command: CommandRecord;
  readonly memory: Int32Array;
}

/** The controller: it parses commands, and keeps the registers and the memory. */
export class Panel {
  readonly registers: PanelRegisters;
  readonly memory: FrameMemory;
  readonly writer: PixelWriter;
  readonly command: CommandRecord = emptyCommandRecord();
  readonly observers: Observers = new Observers();
  /** Goes up whenever the modes may have changed. */
  modesVersion = 0;
  readonly #plain: PlainDrawing;
  readonly #modeCommands: (ModeCommand | undefined)[];
  readonly #isSetting: Uint8Array;
  readonly #wordBus: boolean;
  readonly #wordParameters: boolean;

  /** A panel as it is at power-on. */
  constructor(readonly display: Display) {
    const { commands, wordBus = false, wordParameters = false, clampsWindows } = display.controller;
    this.registers = {
      modes: modesAfterReset(display),
      window: wholeWindow(display.columns, display.rows),
      settings: new Map(),
      inReset: false,
      inWord: false,
      bytes: 0,
      commands: 0,
      busyUntilNs: 0,
      frames: 0,
    };
    this.memory = new FrameMemory(display.columns, display.rows);
    this.writer = new PixelWriter(this.memory, this.command, this.observers, clampsWindows);
    this.#plain = new PlainDrawing(display, this.registers, this.writer);
    this.#modeCommands = modeCommandsOf(display.controller);
    // What an undocumented command does is hidden too, so it counts as a setting.
    this.#isSetting = new Uint8Array(256).fill(1);
    for (const [opcode, { role }] of commands) this.#isSetting[opcode] = Number(role === "setting");
    this.#wordBus = wordBus;
    this.#wordParameters = wordParameters;
    this.#reset(true);
  }

  /** Whether the next pixel begins a write to a window as large as the screen. */
  get beginsClear(): boolean {
    const { command, display, writer: { pointer } } = this;
    const columns = pointer.columnEnd - pointer.columnStart + 1;
    return command.opcode === RAMWR && command.dataBytes === 0 &&
      isWholeScreen(display, columns, pointer.pageEnd - pointer.pageStart + 1);
  }

  /**
   * Acts on runs `from` up to `to`, and returns the run at which it stopped. That is before `to`
   * if a later run follows a pause of `pauseNs` or more, or may be the first of a clear.
   */
  play(batch: Batch, from: number, to: number, pauseNs = Infinity): number {
    const { bytes, offsets, isData, startNs, endNs } = batch;
    const watchers = this.observers.ofDrawing;
    let run = from;
    while (run < to) {
      if (isData[run] === 1) this.#takeData(bytes, offsets[run], offsets[run + 1], startNs[run]);
      else {
        if (!this.#wordParameters) run = this.#takePlainDrawing(batch, run, to, pauseNs);
        this.#takeCommand(bytes[offsets[run]], startNs[run]);
      }
      const doneNs = endNs[run];
      // The first half of a word may belong to the next command, after a long wait.
      if (!this.registers.inWord) this.command.endNs = doneNs;
      if (watchers.length > 0) this.#tellDrawing(offsets[run + 1] - offsets[from], doneNs);
      if (++run < to && startNs[run] - doneNs >= pauseNs) break;
      if (isData[run - 1] === 0 && this.beginsClear) break;
    }
    this.registers.bytes += offsets[run] - offsets[from];
    if (run > from) this.registers.busyUntilNs = endNs[run - 1];
    return run;
  }

  signal(event: BusEvent): void {
    const resets = event.kind === "reset" && event.active;
    if (resets) this.endCommand();
    for (const observer of this.observers.ofEvents) observer.event(event);
    if (event.kind !== "reset") return;
    this.registers.inReset = this.command.ignored = event.active;
    if (!resets) return;
    this.#reset(true);
    this.#tellDrawing(0, event.timeNs);
  }

  /** Closes the open command, as the next one, a reset or the end of the traffic does. */
  endCommand(): void {
    const command = this.command;
    const opcode = command.opcode;
    if (opcode === NO_COMMAND && command.dataBytes === 0) return;
    if (opcode === CASET || opcode === PASET) {
      if (!command.ignored) this.#setWindow();
    } else if (opcode !== NO_COMMAND && this.#isSetting[opcode] === 1 && !command.ignored) {
      this.registers.settings.set(opcode, parametersOf(command).slice());
    }
    const watchers = this.observers.ofCommands;
    for (let index = 0; index < watchers.length; index++) watchers[index].command(command);
    command.opcode = NO_COMMAND;
    command.dataBytes =
      command.pixels =
      command.pixelsOutside =
      command.pixelsSurplus =
        0;
  }

  setModes(changes: Partial<Modes>): void {
    const { controller, wraps } = this.display;
    const modes = Object.assign(this.registers.modes, changes);
    const depth = depthOf(modes.colmod);
    this.writer.configure(
      effectiveMadctl(modes, controller),
      pixelFormatOf(depth ?? 18, modes.littleEndian),
      depth !== undefined && controller.depths.includes(depth),
      wraps !== Boolean(modes.flips & (controller.flipRegister?.overrunBit ?? 0)),
    );
    this.modesVersion++;
  }

  snapshot(): PanelSnapshot {
    const { registers, command, writer: { pointer }, memory } = this;
    return structuredClone({ registers, command, pointer, memory: memory.pixels });
  }

  restore(snapshot: PanelSnapshot): void {
    Object.assign(this.registers, structuredClone(snapshot.registers));
    Object.assign(this.command, structuredClone(snapshot.command));
    Object.assign(this.writer.pointer, structuredClone(snapshot.pointer));
    this.memory.load(snapshot.memory);
    this.setModes({});
  }

  /** Takes what nobody is watching for, from the command at `from`. Gives the next command's run. */
  #takePlainDrawing(batch: Batch, from: number, to: number, pauseNs: number): number {
    const { observers } = this;
    this.endCommand();
    if (this.command.ignored || observers.watchPlainWindows()) return from;
    const pixelBytes = observers.watchLonePixels() ? 0 : this.writer.lonePixelBytes;
    const run = this.#plain.take(batch, from, to, pauseNs, pixelBytes);
    this.registers.commands += run - from >> 1;
    if (this.#plain.pixels > 0) observers.tellLonePixels(this.#plain.pixels);
    return run;
  }

  #takeCommand(opcode: number, startNs: number): void {
    const registers = this.registers;
    if (this.#wordParameters && (registers.inWord = this.#wordBus && !registers.inWord)) return;
    const command = this.command;
    if (command.opcode !== NO_COMMAND || command.dataBytes > 0) this.endCommand();
    command.opcode = opcode;
    command.index = registers.commands++;
    command.frame = registers.frames;
    command.startNs = startNs;
    if (command.ignored || opcode === CASET || opcode === PASET) return;
    if (opcode === RAMWR) this.writer.restart(registers.window);
    else if (opcode === RAMWRC) this.writer.pointer.pendingBytes = 0;
    else if (opcode === SWRESET) this.#reset(false);
    else this.#applyModeCommand(-1);
  }

  #takeData(bytes: Uint8Array, from: number, to: number, startNs: number): void {
    const command = this.command;
    const opcode = command.opcode;
    const before = command.dataBytes;
    const isPixels = opcode === RAMWR || opcode === RAMWRC;
    if (opcode === NO_COMMAND && before === 0) {
      command.startNs = startNs;
      command.frame = this.registers.frames;
    }
    if (this.#wordParameters && !isPixels) this.#keepLowBytes(bytes, from, to);
    else this.#keep(bytes, from, to);
    if (command.ignored || opcode === CASET || opcode === PASET) return;
    if (isPixels) this.writer.write(bytes, from, to);
    else if (opcode !== NO_COMMAND) this.#applyModeCommand(before);
  }

  #keep(bytes: Uint8Array, from: number, to: number): void {
    const command = this.command;
    const { parameters, dataBytes } = command;
    const count = Math.min(to - from, KEPT_PARAMETERS - dataBytes);
    for (let index = 0; index < count; index++) parameters[dataBytes + index] = bytes[from + index];
    command.dataBytes = dataBytes + (to - from);
  }

  #keepLowBytes(bytes: Uint8Array, from: number, to: number): void {
    const registers = this.registers;
    for (let at = from; at < to; at++) {
      if (!(registers.inWord = !registers.inWord)) this.#keep(bytes, at, at + 1);
    }
  }

  /** Acts once: when the count of parameters goes from `before` to what the command needs. */
  #applyModeCommand(before: number): void {
    const { opcode, dataBytes, parameters } = this.command;
    const entry = this.#modeCommands[opcode];
    if (entry && before < entry.needs && dataBytes >= entry.needs) {
      this.setModes(entry.changes(parameters));
    }
  }

  #setWindow(): void {
    const { opcode, dataBytes, parameters } = this.command;
    const window = this.registers.window;
    if (dataBytes < 4) {
      if (!this.display.controller.takesShortWindows) return;
      const [start, end] = opcode === CASET
        ? [window.columnStart, window.columnEnd]
        : [window.pageStart, window.pageEnd];
      parameters.set([start >> 8, start, end >> 8, end].slice(dataBytes), dataBytes);
    }
    const [start, end] = [wordAt(parameters, 0), wordAt(parameters, 2)];
    if (opcode === CASET) {
      window.columnStart = start;
      window.columnEnd = end;
    } else {
      window.pageStart = start;
      window.pageEnd = end;
    }
  }

  #reset(byPin: boolean): void {
    const { modes, window, settings } = this.registers;
    const { display } = this;
    if (byPin || !display.controller.softResetKeepsMemory) this.memory.load();
    this.setModes(byPin ? modesAfterReset(display) : modesAfterSoftReset(display, modes));
    this.writer.restart(Object.assign(window, wholeWindow(this.writer.columns, this.writer.pages)));
    this.registers.inWord = false;
    settings.clear();
  }

  /** Observers may read the count of bytes, which `play` otherwise adds up only at its end. */
  #tellDrawing(bytesPlayed: number, endNs: number): void {
    const opcode = this.command.opcode;
    if (opcode === CASET || opcode === PASET) return;
    this.registers.bytes += bytesPlayed;
    for (const observer of this.observers.ofDrawing) observer.drew(endNs);
    this.registers.bytes -= bytesPlayed;
  }
}
