// What the tests cannot show from inside the checkout: that Sepal works in other people's projects.
// Arguments choose checks by name. The packages must be built.
import { join } from "node:path";
import { inScratch } from "../scripts/workspace.js";
import { checkBrowser } from "./browser.js";
import { checkBundleSize } from "./bundle-size.js";
import { checkDocExamples } from "./doc-examples.js";
import { checkGitInstall, checkTarballs } from "./installs.js";
import { projectFromTarballs } from "./project.js";
import { checkQueue } from "./queue.js";
import { checkShipping } from "./shipping.js";
import { checkVersioning } from "./versioning.js";

/** Each is given a project that has installed the tarballs. */
const CHECKS: Record<string, (project: string) => unknown> = {
  tarballs: checkTarballs,
  "bundle-size": checkBundleSize,
  browser: checkBrowser,
  shipping: checkShipping,
  "doc-examples": checkDocExamples,
  // It adds the optional peers, so all that came before ran without them.
  queue: checkQueue,
  versioning: () => inScratch(checkVersioning),
  "git-install": () => inScratch(checkGitInstall),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS);
if (!names.every((name) => Object.hasOwn(CHECKS, name))) {
  throw new Error(`The checks are ${Object.keys(CHECKS).join(", ")}.`);
}

await inScratch(async (scratch) => {
  const project = projectFromTarballs(join(scratch, "project"));
  for (const name of names) {
    const began = performance.now();
    try {
      await CHECKS[name](project);
      console.log(`passed ${name} in ${Math.round((performance.now() - began) / 1000)} s`);
    } catch (error) {
      console.error(`FAILED ${name}`, error);
      process.exitCode = 1;
    }
  }
});
