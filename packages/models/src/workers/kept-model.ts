// Workers keep the model that they last predicted with, and so all that it has built for
// predicting, such as an index of neighbours.
import { predictProcessor } from "../contract/blocks.js";
import type { Job } from "../runtime/job.js";
import { type Packed, pack } from "./messages.js";
import type { SharedMemory } from "./shared-memory.js";

let modelCount = 0;

/** The model, if this is a job that predicts. */
export function modelOf({ parts }: Job): object | undefined {
  const isPrediction = parts.length === 1 && parts[0].processor === predictProcessor.name;
  return isPrediction ? (parts[0].shared as { model: object }).model : undefined;
}

/** The parts of a job that predicts, with another model or with none. */
export function withModel([part]: Job["parts"], model: unknown): Job["parts"] {
  return [{ ...part, shared: { ...(part.shared as object), model } }];
}

/** A model that is packed once for many jobs. Its shared memory goes back when nothing holds it. */
export class KeptModel {
  readonly id = modelCount++;
  readonly packed: Packed;
  readonly #source: WeakRef<object>;
  readonly #memory: SharedMemory | undefined;
  #holders = 1;

  constructor(model: object, memory: SharedMemory | undefined) {
    this.packed = pack(model, memory);
    this.#source = new WeakRef(model);
    this.#memory = memory;
  }

  isOf(model: object): boolean {
    return this.#source.deref() === model;
  }

  hold(): void {
    this.#holders++;
  }

  release(): void {
    if (--this.#holders > 0) return;
    for (const buffer of this.packed.borrowed) this.#memory?.takeBack(buffer);
  }
}
