// Heft's pages in a real browser with no network. `cargo xtask test page` runs it, and sets these variables.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const { CHROMIUM, HEFT, HEFT_PAGES, HEFT_THREE_JS } = process.env;
const NAME = `</script><img src=x onerror="window.hacked=1"><!-- &amp; 椅子`;
const THREE = fileURLToPath(new URL("../../node_modules/three/build/three.module.min.js", import.meta.url));
const [WIDTH, HEIGHT] = [1000, 600];

execFileSync(HEFT_PAGES, [NAME]);
execFileSync(HEFT, ["view", "crowd.heft", "--output", "crowd.html"]);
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
async function open(context, file) {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT }, offline: true });
  const problems = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.route(/^https?:/, (route) => {
    const address = route.request().url();
    if (HEFT_THREE_JS || !/\/three@[\d.]+\/build\/three\.module\.min\.js$/.test(address)) problems.push(`fetched ${address}`);
    return route.fulfill({ path: THREE, headers: { "access-control-allow-origin": "*" } });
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
  assert.match(await page.textContent("#legend"), /under 30/);
});

test("20,000 prims take a few draws", async (context) => {
  const page = await open(context, "crowd.html");
  assert.match(await page.textContent("#summary"), /^20000 bodies/);
  const draws = await page.evaluate(() => window.draws);
  assert.ok(draws <= 8, `${draws} draws`);
});
