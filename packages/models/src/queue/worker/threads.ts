// A worker's threads, which are the pool's. No fit runs on the main thread, which therefore renews
// a job's lock however long the fit takes, and can stop one that never pauses.
import type { SepalError } from "@sepal/linalg";
import type { AnyWorker } from "../../workers/connection.js";
import type { BatchResult } from "../../workers/messages.js";
import { type BatchSource, Thread } from "../../workers/thread.js";
import type { OpenRun } from "./open-runs.js";

interface Work {
  readonly run: BatchSource<Work>;
  readonly items: unknown;
  resolve(result: BatchResult | undefined): void;
  reject(error: SepalError): void;
}

export class Threads {
  readonly #startWorker: () => AnyWorker;
  readonly #all = new Set<Thread<Work>>();
  readonly #sources = new WeakMap<OpenRun, BatchSource<Work>>();
  #runCount = 0;
  #isClosed = false;

  constructor(startWorker: () => AnyWorker) {
    this.#startWorker = startWorker;
  }

  /** Starts one more thread, and resolves when it is ready. */
  add(): Promise<void> {
    return new Promise((resolve, reject) => {
      const thread: Thread<Work> = new Thread(this.#startWorker(), {
        onFree: resolve,
        onDeath: (error) => {
          this.#remove(thread);
          (thread.claim?.reject ?? reject)(error);
        },
      });
      this.#all.add(thread);
    });
  }

  /** Undefined if the run ended first. BullMQ's concurrency bounds the number of threads. */
  async run(run: OpenRun, items: unknown): Promise<BatchResult | undefined> {
    for (;;) {
      if (this.#isClosed || run.ended.aborted) return undefined;
      const thread = [...this.#all].find(({ isReady, claim }) => isReady && !claim);
      if (thread) {
        const source = this.#sourceOf(run);
        const result = await new Promise<BatchResult | undefined>((resolve, reject) =>
          thread.give({ run: source, items, resolve, reject }),
        );
        // The failure may have been in opening the run.
        if (result?.failure) thread.forget(source);
        return result;
      }
      await this.add();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((thread) => this.#stop(thread)));
  }

  #sourceOf(run: OpenRun): BatchSource<Work> {
    const known = this.#sources.get(run);
    if (known) return known;
    const id = this.#runCount++;
    const source: BatchSource<Work> = {
      id,
      batchOf: ({ items }, isFirst) => ({
        job: id,
        parts: isFirst ? run.parts : undefined,
        items,
        isRemote: true,
      }),
      receive: ({ resolve }, result) => resolve(result),
    };
    this.#sources.set(run, source);
    run.ended.addEventListener("abort", () => {
      for (const thread of this.#all) {
        if (thread.claim?.run === source) this.#stop(thread);
        else thread.forget(source);
      }
    });
    return source;
  }

  #stop(thread: Thread<Work>): Promise<unknown> {
    thread.claim?.resolve(undefined);
    return this.#remove(thread);
  }

  #remove(thread: Thread<Work>): Promise<unknown> {
    this.#all.delete(thread);
    return thread.stop();
  }
}
