import { closest, distance } from "fastest-levenshtein";

const MOST_NAMES_LISTED = 24;

/** The remedy for a name that is not among `known`: the likely one, or else all of them. */
export function suggest(typed: string, known: readonly string[]): string {
  if (known.length === 0) return "There are none to choose from.";
  const lowered = known.map((name) => name.toLowerCase());
  const wanted = typed.slice(0, 100).toLowerCase();
  const nearest = closest(wanted, lowered);
  if (distance(wanted, nearest) <= Math.max(2, wanted.length / 3)) {
    return `Did you mean "${known[lowered.indexOf(nearest)]}"?`;
  }
  const more = known.length > MOST_NAMES_LISTED ? ", ..." : ".";
  return `Choose from ${known.slice(0, MOST_NAMES_LISTED).join(", ")}${more}`;
}
