// What the runner needs of code under test, whatever it runs on.

import type { Invariant } from "../../core/program.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusSignal } from "../bus/events.ts";
import type { BusHeader, RunSpec } from "../bus/recording.ts";
import type { ControlSet, ControlValue } from "../controls/control.ts";

/** Code under test that can be started any number of times. */
export interface Startable {
  /** Those of the case, and any that the source has of itself. */
  readonly controls: ControlSet;
  /** Code that has any must step at once, and not by a promise. */
  readonly invariants?: readonly Invariant[];
  /** Running it costs less than packing its traffic, and has no effect but that traffic. */
  readonly isCheapToRun?: boolean;
  /** The runner makes the run's inputs and stops it. The source takes its seed, clocks and options. */
  start(run: RunSpec): StartedSource | Promise<StartedSource>;
}

/** How far one step may go. Either may be `Infinity`. */
export interface Horizon {
  /** Stop as this tick begins. It is always later than the tick in progress. */
  readonly tick: number;
  /** Stop at this time, or as soon after it as the source can. */
  readonly timeNs: number;
  /** Call this as `tick` begins, before the reading that begins it. It may `set` and `signal`. */
  onTick(): void;
}

/**
 * Code under test that has been powered on. The same calls must give the same batches, so nothing
 * may depend on real time. Every control starts at rest.
 */
export interface StartedSource extends AsyncDisposable {
  /** The runner asks for it once the first memory write, or the end, has been taken. */
  readonly header: BusHeader;
  /** The tick in progress: `START_TICK` until the first begins. */
  readonly tick: number;
  /** The source's own time. */
  readonly nowNs: number;
  /** It will send nothing more: it returned from `main`, or sleeps with nothing to wake it. */
  readonly hasEnded: boolean;
  /** What its invariants look at. */
  readonly state?: unknown;
  /** Moves a control, from now on. */
  set(name: string, value: ControlValue): void;
  /** A count that rises when the firmware reads the control. Nothing if the source cannot tell. */
  readings(name: string): number | undefined;
  /** Adds an event to the traffic, at the present time. */
  signal(signal: BusSignal): void;
  /**
   * Runs to the horizon, or less far if a batch is full. It throws `ProgramCrash` where the code
   * fails or hangs, and `take` then gives the traffic that led up to it.
   */
  step(horizon: Horizon): void | Promise<void>;
  /**
   * The run's last tick is over. If that left a picture half drawn, as in a loop that erases before
   * it reads its controls, this runs on to the next pause. No step follows it.
   */
  finishPicture?(): void | Promise<void>;
  /** The traffic since the last call. It need only last until the next call on the source. */
  take(): Batch;
  /** The run is over, and did not crash. Gives its last batch, with anything that only now shows. */
  close?(last: Batch): Promise<Batch>;
}
