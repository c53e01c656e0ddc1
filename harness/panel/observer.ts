// The hooks by which other code watches a panel.

import type { BusEvent } from "../bus/events.ts";
import type { CommandRecord } from "./command_record.ts";

/** Watches a panel at work. Each hook costs only where an observer has it. */
export interface PanelObserver {
  /** A command has ended. The panel has not yet acted on whatever ended it. */
  command?(command: CommandRecord): void;
  /** While this is true, it need not be told of a CASET or PASET that is whole and in order. */
  readonly ignoresPlainWindows?: boolean;
  /** While this is true, it need be told only the count of writes that are one pixel each. */
  readonly ignoresLonePixels?: boolean;
  lonePixels?(count: number): void;
  /** The pixel at `index` in memory is being written, perhaps with the colour that it had. */
  pixel?(index: number, before: number, after: number, command: CommandRecord): void;
  /** The panel has acted on a run of bytes or a reset, at `endNs`, and may look different. */
  drew?(endNs: number): void;
  /** The panel is about to act on an event. */
  event?(event: BusEvent): void;
}

type Having<Hook extends keyof PanelObserver> =
  (PanelObserver & Required<Pick<PanelObserver, Hook>>)[];

/** A panel's observers, sorted by hook. */
export class Observers {
  readonly ofCommands: Having<"command"> = [];
  readonly ofPixels: Having<"pixel"> = [];
  readonly ofDrawing: Having<"drew"> = [];
  readonly ofEvents: Having<"event"> = [];

  watchPlainWindows(): boolean {
    const watchers = this.ofCommands;
    for (let index = 0; index < watchers.length; index++) {
      if (watchers[index].ignoresPlainWindows !== true) return true;
    }
    return false;
  }

  watchLonePixels(): boolean {
    const watchers = this.ofCommands;
    for (let index = 0; index < watchers.length; index++) {
      if (watchers[index].ignoresLonePixels !== true) return true;
    }
    return this.ofPixels.length + this.ofDrawing.length > 0;
  }

  tellLonePixels(count: number): void {
    for (const observer of this.ofCommands) observer.lonePixels?.(count);
  }

  add(observer: PanelObserver): void {
    const complete = observer as Required<PanelObserver>;
    if (observer.command) this.ofCommands.push(complete);
    if (observer.pixel) this.ofPixels.push(complete);
    if (observer.drew) this.ofDrawing.push(complete);
    if (observer.event) this.ofEvents.push(complete);
  }
}
