import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Node runs the sources as they are; nothing needs Vite's transform.
    experimental: { viteModuleRunner: false, nodeLoader: false },
  },
});
