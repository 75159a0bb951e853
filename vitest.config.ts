import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Built packages load as users load them: by Node itself, with no transform.
    server: { deps: { external: [/\/dist\//] } },
    isolate: false,
    // Only a guard against hangs. Speed belongs in the benchmarks.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
