// Runs the built program as users do: a real process in a real folder.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, expect } from "vitest";
import type { Json } from "../../../testing/index.js";

export const MAIN = fileURLToPath(new URL("../dist/bin/main.js", import.meta.url));

interface Run {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A command line: text is split at spaces, and an array is taken as it is. */
type Args = string | readonly string[];

/** A temporary folder, which is removed after the tests of the file that made it. */
export class Workspace {
  readonly folder = mkdtempSync(join(tmpdir(), "sepal-"));

  readonly #main: string;

  constructor(files: Record<string, string> = {}, main = MAIN) {
    this.#main = main;
    for (const [name, contents] of Object.entries(files)) this.write(name, contents);
    afterAll(() => rmSync(this.folder, { recursive: true }));
  }

  write(name: string, contents: string | Uint8Array): void {
    writeFileSync(join(this.folder, name), contents);
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  start(args: Args): ChildProcessWithoutNullStreams {
    const list = typeof args === "string" ? args.split(" ").filter(Boolean) : args;
    return spawn(process.execPath, [this.#main, ...list], { cwd: this.folder });
  }

  async run(args: Args, input?: string): Promise<Run> {
    const child = this.start(args);
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr };
  }

  /** The standard output of a command that must succeed. */
  async output(args: Args, input?: string): Promise<string> {
    const { status, stdout, stderr } = await this.run(args, input);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  async json(args: Args, input?: string): Promise<Json> {
    const withFlag = typeof args === "string" ? `${args} --json` : [...args, "--json"];
    return JSON.parse(await this.output(withFlag, input));
  }

  /** The message of a command that must be refused: one line, and nothing on standard output. */
  async refusal(args: Args, input?: string): Promise<string> {
    const { status, stdout, stderr } = await this.run(args, input);
    expect({ status, stdout }, stderr).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(/^error: .*\n$/);
    return stderr;
  }
}

/** Fruit that weight and colour tell apart together, with an id in front and a few gaps. */
export function fruit(rows = 60): string {
  const lines = Array.from({ length: rows }, (_, row) => {
    const kind = ["apple", "lemon", "melon"][row % 3];
    const weight = (kind === "melon" ? 900 : 100) + ((row * 37) % 101);
    const colour = kind === "apple" ? "red" : "yellow";
    return [row + 1, weight, colour, row % 7 === 0 ? "" : ((row * 13) % 11) - 5, kind].join(",");
  });
  return `id,weight,colour,chill,kind\n${lines.join("\n")}\n`;
}

export function csvOf(header: string, rows: number, cellsAt: (row: number) => unknown[]): string {
  return `${[header, ...Array.from({ length: rows }, (_, row) => cellsAt(row).join())].join("\n")}\n`;
}
