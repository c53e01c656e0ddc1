// Finds where a run passes through the other side's frames without ending a frame there.

import { Decoder } from "../../frames/decoder.ts";
import { PictureHasher } from "../../frames/picture_hash.ts";
import { playWhileNeeded } from "../../frames/playback.ts";
import { Meter, type Reading } from "../meter.ts";
import { onEachChange } from "../player.ts";
import type { Run } from "../run.ts";
import { pairOff } from "./pairing.ts";
import { PictureSum } from "./picture_sum.ts";
import { isFrame, passing, type Showing } from "./showings.ts";

/** Bounds the memory that a picture flickering between two frames can take. */
const SPARE_PASSES = 100_000;
const PASSES_A_FRAME = 4;

/** A run with the pictures that it shows. */
export interface Side {
  readonly run: Run;
  readonly showings: readonly Showing[];
}

/** Both sides again, each with its passes through the frames of the other, where it needs them. */
export async function withPasses(expected: Side, actual: Side): Promise<[Side, Side]> {
  // Where both sides mark their frames, a mark must meet a mark.
  const isPassable = ({ frames }: Showing): boolean =>
    !expected.run.hasMarks || !actual.run.hasMarks ||
    frames.values().every(({ endedBy }) => endedBy !== "mark");
  const [mine, theirs] = [expected, actual].map(({ showings }) =>
    showings.filter((one) => isFrame(one) && isPassable(one))
  );
  const expectedSums = mine.length > 0 ? await sumsOfFrames(expected.run) : [];
  const found = await findPasses(actual, mine, expectedSums);
  const pairs = pairOff(expected.showings, found.showings);
  const pairedFrames = pairs.filter(([, nth]) => isFrame(found.showings[nth]));
  if (pairedFrames.length === actual.showings.length) return [expected, found];
  const actualSums = found.sums ?? (theirs.length > 0 ? await sumsOfFrames(actual.run) : []);
  return [await findPasses(expected, theirs, actualSums), found];
}

async function sumsOfFrames({ playback, keptBits }: Run): Promise<number[]> {
  const decoder = new Decoder(playback.setup);
  const sum = new PictureSum(decoder.glass, keptBits);
  const sums: number[] = [];
  decoder.observe({ frame: () => void sums.push(sum.value) });
  await playWhileNeeded(playback, decoder);
  return sums;
}

/** If it plays the run, it gives the sums of the run's own frames too. */
async function findPasses(
  side: Side,
  wanted: readonly Showing[],
  wantedSums: readonly number[],
): Promise<Side & { readonly sums?: number[] }> {
  if (wanted.length === 0) return side;
  const { run, run: { playback, keptBits } } = side;
  const hashes = new Set(wanted.map(({ hash }) => hash));
  const likely = new Set(wanted.map(({ frames }) => wantedSums[frames.at(0)!.index]));
  const maxShowings = side.showings.length + PASSES_A_FRAME * wanted.length + SPARE_PASSES;
  const decoder = new Decoder(playback.setup);
  const { glass, panel: { registers } } = decoder;
  const sum = new PictureSum(glass, keptBits);
  const hasher = new PictureHasher(glass, keptBits);
  const meter = new Meter();
  const showings: Showing[] = [];
  const own = side.showings.values();
  const sums: number[] = [];
  let due = own.next().value;
  let isOnScreen = false;
  let lastSum: number | undefined;

  const leave = (lastSeen: Reading): void => {
    const last = showings.at(-1)!;
    const left = isFrame(last) ? last.left : lastSeen;
    showings[showings.length - 1] = { ...last, left, lastSeen };
  };
  onEachChange(decoder, () => {
    if (sum.value === lastSum) return;
    lastSum = sum.value;
    if (isOnScreen) leave(meter.read(registers.bytes - 1));
    const hash = likely.has(lastSum) ? hasher.hash() : "";
    const isAgain = showings.at(-1)?.hash === hash;
    isOnScreen = hashes.has(hash) && (isAgain || showings.length < maxShowings);
    if (isOnScreen && !isAgain) showings.push(passing(hash, meter.read(registers.bytes)));
  });
  decoder.observe({
    frame({ index }): void {
      sums.push(sum.value);
      if (index !== due?.frames.at(0)?.index) return;
      const last = showings.at(-1);
      const isSeen = last?.hash === due.hash && !isFrame(last);
      showings.push(isSeen ? { ...due, firstSeen: showings.pop()!.firstSeen } : due);
      isOnScreen = true;
      due = own.next().value;
    },
  });
  for await (const batch of playback.batches(true)) meter.play(batch, decoder);
  Array.from(decoder.finish());
  meter.resume(decoder.nowNs);
  if (isOnScreen) leave(run.end);
  return { run, showings, sums };
}
