// Holds the arrows of docs/architecture.md, and that no code reads an error's text. `pnpm lint` runs it.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { ROOT } from "../scripts/workspace.js";

/** From the ground up. A name may import from earlier floors, and not from its own floor or later. */
type Floors = readonly (readonly string[])[];

const PACKAGE_FLOORS: Floors = [
  ["linalg"],
  ["datasets", "models"],
  ["eval"],
  ["cli"],
  ["iris-cli", "enron-report"],
];

/** Files at the top of `src` are entries, and stand above all folders. */
const FOLDER_FLOORS: Readonly<Record<string, Floors>> = {
  models: [
    ["runtime", "data"],
    ["contract"],
    ["tasks"],
    ["transform"],
    ["statistics"],
    ["optimise", "tree"],
    ["dense"],
    [
      "baseline",
      "bayes",
      "boosting",
      "ensemble",
      "linear",
      "neighbors",
      "neural",
      "preprocess",
      "tabular",
    ],
    ["compose", "stacked", "monitor"],
    ["persist"],
    ["compile"],
    ["workers", "conformance", "import"],
    ["queue"],
    ["entries"],
  ],
  eval: [
    ["stats"],
    ["split"],
    ["metrics"],
    ["tasks", "text"],
    ["validate"],
    ["search"],
    ["audit", "inspect", "monitor", "stack", "uncertainty"],
    ["auto"],
    ["problem"],
  ],
};

const IMPORT = /(?:from |import\()"([^"]+)"/g;
const READS_A_MESSAGE =
  /\.message\??\.(?:includes|match|matchAll|replace|replaceAll|startsWith|endsWith)\(|\.(?:test|exec)\([\w.]*\bmessage\)/;

function mayImport(floors: Floors, from: string, to: string): boolean {
  const [upper, lower] = [from, to].map((name) =>
    floors.findIndex((floor) => floor.includes(name)),
  );
  return from === to || (lower >= 0 && lower < upper);
}

function faultsIn(name: string, source: string, file: string): string[] {
  const text = readFileSync(join(source, file), "utf8");
  const folders = file.includes(sep) ? FOLDER_FLOORS[name] : undefined;
  const wrong = [...text.matchAll(IMPORT)].filter(([, target]) => {
    const [scope, other] = target.split("/");
    if (scope === "@sepal") return !mayImport(PACKAGE_FLOORS, name, other);
    if (!folders || !target.startsWith(".")) return false;
    return !mayImport(folders, file.split(sep)[0], join(dirname(file), target).split(sep)[0]);
  });
  const faults = wrong.map(([, target]) => `imports ${target}, which is not on a floor below it`);
  if (READS_A_MESSAGE.test(text)) faults.push("matches the text of a message");
  return faults.map((fault) => `${relative(ROOT, join(source, file))} ${fault}.`);
}

const faults = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(ROOT, group)).flatMap((name) => {
    const source = join(ROOT, group, name, "src");
    const files = readdirSync(source, { recursive: true, encoding: "utf8" });
    return files
      .filter((file) => file.endsWith(".ts"))
      .flatMap((file) => faultsIn(name, source, file));
  }),
);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
