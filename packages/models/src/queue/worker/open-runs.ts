// The runs that a worker is taking part in, and their tables, which all its threads read in one copy.
import { SepalError } from "@sepal/linalg";
import { SharedMemory } from "../../workers/shared-memory.js";
import { checkParts } from "../check-job.js";
import { arrayOf, type LongArray, type Reference, unseal } from "../envelope.js";
import { KEYS } from "../protocol.js";
import type { Store } from "../server/store.js";

export interface OpenRun {
  /** Packed, and checked. */
  readonly parts: unknown;
  /** Aborts when the server no longer has the run: its client has finished, given up or died. */
  readonly ended: AbortSignal;
  /** A batch's items, packed and checked. */
  itemsOf(envelope: Uint8Array): Promise<unknown>;
}

interface Fetched {
  readonly hash: string;
  readonly array: Promise<LongArray>;
  readonly users: Set<AbortSignal>;
}

export class OpenRuns {
  readonly #store: Store;
  readonly #runs = new Map<
    string,
    { run: Promise<OpenRun | undefined>; ending: AbortController }
  >();
  readonly #arrays = new Map<string, Fetched>();
  readonly #memory = new SharedMemory();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Undefined if the run has ended. */
  open(id: string): Promise<OpenRun | undefined> {
    const known = this.#runs.get(id);
    if (known) return known.run;
    const ending = new AbortController();
    const run = this.#read(id, ending.signal);
    this.#runs.set(id, { run, ending });
    // The job's next try begins afresh.
    run.catch(() => this.#end(id));
    return run;
  }

  /** Lets go of what the server no longer has. */
  async beat(): Promise<void> {
    const ids = [...this.#runs.keys()];
    const alive = await this.#store.has(ids.map(KEYS.run));
    for (const [at, id] of ids.entries()) if (!alive[at]) this.#end(id);

    const isSpare = ({ users }: Fetched): boolean => {
      for (const user of users) if (user.aborted) users.delete(user);
      return users.size === 0;
    };
    const spare = [...this.#arrays].filter(([, fetched]) => isSpare(fetched));
    const held = await this.#store.has(spare.map(([, { hash }]) => KEYS.data(hash)));
    for (const [at, [name, fetched]] of spare.entries()) {
      if (held[at] || !isSpare(fetched)) continue;
      this.#arrays.delete(name);
      fetched.array.then(
        (array) => this.#takeBack(array),
        () => undefined,
      );
    }
  }

  #end(id: string): void {
    this.#runs.get(id)?.ending.abort();
    this.#runs.delete(id);
  }

  async #read(id: string, ended: AbortSignal): Promise<OpenRun | undefined> {
    const envelope = await this.#store.get(KEYS.run(id));
    if (!envelope) return undefined;
    const fetch = (reference: Reference): Promise<LongArray> => this.#fetch(reference, ended);
    const parts = await unseal(envelope, fetch);
    const checkItems = checkParts(parts);
    const itemsOf = async (bytes: Uint8Array): Promise<unknown> => {
      const items = await unseal(bytes, fetch);
      checkItems(items);
      return items;
    };
    return { parts, ended, itemsOf };
  }

  #fetch(reference: Reference, user: AbortSignal): Promise<LongArray> {
    const name = `${reference.kind} ${reference.hash}`;
    let fetched = this.#arrays.get(name);
    if (!fetched) {
      fetched = { hash: reference.hash, array: this.#download(reference), users: new Set() };
      this.#arrays.set(name, fetched);
      fetched.array.catch(() => this.#arrays.delete(name));
    }
    fetched.users.add(user);
    return fetched.array;
  }

  async #download(reference: Reference): Promise<LongArray> {
    const bytes = await this.#store.get(KEYS.data(reference.hash));
    if (!bytes) throw new SepalError("invalid-input", "The table is no longer on the server.");
    const array = await arrayOf(reference, bytes);
    return ArrayBuffer.isView(array) ? this.#memory.lend(array as Float64Array) : array;
  }

  #takeBack(array: LongArray): void {
    if (ArrayBuffer.isView(array)) this.#memory.takeBack(array.buffer as SharedArrayBuffer);
  }
}
