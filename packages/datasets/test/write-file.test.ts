import { spawnSync } from "node:child_process";
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { checkOutputPath, writeFileAtomic } from "@sepal/datasets/node";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "./scratch-folder.js";

function existingFile(): { folder: string; path: string } {
  const folder = scratchFolder();
  const path = join(folder, "old.txt");
  writeFileSync(path, "old");
  return { folder, path };
}

function expectUntouched({ folder, path }: { folder: string; path: string }): void {
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["old.txt"], "old"]);
}

test.each([["né"], [Buffer.from("né")], [["n", "é"]]])("%o replaces a file", async (contents) => {
  const { folder, path } = existingFile();
  await writeFileAtomic(path, contents);
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["old.txt"], "né"]);
});

test("a folder, a missing parent and an empty path are refused", async () => {
  const folder = scratchFolder();
  await expect(checkOutputPath(folder)).rejects.toThrow(
    `Cannot write '${folder}': it is a folder.`,
  );
  await expect(checkOutputPath(join(folder, "no", "x"))).rejects.toThrow(
    /the folder '.*no' does not exist/,
  );
  await expect(checkOutputPath("")).rejects.toThrow("the path is empty");
});

describe.skipIf(process.platform === "win32")("on POSIX systems", () => {
  /** Runs `script` in a new Node process, with `write` bound to the path. */
  function inChild(path: string, script: string, limit = ""): ReturnType<typeof spawnSync> {
    const program = `import { writeFileAtomic } from "@sepal/datasets/node";
      const write = (contents) => writeFileAtomic(${JSON.stringify(path)}, contents); ${script}`;
    const command = `${limit} exec "$0" --input-type=module -e "$1"`;
    return spawnSync("sh", ["-c", command, process.execPath, program], { encoding: "utf8" });
  }

  test.each([symlinkSync, linkSync])(
    "an input is not written over through a link",
    async (link) => {
      const file = existingFile();
      const alias = join(scratchFolder(), "alias");
      link(file.path, alias);
      await expect(
        writeFileAtomic(alias, "new", { inputs: [undefined, file.path] }),
      ).rejects.toThrow(`it is the input '${file.path}'. Choose another path.`);
      expectUntouched(file);
    },
  );

  test("a link stays a link, and a private file stays private", async () => {
    const { folder, path } = existingFile();
    chmodSync(path, 0o600);
    symlinkSync(path, join(folder, "link"));
    await writeFileAtomic(join(folder, "link"), "new");
    expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
    expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777]).toEqual(["new", 0o600]);
  });

  test("a write that runs out of room part of the way leaves the old file", () => {
    const file = existingFile();
    const script = `process.on("SIGXFSZ", () => {});
      await write("x".repeat(100000)).catch((error) => console.log(error.message));`;
    expect(inChild(file.path, script, "ulimit -f 8;").stdout).toContain(
      "larger than the system allows",
    );
    expectUntouched(file);
  });

  test("Ctrl-C during a write leaves the old file and no other", () => {
    const file = existingFile();
    const script = `await write((function* () {
      yield "x";
      process.kill(process.pid, "SIGINT");
      for (let i = 0; i < 100000; i++) yield "x";
    })());`;
    expect(inChild(file.path, script).signal).toBe("SIGINT");
    expectUntouched(file);
  });
});
