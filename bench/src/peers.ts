// Installs the peers, on first use, into a folder that git ignores.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT, run } from "../../scripts/workspace.js";
import {
  type Measurement,
  REPEATS,
  type Request,
  type TableRequest,
  type TableResult,
} from "./work.js";

export const NPM_FOLDER = join(ROOT, "bench/.peers/npm");
const CONDA_FOLDER = join(ROOT, "bench/.peers/conda");

export const NPM_PEERS = { "numpy-ts": "1.7.0", deepbox: "1.0.0" };
const CONDA_PEERS = [
  "scikit-learn=1.8",
  ...["lightgbm", "py-xgboost-cpu", "catboost", "pandas", "pyarrow", "openpyxl"],
  // Intel's extension is built for x86-64 on Linux and Windows only.
  ...(process.arch === "x64" && process.platform !== "darwin" ? ["scikit-learn-intelex"] : []),
];

export function installNpmPeers(): void {
  if (existsSync(join(NPM_FOLDER, "package-lock.json"))) return;
  console.error("Installing the npm peers…");
  mkdirSync(NPM_FOLDER, { recursive: true });
  const releases = Object.entries(NPM_PEERS).map(([name, version]) => `${name}@${version}`);
  run(NPM_FOLDER, "npm", "install", "--prefix", NPM_FOLDER, ...releases);
}

/** AutoGluon 1.5 needs older libraries, so it has an environment of its own. */
const AUTOGLUON_NEEDS = [
  ...["python=3.12", "scikit-learn=1.7", "pandas<2.4", "numpy<2.4", "scipy<1.17", "lightgbm=4.6"],
  ...["catboost=1.2", "xgboost=3.1", "pytorch-cpu=2.9", "networkx", "tqdm", "requests"],
  ...["matplotlib-base", "psutil", "boto3", "pyarrow", "joblib", "pyyaml"],
];

export function findAutoGluon(): string {
  if (process.env.SEPAL_BENCH_AUTOGLUON) return process.env.SEPAL_BENCH_AUTOGLUON;
  const folder = join(ROOT, "bench/.peers/autogluon");
  const python = join(folder, "bin/python");
  if (existsSync(python)) return python;
  console.error("Installing AutoGluon with micromamba (or set SEPAL_BENCH_AUTOGLUON)…");
  const micromamba = (...args: string[]): string =>
    run(ROOT, "micromamba", ...args, "-c", "conda-forge");
  micromamba("create", "-y", "-p", folder, ...AUTOGLUON_NEEDS);
  // By address, since the solver would ask for Ray, which one machine does not need.
  const addresses = ["common", "core", "features", "tabular"].map(
    (part) =>
      JSON.parse(micromamba("search", `autogluon.${part}=1.5`, "--json")).result.pkgs[0].url,
  );
  micromamba("install", "-y", "-p", folder, ...addresses);
  return python;
}

export function findPython(): string {
  if (process.env.SEPAL_BENCH_PYTHON) return process.env.SEPAL_BENCH_PYTHON;
  const python = join(CONDA_FOLDER, "bin/python");
  if (existsSync(python)) return python;
  console.error("Installing the Python peers with micromamba (or set SEPAL_BENCH_PYTHON)…");
  run(ROOT, "micromamba", "create", "-y", "-p", CONDA_FOLDER, "-c", "conda-forge", ...CONDA_PEERS);
  return python;
}

/** A Python process, which answers questions until it is closed. */
export class Python {
  readonly #process;
  readonly #answers: AsyncIterator<string>;

  constructor(python = findPython(), threads = 1) {
    // Without these two, OpenBLAS picks the best kernel for the processor.
    const { OPENBLAS_CORETYPE: _, OPENBLAS_L2_SIZE: __, ...inherited } = process.env;
    const limits = ["OMP", "OPENBLAS", "MKL"].map((name) => [`${name}_NUM_THREADS`, `${threads}`]);
    this.#process = spawn(python, [join(ROOT, "bench/python/main.py")], {
      env: { ...inherited, ...Object.fromEntries(limits) },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.#answers = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
  }

  measure(request: Request): Promise<Measurement> {
    return this.#ask({ measure: request, repeats: REPEATS });
  }

  /** Fits on a real table's training part, and scores its test part. */
  fitTable(request: TableRequest): Promise<TableResult> {
    return this.#ask({ table: request });
  }

  /** Writes a file for the readers, unless it is there. */
  writeFile(path: string): Promise<null> {
    return this.#ask({ write: path });
  }

  /** Has a peer train the model that a case imports. */
  writeModel(request: Request): Promise<null> {
    return this.#ask({ train: request });
  }

  versions(): Promise<string> {
    return this.#ask({});
  }

  /** Waits for the end, so that it takes no time from the next contender. */
  async close(): Promise<void> {
    this.#process.stdin.end();
    await this.#answers.next();
  }

  async #ask<Answer>(question: object): Promise<Answer> {
    this.#process.stdin.write(`${JSON.stringify(question)}\n`);
    const { value: line } = await this.#answers.next();
    const { answer, error } = line ? JSON.parse(line) : { answer: null, error: "Python ended." };
    if (error) throw new Error(error);
    return answer;
  }
}
