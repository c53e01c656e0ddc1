// Counts the bytes and time of the frame in progress, and makes the frame when it ends.

import { InputError } from "../basics/errors.ts";
import { MAX_FRAMES } from "../basics/limits.ts";
import { formatCount } from "../basics/units.ts";
import { DEFAULT_LABEL } from "../bus/events.ts";
import type { PanelRegisters } from "../panel/panel.ts";
import { isLit } from "../panel/registers.ts";
import { type Frame, type FrameEnd, type Hold, NO_HOLDS, sumNs } from "./frame.ts";

export interface FrameCountsState {
  /** Its name and its worst idle turn are learnt only after it has ended. */
  last?: { -readonly [Field in keyof Frame]: Frame[Field] };
  /** The panel's counts when the frame began. */
  bytesBefore: number;
  commandsBefore: number;
  /** Where its own work began, after any idle turns. */
  workStartNs: number;
  bytesBeforeWork: number;
  holds: Hold[];
}

export class FrameCounts {
  state: FrameCountsState = {
    bytesBefore: 0,
    commandsBefore: 0,
    workStartNs: 0,
    bytesBeforeWork: 0,
    holds: [],
  };

  constructor(private readonly registers: PanelRegisters, private readonly name: string) {}

  get hasBytes(): boolean {
    return this.registers.bytes > this.state.bytesBefore;
  }

  get isLastFrameLabelled(): boolean {
    const endedBy = this.state.last?.endedBy;
    return endedBy === "mark" || endedBy === "name";
  }

  /** Returns false if there is no last frame, or it has another name already. */
  nameLastFrame(label: string): boolean {
    const { last } = this.state;
    if (!last || (last.endedBy === "name" && last.label !== label)) return false;
    last.label = label;
    last.endedBy = "name";
    return true;
  }

  /** Notes the pause up to `timeNs`. Marks may split one, and only a part of `holdNs` counts. */
  chargeHold(timeNs: number, holdNs: number): void {
    const { busyUntilNs, bytes, modes } = this.registers;
    const { workStartNs, bytesBeforeWork, holds } = this.state;
    const ns = timeNs - Math.max(busyUntilNs, workStartNs);
    if (ns < holdNs) return;
    holds.push({
      place: !isLit(modes) ? "dark" : bytes === bytesBeforeWork ? "before" : "within",
      ns,
    });
  }

  /** A turn that ended at `timeNs` left the last frame as it was, and is no work of the next. */
  passIdleTurn(timeNs: number): void {
    const { last, workStartNs, bytesBeforeWork, holds } = this.state;
    if (!last) return;
    const worst = last.worstIdleTurn ?? { timeNs: 0, bytes: 0 };
    const turnNs = timeNs - workStartNs - sumNs(holds);
    const bytes = this.registers.bytes - bytesBeforeWork;
    if (turnNs > worst.timeNs || bytes > worst.bytes) {
      last.worstIdleTurn = {
        timeNs: Math.max(worst.timeNs, turnNs),
        bytes: Math.max(worst.bytes, bytes),
      };
    }
    this.passWait(timeNs);
  }

  /** The next frame's work begins at `timeNs`. */
  passWait(timeNs: number): void {
    const { state } = this;
    if (!state.last) return;
    state.workStartNs = Math.max(state.workStartNs, timeNs);
    state.bytesBeforeWork = this.registers.bytes;
    state.holds.length = 0;
  }

  endFrame(hash: string, endedBy: FrameEnd, atNs: number, label: string = DEFAULT_LABEL): Frame {
    const { registers } = this;
    if (registers.frames === MAX_FRAMES) {
      const cause = `it has more than ${formatCount(MAX_FRAMES)} frames`;
      throw new InputError(this.name, cause, "Record less, or cut frames less often.");
    }
    const { last, bytesBefore, commandsBefore, workStartNs, bytesBeforeWork, holds } = this.state;
    const startNs = last?.endNs ?? 0;
    const idle = { timeNs: workStartNs - startNs, bytes: bytesBeforeWork - bytesBefore };
    const frame: Frame = {
      index: registers.frames++,
      label,
      hash,
      startNs,
      endNs: Math.max(atNs, workStartNs),
      bytes: registers.bytes - bytesBefore,
      commands: registers.commands - commandsBefore,
      holds: holds.length > 0 ? holds.slice() : NO_HOLDS,
      endedBy,
      ...idle.timeNs + idle.bytes > 0 && { idle },
    };
    this.state = {
      last: frame,
      bytesBefore: registers.bytes,
      commandsBefore: registers.commands,
      workStartNs: frame.endNs,
      bytesBeforeWork: registers.bytes,
      holds: [],
    };
    return frame;
  }
}
