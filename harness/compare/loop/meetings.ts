// Follows two runs side by side, and finds where they show the same picture. However a turn of a
// loop is drawn, they do so at least at its end.

import { TIME_STEP_NS } from "../between/stay_reader.ts";
import { NOTICED_NS } from "../visibility.ts";
import type { Picture, Pictures } from "./pictures.ts";
import type { TurnCounter } from "./turn_counter.ts";

/** Runs that have nothing in common for this many pictures are followed no further. */
const MAX_PICTURES_APART = 1 << 15;

export interface Meeting {
  readonly expected: Picture;
  readonly actual: Picture;
  /** How often so far one has shown a picture that the other did not, or for another time. */
  readonly departures: number;
}

export function stayedNs({ firstSeen, lastSeen }: Picture): number {
  return lastSeen.resumedNs - firstSeen.timeNs;
}

/**
 * It always takes the nearest, so that a picture which comes again is met in its own lap. If many
 * turns pass with no meeting, the pictures differ. It then stops, and gives the reference's bytes.
 */
export async function eachMeeting(
  mine: Pictures,
  theirs: Pictures,
  turns: TurnCounter,
  met: (meeting: Meeting) => void,
): Promise<number | undefined> {
  let [myPlaces, theirPlaces] = [new Map<number, number>(), new Map<number, number>()];
  let [departures, lastSum] = [0, NaN];
  /** The reference's first picture since it last showed a common one, and its latest. */
  let [apart, latest]: (Picture | undefined)[] = [];
  const partedBy = ({ firstSeen }: Picture): Promise<number | undefined> | undefined =>
    apart && firstSeen.timeNs - apart.firstSeen.timeNs >= NOTICED_NS
      ? turns.manyBy(apart.firstSeen.bytes, firstSeen.bytes)
      : undefined;
  for (let ahead = 0; ahead < MAX_PICTURES_APART; ahead++) {
    const one = mine.at(ahead) ?? await mine.read(ahead);
    const other = theirs.at(ahead) ?? await theirs.read(ahead);
    if (!one || !other) break;
    // To erase and draw again as it was is no progress.
    [apart, latest] = [one.sum === lastSum ? undefined : apart ?? one, one];
    let [myPlace, theirPlace]: (number | undefined)[] = [ahead, ahead];
    if (one.sum !== other.sum || one.sum === lastSum) {
      if (one.sum !== lastSum) myPlaces.getOrInsert(one.sum, ahead);
      if (other.sum !== lastSum) theirPlaces.getOrInsert(other.sum, ahead);
      const sum = theirPlaces.has(one.sum) ? one.sum : other.sum;
      [myPlace, theirPlace] = [myPlaces.get(sum), theirPlaces.get(sum)];
      if (myPlace === undefined || theirPlace === undefined) continue;
    }
    const [expected, actual] = [mine.at(myPlace)!, theirs.at(theirPlace)!];
    if (ahead > 0) {
      const partedBytes = await partedBy(expected);
      if (partedBytes) return partedBytes;
      // An old map that is cleared keeps each of its later tables from being collected young.
      [myPlaces, theirPlaces] = [new Map(), new Map()];
    }
    if (ahead > 0 || Math.abs(stayedNs(actual) - stayedNs(expected)) >= TIME_STEP_NS) departures++;
    met({ expected, actual, departures });
    mine.pass(myPlace + 1);
    theirs.pass(theirPlace + 1);
    [ahead, lastSum, apart] = [-1, expected.sum, undefined];
  }
  return latest && await partedBy(latest);
}
