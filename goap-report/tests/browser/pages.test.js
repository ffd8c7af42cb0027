// Opens reports in Chromium, and gives graphs to the real Mermaid and Graphviz.
// GOAP names the command to test, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { instance } from "@viz-js/viz";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const command = process.env.GOAP ?? here("../../../target/debug/goap");
const goap = (args, input) => execFileSync(command, args, { encoding: "utf8", input });
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

const folder = mkdtempSync(join(tmpdir(), "goap-"));
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const NAMES = [
  '<img src=x onerror="document.title=1">',
  '"]-->n0 \\N &lt; #35; %%{init}',
  "`**bold**` _a_ $$x$$ fa:fa-car",
  "direction LR",
  "1) go(to_a, b)",
];

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** A chain of actions with awkward names, each of which sets a fact of the same name. */
const awkward = saved(
  "awkward.json",
  JSON.stringify({
    state: Object.fromEntries(NAMES.map((name) => [name, false])),
    goal: { [NAMES.at(-1)]: true },
    actions: NAMES.map((name, at) => ({
      name,
      pre: at ? { [NAMES[at - 1]]: true } : {},
      effects: { [name]: true },
    })),
  }),
);

/** Opens the page that the command writes, which must neither fetch nor complain. */
async function open(args) {
  const [path, page, noise] = [join(folder, "out.html"), await browser.newPage(), []];
  goap([...args, path]);
  page.on("console", (message) => noise.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || noise.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  assert.deepEqual(noise, []);
  return page;
}

const simulated = (file) => open(["simulate", file, "--runs=3", "--episodes=40", "--report"]);

test("curves can be picked, and a mark leads to its explanation", async () => {
  const page = await simulated(here("../../../examples/warehouse.toml"));
  assert.equal(await page.locator("#curves .series:visible").count(), 4);
  for (const box of await page.locator("#curves input").all()) await box.check();
  assert.equal(await page.locator("#curves .series:visible").count(), 9);
  await page.locator(".badge").nth(1).click();
  assert.equal(await page.locator(":target .count").innerText(), "2");
  assert.match(await page.locator(":target").innerText(), /because/);
});

test("the page fits a phone", async () => {
  const page = await simulated(awkward);
  await page.setViewportSize({ width: 375, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("names stay text in both kinds of page", async () => {
  const requests = [{ op: "start" }, ...NAMES.map(() => ({ op: "observe", outcome: "success" }))];
  const replies = goap(["serve", awkward], requests.map((it) => JSON.stringify(it)).join("\n"));
  for (const page of [await simulated(awkward), await open(["report", saved("log", replies)])]) {
    assert.equal(await page.locator("img, script").count(), 0);
    for (const place of ["#plans text", "#rates h3", "#episode code"]) {
      const texts = await page.locator(place).allTextContents();
      for (const name of NAMES) assert.ok(texts.includes(name), `${name} in ${place}`);
    }
  }
});

test("names stay text in SVG, Graphviz and Mermaid", async () => {
  const page = await browser.newPage();
  await page.addScriptTag({ path: here("node_modules/mermaid/dist/mermaid.min.js") });
  const graphviz = await instance();
  const unwrapped = (text) => text.replaceAll(" ", "");
  const renderers = {
    svg: (text) => text,
    dot: (text) => graphviz.renderString(text, { format: "svg" }),
    mermaid: (text) => page.evaluate(async (it) => (await mermaid.render("m", it)).svg, text),
  };
  for (const [format, render] of Object.entries(renderers)) {
    for (const [flags, labels] of [[[], NAMES], [["--plan"], NAMES.slice(0, -1)]]) {
      const svg = await render(goap(["graph", awkward, "--format", format, ...flags]));
      await page.evaluate((it) => (document.body.innerHTML = it), svg);
      const text = unwrapped((await page.locator("text, p").allTextContents()).join());
      for (const name of labels) assert.ok(text.includes(unwrapped(name)), `${name} in ${format}`);
    }
  }
});
