// Puts a page's script, style and data into one HTML file.

import { createHash } from "node:crypto";
import { readRange, release, type Source } from "../basics/source.ts";
import { loadPageAssets, type PageName } from "./page_assets.ts";

/** HTML in parts, which can be read once. Its files can come to hundreds of megabytes. */
export type Page = AsyncIterable<Uint8Array>;

/** A multiple of 3, so that no part but the last is padded. */
const PART_BYTES = 3 << 16;

/** In a page's data, it becomes a string of base64. It is read only as the page is written. */
export class PageFile {
  constructor(readonly source: Source) {}

  get characters(): number {
    return Math.ceil(this.source.size / 3) * 4;
  }
}

/** One file of HTML that can load nothing. Only the game's page may call its own server. */
export async function assemblePage(page: PageName, data: unknown): Promise<Page> {
  const assets = await loadPageAssets(page);
  // A parser turns CRLF into LF before it checks a hash, and a checkout may have either.
  const [script, style] = [assets.script, assets.style].map((text) => text.replace(/\r\n?/g, "\n"));
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)} 'wasm-unsafe-eval'`,
    `style-src ${hashSource(style)}`,
    ...page === "play" ? ["connect-src 'self'"] : [],
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const head = `<!doctype html>
<html lang="en-GB">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spiglass</title>
<style>${style}</style>
<div id="root"><p class="empty">Loading. This page needs JavaScript and a current browser.</p></div>
<script type="application/json" id="data">`;
  const tail = `</script>
<script type="module">${script}</script>
</html>
`;
  const files: Source[] = [];
  const gap = crypto.randomUUID();
  const json = JSON.stringify(data, (_, value) => {
    if (!(value instanceof PageFile)) return value;
    files.push(value.source);
    return gap;
  });
  return withFiles((head + json.replaceAll("<", "\\u003c") + tail).split(gap), files);
}

/** Each file goes after the text of the same number. */
async function* withFiles(texts: readonly string[], files: readonly Source[]): Page {
  const encoder = new TextEncoder();
  for (const [nth, text] of texts.entries()) {
    yield encoder.encode(text);
    for (let start = 0; start < files[nth]?.size; start += PART_BYTES) {
      const bytes = await readRange(files[nth], start, start + PART_BYTES);
      yield encoder.encode(bytes.toBase64());
      release(bytes);
    }
  }
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
