import assert from "assert";
import { pathToFileURL } from "node:url";
import { BLUE, CLEARED, dot, fill, GREEN, RED, window } from "../testing/logs.ts";
import { TestProject } from "../testing/project.ts";
import {
  browserTest,
  colourOn,
  pointAt,
  startServing,
  until,
  untilFrame,
} from "./testing/browser.ts";
import { AVR_GCC, buildCounter } from "./testing/firmware.ts";

const MARKUP = "</script><img src=x><!--";

/** Frame N has a red bar N + 1 pixels long. Frame 5 also draws twice at 100,200, and at 0,50. */
const LOG = CLEARED + Array.from({ length: 40 }, (_, frame) => {
  const more = `${fill(90, 190, 20, 20, GREEN)}${dot(100, 200, BLUE)}` +
    `${window(0, 50, 1, 1)}cmd 2C\ndata ${RED} x2\n`;
  return `${fill(0, 0, frame + 1, 8, RED)}${frame === 5 ? more : ""}frame ${MARKUP}\n`;
}).join("");

Deno.test("view refuses to overwrite its input, and an ending that is not HTML", async () => {
  using project = new TestProject();
  project.write("log.html", LOG);
  assert.match((await project.run("view log.html -o log.html")).text, /overwrite its own input/);
  assert.match((await project.run("view log.html -o out.png")).text, /End it with \.html/);
  assert.equal(project.read("log.html"), LOG);
});

browserTest("the viewer's file scrubs, steps and tells a pixel's history", async (tab) => {
  const { page, errors } = tab;
  using project = new TestProject();
  project.write("a&amp;b.spi", LOG);
  assert.equal((await project.run("view a&amp;b.spi -o out.html")).code, 0);
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(project.path("out.html")).href);
  await untilFrame(page, 0);
  assert.equal(await page.locator("h1").textContent(), "a&amp;b.spi");
  assert.equal(await page.locator(".chip").textContent(), MARKUP);

  const { x, y, width } = await page.getByRole("slider", { name: "Timeline" }).boundingBox();
  await page.mouse.move(x + 2, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width * 20.5 / 40, y + 30, { steps: 6 });
  await page.mouse.up();
  await untilFrame(page, 20);
  assert.equal(await colourOn(page, "Screen", 20, 3), "ff0000ff");
  assert.equal(await colourOn(page, "Screen", 21, 3), "000000ff");
  await page.keyboard.press("Shift+ArrowLeft");
  await untilFrame(page, 10);

  await pointAt(page, "Screen", 100, 200);
  await until(page, ".probe", /100,200\s*#0000ff/);
  await page.mouse.down();
  await page.mouse.up();
  await until(page, "[role=status]", "3 writes");
  await page.getByRole("button", { name: /#000000 → #00ff00/ }).click();
  await until(page, ".probe", "window 20x20 at 90,190");
  assert.equal(await colourOn(page, "Screen", 100, 200), "00ff00ff");

  await page.waitForURL(/frame=5.*command=27/);
  await page.reload();
  await until(page, ".probe", /100,200\s*#00ff00.*window 20x20/);
  await page.keyboard.press("1");
  await page.keyboard.press("ArrowDown");
  await until(page, "[aria-current=true]", /#28\s*CASET\s*columns 100\.\.100/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("o");
  await until(page, ".legend > span", /^2 overdrawn/);

  await page.keyboard.press("End");
  await page.getByRole("tab", { name: /Findings/ }).click();
  await page.getByRole("link", { name: /frame 5, RAMWR #33/ }).click();
  await until(page, ".probe", "window 0,50");
  await until(page, ".followed [aria-current=true]", "#33");
  await page.goBack();
  await untilFrame(page, 39);
  await page.goForward();
  await untilFrame(page, 5);
  await page.getByRole("button", { name: "Play" }).click();
  await untilFrame(page, 39);

  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual([errors, requests.filter((url) => !url.includes("out.html"))], [[], []]);
  const blocked = await page.evaluate(() => fetch("data:,").then(() => false, () => true));
  assert(blocked, "the policy lets the page load something");
});

browserTest("the viewer's keys outlive the mouse, and its address follows", async (tab) => {
  const { page, errors } = tab;
  using project = new TestProject();
  project.copyCases("asteroids-long-game");
  await project.run("view traces/asteroids-long-game.trace -o out.html");
  const { labels } = JSON.parse(
    (await project.run("info traces/asteroids-long-game.trace --json")).stdout,
  );
  const { worstFrame } = labels.find(({ label }) => label === "play");
  await page.goto(`${pathToFileURL(project.path("out.html"))}#frame=600`);
  await page.locator(".bench").waitFor();
  await page.keyboard.press("ArrowRight");
  await untilFrame(page, 601);

  await page.keyboard.press("Shift+S");
  await untilFrame(page, worstFrame);
  const { x, width } = await page.locator(".playhead").boundingBox();
  await page.keyboard.press("Home");
  await page.mouse.click(
    x + width / 2,
    (await page.locator(".track").first().boundingBox()).y + 20,
  );
  await untilFrame(page, worstFrame);
  await page.mouse.wheel(0, -100);
  await page.keyboard.press("+");
  await page.waitForURL(/zoom=2,.*span=\d+,\d+/);

  // The frame may change before the press. From 700 on, each has a command at this height.
  await page.getByLabel("Frame", { exact: true }).click();
  await page.keyboard.type("700\n");
  await untilFrame(page, 700);
  await page.getByRole("button", { name: "Next frame" }).click();
  await page.keyboard.press(" ");
  await page.waitForURL(({ hash }) => hash.match(/frame=(\d+)/)[1] > 705);
  await page.locator(".command").nth(6).click({ force: true, delay: 100 });
  await page.waitForURL(/command=/);
  await page.getByRole("button", { name: "Play" }).waitFor();

  await page.getByLabel("Frame", { exact: true }).click();
  await page.keyboard.type("20\n");
  await page.keyboard.press("ArrowRight");
  await untilFrame(page, 21);
  await page.getByLabel("Speed").click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  await untilFrame(page, 22);
  assert.equal(await page.getByLabel("Speed").inputValue(), "1");
  assert.deepEqual(errors, []);
});

browserTest("a pixel's history outlives a scroll, in a frame of any size", async (tab) => {
  const { page, errors } = tab;
  using project = new TestProject();
  const dots = Array.from({ length: 4000 }, (_, nth) => dot(nth % 300, 400, RED)).join("");
  const scroll = "cmd 33\ndata 00 00 01 E0 00 00\ncmd 37\ndata 00 32\n";
  const squares = [GREEN, BLUE].map((colour) => `${fill(90, 190, 20, 20, colour)}frame\n`);
  project.write("log.spi", `${CLEARED}frame\n${squares.join("")}${scroll}${dots}frame\n`);
  await project.run("view log.spi -o out.html");
  const url = pathToFileURL(project.path("out.html"));
  await page.goto(`${url}#frame=3`);
  await untilFrame(page, 3);
  await pointAt(page, "Screen", 100, 150);
  await page.mouse.down();
  await page.mouse.up();
  await page.getByRole("button", { name: /→ #00ff00/ }).click();
  await untilFrame(page, 1);
  await until(page, ".tab .toolbar", /Pixel 100,200.*3 writes/);
  await until(page, ".row.write[aria-current=true]", /Frame 1.*#00ff00/);

  const later = await page.locator(".row.later").first().evaluate((row) => {
    const { color, opacity } = getComputedStyle(row);
    return { green: Number(color.match(/\d+/g)[1]), opacity };
  });
  // A grey of 118 on white has the contrast of 4.5 to 1 that text needs.
  assert(later.green <= 118 && later.opacity === "1");

  const last = Number((await page.locator(".followed .number").last().textContent()).slice(1));
  const write = last + 3 + 2 + 3 * 3332;
  await page.goto(`${url}#frame=3&command=${write}`);
  await until(page, "[aria-current=true]", `#${write}RAMWR`);
  for (let nth = 0; nth < 3; nth++) await page.keyboard.press("Shift+ArrowDown");
  await until(page, "[aria-current=true]", `#${write + 9}RAMWR`);

  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Input.dispatchKeyEvent", { type: "keyDown", key: "щ", code: "KeyO" });
  await page.locator(".legend").waitFor();
  assert.deepEqual(errors, []);
});

browserTest("the page has the frames that the command line chose", async ({ page }) => {
  using project = new TestProject();
  const dots = [1, 2, 3, 4, 5, 6].map((x) => `${dot(x, 0, RED)}wait 20ms\n`);
  project.write("quick.spi", CLEARED + dots.join(""));
  const { frames } = JSON.parse((await project.run("info quick.spi --json")).stdout);
  assert(frames >= 6);
  await project.run("view quick.spi -o out.html");
  await page.goto(pathToFileURL(project.path("out.html")).href);
  await untilFrame(page, 0);
  assert.equal(await page.locator(".total").textContent(), `of ${frames} frames`);
});

browserTest("view serves a case with its budgets", async ({ page, errors }) => {
  using project = new TestProject();
  project.copyCases("asteroids-short");
  await using server = await startServing(project.root, ["view", "asteroids-short"]);
  await page.goto(`${server.url}#frame=9999&command=x&pixel=9999,1`);
  await untilFrame(page, 42);
  await page.getByRole("slider", { name: "Timeline" }).hover();
  await until(page, ".tip", /of 74\.1ms.*of 5,310 B/);
  assert.deepEqual(errors, []);
});

browserTest("an image's commands show their calls, in a report too", async ({ page, errors }) => {
  using project = new TestProject();
  await buildCounter(project);
  project.write("steps.json", [{ when: "still", tap: "ok" }]);
  await project.run("record counter --image counter.elf --inputs steps.json");
  await project.run("view counter -o out.html");
  await page.goto(`${pathToFileURL(project.path("out.html"))}#frame=last`);
  await page.locator(".bench[aria-busy=false]").waitFor();
  await page.keyboard.press("Shift+ArrowDown");
  await until(page, ".call-stack", /from fill_rows counter\.c:15.*from main counter\.c:30/);

  await buildCounter(project, { colour: 0x07E0 });
  assert.equal((await project.run("verify")).code, 1);
  await page.goto(pathToFileURL(project.path(".spiglass/report.html")).href);
  await page.locator("summary", { hasText: "drawn by" }).click();
  await until(page, ".verdict pre", /\n *from fill_rows/);
  await page.getByRole("button", { name: /→ #00ff00/ }).click();
  await until(page, ".call-stack", /from main counter\.c:30/);
  assert.deepEqual(errors, []);
}, Boolean(AVR_GCC));
