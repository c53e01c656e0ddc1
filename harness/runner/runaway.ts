// Notices a run that comes no nearer to its stop.

import { MAX_SECONDS_TO_REST, MAX_STRETCH_BYTES, MAX_STRETCH_SECONDS } from "../basics/limits.ts";
import { formatMoment, NS_PER_S, plural } from "../basics/units.ts";
import { ENDLESS_TICK, UNFINISHED } from "../bus/crash.ts";
import type { FailureSpec, RunSpec } from "../bus/recording.ts";
import type { Decoder } from "../frames/decoder.ts";
import { isLit } from "../panel/registers.ts";

export class RunawayWatch {
  #progress = "";
  #lastNs = 0;
  #ns = 0;
  #bytes = 0;
  #lastByteNs = 0;

  constructor(private readonly run: RunSpec, private readonly endsWhenStill: boolean) {}

  /** Says what is wrong, if `progress` has stayed the same for too long. */
  check(progress: string, bytes: number, nowNs: number, screen?: Decoder): FailureSpec | undefined {
    // One long sleep is no sign of an endless loop.
    this.#ns += Math.min(nowNs - this.#lastNs, NS_PER_S);
    this.#bytes += bytes;
    this.#lastNs = nowNs;
    if (bytes > 0) this.#lastByteNs = nowNs;
    if (progress !== this.#progress) [this.#progress, this.#ns, this.#bytes] = [progress, 0, 0];
    const maxSeconds = this.endsWhenStill ? MAX_SECONDS_TO_REST : MAX_STRETCH_SECONDS;
    if (this.#bytes <= MAX_STRETCH_BYTES && this.#ns <= maxSeconds * NS_PER_S) return undefined;
    const modes = screen?.panel.registers.modes;
    if (modes && !isLit(modes) && (this.endsWhenStill || this.run.stop?.frames)) {
      const state = modes.asleep ? "asleep" : "switched off";
      const message =
        `the display is ${state}, so the picture that the case waits for never shows.`;
      return { kind: UNFINISHED, message };
    }
    const frames = this.run.stop?.frames;
    if (frames && nowNs - this.#lastByteNs > MAX_SECONDS_TO_REST * NS_PER_S) {
      const message =
        `it sent nothing after ${formatMoment(this.#lastByteNs)}, and had not drawn ` +
        `the ${plural(frames, "frame")} that stop.frames asks for.`;
      return { kind: UNFINISHED, message };
    }
    const spent = this.#bytes > MAX_STRETCH_BYTES
      ? `sent ${plural(MAX_STRETCH_BYTES, "byte")}`
      : `ran for ${maxSeconds} seconds of its own time`;
    return { kind: ENDLESS_TICK, message: `it ${spent} ${unmetStop(this.run)}` };
  }
}

/** The stop condition that did not come, and on a line of its own what to do. */
function unmetStop({ ticks, stop, inputs }: RunSpec): string {
  if (stop?.frames) {
    return "without ending a frame.\nA frame ends at a mark, or at a pause after a new picture. " +
      "Ask for fewer frames, or stop it by ticks or by time.";
  }
  if (stop?.time) {
    return "without reaching stop.time.\nTime passes only in waits, and in bytes after a `clock`.";
  }
  if (ticks !== undefined) {
    return "without beginning a tick.\nOne begins when a control is read again, or at " +
      "spiglass_tick(). For firmware that does neither, use --stop-frames or --stop-time.";
  }
  if (stop?.text) return "without printing stop.text.\nCheck its spelling, or add stop.time.";
  if (inputs.some(({ when }) => when)) {
    return "without its picture coming to rest.\nTime the steps of an animated screen with `tick` or `at`, and add a stop.";
  }
  return "without ending.\nSay where to stop it: add --stop-frames N, --stop-time TIME or " +
    "--ticks N (stop.frames, stop.time or ticks in a case).";
}
