import { integerOfBytes } from "../source.js";
import { decodingText } from "../text.js";
import {
  bytesOfText,
  floatOf,
  integerOf,
  keyOf,
  lookUp,
  takesBytes,
  unescapeBytes,
  unescapeUnicode,
} from "./python-values.js";

const LF = 0x0a;
const CR = 0x0d;
const STOP = ".".charCodeAt(0);

/**
 * The stack machine of Python's pickle format, protocols 0 to 5. The library for it, pickleparser,
 * misreads long and negative integers, infinity and escaped text.
 */
class Machine {
  stack: unknown[] = [];
  readonly outer: unknown[][] = [];
  readonly memo: unknown[] = [];
  readonly #decode: (bytes: Uint8Array) => string;
  readonly #utf8 = new TextDecoder("utf-8", { ignoreBOM: true, fatal: true });
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array, encoding: string | undefined) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#decode = decodingText(encoding);
  }

  skip(count: number): number {
    if (this.#at + count > this.#bytes.length) throw new Error("it ends too soon");
    this.#at += count;
    return this.#at - count;
  }

  bytes(count: number): Uint8Array {
    return this.#bytes.subarray(this.skip(count), this.#at);
  }

  text(count: number): string {
    return this.#utf8.decode(this.bytes(count));
  }

  /** A string of Python 2, which is bytes in no stated encoding. */
  pushString(bytes: Uint8Array): void {
    const before = this.stack.length > 0 ? this.stack : this.outer.at(-1);
    this.push(takesBytes(before?.at(-1)) ? bytes : this.#decode(bytes));
  }

  unsigned(size: number): number {
    const start = this.skip(size);
    let value = 0;
    for (let i = size - 1; i >= 0; i--) value = value * 256 + this.#bytes[start + i];
    return value;
  }

  float(): number {
    return this.#view.getFloat64(this.skip(8));
  }

  /** One character a byte. A CR at the end is left off: it comes from a checkout on Windows. */
  line(): string {
    let line = "";
    for (let byte = this.unsigned(1); byte !== LF; byte = this.unsigned(1)) {
      if (byte !== CR || this.#bytes[this.#at] !== LF) line += String.fromCharCode(byte);
    }
    return line;
  }

  push(value: unknown): void {
    this.stack.push(value);
  }

  top(): unknown {
    if (this.stack.length === 0) throw new Error("a value is missing");
    return this.stack[this.stack.length - 1];
  }

  pop(count: number): unknown[] {
    if (this.stack.length < count) throw new Error("a value is missing");
    return this.stack.splice(this.stack.length - count);
  }

  mark(): void {
    this.outer.push(this.stack);
    this.stack = [];
  }

  popToMark(): unknown[] {
    const items = this.stack;
    const outer = this.outer.pop();
    if (!outer) throw new Error("a mark is missing");
    this.stack = outer;
    return items;
  }

  remember(index: number): void {
    this.memo[index] = this.top();
  }

  recall(index: number): void {
    if (this.memo[index] === undefined) throw new Error("a reference leads nowhere");
    this.push(this.memo[index]);
  }

  append(items: readonly unknown[]): void {
    const list = this.top();
    if (!Array.isArray(list)) throw new Error("a list is missing");
    for (const item of items) list.push(item);
  }

  setItems(items: readonly unknown[]): void {
    const dict = this.top();
    if (!(dict instanceof Map)) throw new Error("a dictionary is missing");
    for (let i = 0; i < items.length; i += 2) dict.set(keyOf(items[i]), items[i + 1]);
  }
}

function makeDict(machine: Machine): void {
  const items = machine.popToMark();
  machine.push(new Map());
  machine.setItems(items);
}

function reduce(machine: Machine): void {
  const [make, args] = machine.pop(2);
  if (typeof make !== "function" || !Array.isArray(args)) throw new Error("a call is malformed");
  machine.push(make(...args));
}

/** By opcode, under the names that Python's pickletools gives them. Tuples and sets become arrays. */
const OPERATIONS: Record<string, readonly [opcode: string, run: (machine: Machine) => unknown]> = {
  PROTO: ["\x80", (m) => m.skip(1)],
  FRAME: ["\x95", (m) => m.skip(8)],
  MARK: ["(", (m) => m.mark()],
  POP: ["0", (m) => m.pop(1)],
  POP_MARK: ["1", (m) => m.popToMark()],

  PUT: ["p", (m) => m.remember(Number(m.line()))],
  BINPUT: ["q", (m) => m.remember(m.unsigned(1))],
  LONG_BINPUT: ["r", (m) => m.remember(m.unsigned(4))],
  MEMOIZE: ["\x94", (m) => m.remember(m.memo.length)],
  GET: ["g", (m) => m.recall(Number(m.line()))],
  BINGET: ["h", (m) => m.recall(m.unsigned(1))],
  LONG_BINGET: ["j", (m) => m.recall(m.unsigned(4))],

  NONE: ["N", (m) => m.push(null)],
  NEWTRUE: ["\x88", (m) => m.push(true)],
  NEWFALSE: ["\x89", (m) => m.push(false)],
  INT: ["I", (m) => m.push(integerOf(m.line()))],
  LONG: ["L", (m) => m.push(integerOf(m.line()))],
  BININT: ["J", (m) => m.push(m.unsigned(4) | 0)],
  BININT1: ["K", (m) => m.push(m.unsigned(1))],
  BININT2: ["M", (m) => m.push(m.unsigned(2))],
  LONG1: ["\x8a", (m) => m.push(integerOfBytes(m.bytes(m.unsigned(1))))],
  FLOAT: ["F", (m) => m.push(floatOf(m.line()))],
  BINFLOAT: ["G", (m) => m.push(m.float())],

  STRING: ["S", (m) => m.pushString(bytesOfText(unescapeBytes(m.line())))],
  BINSTRING: ["T", (m) => m.pushString(m.bytes(m.unsigned(4)))],
  SHORT_BINSTRING: ["U", (m) => m.pushString(m.bytes(m.unsigned(1)))],
  UNICODE: ["V", (m) => m.push(unescapeUnicode(m.line()))],
  BINUNICODE: ["X", (m) => m.push(m.text(m.unsigned(4)))],
  SHORT_BINUNICODE: ["\x8c", (m) => m.push(m.text(m.unsigned(1)))],
  BINBYTES: ["B", (m) => m.push(m.bytes(m.unsigned(4)))],
  SHORT_BINBYTES: ["C", (m) => m.push(m.bytes(m.unsigned(1)))],

  EMPTY_LIST: ["]", (m) => m.push([])],
  EMPTY_TUPLE: [")", (m) => m.push([])],
  EMPTY_SET: ["\x8f", (m) => m.push([])],
  LIST: ["l", (m) => m.push(m.popToMark())],
  TUPLE: ["t", (m) => m.push(m.popToMark())],
  FROZENSET: ["\x91", (m) => m.push(m.popToMark())],
  TUPLE1: ["\x85", (m) => m.push(m.pop(1))],
  TUPLE2: ["\x86", (m) => m.push(m.pop(2))],
  TUPLE3: ["\x87", (m) => m.push(m.pop(3))],
  APPEND: ["a", (m) => m.append(m.pop(1))],
  APPENDS: ["e", (m) => m.append(m.popToMark())],
  ADDITEMS: ["\x90", (m) => m.append(m.popToMark())],
  EMPTY_DICT: ["}", (m) => m.push(new Map())],
  DICT: ["d", makeDict],
  SETITEM: ["s", (m) => m.setItems(m.pop(2))],
  SETITEMS: ["u", (m) => m.setItems(m.popToMark())],

  GLOBAL: ["c", (m) => m.push(lookUp(m.line(), m.line()))],
  STACK_GLOBAL: ["\x93", (m) => m.push(lookUp(...(m.pop(2) as [unknown, unknown])))],
  REDUCE: ["R", reduce],
};

const BY_OPCODE = new Map(
  Object.values(OPERATIONS).map(([opcode, run]) => [opcode.charCodeAt(0), run]),
);

/** The plain data in a pickle, with a Map for each dictionary. */
export function unpickle(bytes: Uint8Array, encoding?: string): unknown {
  const machine = new Machine(bytes, encoding);
  for (let opcode = machine.unsigned(1); opcode !== STOP; opcode = machine.unsigned(1)) {
    const run = BY_OPCODE.get(opcode);
    if (!run) throw new Error(`opcode ${opcode} is not one of plain data`);
    run(machine);
  }
  return machine.top();
}
