// How a recording says that the code under test failed.

import type { Batch } from "./batch.ts";
import type { FailureSpec, Recording } from "./recording.ts";

/** The tick of whatever a program does before its main loop. */
export const START_TICK = -1;

/** The kind of failure of code that hangs. */
export const ENDLESS_TICK = "endless-tick";

/** The kind of failure of code that runs, but does not do all that its case says. */
export const UNFINISHED = "unfinished";

/** What follows "The program", for a failure that ended its run. */
export function crashVerb({ kind }: FailureSpec): string {
  return kind === ENDLESS_TICK ? "hung" : kind === UNFINISHED ? "was stopped" : "crashed";
}

/** The program under test failed, as opposed to the harness or its input. */
export class ProgramCrash extends Error {
  override readonly name = "ProgramCrash";

  constructor(readonly failure: FailureSpec) {
    super(failure.message);
  }
}

/** The same recording, ending quietly where its program crashes. */
export function upToCrash(
  recording: Recording,
  onCrash?: (failure: FailureSpec) => void,
): Recording {
  return {
    header: recording.header,
    async *batches(borrow): AsyncGenerator<Batch, void> {
      try {
        yield* recording.batches(borrow);
      } catch (error) {
        if (!(error instanceof ProgramCrash)) throw error;
        onCrash?.(error.failure);
      }
    },
  };
}
