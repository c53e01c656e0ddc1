import assert from "assert";
import { BatchBuilder } from "../bus/batch.ts";
import { Spool } from "./spool.ts";

const BATCHES = 200;
const bytesOf = (nth) => new Uint8Array(50_000).map((_, at) => nth + at * at);
const ALL = Buffer.concat(Array.from({ length: BATCHES }, (_, nth) => bytesOf(nth)));

function newSpool() {
  const builder = new BatchBuilder();
  let nth = 0;
  return new Spool((take) => {
    builder.repeatData(bytesOf(nth), 1, nth, ++nth);
    take(builder.take(true));
    return Promise.resolve(nth < BATCHES);
  });
}

const joined = (batches) => Buffer.concat(batches.map(({ bytes }) => bytes));

Deno.test("a reader keeps its batches whole after the spool has moved them to its file", async () => {
  using spool = newSpool();
  assert(joined(await Array.fromAsync(spool.batches())).equals(ALL));
  assert(joined(await Array.fromAsync(spool.batches())).equals(ALL));
});

Deno.test("traffic that nobody read as it came can be read from the file", async () => {
  using spool = newSpool();
  while (await spool.pull());
  const lent = await Array.fromAsync(spool.batches(true), ({ bytes }) => bytes.slice());
  assert(Buffer.concat(lent).equals(ALL));
});
