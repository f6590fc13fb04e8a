// Heft's pages in a real browser with no network. `cargo xtask test page` runs it, and sets these variables.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { CHROMIUM, HEFT, HEFT_PAGES, HEFT_THREE_JS } = process.env;
const NAME = `</script><img src=x onerror="window.hacked=1"><!-- &amp; 椅子`;
const THREE = fileURLToPath(new URL("../../node_modules/three/", import.meta.url));
const [WIDTH, HEIGHT] = [1000, 600];

execFileSync(HEFT_PAGES, [NAME]);
execFileSync(HEFT, ["view", "crowd.heft", "--output", "crowd.html"]);
execFileSync(HEFT, ["view", "overload.heft", "--output", "overload.html"]);
execFileSync(HEFT, ["demo", "--view", "demo.html"]);
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
after(() => browser.close());

/** Runs in the page. A multi-draw counts as all its draws, which is what most drivers make of it. */
function countDraws() {
  const gl = WebGL2RenderingContext.prototype, { getExtension } = gl;
  const count = (owner, name, draws) => {
    const draw = owner[name];
    owner[name] = function (...values) {
      window.draws += draws(values);
      return draw.apply(this, values);
    };
  };
  window.draws = 0;
  for (const name of ["drawArrays", "drawElements", "drawElementsInstanced"]) count(gl, name, () => 1);
  gl.getExtension = function (name) {
    const extension = getExtension.call(this, name);
    if (extension && name === "WEBGL_multi_draw") count(extension, "multiDrawElementsWEBGL", (values) => values.at(-1));
    return extension;
  };
}

/** Opens a page for one test, which fails on any error, and on any request that the build should not need. */
async function open(context, file, device = {}) {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT }, offline: true, ...device });
  const problems = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.route(/^https?:/, (route) => {
    const address = route.request().url(), [, file] = /\/three@[\d.]+\/(.*)$/.exec(address) ?? [];
    if (HEFT_THREE_JS || !file) problems.push(`fetched ${address}`);
    return route.fulfill({ path: THREE + file, headers: { "access-control-allow-origin": "*" } });
  });
  context.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.addInitScript(countDraws);
  await page.goto(pathToFileURL(file).href);
  await page.waitForFunction(() => window.draws > 0);
  return page;
}

test("a click shows a body's details, and its name stays text", async (context) => {
  const page = await open(context, "named.html");
  await page.mouse.click(WIDTH / 2, HEIGHT / 2);
  const [name, shape, , place] = (await page.textContent("#details")).split("\n");
  assert.deepEqual([name, shape, place], [NAME, "box, 1.00 × 1.00 × 1.00 m", "at <3, 0, 7>"]);
  assert.equal(await page.title(), NAME);
  assert.deepEqual(await page.evaluate(() => [window.hacked, document.images.length]), [undefined, 0]);
  assert.ok(await page.isHidden("#timeline"));
  await page.mouse.click(WIDTH / 2, HEIGHT - 10);
  assert.ok(await page.isHidden("#details"));
});

test("the navigation mesh and the paths are drawn, and the legend hides them", async (context) => {
  const page = await open(context, "path.html"), canvas = { clip: { x: 400, y: 200, width: 200, height: 200 } };
  assert.match(await page.textContent("#legend"), /navigation mesh: \d+ polygons.*paths: 1/);
  const [before, draws] = [await page.screenshot(canvas), await page.evaluate(() => window.draws)];
  await page.getByText("navigation mesh").click();
  await page.waitForFunction((draws) => window.draws > draws, draws);
  assert.notDeepEqual(await page.screenshot(canvas), before);
});

test("the timeline seeks, and plays to the end", async (context) => {
  const page = await open(context, "demo.html");
  const last = Number(await page.getAttribute("#frame", "max")), canvas = { clip: { x: 400, y: 200, width: 200, height: 200 } };
  const before = await page.screenshot(canvas);
  assert.doesNotMatch(await page.textContent("#legend"), /asleep/);
  await page.fill("#frame", String(last - 2));
  assert.match(await page.textContent("#legend"), /asleep: \d+/);
  assert.match(await page.textContent("#summary"), /, [1-9]\d* contact points/);
  assert.ok(!before.equals(await page.screenshot(canvas)), "the picture did not change");
  await page.click("#play");
  await page.waitForFunction((last) => frame.value == last && play.textContent === "Play", last);
  await page.selectOption("#mode", "cost");
  await page.click("#worst");
  const [, costliest] = /or more units of work a tick: (\d+)/.exec(await page.textContent("#legend button"));
  assert.ok(costliest < 334 / 10, `${costliest} of the 334 bodies share the top colour`);
  for (const entry of [/land: 1/, /contacts/]) assert.match(await page.textContent("#legend"), entry);
});

test("20,000 prims take a few draws", async (context) => {
  const page = await open(context, "crowd.html");
  assert.match(await page.textContent("#summary"), /^20000 bodies/);
  const draws = await page.evaluate(() => window.draws);
  assert.ok(draws <= 8, `${draws} draws`);
});

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** The middle of the picture, once it has stopped changing. */
async function picture(page) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const take = () => page.screenshot({ clip: { x: x + width / 2 - 100, y: y + height / 2 - 100, width: 200, height: 200 } });
  for (let last = await take(); ; ) {
    await page.waitForTimeout(300);
    const next = await take();
    if (next.equals(last)) return next;
    last = next;
  }
}

/** The name of what a click in the middle finds. */
async function nameInTheMiddle(page) {
  await picture(page);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#details"));
  await page.locator("canvas").click();
  return (await page.isHidden("#details")) ? undefined : (await page.textContent("#details")).split("\n")[0];
}

test("the chart and the rankings lead to the cause of an overload, through what hides it", async (context) => {
  const page = await open(context, "overload.html");
  await page.click("#worst");
  assert.ok((await page.inputValue("#frame")) >= 10, "the heap comes in frame 10");
  assert.deepEqual(await page.locator("#owners span").allTextContents(), ["The heap's owner", "The ball's owner"]);
  const works = (await page.locator("#objects button").evaluateAll((rows) => rows.map((row) => row.lastChild.data))).map((text) => Number(text.replaceAll(",", "")));
  assert.ok(works.length === 8 && works.every((work, rank) => rank === 0 || work <= works[rank - 1]), `${works}`);
  await page.locator("#objects button").first().click();
  assert.match(await page.textContent("#details"), /owner: The heap's owner/);
  assert.match(await page.textContent("#legend"), /throttled: \d+.*sensor: 1.*selected/);
  const solid = await picture(page);
  await page.check("#xray");
  assert.ok(!solid.equals(await picture(page)), "nothing is seen through");

  await page.fill("#search", "beach");
  await page.keyboard.press("Enter");
  assert.equal(await nameInTheMiddle(page), "Beach ball");
  await page.fill("#search", "barn");
  await page.keyboard.press("Enter");
  assert.equal(await nameInTheMiddle(page), "Barn");
  await page.click("#hide");
  assert.notEqual(await nameInTheMiddle(page), "Barn");
  await page.click("#reveal");
  assert.equal(await nameInTheMiddle(page), "Barn");
  await page.click("#legend >> text=sensor");
  assert.notEqual(await nameInTheMiddle(page), "Barn");
  await page.locator("#chart").click({ position: { x: 2, y: 5 } });
  assert.equal(await page.inputValue("#frame"), "0");
});

test("a gentle swipe zooms a little, and the view can be reset", async (context) => {
  const page = await open(context, "named.html"), start = await picture(page);
  await page.mouse.move(WIDTH / 2, HEIGHT / 2);
  for (let event = 0; event < 40; event++) await page.mouse.wheel(0, 4);
  assert.ok(!start.equals(await picture(page)), "it did not zoom");
  // The cube began about 60 pixels wide.
  await page.mouse.click(WIDTH / 2 + 18, HEIGHT / 2);
  assert.ok(await page.isVisible("#details"));
  await page.keyboard.press("Escape");
  await page.click("#reset");
  assert.ok(start.equals(await picture(page)), "the view is another");
});

test("on a phone all of the timeline shows, nothing covers anything, and two fingers zoom and pan", async (context) => {
  const page = await open(context, "overload.html", PHONE);
  await page.tap("#worst");
  await page.locator("#objects button").first().tap();
  const boxes = await Promise.all(["canvas", "#timeline", "#details", "#controls"].map((part) => page.locator(part).boundingBox()));
  boxes.forEach(({ x, y, width }, rank) => assert.ok(x >= 0 && x + width <= 360 && (rank === 0 || y >= boxes[rank - 1].y + boxes[rank - 1].height - 1), JSON.stringify(boxes)));
  for (const part of ["#play", "#frame", "#worst", "#details"]) {
    const { x, y, width, height } = await page.locator(part).boundingBox();
    assert.ok(width > 30 && x + width <= 360 && y + height <= 640, `${part} is off the screen`);
  }
  const touch = await page.context().newCDPSession(page);
  for (const ends of [[100, 260], [190, 230]]) {
    const before = await picture(page), fingers = (xs) => xs.map((x, id) => ({ x, y: 150, id }));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers([160, 200]) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(ends) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert.ok(!before.equals(await picture(page)), `fingers that end at ${ends} did nothing`);
  }
});
