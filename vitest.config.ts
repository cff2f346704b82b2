import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Each test file has a process of its own, which would otherwise strip and compile the whole source again.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, "node_modules/.cache/compiled");

/** The suites that need a real model. Each runs only in its own mode, and alone. */
const REAL_SUITES: Record<string, string> = { model: "test/real/local.test.ts", live: "test/real/live.test.ts" };

/** These start many processes, and would take CI past its time. `npm run test:full` runs them. */
const SLOW_SUITES = [
  "browser/files",
  "cli/policy",
  "cli/report",
  "desktop/approvals",
  "e2e/sign-in",
  "gateway/command",
  "mcp/oauth-command",
  "mcp/python",
  "mcp/restart",
  "models/gui/chromium",
  "provenance/command",
  "search/commands",
  "standing/cli",
].map((name) => `test/${name}.test.ts`);

export default defineConfig(({ mode }) => ({
  test: {
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Node runs the sources as they are; nothing needs Vite's transform.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    ...(REAL_SUITES[mode]
      ? { include: [REAL_SUITES[mode]], testTimeout: 900_000, reporters: ["verbose"] }
      : {
          include: ["test/**/*.test.ts"],
          exclude: [...Object.values(REAL_SUITES), ...(mode === "full" ? [] : SLOW_SUITES)],
          testTimeout: 60_000,
        }),
  },
}));
