import assert from "assert";
import { collectBytes, memorySource } from "../basics/source.ts";
import { assemblePage, PageFile } from "./page.ts";

Deno.test("a page holds files of any length in base64, and its text stays text", async () => {
  const files = [0, 1, 196_607, 196_608, 196_609, 500_000]
    .map((length) => Uint8Array.from({ length }, (_, at) => at * at >> 3));
  const name = "</script><!--";
  const data = { name, files: files.map((bytes) => new PageFile(memorySource(name, bytes))) };
  const html = new TextDecoder().decode(await collectBytes(await assemblePage("viewer", data)));
  const held = JSON.parse(html.match(/id="data">(.*?)<\/script>/)[1]);
  assert.deepEqual(held, { name, files: files.map((bytes) => bytes.toBase64()) });
  assert.deepEqual(
    data.files.map((file) => file.characters),
    held.files.map((text) => text.length),
  );
});
