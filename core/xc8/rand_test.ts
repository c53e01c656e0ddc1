import assert from "assert";
import { Rand } from "./rand.ts";

function results(count, seed, library) {
  const rand = new Rand({ spend() {} }, seed, library);
  return Array.from({ length: count }, () => rand.next());
}

Deno.test("rand at power-on gives XC8's sequences", () => {
  assert.deepEqual(results(10), [0, 9802, 10002, 8229, 26974, 5259, 7483, 27959, 2392, 23000]);
  assert.deepEqual(
    results(10, undefined, "c90"),
    [16838, 5758, 10113, 17515, 31051, 5627, 23010, 7419, 16212, 4086],
  );
});

Deno.test("a seeded rand agrees with exact arithmetic over a long run", () => {
  for (
    const [library, start, multiplier, increment, shift] of [
      ["c99", 49999n, 0x4C957F2Dn, 1n, 17n],
      ["c90", 50000n, 0x41C64E6Dn, 12345n, 16n],
    ]
  ) {
    let state = start;
    const expected = Array.from({ length: 2000 }, () => {
      state = (state * multiplier + increment) % 2n ** 32n;
      return Number((state >> shift) % 32768n);
    });
    assert.deepEqual(results(2000, 50000, library), expected);
  }
});

Deno.test("srand takes 16 bits", () => {
  assert.deepEqual(results(5, 65536 + 7), results(5, 7));
});
