// Several threads on one routine, in steps too short for messages. The routine's own thread leads:
// it posts each step on a board in shared memory, and helpers take what parts of it they can. It
// does the other parts itself, so it never waits for a helper to start or to be free.
import type { Helpers, Processor, Routine } from "./job.js";

/** What a team can do. Each is called once for each index in a range, on any thread. */
export type Steps<Name extends string> = Readonly<Record<Name, (index: number) => void>>;

/** Gives any thread the steps, over memory that all share. No step may wait for another. */
export interface TeamWork<Shared, Name extends string> {
  readonly name: string;
  open(shared: Shared): Steps<Name>;
}

// Places on the board. Those that different threads write are a cache line apart.
const LINE = 16;
/** Rises with each step, and is `ENDED` after the last. */
const SERIAL = 0;
const STEP = 1;
const FROM = 2;
const TO = 3;
const UNFINISHED = LINE;
/** For each part, 1 from when it is posted until a thread takes it. */
const OFFERS = 2 * LINE;
const ENDED = -1;

/** About 0.2 ms of looking, which is longer than most waits. Waking from sleep would take as long. */
const SPINS = 20_000;
/** The leader then pauses, so that it can hear of an abort or of a helper's death. */
const LEADER_WAIT_MS = 5;
const NO_PAUSE: readonly undefined[] = [];

/** Returns when a place on the board has changed, or `milliseconds` have passed. */
function awaitChange(board: Int32Array, place: number, value: number, milliseconds?: number): void {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(board, place) !== value) return;
  try {
    Atomics.wait(board, place, value, milliseconds);
  } catch {
    // A page's own thread may not sleep, so its caller looks again.
  }
}

/** One thread's side of a team of `size`. The leader has seat 0. */
class Member {
  readonly board: Int32Array;
  readonly size: number;
  readonly #steps: readonly Steps<string>[string][];

  constructor(board: SharedArrayBuffer, size: number, steps: Steps<string>) {
    this.board = new Int32Array(board);
    this.size = size;
    this.#steps = Object.values(steps);
  }

  runPart(part: number): void {
    const { board, size } = this;
    const step = this.#steps[board[STEP]];
    for (let index = board[FROM] + part; index < board[TO]; index += size) step(index);
    if (Atomics.sub(board, UNFINISHED, 1) === 1) Atomics.notify(board, UNFINISHED);
  }

  /** The seat's own part comes first, since its data is still in this thread's cache. */
  takeOffers(seat: number): void {
    const { board, size } = this;
    for (let turn = 0; turn < size; turn++) {
      const part = (seat + turn) % size;
      const offer = OFFERS + part * LINE;
      if (Atomics.load(board, offer) && Atomics.exchange(board, offer, 0)) this.runPart(part);
    }
  }
}

interface Invitation<Shared> {
  readonly board: SharedArrayBuffer;
  readonly size: number;
  readonly shared: Shared;
}

/** The helpers' side of some work, for the list of processors. An item is a seat. */
export function helperFor<Shared, Name extends string>(
  work: TeamWork<Shared, Name>,
): Processor<Invitation<Shared>, number, undefined> {
  return {
    name: work.name,
    blocks: true,
    open: ({ board: buffer, size, shared }) => ({
      *run(seat) {
        const member = new Member(buffer, size, work.open(shared));
        const { board } = member;
        for (let serial = Atomics.load(board, SERIAL); serial !== ENDED; ) {
          member.takeOffers(seat);
          awaitChange(board, SERIAL, serial);
          serial = Atomics.load(board, SERIAL);
          yield;
        }
        return undefined;
      },
    }),
  };
}

/** Asks the driver what threads could help. There are none without a pool, or without shared memory. */
export function* findHelpers(): Routine<Helpers | undefined> {
  return (yield "helpers") as Helpers | undefined;
}

/** The leader's side. Until it invites helpers, it is a team of one and needs no shared memory. */
export class Team<Name extends string> {
  readonly #steps: Steps<Name>;
  readonly #names: readonly string[];
  #member: Member | undefined;

  constructor(steps: Steps<Name>) {
    this.#steps = steps;
    this.#names = Object.keys(steps);
  }

  /** Makes it a team of `size`, whose helpers open the same steps. Call `end` in a `finally`. */
  invite<Shared>(
    helpers: Helpers,
    size: number,
    work: TeamWork<Shared, Name>,
    shared: Shared,
  ): void {
    const board = new SharedArrayBuffer(4 * (OFFERS + size * LINE));
    this.#member = new Member(board, size, this.#steps);
    helpers.start({
      parts: [{ processor: work.name, shared: { board, size, shared } }],
      items: Array.from({ length: size - 1 }, (_, helper) => [0, helper + 1]),
    });
  }

  /** Runs a step for each index from `from` up to `to`. Use it with `yield*`. */
  run(name: Name, to: number, from = 0): Iterable<undefined> {
    if (this.#member) return this.#share(this.#member, name, to, from);
    // A small fit has thousands of steps, which should not cost a generator each.
    for (let index = from; index < to; index++) this.#steps[name](index);
    return NO_PAUSE;
  }

  /** Lets the helpers go. False if one may still write to the memory, as when it was cut short. */
  end(): boolean {
    if (!this.#member) return true;
    const { board } = this.#member;
    Atomics.store(board, SERIAL, ENDED);
    Atomics.notify(board, SERIAL);
    return Atomics.load(board, UNFINISHED) === 0;
  }

  *#share(member: Member, name: Name, to: number, from: number): Generator<undefined> {
    const { board, size } = member;
    board[STEP] = this.#names.indexOf(name);
    board[FROM] = from;
    board[TO] = to;
    Atomics.store(board, UNFINISHED, size);
    for (let part = 1; part < size; part++) Atomics.store(board, OFFERS + part * LINE, 1);
    // Counting round keeps it from ever reaching `ENDED`.
    Atomics.store(board, SERIAL, (board[SERIAL] + 1) % 2 ** 30);
    Atomics.notify(board, SERIAL);
    member.runPart(0);
    member.takeOffers(0);
    for (let left = Atomics.load(board, UNFINISHED); left > 0; ) {
      awaitChange(board, UNFINISHED, left, LEADER_WAIT_MS);
      const before = left;
      left = Atomics.load(board, UNFINISHED);
      if (left === before) yield;
    }
  }
}
