// What the compiler and an editor tell users. It covers all four packages, which this one builds on.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const OPTIONS_INTERFACE = /interface (\w+Options?)\b[^{]*\{\n(.*?)^\}/gms;
/** A member of an interface as tsc writes it, with its doc comment if it has one. */
const MEMBER = /^ {4}(?:\/\*\*((?:(?!\*\/).)*)\*\/\n {4})?(?:readonly )?(\w+)(\??)[:(]/gms;

test("predictions keep the labels' type, and misspelt names do not compile", () => {
  const cwd = new URL("types", import.meta.url);
  const { status, stdout } = spawnSync("tsc", { cwd, shell: true, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test.each(["linalg", "datasets", "models", "eval"])(
  "every option of %s shows its meaning and, unless it is required, its default",
  (name) => {
    const dist = new URL(`../../${name}/dist/`, import.meta.url);
    const declarations = readdirSync(dist, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".d.ts"))
      .map((file) => readFileSync(new URL(file, dist), "utf8"));
    const options = [...declarations.join("").matchAll(OPTIONS_INTERFACE)].flatMap(
      ([, owner, body]) =>
        [...body.matchAll(MEMBER)].map(([, comment = "", option, optional]) => ({
          name: `${owner}.${option}`,
          hasMeaning: /\w/.test(comment.split("@default")[0]),
          hasDefault: !optional || /@default \S/.test(comment),
        })),
    );
    const faulty = options.filter(({ hasMeaning, hasDefault }) => !(hasMeaning && hasDefault));
    expect(options.length).toBeGreaterThan(0);
    expect(faulty.map(({ name }) => name)).toEqual([]);
  },
);
