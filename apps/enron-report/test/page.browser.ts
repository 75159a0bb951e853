// The page in a real Chromium. `.ci/run` runs this, and `npm test` does not.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { claims } from "../../../packages/cli/test/report/running.js";
import { enronWorkspace } from "./workspace.js";

const SCRIPT = "<script>alert(1)</script>";
const IMAGE = '"><img src=x onerror=alert(1)>';
const FORMULA = "=1+1";

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
afterAll(() => browser.close());
const workspace = enronWorkspace();

/** Writes a report and opens it. It must log nothing, fetch nothing and fit every width. */
async function open(...words: string[]): Promise<Page> {
  await workspace.output(words);
  const url = pathToFileURL(join(workspace.folder, "enron-report.html")).href;
  const page = await browser.newPage();
  const events: string[] = [];
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", ({ message }) => events.push(message));
  page.on("request", (request) => events.push(request.url()));
  await page.goto(url, { waitUntil: "networkidle" });
  expect(events).toEqual([url]);
  expect(await page.locator("img, iframe, [onerror]").count()).toBe(0);
  expect(await page.locator("script").count()).toBe(1);
  for (const width of [360, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  return page;
}

test("the fictional firm's page has the answer on its first screen, and every section and chart", async () => {
  const page = await open("--sample", "--folds", "20");
  const answer = await page.locator("#answer").boundingBox();
  expect(answer && answer.y + answer.height).toBeLessThan(800);
  const sections = await page.locator("section").evaluateAll((all) => all.map(({ id }) => id));
  expect(sections).toEqual(["answer", "advice", "drivers", "trust", "ranking", "replay", "method"]);
  expect(await page.locator("svg").count()).toBe(5);
});

test("the search finds any row by its words in any order, and print has no text under 8 pt", async () => {
  const page = await open("--sample", "--folds", "20");
  const names = page.locator(".ranking tbody th");
  const shown = names.filter({ visible: true });
  const last = (await names.last().textContent()) as string;
  expect(await shown.count()).toBe(10);
  await page.fill("#search", last.toLowerCase().split(" ").reverse().join(" "));
  expect(await shown.allTextContents()).toEqual([last]);
  await page.fill("#search", "");
  await page.check("#all");
  expect(await shown.count()).toBe(144);

  await page.emulateMedia({ media: "print" });
  const sizes = await page
    .locator("main *")
    .evaluateAll((all) => all.map((node) => Number.parseFloat(getComputedStyle(node).fontSize)));
  expect(0.75 * Math.min(...sizes)).toBeGreaterThanOrEqual(8);
});

test("names, labels and headers stay text in the page, the charts and the CSV", async () => {
  const records = claims().map(({ claim, amount, age, outcome }, row) => ({
    id: [SCRIPT, IMAGE, FORMULA, "&lt;b&gt;", "w".repeat(200)][row] ?? claim,
    [FORMULA]: amount,
    [SCRIPT]: age,
    [IMAGE]: outcome === "fraud" ? SCRIPT : FORMULA,
  }));
  workspace.write("odd.json", JSON.stringify(records));
  const page = await open(
    "--data",
    "odd.json",
    "--target",
    IMAGE,
    "--id",
    "id",
    "--folds",
    "2",
    "--scores",
    "s.csv",
  );

  expect(await page.title()).toBe(`Finding ${IMAGE} = ${SCRIPT} in odd.json`);
  expect(await page.locator(".ranking tbody th").allTextContents()).toEqual(
    expect.arrayContaining([SCRIPT, IMAGE, FORMULA, "&lt;b&gt;"]),
  );
  expect(await page.locator("#drivers figcaption").first().textContent()).toContain(FORMULA);
  expect(await page.locator("svg text").allTextContents()).toEqual(
    expect.arrayContaining([SCRIPT, FORMULA]),
  );
  await page.fill("#search", IMAGE);
  const found = page.locator(".ranking tbody th").filter({ visible: true });
  expect([await found.allTextContents(), await page.locator("img").count()]).toEqual([[IMAGE], 0]);
  const csv = workspace.read("s.csv");
  expect(csv).toContain(`,'${FORMULA},`);
  expect(csv).not.toMatch(/(^|,)"?[=+@-]/m);
});
