import { type OptionRules, rules } from "@sepal/linalg/options";
import { type PoolOptions, poolRules } from "../workers/pool.js";

/** `threads` and `worker` are those of this machine. */
export interface QueueOptions extends PoolOptions {
  /**
   * The server's password, where it is not in the address.
   * @default null
   */
  readonly password?: string | null;
  /**
   * For how many seconds the server or a worker may be silent before it counts as lost.
   * @default 5
   */
  readonly timeout?: number;
}

/** What a worker says of itself. */
export interface WorkerInfo {
  /** Its machine's name and its process's number. */
  readonly name: string;
  readonly threads: number;
  readonly version: string;
}

export function queueRules(): OptionRules<QueueOptions> {
  return {
    ...poolRules(),
    password: [rules.orNull(rules.text()), null],
    timeout: [rules.between(1, 300), 5],
  };
}
