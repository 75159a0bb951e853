import { bytesOf, hashOf, type LongArray } from "../envelope.js";
import { KEYS } from "../protocol.js";
import type { Store } from "../server/store.js";

/** An array that no run uses stays for this many heartbeats, since a fit's next job may want it. */
const SPARE_BEATS = 30;

interface Holding {
  readonly users: Set<AbortSignal>;
  /** Settles when the server has the array. */
  sent: Promise<void>;
  idleBeats: number;
}

/** The long arrays that one client keeps on the server. */
export class Holdings {
  readonly #store: Store;
  readonly #client: string;
  readonly #held = new Map<string, Holding>();
  readonly #closing = new AbortController();

  constructor(store: Store, client: string) {
    this.#store = store;
    this.#client = client;
  }

  /** Sends an array unless the server has it, keeps it until `user` ends, and gives its hash. */
  async send(array: LongArray, user: AbortSignal): Promise<string> {
    const bytes = bytesOf(array);
    const hash = await hashOf(bytes);
    user.throwIfAborted();
    const holding: Holding = this.#held.get(hash) ?? {
      users: new Set(),
      sent: Promise.resolve(),
      idleBeats: 0,
    };
    this.#held.set(hash, holding);
    if (!holding.users.has(user)) {
      holding.users.add(user);
      // Each run asks anew, since the array may have expired while this thread was busy.
      const ensure = async (): Promise<void> => {
        if (await this.#store.hold(hash, this.#client)) return;
        await this.#store.put(KEYS.data(hash), bytes, this.#closing.signal);
      };
      holding.sent = holding.sent.then(ensure, ensure);
    }
    await holding.sent;
    return hash;
  }

  /** Renews what is in use or was lately, and lets go of the rest. */
  async beat(): Promise<void> {
    const spare: string[] = [];
    for (const [hash, holding] of this.#held) {
      for (const user of holding.users) if (user.aborted) holding.users.delete(user);
      holding.idleBeats = holding.users.size > 0 ? 0 : holding.idleBeats + 1;
      if (holding.idleBeats > SPARE_BEATS) spare.push(hash);
    }
    const keys = [...this.#held.keys()].flatMap((hash) => [KEYS.data(hash), KEYS.holders(hash)]);
    await Promise.all([this.#store.renew(keys), ...spare.map((hash) => this.#release(hash))]);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([...this.#held.values()].map(({ sent }) => sent));
    await Promise.all([...this.#held.keys()].map((hash) => this.#release(hash)));
  }

  #release(hash: string): Promise<void> {
    this.#held.delete(hash);
    return this.#store.release(hash, this.#client);
  }
}
