import { printable } from "@sepal/linalg";
import { note } from "./output.js";

/** Work that ends sooner than this shows no progress at all. */
const QUIET_MS = { terminal: 200, log: 2000 };
const LINES_IN_A_LOG = 4;
/** Slow work gets a line this often as well, so that it is never taken for stuck. */
const LONGEST_SILENCE_MS = 2000;

interface Display {
  update(fraction: number, seconds: number): void;
  stop(): void;
}

async function bar(label: string): Promise<Display> {
  const { default: progress } = await import("cli-progress");
  const shown = new progress.SingleBar({
    format: `${printable(label)} {bar} {percentage}%, {seconds} s`,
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
    update: (fraction, seconds) =>
      shown.isActive ? shown.update(fraction, { seconds }) : shown.start(1, fraction, { seconds }),
    stop: () => shown.stop(),
  };
}

function plainLines(label: string): Display {
  let written = 0;
  let writtenAt = performance.now();
  return {
    update(fraction: number, seconds: number): void {
      const due = Math.floor(fraction * LINES_IN_A_LOG);
      if (due <= written && performance.now() - writtenAt < LONGEST_SILENCE_MS) return;
      note(`${label}: ${Math.floor(100 * fraction)}%, ${seconds} s`);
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
  const began = performance.now();
  let reached: number | undefined;
  const show = (): void => {
    const elapsed = performance.now() - began;
    if (reached !== undefined && elapsed >= QUIET_MS[isTerminal ? "terminal" : "log"])
      display.update(reached, Math.floor(elapsed / 1000));
  };
  // The seconds go on through a step that reports nothing.
  const clock = setInterval(show, 500).unref();
  try {
    return await work((fraction) => {
      reached = fraction;
      show();
    });
  } finally {
    clearInterval(clock);
    display.stop();
  }
}
