// Makes a run's steps as their moments come.

import { parseDuration } from "../basics/units.ts";
import type { ControlSet } from "../controls/control.ts";
import type { InputStep } from "../controls/input_step.ts";
import { movesOf } from "../controls/resolve.ts";
import { ControlState } from "./control_state.ts";
import type { ScreenMonitor } from "./screen_monitor.ts";
import type { StartedSource } from "./started_source.ts";

/** A step's index, and its tick or time. */
type Due = readonly [step: number, moment: number];

export class InputSchedule {
  readonly #steps: InputStep[];
  readonly #made = new Set<number>();
  /** Each has its soonest last. */
  readonly #byTick: Due[];
  readonly #byTime: Due[];
  readonly #whenStill: Due[];
  readonly #states = new Map<string, ControlState>();

  /** The steps must have been resolved. */
  constructor(
    steps: readonly InputStep[],
    private readonly controls: ControlSet,
    private readonly source: StartedSource,
    private readonly screen: ScreenMonitor,
  ) {
    const ordered = (momentOf: (step: InputStep) => number | undefined): Due[] =>
      steps.flatMap((step, index): Due[] =>
        momentOf(step) === undefined ? [] : [[index, momentOf(step)!]]
      )
        .sort((a, b) => b[1] - a[1] || b[0] - a[0]);
    this.#steps = [...steps];
    this.#byTick = ordered(({ tick }) => tick);
    this.#byTime = ordered(({ at }) => at === undefined ? at : parseDuration(at));
    this.#whenStill = ordered(({ when }) => when && 0);
  }

  get nextTick(): number {
    return this.#byTick.at(-1)?.[1] ?? Infinity;
  }

  get nextNs(): number {
    let nextNs = this.#byTime.at(-1)?.[1] ?? Infinity;
    for (const { dueNs } of this.#states.values()) nextNs = Math.min(nextNs, dueNs);
    return nextNs;
  }

  get madeCount(): number {
    return this.#made.size;
  }

  /** A tap or a turn is under way. */
  get isMoving(): boolean {
    return this.#states.values().some(({ dueNs }) => dueNs < Infinity);
  }

  /** The next step wants nothing more than a still picture. */
  get awaitsStill(): boolean {
    const [step] = this.#whenStill.at(-1) ?? [];
    return step !== undefined && (step === 0 || this.#made.has(step - 1)) && !this.isMoving;
  }

  get isDone(): boolean {
    return this.#made.size === this.#steps.length && !this.isMoving;
  }

  /** The indexes of the steps whose time, or still picture, has not come. */
  get unmadeSteps(): number[] {
    return [...this.#byTime, ...this.#whenStill].map(([step]) => step).sort((a, b) => a - b);
  }

  /** The indexes of the steps that changed nothing that the firmware read. */
  get unreadSteps(): number[] {
    const steps = this.#steps;
    const moved = (step: number): string[] =>
      movesOf(steps[step], this.controls).map(({ name }) => name);
    // A source that cannot tell what it reads was handed its ticks' steps beforehand, and gets no others.
    const isSteerable = (step: number): boolean =>
      moved(step).some((name) => this.source.readings(name) !== undefined);
    const missed = [...steps.keys()].filter((step) =>
      steps[step].tick === undefined
        ? this.#made.has(step) && !isSteerable(step) && moved(step).length > 0
        : !this.#made.has(step) && isSteerable(step)
    );
    const unread = Map.groupBy(
      this.#states.values().flatMap((state) => state.unreadSteps),
      (step) => step,
    );
    const unseen = [...unread].filter(([step, controls]) =>
      controls.length === new Set(moved(step)).size
    ).map(([step]) => step);
    return [...missed, ...unseen].sort((a, b) => a - b);
  }

  /** Makes the steps of the tick that is beginning. */
  onTick(tick: number): void {
    while (this.nextTick <= tick) this.#make(this.#byTick.pop()![0]);
  }

  /** Makes whatever has come due by time. */
  onPause(): void {
    for (const state of this.#states.values()) {
      state.placeFinger();
      state.catchUp();
    }
    while (this.#byTime.length > 0 && this.#byTime.at(-1)![1] <= this.source.nowNs) {
      this.#make(this.#byTime.pop()![0]);
    }
  }

  /** Makes the step that waited. Says whether it moved anything. */
  onStill(): boolean {
    const [step] = this.#whenStill.pop()!;
    this.#make(step);
    return movesOf(this.#steps[step], this.controls).length > 0;
  }

  /** Adds a step to a run that is under way. It is made at once, unless it is for a later tick. */
  add(step: InputStep): void {
    const index = this.#steps.push(step) - 1;
    if (step.tick === undefined || step.tick <= this.source.tick) this.#make(index);
    else this.#byTick.unshift([index, step.tick]);
  }

  #make(index: number): void {
    const { source, screen, controls } = this;
    const step = this.#steps[index];
    this.#made.add(index);
    if (step.name !== undefined) source.signal({ kind: "screen", label: step.name });
    for (const move of movesOf(step, controls)) {
      this.#states.getOrInsertComputed(
        move.name,
        (name) => new ControlState(name, controls[name], source, screen),
      ).move(move, index);
    }
  }
}
