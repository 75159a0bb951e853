// Installs the peers, on first use, into a folder that git ignores.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ROOT, run } from "../../scripts/workspace.js";
import { type Measurement, REPEATS, type Request } from "./work.js";

export const NPM_FOLDER = join(ROOT, "bench/.peers/npm");
const CONDA_FOLDER = join(ROOT, "bench/.peers/conda");

export const NPM_PEERS = { "numpy-ts": "1.7.0", "ml-matrix": "6.15.1", deepbox: "1.0.0" };
const CONDA_PEERS = [
  "scikit-learn=1.8",
  ...["lightgbm", "py-xgboost-cpu", "pandas", "pyarrow", "openpyxl"],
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

function findPython(): string {
  if (process.env.SEPAL_BENCH_PYTHON) return process.env.SEPAL_BENCH_PYTHON;
  const python = join(CONDA_FOLDER, "bin/python");
  if (existsSync(python)) return python;
  console.error("Installing the Python peers with micromamba (or set SEPAL_BENCH_PYTHON)…");
  run(ROOT, "micromamba", "create", "-y", "-p", CONDA_FOLDER, "-c", "conda-forge", ...CONDA_PEERS);
  return python;
}

/** One Python process for all cases, since importing the peers takes seconds. */
export class Python {
  readonly #process;
  readonly #answers: AsyncIterator<string>;

  constructor() {
    // Without these two, OpenBLAS picks the best kernel for the processor.
    const { OPENBLAS_CORETYPE: _, OPENBLAS_L2_SIZE: __, ...inherited } = process.env;
    const oneThread = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
    this.#process = spawn(findPython(), [join(ROOT, "bench/python/main.py")], {
      env: { ...inherited, ...oneThread },
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.#answers = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
  }

  measure(request: Request): Promise<Measurement> {
    return this.#ask({ measure: request, repeats: REPEATS });
  }

  /** Writes a file for the readers, unless it is there. */
  writeFile(path: string): Promise<null> {
    return this.#ask({ write: path });
  }

  versions(): Promise<string> {
    return this.#ask({});
  }

  close(): void {
    this.#process.stdin.end();
  }

  async #ask<Answer>(question: object): Promise<Answer> {
    this.#process.stdin.write(`${JSON.stringify(question)}\n`);
    const { value: line } = await this.#answers.next();
    const { answer, error } = line ? JSON.parse(line) : { answer: null, error: "Python ended." };
    if (error) throw new Error(error);
    return answer;
  }
}
