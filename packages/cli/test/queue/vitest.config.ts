// These tests need a server, so `npm test` leaves them out.
import { defineConfig } from "vitest/config";
import usual from "../../../../vitest.config.js";

export default defineConfig({
  test: {
    ...usual.test,
    include: ["test/queue/*.queue.ts"],
    // Each test has a server of its own, and most of their time is spent waiting for timeouts.
    sequence: { concurrent: true },
    maxConcurrency: 4,
    maxWorkers: 2,
    expect: { poll: { timeout: 60_000 } },
  },
});
