import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { clamp } from "../basics/clamp.ts";
import { formatCount, formatDuration, formatMoment, NS_PER_MS, plural } from "../basics/units.ts";
import { timesBytes } from "../bus/recording.ts";
import { type Frame, frameTimeNs } from "../frames/frame.ts";
import { IconButton, SpeedChoice } from "./controls.tsx";
import { useFresh, useKeys } from "./hooks.ts";
import type { Go, Position } from "./position.ts";
import type { Reel } from "./reel.ts";

/** A frame with no times lasts `UNTIMED_MS`, and a long wait is cut short. */
const [SHORTEST_MS, UNTIMED_MS, LONGEST_MS] = [1, 100, 1000];

interface Props {
  readonly reel: Reel;
  readonly position: Position;
  readonly go: Go;
  /** The frame shown beside it, in a comparison. */
  readonly expectedFrame?: number;
  readonly differing?: readonly number[];
}

/** Play, pause and step by frame. */
export function Transport({ reel, position, go, expectedFrame, differing }: Props): JSX.Element {
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);
  const last = Math.max(0, reel.frames.length - 1);
  const index = reel.rules ? Math.min(position.frame, last) : position.frame;
  const goTo = (frame: number | undefined) => (): void => {
    setPlaying(false);
    if (frame !== undefined) go({ frame: clamp(frame, 0, last) });
  };
  const toggle = (): void => {
    if (!isPlaying && index >= last) go({ frame: 0 });
    setPlaying(!isPlaying);
  };
  const nextDifference = goTo(differing?.find((frame) => frame > index));
  const lastDifference = goTo(differing?.findLast((frame) => frame < index));
  usePlaying(isPlaying ? speed : 0, { ...{ reel, index, go }, stop: () => setPlaying(false) });
  useKeys({
    " ": toggle,
    "ArrowLeft": goTo(index - 1),
    "ArrowRight": goTo(index + 1),
    "Shift+ArrowLeft": goTo(index - 10),
    "Shift+ArrowRight": goTo(index + 10),
    "PageUp": goTo(index - 100),
    "PageDown": goTo(index + 100),
    "Home": goTo(0),
    "End": goTo(last),
    "n": nextDifference,
    "p": lastDifference,
  });
  return (
    <div class="toolbar transport">
      <div class="cluster">
        <IconButton icon="first" label="First frame" hint="Home" onClick={goTo(0)} />
        <IconButton icon="back" label="Previous frame" hint="←" onClick={goTo(index - 1)} />
        <IconButton
          primary
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          hint="Space"
          onClick={toggle}
        />
        <IconButton icon="forward" label="Next frame" hint="→" onClick={goTo(index + 1)} />
        <IconButton icon="last" label="Last frame" hint="End" onClick={goTo(last)} />
      </div>
      <FrameField label="Frame" frame={index} onChange={(frame) => goTo(frame)()} />
      <span class="quiet total">
        of {plural(reel.frameCount, "frame")}
        {!reel.rules && " so far…"}
      </span>
      {expectedFrame !== undefined && (
        <FrameField
          label="Expected frame"
          frame={expectedFrame}
          onChange={(frame) => go({ ahead: frame - position.frame || undefined })}
        />
      )}
      {differing && differing.length > 1 && (
        <div class="cluster">
          <IconButton icon="back" label="Previous difference" hint="P" onClick={lastDifference} />
          <span class="bad">{formatCount(differing.length)} differ</span>
          <IconButton icon="forward" label="Next difference" hint="N" onClick={nextDifference} />
        </div>
      )}
      {reel.frames[index] && <FrameFacts frame={reel.frames[index]} reel={reel} />}
      <div class="push">
        <SpeedChoice speed={speed} onChange={setSpeed} />
      </div>
    </div>
  );
}

function FrameField(
  { label, frame, onChange }: { label: string; frame: number; onChange(frame: number): void },
): JSX.Element {
  // While it is being typed in, a redraw of the page must not put the old number back.
  const [typed, setTyped] = useState<string>();
  return (
    <label class="field">
      {label}
      <input
        type="number"
        min={0}
        value={typed ?? frame}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onBlur={() => setTyped(undefined)}
        onChange={({ currentTarget: { valueAsNumber } }) => {
          setTyped(undefined);
          if (valueAsNumber >= 0) onChange(Math.floor(valueAsNumber));
        }}
      />
    </label>
  );
}

function FrameFacts({ frame, reel }: { frame: Frame; reel: Reel }): JSX.Element {
  const { timing } = reel.setup.header;
  const facts = [
    timesBytes(timing) && formatDuration(frameTimeNs(frame)),
    plural(frame.bytes, "byte"),
    timing !== "absent" && `ends at ${formatMoment(frame.endNs)}`,
  ];
  return (
    <span class="facts">
      <span class="chip" title={`Hash ${frame.hash}`}>{frame.label}</span>
      <span class="quiet">{facts.filter(Boolean).join(" · ")}</span>
    </span>
  );
}

/** Moves on at the recording's own pace, passing over frames if the page cannot keep up. */
function usePlaying(
  speed: number,
  now: { reel: Reel; index: number; go: Go; stop(): void },
): void {
  const fresh = useFresh(now);
  useEffect(() => {
    if (speed === 0) return;
    let beforeMs = performance.now();
    let creditMs = 0;
    let request = requestAnimationFrame(function advance(nowMs: number): void {
      const { reel: { frames, rules, setup }, index, go, stop } = fresh.current;
      creditMs += clamp(nowMs - beforeMs, 0, LONGEST_MS) * speed;
      beforeMs = nowMs;
      let frame = index;
      for (; frame + 1 < frames.length; frame++) {
        const { startNs, endNs } = frames[frame + 1];
        const isTimed = timesBytes(setup.header.timing) || endNs > startNs;
        const dueMs = isTimed ? (endNs - startNs) / NS_PER_MS : UNTIMED_MS;
        const waitMs = clamp(dueMs, SHORTEST_MS, LONGEST_MS);
        if (creditMs < waitMs) break;
        creditMs -= waitMs;
      }
      if (frame !== index) go({ frame });
      if (rules && frame + 1 >= frames.length) stop();
      else request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [speed]);
}
