// Finds pictures that both sides draw, but that a person would see on only one.

import { formatDuration } from "../../basics/units.ts";
import { Player } from "../player.ts";
import { aloneTimesCpu } from "../run.ts";
import { NOTICED_NS, REFRESH_NS } from "../visibility.ts";
import type { Alignment } from "./alignment.ts";
import type { Match, Row } from "./rows.ts";
import { isFrame, shownNs } from "./showings.ts";

/** A delay may shrink this much, or to one refresh, and still be a shorter delay. */
const MAX_SHRINKING = 50;

type SideName = "expected" | "actual";

/** The same alignment, with such a picture as removed or added. */
export async function withoutFleeting(alignment: Alignment): Promise<Alignment> {
  const { expected: { run: expected }, actual: { run: actual } } = alignment;
  if ([expected, actual].some(({ totals }) => totals.timing === "absent")) return alignment;
  const isHurried = (match: Match, before: Match, after: Match): boolean => {
    const [wasNs, isNs] = [shownNs(match.expected), shownNs(match.actual)];
    if (
      !isFrame(match.expected) || match.expected.doubt || isNs >= Math.min(REFRESH_NS, wasNs / 4)
    ) return false;
    const newWaitNs = Math.max(newWaitBetween(before, match), newWaitBetween(match, after));
    const pausesElsewhere = wasNs >= REFRESH_NS / 4 && newWaitNs >= wasNs / 2;
    return !aloneTimesCpu(expected, actual) &&
      (pausesElsewhere || (wasNs >= NOTICED_NS && isNs < wasNs / MAX_SHRINKING));
  };
  const lingers = ({ expected: mine, actual: theirs }: Match): boolean =>
    !isFrame(mine) && shownNs(theirs) >= REFRESH_NS && shownNs(mine) < shownNs(theirs) / 4 &&
    !aloneTimesCpu(actual, expected);
  const hurried = await withOwnContent(alignment, "expected", isHurried);
  const lingering = await withOwnContent(alignment, "actual", lingers);
  if (hurried.size + lingering.size === 0) return alignment;
  const rows = alignment.rows.map((row): Row => {
    const { status, match, match: { expected: mine, actual: theirs } } = row;
    if (status !== "kept") return row;
    if (hurried.has(match)) {
      const reason = `It went by without a pause, and the golden shows it for ${
        formatDuration(shownNs(mine))
      }.`;
      return {
        status: "removed",
        expected: mine,
        actualBytes: match.actualAt.bytes,
        match,
        reason,
      };
    }
    if (!lingering.has(match)) return row;
    const reason = `It stays for ${
      formatDuration(shownNs(theirs))
    }, and the golden only passes through it while drawing.`;
    return { status: "added", actual: theirs, match, reason };
  });
  return { ...alignment, rows };
}

/** How much longer the run's bus rests on the way from one picture to the next. */
function newWaitBetween(from: Match, to: Match): number {
  const [wasNs, isNs] = (["expected", "actual"] as const).map((side) => {
    const [{ lastSeen }, { firstSeen }] = [from[side], to[side]];
    return firstSeen.timeNs - lastSeen.resumedNs - (firstSeen.workNs - lastSeen.workNs);
  });
  return isNs - wasNs;
}

/** The suspects that have a pixel which neither the match before nor the one after has. */
async function withOwnContent(
  alignment: Alignment,
  side: SideName,
  isSuspect: (match: Match, before: Match, after: Match) => boolean,
): Promise<Set<Match>> {
  const { matches, [side]: { run: { playback, keptBits } } } = alignment;
  const suspects = matches.flatMap((match, nth) =>
    nth > 0 && matches[nth + 1]?.since === "nothing" &&
      isSuspect(match, matches[nth - 1], matches[nth + 1])
      ? [nth]
      : []
  );
  const found = new Set<Match>();
  if (suspects.length === 0) return found;
  await using player = new Player(playback);
  const { pixels } = player.decoder.glass;
  const pictures = [0, 1, 2].map(() => new Int32Array(pixels.length));
  let next = 0;
  for (const nth of suspects) {
    for (next = Math.max(next, nth - 1); next <= nth + 1; next++) {
      await player.playTo(matches[next][side].ended.bytes);
      pictures[next % 3].set(pixels);
    }
    const [before, own, after] = [nth - 1, nth, nth + 1].map((near) => pictures[near % 3]);
    for (let index = 0; index < own.length; index++) {
      const kept = keptBits?.[index] ?? -1;
      if ((own[index] ^ before[index]) & kept && (own[index] ^ after[index]) & kept) {
        found.add(matches[nth]);
        break;
      }
    }
  }
  return found;
}
