import { bytesOf } from "./binary-text.js";
import type { SettingsLayout } from "./settings.js";
import { compile, Kernel, Workspace } from "./workspace.js";

const MOST_PAGES = 65_536;
/** In the limits of a binary's imported memory, this bit says that it is shared. */
const SHARED_FLAG = 2;

/** How a kernel imports its memory, as the build finds it in the binary. */
export interface MemoryImport {
  readonly pages: number;
  readonly flagsAt: number;
}

/** A workspace's code and memory, which `postMessage` can carry to another thread. */
export interface WorkspaceHandle {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
}

/**
 * A kernel whose memory several threads may work in at once. Each has globals of its own, so what
 * they must agree on lies in memory. Allocate all that a job needs before other threads attach.
 */
export class ShareableKernel<Exports, Settings> extends Kernel<Exports, Settings> {
  readonly #import: MemoryImport;
  /** The collector feels no pressure to free shared memory, so it is used again and not left to pile up. */
  readonly #idle = new WeakMap<object, [Workspace<Exports, Settings>, WorkspaceHandle][]>();
  #module: WebAssembly.Module | undefined;

  constructor(binary: string, layout: SettingsLayout, memoryImport: MemoryImport) {
    super(binary, layout);
    this.#import = memoryImport;
  }

  /** A workspace in shared memory. Once released, it is kept for as long as `owner` is. */
  acquireShared(owner: object): [Workspace<Exports, Settings>, WorkspaceHandle] {
    const idle = this.#idle.get(owner) ?? [];
    this.#idle.set(owner, idle);
    const kept = idle.pop();
    if (kept) return kept;
    if (!this.#module) {
      const bytes = bytesOf(this.binary);
      bytes[this.#import.flagsAt] |= SHARED_FLAG;
      this.#module = compile(bytes);
    }
    const handle = { module: this.#module, memory: this.#newMemory(true) };
    return [this.attach(handle, (workspace) => idle.push([workspace, handle])), handle];
  }

  /** This thread's instance over the memory of a shared workspace. */
  attach(
    { module, memory }: WorkspaceHandle,
    onRelease?: (workspace: Workspace<Exports, Settings>) => void,
  ): Workspace<Exports, Settings> {
    const instance = new WebAssembly.Instance(module, { env: { memory } });
    return new Workspace(instance, this.layout, onRelease);
  }

  protected override imports(): WebAssembly.Imports {
    return { env: { memory: this.#newMemory(false) } };
  }

  #newMemory(shared: boolean): WebAssembly.Memory {
    return new WebAssembly.Memory({ initial: this.#import.pages, maximum: MOST_PAGES, shared });
  }
}
