import assert from "assert";
import * as fc from "fast-check";
import { Matcher, NO_PICTURE } from "./matcher.ts";

/** Every step that some way through the golden can be at after all the showings. */
function search(steps, isFreeAtStart, showings, at = -1) {
  if (showings.length === 0) return [at];
  const [{ picture, isHeld, isMarked, isOptional }, ...rest] = showings;
  const fits = at < 0
    ? isFreeAtStart || isOptional
    : steps[at].isFreeAfter || steps[at].picture === picture;
  const next = steps[at + 1];
  return [
    ...fits || !(isHeld || isMarked) ? search(steps, isFreeAtStart, rest, at) : [],
    ...next?.picture === picture && (isHeld || !next.mustHold)
      ? search(steps, isFreeAtStart, rest, at + 1)
      : [],
  ];
}

const seldom = fc.integer({ min: 0, max: 4 }).map((value) => value === 0);

Deno.test("the matcher reaches just as far as an exhaustive search", () => {
  const steps = fc.array(fc.record({ picture: fc.nat(2), mustHold: seldom, isFreeAfter: seldom }), {
    maxLength: 7,
  });
  const showing = fc.record({
    picture: fc.integer({ min: NO_PICTURE, max: 2 }),
    isHeld: seldom,
    isMarked: seldom,
    isOptional: seldom,
  });
  const property = fc.property(
    steps,
    seldom,
    fc.array(showing, { maxLength: 12 }),
    (steps, isFree, showings) => {
      const matcher = new Matcher(steps, isFree);
      const reached = showings.every((one) => matcher.take(one))
        ? matcher.furthest.step
        : -Infinity;
      assert.equal(reached, Math.max(...search(steps, isFree, showings)));
    },
  );
  fc.assert(property, { seed: 3, numRuns: 20_000 });
});
