// Skips the turns of a waiting loop on a core that a library emulates, without changing the result.
//
// An idle loop comes back to the same state, so its turns repeat until something that it reads
// changes. A timed loop compares a counter with a deadline. Turns of it are tried at later times
// and undone, to find the last that still goes the same way.

/** From `LoopingCore.outcome`: two equal results would say nothing of the times between them. */
export const NOT_MONOTONIC = -1;

/** What the firmware has done since the skipper began to look. Peripherals fill it in. */
export class LoopEvidence {
  /** Something happened that the next turn would not simply repeat. */
  disturbed = false;
  /** A running counter was read. */
  readsTime = false;
  /** The board was told of a reading, which therefore cannot be tried at another time. */
  readsBoard = false;
  /** The cycle before which every register that was read stays the same, or only counts on. */
  steadyUntil = Infinity;

  noteSteadyUntil(cycle: number): void {
    if (cycle < this.steadyUntil) this.steadyUntil = cycle;
  }

  clear(): void {
    this.disturbed = this.readsTime = this.readsBoard = false;
    this.steadyUntil = Infinity;
  }
}

export interface LoopingCore {
  readonly evidence: LoopEvidence;
  readonly pc: number;
  readonly cycles: number;
  /** It is awake, and the run is not over. */
  readonly isRunning: boolean;
  /** The cycle of the next event that could disturb a loop, or of the run's end. */
  readonly quietUntil: number;
  /** Takes an interrupt or runs an instruction, then the events that are due. */
  step(): void;
  /** Runs an instruction and nothing else. */
  execute(): void;
  /** Moves the clock alone, either way. */
  setCycles(cycles: number): void;
  /** Lets the time of some turns pass. */
  pass(cycles: number): void;
  /** The flags that the instruction just run at `pc` worked out, or `NOT_MONOTONIC`. */
  outcome(pc: number): number;
  /** If a loop that only counts down starts at the PC, skips turns of it. Gives their cycles. */
  skipCountdown(): number;
  /** Notes the registers and the memory. */
  mark(): void;
  isAsMarked(): boolean;
  /** Puts back what `mark` noted. */
  rewind(): void;
  /** No more is asked about the mark. */
  unmark(): void;
}

const SHORTEST_WINDOW_STEPS = 16;
const LONGEST_WINDOW_STEPS = 1024;
const LONGEST_TIMED_TURN_STEPS = 256;
/** Firmware that disturbs a look this often is at work. */
const MAX_DISTURBANCES = 6;
/** A shorter skip does not repay the search. */
const WORTHWHILE_CYCLES = 200;
const WORTHWHILE_TIMED_TURNS = 16;
const LONGEST_REST_CYCLES = 1 << 19;

export class LoopSkipper {
  /** The cycle at which to call `look`. Busy firmware is looked at less and less often. */
  nextLook = 0;
  #restCycles = 0;
  /** A timed turn: each instruction's address, then its outcome. */
  readonly #path = new Int32Array(2 * LONGEST_TIMED_TURN_STEPS);
  #pathLength = 0;

  constructor(private readonly core: LoopingCore) {}

  /** Runs the firmware on for a short while, and skips ahead if it turns out to be waiting. */
  look(): void {
    const skippedCycles = this.#search();
    this.core.unmark();
    this.#restCycles = skippedCycles >= WORTHWHILE_CYCLES
      ? 0
      : Math.min(2 * this.#restCycles + 8, LONGEST_REST_CYCLES);
    this.nextLook = this.core.cycles + this.#restCycles;
  }

  /** Brent's search for a cycle: the state is marked anew after ever longer windows. */
  #search(): number {
    const { core } = this;
    const { evidence } = core;
    let disturbances = 0;
    for (let window = SHORTEST_WINDOW_STEPS; window <= LONGEST_WINDOW_STEPS;) {
      const { pc: startPc, cycles: startCycle } = core;
      evidence.clear();
      core.mark();
      for (let steps = 0; steps < window && !evidence.disturbed; steps++) {
        if (!core.isRunning) return 0;
        const countedCycles = core.skipCountdown();
        if (countedCycles > 0) return countedCycles;
        const { pc } = core;
        core.step();
        if (evidence.disturbed) break;
        if (evidence.readsTime) return this.#skipTimedLoop(pc);
        if (core.pc === startPc && core.isAsMarked()) {
          return this.#skip(this.#turnsLeft(core.cycles - startCycle), core.cycles - startCycle);
        }
      }
      if (!evidence.disturbed) window *= 4;
      else if (++disturbances > MAX_DISTURBANCES) break;
    }
    return 0;
  }

  #turnsLeft(cyclesPerTurn: number): number {
    const { core } = this;
    const until = Math.min(core.quietUntil, core.evidence.steadyUntil);
    return Math.floor((until - core.cycles) / cyclesPerTurn);
  }

  /** The last turn is left to be run, so that whatever a turn leaves behind is up to date. */
  #skip(turns: number, cyclesPerTurn: number): number {
    if (turns < 2 || !this.core.isRunning) return 0;
    this.core.pass((turns - 1) * cyclesPerTurn);
    return (turns - 1) * cyclesPerTurn;
  }

  /** `readingPc` is the instruction that reads the counter, where a turn is taken to start. */
  #skipTimedLoop(readingPc: number): number {
    const { core } = this;
    if (!this.#followPath(readingPc)) return 0;
    const startCycle = core.cycles;
    if (!this.#followPath(readingPc) || core.evidence.readsBoard) return 0;
    const now = core.cycles;
    const cyclesPerTurn = now - startCycle;
    const turnsLeft = this.#turnsLeft(cyclesPerTurn);
    if (turnsLeft < WORTHWHILE_TIMED_TURNS) return 0;

    core.mark();
    // A loop that counts its turns would end elsewhere if it ran the last one again.
    const carriesNothing = this.#repeatsPath(startCycle) && core.isAsMarked();
    core.rewind();
    let same = 0;
    let different = carriesNothing ? turnsLeft : 0;
    for (
      let turn = different - 1;
      different - same > 1;
      turn = Math.floor((same + different) / 2)
    ) {
      if (this.#repeatsPath(now + turn * cyclesPerTurn)) same = turn;
      else different = turn;
      core.rewind();
    }
    core.setCycles(now);
    return this.#skip(same, cyclesPerTurn);
  }

  /** Runs on to `endPc`, and notes the way. */
  #followPath(endPc: number): boolean {
    const { core } = this;
    const path = this.#path;
    for (let length = 0; length < path.length && core.isRunning;) {
      const { pc } = core;
      core.step();
      const outcome = core.outcome(pc);
      if (outcome === NOT_MONOTONIC || core.evidence.disturbed) return false;
      path[length++] = pc;
      path[length++] = outcome;
      this.#pathLength = length;
      if (core.pc === endPc) return core.isRunning;
    }
    return false;
  }

  /** It stops before any instruction that is off the path, so a trial has no effect outside. */
  #repeatsPath(startCycle: number): boolean {
    const { core } = this;
    const path = this.#path;
    core.setCycles(startCycle);
    for (let at = 0; at < this.#pathLength; at += 2) {
      if (core.pc !== path[at]) return false;
      core.execute();
      if (core.outcome(path[at]) !== path[at + 1]) return false;
    }
    return core.pc === path[0];
  }
}
