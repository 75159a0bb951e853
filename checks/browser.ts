import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { run } from "../scripts/workspace.js";
import { runBin } from "./project.js";

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };

async function serveFolder(folder: string, headers: object): Promise<Server> {
  const server = createServer((request, response) => {
    const path = join(folder, new URL(request.url ?? "", "http://localhost").pathname);
    const type = TYPES[extname(path)] ?? "text/plain";
    if (!existsSync(path)) response.writeHead(404).end();
    else response.writeHead(200, { "Content-Type": type, ...headers }).end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** What the page in a folder found, and every error that it logged. */
export async function visit(browser: Browser, folder: string, headers: object): Promise<unknown> {
  const server = await serveFolder(folder, headers);
  try {
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on("pageerror", ({ message }) => errors.push(message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/index.html`);
    return { ...JSON.parse(await page.locator("output:not(:empty)").innerText()), errors };
  } finally {
    server.close().closeAllConnections();
  }
}

export async function withChromium(
  project: string,
  use: (browser: Browser) => Promise<void>,
): Promise<void> {
  const executablePath = process.env.CHROMIUM ?? run(project, "which", "chromium").trim();
  const browser = await chromium.launch({ executablePath });
  try {
    await use(browser);
  } finally {
    await browser.close();
  }
}

/** Builds a page with Vite and no settings, and runs it in Chromium. */
export async function checkBrowser(project: string): Promise<void> {
  runBin(project, "tsc");
  run(project, "node", "out/train.js", "page/public");
  const options = { cwd: project, encoding: "utf8" } as const;
  const build = spawnSync("node_modules/.bin/vite", ["build", "page", "--logLevel=warn"], options);
  assert.equal(build.stdout + build.stderr, "", "Vite had something to say.");

  await withChromium(project, async (browser) => {
    for (const isolated of [false, true]) {
      assert.deepEqual(
        await visit(browser, join(project, "page/dist"), isolated ? ISOLATION : {}),
        {
          isolated,
          trainsAsNodeDoes: true,
          predictsAsNodeDoes: true,
          abortedSearch: "AbortError",
          worksAfterAbort: true,
          ownEstimatorFolds: 5,
          ownEstimatorUnserved: "unsupported",
          closedWorker: "worker-failed",
          missingWorker: "worker-failed",
          errors: [],
        },
      );
    }
  });
}
