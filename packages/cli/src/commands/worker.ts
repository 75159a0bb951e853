import type { Command } from "commander";
import { examplesText } from "../flags/shared.js";
import { closeOnSignal, type QueueFlags, queueOption, queueOptionsOf } from "../queue.js";
import { count, note } from "../terminal/output.js";
import { threadsOption } from "../threads.js";

async function runWorker(flags: QueueFlags & { queue: string }): Promise<void> {
  const { serveQueue } = await import("@sepal/models/queue");
  const worker = await serveQueue(flags.queue, { ...queueOptionsOf(flags), onNotice: note });
  closeOnSignal(worker.close);
  const { version, address, threads } = worker;
  note(`Sepal ${version} is serving ${address} with ${count(threads, "thread")}. Ctrl-C stops it.`);
}

/** Gives a program `worker`. */
export function addWorkerCommand(program: Command): Command {
  const server = "a Redis or Valkey server, with any password in SEPAL_QUEUE_PASSWORD";
  program
    .command("worker")
    .description("run fits for train, compare and report on other machines")
    .addOption(queueOption(server).makeOptionMandatory())
    .addOption(threadsOption())
    .addHelpText(
      "after",
      examplesText(program.name(), ["worker --queue redis://queue.example:6379"]),
    )
    .action(runWorker);
  return program;
}
