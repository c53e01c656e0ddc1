// Plays batches on a panel, and decides where frames end.

import { NS_PER_MS } from "../basics/units.ts";
import type { Batch } from "../bus/batch.ts";
import type { BusEvent } from "../bus/events.ts";
import type { BusHeader } from "../bus/recording.ts";
import type { FrameRule } from "../bus/frame_rule.ts";
import { isDrawn } from "../panel/colour.ts";
import { continuesWrite } from "../panel/command_kinds.ts";
import type { Display } from "../panel/display.ts";
import { Glass } from "../panel/glass.ts";
import type { PanelObserver } from "../panel/observer.ts";
import type { LateStart } from "../panel/opening.ts";
import { Panel, type PanelSnapshot } from "../panel/panel.ts";
import { isLit } from "../panel/registers.ts";
import type { Frame, FrameEnd, Tone } from "./frame.ts";
import { FrameCounts, type FrameCountsState } from "./frame_counts.ts";
import { PictureHasher } from "./picture_hash.ts";
import { withoutSpikes } from "./reset_spikes.ts";
import { endsCutWrite, isInsideWrite } from "./write_bounds.ts";

export const DEFAULT_HOLD_NS = 50 * NS_PER_MS;

const KEPT_SERIAL_CHARACTERS = 1000;

/** Everything that decides how a recording's traffic is read. */
export interface Setup {
  /** What messages call the recording. */
  readonly name: string;
  readonly header: BusHeader;
  readonly display: Display;
  readonly frames: FrameRule;
  /** Given where the panel was already running when the recording began. */
  readonly lateStart?: LateStart;
  /** What was chosen or assumed, for the user. */
  readonly notes: readonly string[];
}

/** Rules, blame, statistics and alignment all watch through this. */
export interface Observer extends PanelObserver {
  /** The bus was idle from `startNs` to `endNs`, long enough to hold what the glass shows now. */
  hold?(startNs: number, endNs: number): void;
  /** A frame has ended, and the glass shows it. */
  frame?(frame: Frame): void;
  /** The recording has ended, at `endNs`. */
  end?(endNs: number): void;
}

/** What the decoder has seen that may yet end a frame. */
interface Progress {
  /** The latest time of any byte or event. */
  nowNs: number;
  /** A tick or a line of text, which ends a frame as soon as no write is half done. */
  due?: "tick" | "serial";
  /** When the turn began. One that draws on after a pause has shown its picture by then. */
  tickNs: number;
  hasPausedInTurn?: boolean;
  lastMarkLabel?: string;
  serialLine: string;
}

/** A decoder at one moment, as plain data. */
export interface DecoderSnapshot {
  readonly panel: PanelSnapshot;
  readonly progress: Progress;
  readonly counts: FrameCountsState;
}

/** Plays batches on a panel, and cuts what it shows into frames. */
export class Decoder {
  readonly panel: Panel;
  readonly glass: Glass;
  readonly holdNs: number;
  /** The shortest pause that ends a frame. */
  readonly pauseNs: number;
  readonly tones: Tone[] = [];
  /** True from the moment that `finish` closes the last command. */
  hasEnded = false;
  readonly #hasher: PictureHasher;
  readonly #counts: FrameCounts;
  readonly #observers: Observer[] = [];
  /** Nobody marks its frames, so that pauses and clears must stand in. */
  readonly #isUnmarked: boolean;
  #progress: Progress = { nowNs: 0, tickNs: Infinity, serialLine: "" };

  constructor(readonly setup: Setup) {
    const { by, holdNs = DEFAULT_HOLD_NS, pauseNs = holdNs } = setup.frames;
    this.panel = new Panel(setup.display);
    this.glass = new Glass(this.panel);
    this.#hasher = new PictureHasher(this.glass);
    this.#counts = new FrameCounts(this.panel.registers, setup.name);
    this.holdNs = holdNs;
    this.pauseNs = Math.min(pauseNs, holdNs);
    this.#isUnmarked = (by === "ticks" || by === "pauses") && !setup.header.markerChannel;
    if (setup.lateStart) {
      this.panel.setModes(setup.lateStart.modes);
      this.panel.writer.restart(Object.assign(this.panel.registers.window, setup.lateStart.window));
      if (setup.lateStart.memory) this.panel.memory.load(setup.lateStart.memory);
    }
  }

  /** The latest time of any byte or event so far. */
  get nowNs(): number {
    return Math.max(this.#progress.nowNs, this.panel.registers.busyUntilNs);
  }

  observe<T extends Observer>(observer: T): T {
    this.#observers.push(observer);
    this.panel.observers.add(observer);
    return observer;
  }

  /** Plays a batch. At each frame that it yields, the panel and the glass stand at its end. */
  *feed(batch: Batch): Generator<Frame, void> {
    let run = 0;
    const { events } = batch;
    for (const event of this.setup.header.timing === "measured" ? withoutSpikes(events) : events) {
      if (run < event.run) yield* this.#playRuns(batch, run, event.run);
      run = event.run;
      yield* this.#takeEvent(event);
    }
    yield* this.#playRuns(batch, run, batch.isData.length);
  }

  /** Ends the recording. A picture that no frame has shown yet becomes the last frame. */
  *finish(): Generator<Frame, void> {
    const { registers } = this.panel;
    const endNs = this.nowNs;
    const isWriteCut = this.#endsCutWrite();
    const hasPaused = endNs - registers.busyUntilNs >= this.pauseNs;
    const due = isInsideWrite(this.panel) ? undefined : this.#progress.due;
    this.hasEnded = true;
    this.panel.endCommand();
    const onlyFrame = registers.frames === 0 && registers.bytes > 0;
    if (onlyFrame || isWriteCut || this.#showsNewPicture()) {
      yield this.#endFrame(hasPaused ? "pause" : due ?? "end");
    } else if (this.#isUnmarked) this.#counts.passIdleTurn(registers.busyUntilNs);
    this.#noteIdleUntil(endNs);
    for (const observer of this.#observers) observer.end?.(endNs);
  }

  snapshot(): DecoderSnapshot {
    const own = structuredClone({ progress: this.#progress, counts: this.#counts.state });
    return { panel: this.panel.snapshot(), ...own };
  }

  /** Goes back or forward to a snapshot. Observers and `tones` are not part of one. */
  restore(snapshot: DecoderSnapshot): void {
    this.panel.restore(snapshot.panel);
    this.#progress = structuredClone(snapshot.progress);
    this.#counts.state = structuredClone(snapshot.counts);
  }

  *#playRuns(batch: Batch, run: number, to: number): Generator<Frame, void> {
    const { bytes, offsets, isData, startNs } = batch;
    const { panel } = this;
    const cutsAtWrites = this.setup.frames.cut !== undefined;
    while (run < to) {
      const isNewCommand = isData[run] === 0 && !continuesWrite(bytes[offsets[run]]);
      if (isNewCommand && this.#endsCutWrite()) {
        panel.endCommand();
        yield this.#endFrame("write");
      }
      if (this.#progress.due || startNs[run] - panel.registers.busyUntilNs >= this.pauseNs) {
        yield* this.#resumeAt(startNs[run], !isNewCommand && isInsideWrite(panel));
      }
      if (this.#isUnmarked && isData[run] === 1 && panel.beginsClear && this.#showsNewPicture()) {
        yield this.#endFrame("clear");
      }
      const isStepping = cutsAtWrites || this.#progress.due;
      run = panel.play(batch, run, isStepping ? run + 1 : to, this.pauseNs);
    }
  }

  *#takeEvent(event: BusEvent): Generator<Frame, void> {
    const { registers } = this.panel;
    const progress = this.#progress;
    if (event.kind === "reset") yield* this.#resumeAt(event.timeNs, false);
    this.panel.signal(event);
    progress.nowNs = event.timeNs;
    switch (event.kind) {
      case "reset":
        registers.busyUntilNs = event.timeNs;
        break;
      case "tone":
        this.tones.push({ frame: registers.frames, hz: event.hz });
        break;
      case "frame":
        yield* this.#takeMark(event.label, event.timeNs);
        break;
      case "screen":
        if (!this.#showsNewPicture() && this.#counts.nameLastFrame(event.label)) break;
        yield this.#endFrame("name", event.label);
        break;
      case "tick":
        if (this.setup.frames.by === "ticks" && !progress.hasPausedInTurn) progress.due = "tick";
        progress.hasPausedInTurn = false;
        progress.tickNs = event.timeNs;
        break;
      case "serial":
        this.#takeSerial(event.text);
    }
  }

  *#takeMark(label: string, timeNs: number): Generator<Frame, void> {
    const isRepeat = this.setup.frames.by !== undefined && label === this.#progress.lastMarkLabel;
    this.#progress.lastMarkLabel = label;
    this.#counts.chargeHold(timeNs, this.holdNs);
    const isIdle = isRepeat && this.#counts.isLastFrameLabelled && !this.#showsNewPicture();
    if (isIdle) this.#counts.passIdleTurn(timeNs);
    else yield this.#endFrame("mark", label, timeNs);
  }

  #takeSerial(text: string): void {
    const { serial } = this.setup.frames;
    if (serial === undefined) return;
    const lines = (this.#progress.serialLine + text).split("\n");
    this.#progress.serialLine = lines.pop()!.slice(-KEPT_SERIAL_CHARACTERS);
    if (lines.some((line) => line.includes(serial))) this.#progress.due = "serial";
  }

  /** The bus becomes busy again, after a pause or an event that may have ended a frame. */
  *#resumeAt(timeNs: number, isMidWrite: boolean): Generator<Frame, void> {
    const progress = this.#progress;
    const { busyUntilNs } = this.panel.registers;
    const hasPaused = timeNs - busyUntilNs >= (isMidWrite ? this.holdNs : this.pauseNs);
    const isPauseCut = hasPaused && !this.setup.header.markerChannel;
    const end = isPauseCut ? "pause" : isMidWrite ? undefined : progress.due;
    if (end) {
      progress.due = undefined;
      if (this.#showsNewPicture()) yield this.#endFrame(end);
      else if (this.#isUnmarked) this.#counts.passIdleTurn(busyUntilNs);
    }
    if (!hasPaused) return;
    progress.hasPausedInTurn ||= busyUntilNs > progress.tickNs;
    if (this.#isUnmarked) this.#counts.passWait(timeNs);
    this.#counts.chargeHold(timeNs, this.holdNs);
    this.#noteIdleUntil(timeNs);
  }

  #noteIdleUntil(timeNs: number): void {
    const { busyUntilNs } = this.panel.registers;
    if (timeNs - busyUntilNs < this.holdNs) return;
    for (const observer of this.#observers) observer.hold?.(busyUntilNs, timeNs);
  }

  /** Until a pixel has been drawn, the waits of an init sequence show nothing worth a frame. */
  #showsNewPicture(): boolean {
    const { last } = this.#counts.state;
    if (last) return this.#hasher.hash() !== last.hash;
    if (!isLit(this.panel.registers.modes)) return false;
    this.glass.refresh();
    return this.glass.pixels.some(isDrawn);
  }

  #endsCutWrite(): boolean {
    const { cut } = this.setup.frames;
    return cut !== undefined && this.#counts.hasBytes && endsCutWrite(this.panel, cut);
  }

  #endFrame(end: FrameEnd, label?: string, atNs = this.panel.registers.busyUntilNs): Frame {
    const frame = this.#counts.endFrame(this.#hasher.hash(), end, atNs, label);
    for (const observer of this.#observers) observer.frame?.(frame);
    return frame;
  }
}
