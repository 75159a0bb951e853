import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { text } from "node:stream/consumers";
import { beforeAll, describe, expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { fruit, MAIN, Workspace } from "./workspace.js";

const cli = new Workspace({ "fruit.csv": fruit(), "many.csv": fruit(20_000) });

beforeAll(() => cli.output("train --data fruit.csv --model tree --out fruit.json"));

describe.concurrent("the process", () => {
  test.each(["", "train", "test", "predict", "compare"])("%s --help has examples", async (name) => {
    expect(await cli.output(`${name} --help`)).toContain("Examples:\n  sepal ");
  });

  test("--version is the package's", async () => {
    expect(await cli.output("--version")).toBe(`${manifest.version}\n`);
  });

  test.each([
    ["trian", /unknown command 'trian'.*Did you mean train/],
    ["train --data fruit.csv --epoch 5", /unknown option '--epoch'.*Did you mean --epochs/],
    ["train --data none.csv", /Cannot read 'none.csv': there is no such file/],
    ["train", /required option '--data/],
  ])("%s is one message with no stack", async (args, message) => {
    expect(await cli.refusal(args)).toMatch(message);
  });

  test("flags may come before the command", async () => {
    const [{ label }] = await cli.json("--load fruit.json --threads 1 predict 950 yellow 3");
    expect(label).toBe("melon");
  });

  test("ends quietly when its reader has had enough", async () => {
    const child = cli.start("predict --load fruit.json --data many.csv");
    child.stdout.once("data", () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect(status).toBe(0);
    expect(stderr).not.toMatch(/error|EPIPE/i);
  });

  test.skipIf(!existsSync("/dev/full"))("says that the disk is full", () => {
    const full = openSync("/dev/full", "w");
    const args = [MAIN, "predict", "--load", "fruit.json", "120,red,1"];
    const { status, stderr } = spawnSync(process.execPath, args, {
      cwd: cli.folder,
      stdio: ["ignore", full, "pipe"],
      encoding: "utf8",
    });
    closeSync(full);
    expect([status, stderr]).toEqual([
      1,
      "error: Cannot write 'standard output': the disk is full.\n",
    ]);
  });

  test("Ctrl-C ends it, and leaves an earlier model as it was", async () => {
    const earlier = cli.read("fruit.json");
    cli.write("model.json", earlier);
    const child = cli.start(
      "train --data many.csv --model mlp --epochs 5000000 --set nIterNoChange=null --out model.json",
    );
    setTimeout(() => child.kill("SIGINT"), 500);
    const [stdout, [, signal]] = await Promise.all([text(child.stdout), once(child, "close")]);
    expect([stdout, signal, cli.read("model.json")]).toEqual(["", "SIGINT", earlier]);
  });
});
