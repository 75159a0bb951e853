import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { fruit, MAIN, Workspace } from "./workspace.js";

const cli = new Workspace({ "fruit.csv": fruit(), "many.csv": fruit(2000) });
const TRAIN = "train --data fruit.csv --model tree";
const PREDICT = "predict --load fruit.json --data fruit.csv";

beforeAll(() => cli.output(`${TRAIN} --out fruit.json`));

/** Runs a command whose files cannot grow past 4 KB, with `>` and the like. */
function withLittleRoom(line: string): { status: number | null; stdout: string; stderr: string } {
  const script = `ulimit -f 4; exec "$0" "$1" ${line}`;
  return spawnSync("bash", ["-c", script, process.execPath, MAIN], {
    cwd: cli.folder,
    encoding: "utf8",
  });
}

describe.concurrent("--out", () => {
  test.each([
    ["a table with a model", TRAIN, fruit()],
    ["a table with predictions", PREDICT, fruit()],
    ["a table that has a label", PREDICT, "size,label\n1,a\n"],
    ["other JSON", `${PREDICT} --json`, '[\n{"label":"a","size":1}\n]\n'],
    ["a model with predictions", PREDICT, '{"format":"sepal-model"}'],
  ])("replaces %s only with --force", async (name, command, contents) => {
    const path = name.replaceAll(" ", "-");
    cli.write(path, contents);
    expect(await cli.refusal(`${command} --out ${path}`)).toContain("--force");
    expect(cli.read(path)).toBe(contents);
    await cli.output(`${command} --out ${path} --force`);
    expect(cli.read(path)).not.toBe(contents);
  });

  test("replaces an empty file, and what the command wrote before", async () => {
    cli.write("again", "");
    for (const flags of ["--keep id", "--json", ""]) {
      await cli.output(`${PREDICT} --out again ${flags}`);
    }
    expect(cli.read("again")).toMatch(/^label,/);
    for (const seed of [1, 2]) await cli.output(`${TRAIN} --seed ${seed} --out again.json`);
  });

  test("never replaces an input, even with --force", async () => {
    expect(await cli.refusal(`${PREDICT} --out fruit.csv --force`)).toContain("it is the input");
  });

  test("does not take the next flag for its file", async () => {
    expect(await cli.refusal(`${PREDICT} --out --json`)).toContain("--out needs a value");
    expect(existsSync(join(cli.folder, "--json"))).toBe(false);
  });

  test("is still written when the reader of the scores has gone", async () => {
    const child = cli.start(`${TRAIN} --out unread.json`);
    child.stdout.destroy();
    expect((await once(child, "close"))[0]).toBe(0);
    expect(cli.read("unread.json")).toBe(cli.read("fruit.json"));
  });
});

describe.skipIf(process.platform === "win32")("with too little room", () => {
  test("a short write to standard output is a failure", () => {
    const { status, stderr } = withLittleRoom(
      "predict --load fruit.json --data many.csv > cut.csv",
    );
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining("Cannot write 'standard output'"),
    ]);
  });

  test("the scores outlive a failure to save", () => {
    const text = withLittleRoom("train --data fruit.csv --model forest --out large.json");
    expect([text.status, text.stderr]).toEqual([1, expect.stringContaining("Cannot write")]);
    expect(text.stdout).toContain("Test accuracy");
    expect(text.stdout).not.toContain("Saved");
    const json = JSON.parse(
      withLittleRoom("train --data fruit.csv --model forest --out large.json --json").stdout,
    );
    expect([json.accuracy, json.saved]).toEqual([1, undefined]);
    expect(existsSync(join(cli.folder, "large.json"))).toBe(false);
  });
});
