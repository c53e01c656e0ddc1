import { type Candidates, CONVINCING_SCORE, type Reading } from "./readings.ts";
import { lanesIn } from "./survey.ts";

/** A line that frames this many transfers is a chip select, and no backlight or power rail. */
const SURE_SELECTIONS = 3;

export function hasSureChipSelect({ cs, words }: Reading): boolean {
  return cs !== 0 && words.selections >= SURE_SELECTIONS;
}

function highest(readings: Reading[], measure: (reading: Reading) => number): Reading[] {
  const most = readings.reduce((best, reading) => Math.max(best, measure(reading)), -Infinity);
  return readings.filter((reading) => measure(reading) === most);
}

/** The readings under which the traffic is a display's commands. Several means a real doubt. */
export function chooseByCommands(readings: Reading[]): Reading[] {
  const convincing = readings.filter(({ score }) => score >= CONVINCING_SCORE)
    .sort((a, b) => b.score - a.score);
  const buses = Map.groupBy(convincing, ({ sck, mosi, dc }) => `${sck} ${mosi} ${dc}`);
  const best = convincing[0];
  // Part of the traffic can also read well with a wrong clock or MOSI, but not most of it.
  return [...buses.values()]
    .filter(([first]) =>
      first.score >= best.score / 2 || (first.dc !== best.dc && hasSureChipSelect(first))
    )
    .flatMap(chooseChipSelect);
}

/** Chooses among readings that differ in CS alone. */
function chooseChipSelect(readings: Reading[]): Reading[] {
  const best = highest(readings, ({ score }) => score);
  const sure = best.filter(hasSureChipSelect);
  // A frame marker is low around every transfer too, but it is no tighter than CS, and moves less.
  if (sure.length > 0) return tightest(sure);
  const selecting = best.filter(({ cs }) => cs !== 0);
  if (selecting.length === 0) {
    // No one line selects all the commands: there are two displays, or there is no CS.
    const partial = readings.filter(hasSureChipSelect);
    return partial.length > 1 ? partial : [...partial, ...best];
  }
  const [choice] = tightest(selecting);
  const [widest] = highest(best, ({ words }) => words.selectedEdges);
  const ignored = widest.words.selectedEdges - choice.words.selectedEdges;
  return ignored < choice.wordBits || restHasOwner(choice) ? [choice] : [choice, widest];
}

function tightest(readings: Reading[]): Reading[] {
  const fewest = highest(readings, ({ words }) => -words.selectedEdges);
  return highest(fewest, ({ words }) => words.selections).slice(0, 1);
}

/** Whether another line selects most of the traffic that this reading ignores, and no other. */
function restHasOwner({ excerpt, words, cs, csActive, sck, mosi, dc }: Reading): boolean {
  const levels = excerpt.levels.subarray(0, excerpt.count);
  const isOurs = (level: number): boolean => (level & cs) === csActive;
  const idle = levels.reduce((high, level) => isOurs(level) ? high & level : high, -1);
  return lanesIn(idle & ~(cs | sck | mosi | dc)).some((lane) =>
    2 * levels.filter((level) => !(level >>> lane & 1)).length > levels.length - words.selectedEdges
  );
}

/** For traffic with no known commands: the readings that have the shape of an SPI bus. */
export function chooseByShape(readings: Reading[], may: Candidates): Reading[] {
  const fit = ({ words }: Reading): number => words.cleanStops / (words.stops || 1);
  const isPlausible = (reading: Reading): boolean => {
    const { words, cs, dc, excerpt } = reading;
    const isFramed = words.cleanStops >= 2 && fit(reading) >= 0.6;
    const selectsAll = words.ends.length > 0 && words.selectedEdges >= 0.9 * excerpt.count;
    return (isFramed || (may.sck.isKnown && may.mosi.isKnown)) &&
      (cs === 0 || may.cs.isKnown || isFramed || selectsAll) &&
      (dc === 0 || may.dc.isKnown || words.dcMoves >= 4 + 2 * words.dcMovesInside);
  };
  const isThreeWire = (reading: Reading): boolean =>
    reading.wordBits === 9 && reading.words.cleanStops >= 3 && fit(reading) >= 0.8 &&
    !readings.some((other) =>
      other.wordBits === 8 && other.sck === reading.sck && other.cs === reading.cs &&
      fit(other) >= 0.5
    );
  const hasChoiceOfWords = readings.some(({ wordBits }) => wordBits === 8);
  const plausible = readings.filter((reading) =>
    isPlausible(reading) && (reading.wordBits === 8 || !hasChoiceOfWords || isThreeWire(reading))
  );
  const fullest = highest(
    plausible,
    ({ cs, dc, wordBits }) => (dc || wordBits === 9 ? 2 : 0) + (cs ? 1 : 0),
  );
  const alike = Map.groupBy(fullest, (r) => `${r.sck} ${r.mosi} ${r.dc} ${r.words.selectedEdges}`);
  return [...alike.values()].flatMap(tightest);
}
