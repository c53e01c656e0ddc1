// Looks for a display's commands where the panel does not: among the data, or with bits reversed.

import {
  isMemoryWrite,
  setsWindow,
  startsWrite,
  TELLING_OPCODES,
  usualParameterCount,
} from "../panel/command_kinds.ts";
import type { CommandRecord } from "../panel/command_record.ts";

/** Drivers seldom send more commands than this in a row with no parameter. */
const MAX_COMMANDS_IN_A_ROW = 8;
/** An init sends two telling commands with a parameter, and two or three without. */
const INIT_SIGNS = 4;
/** The first runs of data tell all, and the rest would only cost time. */
const RUNS_STUDIED = 1000;

export class Misreadings {
  readonly #opcodesSeen = new Uint8Array(256);
  /** The telling opcodes that came as data, followed by their count of parameters as commands. */
  readonly #asData = new Set<number>();
  /** Those that came as they should. */
  readonly #asCommands = new Set<number>();
  #runs = 0;
  #writes = 0;
  /** How many of a window's two ranges came as data just now. */
  #ranges = 0;
  #drewInverted = false;
  #lastData = { byte: -1, index: 0 };

  get isDecided(): boolean {
    return this.#runs >= RUNS_STUDIED;
  }

  /** With D/C inverted, a run of data is commands, and each command after it is a parameter. */
  get isDataCommandInverted(): boolean {
    return this.#drewInverted || (this.#asData.size >= INIT_SIGNS && this.#asCommands.size < 2);
  }

  get areBitsReversed(): boolean {
    const seen = (opcodes: readonly number[]): number =>
      opcodes.filter((opcode) => this.#opcodesSeen[opcode]).length;
    const reversed = seen(TELLING_OPCODES.map(reverseBits));
    return reversed >= 3 && seen(TELLING_OPCODES) < reversed - 1;
  }

  command({ opcode, index, dataBytes, parameters }: CommandRecord): void {
    this.#opcodesSeen[opcode] = 1;
    if (dataBytes === 0 || ++this.#runs > RUNS_STUDIED) return;
    const last = this.#lastData;
    const isWhole = usualParameterCount(last.byte) === index - last.index;
    const run = dataBytes <= MAX_COMMANDS_IN_A_ROW ? parameters.subarray(0, dataBytes) : [];
    this.#lastData = { byte: run.at(-1) ?? -1, index };
    this.#ranges = isWhole && setsWindow(last.byte) && dataBytes === 1 ? this.#ranges + 1 : 0;
    if (this.#ranges >= 2 && startsWrite(run[0])) this.#drewInverted = true;
    // Pixels can be any bytes at all, so only what comes before them counts as an init.
    if (isMemoryWrite(opcode)) this.#writes++;
    if (this.#writes > 1) return;
    if (isWhole) this.#asData.add(last.byte);
    if (usualParameterCount(opcode) === dataBytes) this.#asCommands.add(opcode);
    for (const byte of run) if (usualParameterCount(byte) === 0) this.#asData.add(byte);
  }
}

function reverseBits(byte: number): number {
  return parseInt([...byte.toString(2).padStart(8, "0")].reverse().join(""), 2);
}
