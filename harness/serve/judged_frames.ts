// Cuts a capture into frames where the comparison found the golden's pictures in it.

import type { Batch } from "../bus/batch.ts";
import type { Recording } from "../bus/recording.ts";
import { endOf, sliceBatch, START } from "../bus/slice.ts";
import type { AlignedFrame } from "../compare/outcome.ts";
import { Decoder } from "../frames/decoder.ts";
import type { Frame } from "../frames/frame.ts";
import { playAll, preparePlayback } from "../frames/playback.ts";
import type { CaseResult } from "../judge/case_result.ts";
import type { Finding } from "../rules/finding.ts";

interface Cut {
  /** How many bytes come before it. */
  readonly bytes: number;
  readonly label: string;
}

/**
 * A capture has no marks, so one frame of its own may pass through many that were each timed and
 * judged. This marks them all, and numbers the result's frames to match.
 */
export async function cutAsJudged(
  capture: Recording,
  result: CaseResult,
): Promise<{ recording: Recording; result: CaseResult }> {
  const { name, alignment = [], shown, problems, findings } = result;
  const labels = new Map(alignment.map(({ actual, label }) => [actual, label]));
  let sent = 0;
  const own = (await framesIn(name, capture)).map(({ index, label, bytes }): Cut => (
    { bytes: sent += bytes, label: labels.get(index) ?? label }
  ));
  const passed = new Map(
    alignment.filter(isPassedThrough).map((row) => [row, { ...row, bytes: row.actualBytes! }]),
  );
  const cuts = [...passed.values(), ...own].sort((a, b) => a.bytes - b.bytes);
  const numbers = new Map<Cut | undefined, number>(cuts.map((cut, nth) => [cut, nth]));
  const renumbered = (frame?: number): number | undefined => numbers.get(own[frame ?? -1]);
  const recording: Recording = {
    header: { ...capture.header, frames: {}, markerChannel: true },
    batches: (borrow) => marked(capture.batches(borrow), cuts),
  };
  let begun = 0;
  const commandEnds = (await framesIn(name, recording)).map(({ commands }) => begun += commands);
  const moved = (finding: Finding): Finding => ({
    ...finding,
    frame: finding.command
      ? commandEnds.findLastIndex((end) => end <= finding.command!.index) + 1
      : renumbered(finding.frame) ?? cuts.length,
    consequences: finding.consequences?.map(moved),
  });
  return {
    recording,
    result: {
      ...result,
      alignment: alignment.map((row) => {
        const actual = numbers.get(passed.get(row)) ?? renumbered(row.actual);
        return { ...row, actual, actualBytes: undefined };
      }),
      shown: shown &&
        { ...shown, actualFrame: cuts.findLastIndex(({ bytes }) => bytes < shown.actualBytes) + 1 },
      // The viewer finds the others by the golden's frame.
      problems: problems.map((one) => (
        {
          ...one,
          actualFrame: one.kind === "extra-frame" ? renumbered(one.actualFrame) : undefined,
        }
      )),
      findings: findings?.map(moved),
    },
  };
}

export function isPassedThrough({ actualBytes }: AlignedFrame): boolean {
  return actualBytes !== undefined;
}

async function framesIn(name: string, recording: Recording): Promise<Frame[]> {
  const playback = await preparePlayback(name, recording);
  return await playAll(playback, new Decoder(playback.setup));
}

/** The same traffic, with a mark at each cut and nowhere else. */
async function* marked(
  batches: ReturnType<Recording["batches"]>,
  cuts: readonly Cut[],
): AsyncGenerator<Batch, void> {
  let [next, sent, timeNs] = [0, 0, 0];
  for await (const whole of batches) {
    const batch = { ...whole, events: whole.events.filter(({ kind }) => kind !== "frame") };
    let from = START;
    for (; cuts[next]?.bytes <= sent + batch.bytes.length; next++) {
      const bytes = cuts[next].bytes - sent;
      const events = batch.events.findLastIndex(({ run }) => batch.offsets[run] < bytes) + 1;
      const part = sliceBatch(batch, from, from = { bytes, events });
      timeNs = part.endNs.at(-1) ?? timeNs;
      const mark = {
        kind: "frame",
        label: cuts[next].label,
        run: part.isData.length,
        timeNs,
      } as const;
      yield { ...part, events: [...part.events, mark] };
    }
    yield sliceBatch(batch, from, endOf(batch));
    sent += batch.bytes.length;
  }
}
