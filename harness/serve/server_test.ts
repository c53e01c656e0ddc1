import assert from "assert";
import { request } from "node:http";
import { servePage } from "./server.ts";

const start = (calls = []) => servePage("<p>page", 0, { note: (body) => calls.push(body) });

/** Unlike `fetch`, this can state any Host. */
function send(url, { method = "GET", headers = {}, body = undefined } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { method, headers, agent: false }, async (response) => {
      const text = (await Array.fromAsync(response)).join("");
      resolve({ status: response.statusCode, text });
    }).on("error", reject).end(body);
  });
}

const post = (url, body, origin = new URL(url).origin) =>
  send(url, { method: "POST", headers: origin ? { origin } : {}, body });

Deno.test("the server answers its own page", async () => {
  const calls = [];
  await using server = start(calls);
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.deepEqual(await send(server.url), { status: 200, text: "<p>page" });
  assert.deepEqual(await post(`${server.url}note`, "[7]"), { status: 200, text: "1" });
  assert.deepEqual(calls, [[7]]);
});

Deno.test("it refuses another host, origin or token, and does nothing", async () => {
  const calls = [];
  await using server = start(calls);
  await using other = start();
  const { origin, port } = new URL(server.url);
  const action = `${server.url}note`;
  const refused = [
    await send(`${origin}/`),
    await send(origin + new URL(other.url).pathname),
    await post(`${origin}${new URL(other.url).pathname}note`, "1"),
    await send(server.url, { headers: { host: `elsewhere.test:${port}` } }),
    await send(server.url, { headers: { origin: "null" } }),
    await post(action, "1", new URL(other.url).origin),
    await post(action, "1", ""),
  ];
  assert.deepEqual(refused.map(({ status }) => status), refused.map(() => 403));
  assert.equal((await send(action)).status, 404);
  assert.equal((await post(`${server.url}constructor`, "1")).status, 404);
  assert.deepEqual(calls, []);
});

Deno.test("it refuses a body that is too long or is not JSON", async () => {
  const calls = [];
  await using server = start(calls);
  const action = `${server.url}note`;
  assert.match((await post(action, JSON.stringify("x".repeat(66_000)))).text, /over 65536 bytes/);
  assert.match((await post(action, "{")).text, /not JSON/);
  assert.deepEqual(calls, []);
});

Deno.test("a port that is taken is named", async () => {
  await using server = start();
  const port = Number(new URL(server.url).port);
  assert.throws(() => servePage("", port), new RegExp(`port ${port}: it is in use`));
});
