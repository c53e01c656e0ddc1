// The loopback server behind `view` and `play`.

import { timingSafeEqual } from "node:crypto";
import { InputError, messageOf } from "../basics/errors.ts";
import { joinBytes } from "../basics/source.ts";

const LOOPBACK = "127.0.0.1";
const MAX_BODY_BYTES = 1 << 16;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** What the page may ask for, by name. Each takes JSON and gives JSON, or throws `InputError`. */
export type Actions = Readonly<Record<string, (body: unknown) => unknown>>;

export interface PageServer extends AsyncDisposable {
  /** Its path is a secret of this run, without which nothing is answered. */
  readonly url: string;
}

/** Serves one page on loopback, and answers nobody else. Port 0 takes any that is free. */
export function servePage(
  html: Uint8Array<ArrayBuffer>,
  port: number,
  actions: Actions = {},
): PageServer {
  const token = crypto.getRandomValues(new Uint8Array(16)).toHex();
  const server = listen(port, (request) => answer(request, home, html, actions));
  const home: URL = new URL(`http://${LOOPBACK}:${server.addr.port}/${token}/`);
  return { url: home.href, [Symbol.asyncDispose]: () => server.shutdown() };
}

function listen(port: number, handler: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: LOOPBACK, port, onListen(): void {} }, handler);
  } catch (error) {
    const cause = error instanceof Deno.errors.AddrInUse ? "it is in use" : messageOf(error);
    throw new InputError(`port ${port}`, cause, "Choose another, or leave --port out.");
  }
}

async function answer(
  request: Request,
  home: URL,
  html: Uint8Array<ArrayBuffer>,
  actions: Actions,
): Promise<Response> {
  if (!isOwnPage(request, home)) return refusal(403, "Use the address that spiglass printed.");
  const name = new URL(request.url).pathname.slice(home.pathname.length);
  if (request.method === "GET" && name === "") {
    const headers = { ...HEADERS, "content-type": "text/html; charset=utf-8" };
    return new Response(html, { headers });
  }
  if (request.method !== "POST" || !Object.hasOwn(actions, name)) {
    return refusal(404, "There is no such page.");
  }
  try {
    return Response.json(await actions[name](await readJson(request)), { headers: HEADERS });
  } catch (error) {
    return refusal(error instanceof InputError ? 400 : 500, messageOf(error));
  }
}

/** Host stops DNS rebinding, Origin stops other pages, and the token stops other local users. */
function isOwnPage({ headers, method, url }: Request, home: URL): boolean {
  if (headers.get("host") !== home.host) return false;
  const origin = headers.get("origin");
  if (origin === null ? method !== "GET" : origin !== home.origin) return false;
  const [given, wanted] = [new URL(url).pathname.slice(0, home.pathname.length), home.pathname]
    .map((path) => new TextEncoder().encode(path));
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

async function readJson({ body }: Request): Promise<unknown> {
  const refuse = (cause: string): InputError =>
    new InputError("the request", cause, "Reload the page.");
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of body ?? []) {
    if ((size += part.length) > MAX_BODY_BYTES) throw refuse(`it is over ${MAX_BODY_BYTES} bytes`);
    parts.push(part);
  }
  try {
    return JSON.parse(new TextDecoder().decode(joinBytes(parts)));
  } catch {
    throw refuse("it is not JSON");
  }
}

function refusal(status: number, error: string): Response {
  return Response.json({ error }, { status, headers: HEADERS });
}
