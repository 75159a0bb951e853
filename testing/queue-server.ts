// A real Valkey or Redis server on loopback, for the queue's tests, check and benchmark.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";

const PORT_TRIES = 5;

export interface Server {
  readonly port: number;
  readonly address: string;
  readonly process: ChildProcess;
  /** Kills it, with all that it holds. */
  stop(): Promise<void>;
}

/** The one in `VALKEY_SERVER`, or else one on the path. */
export function serverProgram(): string | undefined {
  return (
    process.env.VALKEY_SERVER ??
    ["valkey-server", "redis-server"].find((name) => spawnSync(name, ["--version"]).status === 0)
  );
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Resolves when the server says that it has the port, so no other program is ever spoken to. */
export async function startServer(
  settings: readonly string[] = [],
  atPort?: number,
): Promise<Server> {
  const program = serverProgram();
  if (!program)
    throw new Error("Put valkey-server or redis-server on the path, or in VALKEY_SERVER.");
  const log: string[] = [];
  for (let tries = 0; tries < PORT_TRIES; tries++) {
    const port = atPort ?? (await freePort());
    const flags = [
      "--bind",
      "127.0.0.1",
      "--port",
      String(port),
      "--save",
      "",
      "--dbfilename",
      `sepal-${port}.rdb`,
    ];
    const child = spawn(program, [...flags, ...settings], {
      cwd: tmpdir(),
      stdio: ["ignore", "pipe", "inherit"],
    });
    const closed = once(child, "close");
    const kill = (): boolean => child.kill("SIGKILL");
    process.once("exit", kill);
    const stop = async (): Promise<void> => {
      process.off("exit", kill);
      kill();
      await closed;
    };
    for await (const line of createInterface(child.stdout)) {
      log.push(line);
      if (!line.includes("Ready to accept connections")) continue;
      child.stdout.resume();
      return { port, address: `redis://127.0.0.1:${port}`, process: child, stop };
    }
    await stop();
  }
  throw new Error(`${program} did not start:\n${log.join("\n")}`);
}
