// The alignment rule of docs/verifying-captures.md, on pictures that are just numbers.

/** One of the golden's pictures. Equal neighbours are one step. */
export interface Step {
  readonly picture: number;
  /** The reference held it for twice the hold time, so a glimpse of it does not count. */
  readonly mustHold: boolean;
  /** Frames that are not compared follow it, so anything may be held until the next step. */
  readonly isFreeAfter: boolean;
}

/** A stretch of a capture in which the glass shows one picture. */
export interface Showing {
  /** `NO_PICTURE` if it is none of the golden's. */
  readonly picture: number;
  readonly isHeld: boolean;
  /** A mark ended a frame during it. */
  readonly isMarked: boolean;
  /** It is blank or partly unknown, and may be passed over before the first step. */
  readonly isOptional: boolean;
}

/** How a step was reached, and the steps before it. */
export interface Match<S extends Showing> {
  readonly step: number;
  readonly showing?: S;
  readonly previous?: Match<S>;
}

export const NO_PICTURE = -1;
export const BEFORE_FIRST_STEP = -1;

/**
 * Keeps every step that the capture may have reached. Taking the first that fits can pass a wrong
 * picture, since a frame may also flash by while another is drawn.
 */
export class Matcher<S extends Showing> {
  readonly #steps: readonly Step[];
  readonly #isFreeAtStart: boolean;
  /** In rising order, as stretches of consecutive steps: only a stretch's last can move on. */
  #stretches: Match<S>[][];

  constructor(steps: readonly Step[], isFreeAtStart: boolean, start: number = BEFORE_FIRST_STEP) {
    this.#steps = steps;
    this.#isFreeAtStart = isFreeAtStart;
    this.#stretches = [[{ step: start }]];
  }

  get furthest(): Match<S> {
    return this.#stretches.at(-1)!.at(-1)!;
  }

  /** Returns false, and changes nothing, if no way through the golden explains the showing. */
  take(showing: S): boolean {
    if (!showing.isHeld && !showing.isMarked) {
      if (showing.picture !== NO_PICTURE) this.#glimpse(showing);
      return true;
    }
    const kept: Match<S>[] = [];
    for (const match of this.#stretches.flat()) {
      const isReachedAfresh = kept.at(-1)?.step === match.step;
      if (!isReachedAfresh && this.#mayStay(match.step, showing)) kept.push(match);
      if (this.#mayAdvance(match.step, showing)) kept.push(advance(match, showing));
    }
    if (kept.length === 0) return false;
    this.#stretches = [];
    for (const match of kept) this.#append([match]);
    return true;
  }

  #glimpse(showing: S): void {
    const stretches = this.#stretches;
    this.#stretches = [];
    for (const stretch of stretches) {
      const last = stretch.at(-1)!;
      if (this.#mayAdvance(last.step, showing)) stretch.push(advance(last, showing));
      this.#append(stretch);
    }
  }

  #append(stretch: Match<S>[]): void {
    const before = this.#stretches.at(-1);
    if (!before || before.at(-1)!.step !== stretch[0].step - 1) this.#stretches.push(stretch);
    else for (const match of stretch) before.push(match);
  }

  #mayStay(step: number, showing: S): boolean {
    if (step === BEFORE_FIRST_STEP) return this.#isFreeAtStart || showing.isOptional;
    return this.#steps[step].isFreeAfter || this.#steps[step].picture === showing.picture;
  }

  #mayAdvance(step: number, showing: S): boolean {
    const next = this.#steps[step + 1];
    return next?.picture === showing.picture && (showing.isHeld || !next.mustHold);
  }
}

function advance<S extends Showing>(previous: Match<S>, showing: S): Match<S> {
  return { step: previous.step + 1, showing, previous };
}

/** The matches that led to `last`, first to last. */
export function pathTo<S extends Showing>(last: Match<S>): Match<S>[] {
  const path: Match<S>[] = [];
  for (let match: Match<S> | undefined = last; match; match = match.previous) path.push(match);
  return path.reverse();
}
