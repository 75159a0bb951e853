import { printable } from "@sepal/linalg";
import { note } from "./output.js";

/** Work that ends sooner than this shows no progress at all. */
const QUIET_MS = { terminal: 200, log: 2000 };
const LINES_IN_A_LOG = 4;
/** Slow work gets a line this often as well, so that it is never taken for stuck. */
const LONGEST_SILENCE_MS = 3000;

interface Display {
  update(fraction: number): void;
  stop(): void;
}

async function bar(label: string): Promise<Display> {
  const { default: progress } = await import("cli-progress");
  const shown = new progress.SingleBar({
    format: `${printable(label)} {bar} {percentage}%`,
    barsize: 24,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    clearOnComplete: true,
    // The terminal's modes stay as they are, so Ctrl-C leaves nothing to restore.
    linewrap: true,
    hideCursor: false,
    gracefulExit: false,
  });
  return {
    update: (fraction) => (shown.isActive ? shown.update(fraction) : shown.start(1, fraction)),
    stop: () => shown.stop(),
  };
}

function plainLines(label: string): Display {
  let written = 0;
  let writtenAt = performance.now();
  return {
    update(fraction: number): void {
      const due = Math.floor(fraction * LINES_IN_A_LOG);
      if (due <= written && performance.now() - writtenAt < LONGEST_SILENCE_MS) return;
      note(`${label}: ${Math.floor(100 * fraction)}%`);
      [written, writtenAt] = [Math.max(written, due), performance.now()];
    },
    stop: () => undefined,
  };
}

/** Shows how far work is on standard error: a bar on a terminal, and a few lines elsewhere. */
export async function withProgress<Result>(
  label: string,
  work: (onProgress: (fraction: number) => void) => Promise<Result>,
): Promise<Result> {
  const isTerminal = process.stderr.isTTY && process.env.TERM !== "dumb";
  const display = isTerminal ? await bar(label) : plainLines(label);
  const quietUntil = performance.now() + QUIET_MS[isTerminal ? "terminal" : "log"];
  try {
    return await work((fraction) => {
      if (performance.now() >= quietUntil) display.update(fraction);
    });
  } finally {
    display.stop();
  }
}
