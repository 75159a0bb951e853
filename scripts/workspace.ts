// The workspace's packages and commands, for the scripts that pack, install and check it.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly packageManager?: string;
  readonly exports?: Readonly<Record<string, unknown>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** The folders of the packages that are published, from the root. */
export const PACKAGES = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(ROOT, group), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${group}/${name}`),
);

const NOT_SOURCES = new Set([".git", ".peers", ".turbo", "dist", "node_modules"]);

/** What an outer `npm install -g` or `npm pack` exports, and a nested install must not obey. */
const OUTER_SETTINGS =
  /^npm_config_(global|location|(global_|local_)?prefix|dry_run|omit|install_links|loglevel)$/i;

/** Only a guard against hangs. */
const TIMEOUT_MS = 600_000;

export function manifestOf(folder: string, root = ROOT): Manifest {
  return JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
}

/** Runs a command and returns its standard output. All that it wrote is in the error if it fails. */
export function run(cwd: string, command: string, ...args: string[]): string {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !OUTER_SETTINGS.test(name)),
  );
  // On Windows npm and npx are batch files, which only a shell can start.
  const shell = process.platform === "win32";
  const { status, error, stdout, stderr } = spawnSync(
    command,
    shell ? args.map((arg) => `"${arg}"`) : args,
    { cwd, env, shell, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"], timeout: TIMEOUT_MS },
  );
  if (status === 0) return stdout;
  throw new Error(`${command} ${args.join(" ")} failed in ${cwd}:\n${error ?? stdout + stderr}`);
}

export function pnpm(cwd: string, ...args: string[]): string {
  const release = manifestOf(".").packageManager as string;
  return run(cwd, "npx", "--yes", "--loglevel=error", release, ...args);
}

/** Does some work in a new folder outside the checkout, and removes it afterwards. */
export async function inScratch(work: (folder: string) => unknown): Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sepal-")));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Copies the checkout, without its history or anything that was installed or built. */
export function copySources(destination: string): void {
  cpSync(ROOT, destination, {
    recursive: true,
    filter: (path) => !NOT_SOURCES.has(basename(path)),
  });
}

/** Makes a repository of the checkout as it is now, uncommitted changes included. */
export function commitCopy(destination: string): void {
  copySources(destination);
  const author = ["-c", "user.name=Sepal", "-c", "user.email=sepal@example.invalid"];
  run(destination, "git", "init", "--initial-branch=main");
  run(destination, "git", "add", "--all");
  run(destination, "git", ...author, "commit", "--message=A copy to check");
}

/** Packs a built workspace, and returns the tarballs' paths. */
export function packAll(workspace: string, destination: string): string[] {
  pnpm(
    workspace,
    "--filter",
    "./packages/*",
    "--filter",
    "./apps/*",
    "pack",
    "--pack-destination",
    destination,
  );
  const names = readdirSync(destination).filter((name) => name.endsWith(".tgz"));
  return names.map((name) => join(destination, name));
}
