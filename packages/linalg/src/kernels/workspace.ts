import { SepalError } from "../error.js";
import { bytesOf } from "./binary-text.js";
import { type FieldValues, type SettingsLayout, writeSettings } from "./settings.js";

const PAGE_BYTES = 65_536;
const CACHE_LINE_BYTES = 64;

/** Wasm memory never shrinks, so a workspace that grew past this lasts only until the collector runs. */
const KEPT_BYTES = 32 * 2 ** 20;
const KEPT_WORKSPACES = 4;

type Idle<Exports, Settings> = Workspace<Exports, Settings> | WeakRef<Workspace<Exports, Settings>>;

type NumberArray =
  | Float64Array
  | Float32Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array;

/**
 * One instance of a kernel with its own scratch memory, held by one job at a time. Addresses are
 * in bytes. The views cover the whole memory and are replaced when it grows, so read them afresh
 * after every `allocate` or `put`.
 */
export class Workspace<Exports, Settings = never> {
  readonly exports: Exports;
  f64 = new Float64Array(0);
  i32 = new Int32Array(0);
  u8 = new Uint8Array(0);
  /** Where the next allocation starts. Setting it to an earlier value frees all that followed. */
  top: number;
  readonly #base: number;
  readonly #memory: WebAssembly.Memory;
  readonly #layout: SettingsLayout;
  readonly #onRelease: ((workspace: Workspace<Exports, Settings>) => void) | undefined;

  constructor(
    { exports }: WebAssembly.Instance,
    layout: SettingsLayout,
    onRelease?: (workspace: Workspace<Exports, Settings>) => void,
  ) {
    this.exports = exports as Exports;
    this.#memory = exports.memory as WebAssembly.Memory;
    this.#layout = layout;
    this.#onRelease = onRelease;
    // The kernel's constants lie in its initial pages, and address 0 is kept to mean "none". A kernel
    // without other constants may offer those pages as `FREE_MEMORY`.
    const free = exports.FREE_MEMORY as WebAssembly.Global | undefined;
    this.#base = free?.value ?? Math.max(this.#memory.buffer.byteLength, CACHE_LINE_BYTES);
    this.top = this.#base;
    this.#refreshViews();
  }

  /** Reserves memory on a cache line's boundary. It holds whatever the last job left there. */
  allocate(bytes: number): number {
    const address = this.top;
    const end = address + Math.ceil(bytes / CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
    if (end > this.u8.length) this.#growTo(end);
    this.top = end;
    return address;
  }

  /** Reserves an array with a cache line of slack, so that vector loops may run past its end. */
  reserve(count: number, itemBytes: number): number {
    return this.allocate(count * itemBytes + CACHE_LINE_BYTES);
  }

  /** Reserves memory that holds zeros. */
  allocateZeros(bytes: number): number {
    const address = this.allocate(bytes);
    this.u8.fill(0, address, address + bytes);
    return address;
  }

  /** Copies an array in, and returns its address. */
  put(values: NumberArray): number {
    const address = this.allocate(values.byteLength);
    if (values instanceof Float64Array) this.f64.set(values, address / 8);
    else if (values instanceof Int32Array) this.i32.set(values, address / 4);
    else this.u8.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), address);
    return address;
  }

  /** Copies float64 values out. */
  takeFloats(address: number, count: number): Float64Array {
    return this.f64.slice(address / 8, address / 8 + count);
  }

  /** Copies int32 values out. */
  takeIntegers(address: number, count: number): Int32Array {
    return this.i32.slice(address / 4, address / 4 + count);
  }

  /** Writes the kernel's `Settings`, all at once. They hold until the next call. */
  configure(settings: Settings): void {
    writeSettings(new DataView(this.#memory.buffer), this.#layout, settings as FieldValues);
  }

  /** Ends the job. Call it once, in a `finally`. */
  release(): void {
    this.top = this.#base;
    this.#onRelease?.(this);
  }

  #growTo(bytes: number): void {
    try {
      this.#memory.grow(Math.ceil((bytes - this.u8.length) / PAGE_BYTES));
    } catch (cause) {
      throw new SepalError(
        "limit-exceeded",
        `This job needs ${Math.ceil(bytes / 1e6)} MB of WebAssembly memory, which is more than there is (4 GB at most). Use fewer rows or columns, or a smaller model.`,
        { cause },
      );
    }
    this.#refreshViews();
  }

  #refreshViews(): void {
    const { buffer } = this.#memory;
    this.f64 = new Float64Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u8 = new Uint8Array(buffer);
  }
}

export function compile(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    throw new SepalError(
      "unsupported",
      "WebAssembly cannot be compiled here, as on some edge runtimes and under a strict content security policy. To predict without it, compile the model beforehand with compileModel from @sepal/models/compile, or with sepal compile. A page may instead allow 'wasm-unsafe-eval'.",
      { cause },
    );
  }
}

/** An inlined WebAssembly module, compiled on first use. */
export class Kernel<Exports, Settings = never> {
  protected readonly binary: string;
  protected readonly layout: SettingsLayout;
  readonly #idle: Idle<Exports, Settings>[] = [];
  #module: WebAssembly.Module | undefined;

  constructor(binary: string, layout: SettingsLayout = []) {
    this.layout = layout;
    this.binary = binary;
  }

  /** A workspace that no other job uses, so asynchronous fits may interleave. */
  acquire(): Workspace<Exports, Settings> {
    this.#module ??= compile(bytesOf(this.binary));
    const idle = this.#idle.pop();
    const workspace = idle instanceof WeakRef ? idle.deref() : idle;
    if (workspace) return workspace;
    const instance = new WebAssembly.Instance(this.#module, this.imports());
    return new Workspace(instance, this.layout, (released) => this.#keep(released));
  }

  /** Runs a job that does not pause, and releases its workspace. */
  run<Result>(job: (workspace: Workspace<Exports, Settings>) => Result): Result {
    const workspace = this.acquire();
    try {
      return job(workspace);
    } finally {
      workspace.release();
    }
  }

  protected imports(): WebAssembly.Imports {
    return {};
  }

  #keep(workspace: Workspace<Exports, Settings>): void {
    if (this.#idle.length >= KEPT_WORKSPACES) return;
    this.#idle.push(workspace.u8.length <= KEPT_BYTES ? workspace : new WeakRef(workspace));
  }
}
