// Finds the first byte, or D/C level, in which two runs differ.

import { formatBytes, formatCount } from "../basics/units.ts";
import type { Batch } from "../bus/batch.ts";
import { nameFrame, type Problem } from "./outcome.ts";
import { framesWithin, type Run } from "./run.ts";

const COMMAND_FLAG = 0x100;

interface ChangedByte {
  /** In the reference. */
  readonly offset: number;
  /** Each is absent where its side has ended. */
  readonly before?: number;
  readonly after?: number;
}

/** It compares each side from the given count of bytes on. */
export async function firstChangedByte(
  [expected, expectedFrom]: readonly [Run, number],
  [actual, actualFrom]: readonly [Run, number],
): Promise<ChangedByte | undefined> {
  await using mine = wordsOf(expected, expectedFrom);
  await using theirs = wordsOf(actual, actualFrom);
  let [before, after]: (Uint16Array | void)[] = [];
  for (let offset = expectedFrom;;) {
    if (!before?.length) before = (await mine.next()).value;
    if (!after?.length) after = (await theirs.next()).value;
    if (!before && !after) return undefined;
    if (!before || !after) return { offset, before: before?.[0], after: after?.[0] };
    const shared = Math.min(before.length, after.length);
    let same = 0;
    while (same < shared && before[same] === after[same]) same++;
    offset += same;
    if (same < shared) return { offset, before: before[same], after: after[same] };
    [before, after] = [before.subarray(shared), after.subarray(shared)];
  }
}

/** None of them is empty. */
async function* wordsOf({ playback }: Run, from: number): AsyncGenerator<Uint16Array, void> {
  for await (const batch of playback.batches(true)) {
    if (from < batch.bytes.length) yield withLevels(batch).subarray(from);
    from = Math.max(0, from - batch.bytes.length);
  }
}

function withLevels({ bytes, offsets, isData }: Batch): Uint16Array {
  const words = new Uint16Array(bytes);
  for (let run = 0; run < isData.length; run++) {
    if (!isData[run]) words[offsets[run]] |= COMMAND_FLAG;
  }
  return words;
}

export async function changedBytes(expected: Run, actual: Run): Promise<Problem[]> {
  const changed = await firstChangedByte([expected, 0], [actual, 0]);
  if (!changed) return [];
  const { offset, before, after } = changed;
  const frame = Math.min(framesWithin(expected, offset), expected.frames.length - 1);
  const { index, label } = expected.frames.get(frame);
  const show = (word?: number): string =>
    word === undefined
      ? "the end"
      : `${word & COMMAND_FLAG ? "command" : "data"} ${formatBytes([word])}`;
  const message =
    `The bytes differ at byte ${formatCount(offset)}, in ${nameFrame(index, label)}: ` +
    `expected ${show(before)}, actual ${show(after)}.`;
  return [{ kind: "wire", message, frame: index, label }];
}
