// Puts a page's script, style and data into one HTML file.

import { createHash } from "node:crypto";
import { collectBytes, release } from "../basics/source.ts";
import { fileSource } from "../host/file_source.ts";
import { loadPageAssets, type PageName } from "./page_assets.ts";

/** HTML in parts, since joining them would copy the data, which can be hundreds of megabytes. */
export type Page = readonly string[];

const MIN_FILE_CHARACTERS = 1024;
const NOT_BASE64 = /[^\w+/=]/;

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
  return [head, ...jsonParts(data), tail];
}

/** JSON that cannot end its script element. Each file's base64 is a part as it is, with no copy. */
function jsonParts(data: unknown): string[] {
  const files: string[] = [];
  const gap = crypto.randomUUID();
  const json = JSON.stringify(data, (_, value) => {
    if (typeof value !== "string" || value.length < MIN_FILE_CHARACTERS) return value;
    if (NOT_BASE64.test(value)) return value;
    files.push(value);
    return gap;
  });
  return json.replaceAll("<", "\\u003c").split(gap).flatMap((
    text,
    nth,
  ) => [text, files[nth] ?? ""]);
}

/** A file as a page's data holds it. */
export async function base64OfFile(path: string): Promise<string> {
  const bytes = await collectBytes(fileSource(path).stream());
  const text = bytes.toBase64();
  release(bytes);
  return text;
}

function hashSource(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
