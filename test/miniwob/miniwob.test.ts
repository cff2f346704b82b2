import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { agent, builtinTools, createRuntime } from "../../src/index.ts";
import { isFull } from "../support/mode.ts";
import { hasProgram } from "../support/programs.ts";
import { puppet } from "../support/puppet.ts";
import { tempFolder } from "../support/runs.ts";
import { serveTasks } from "./pages.ts";
import { SOLVERS, viewOf } from "./solvers.ts";

const SEEDS = (process.env.MINIWOB_SEEDS ?? "1,2").split(",");

describe.runIf(isFull && hasProgram("chromium", "apt-get install chromium"))("MiniWoB++", () => {
  let site;
  beforeAll(async () => {
    site = await serveTasks();
  }, 180_000);
  afterAll(() => site?.close());

  test.each(Object.keys(SOLVERS))("%s reaches its full reward", { timeout: 180_000 }, async (task) => {
    const rewards = [];
    site.rewards.removeAllListeners().on("reward", (reward) => rewards.push(reward));
    const { model, played } = puppet(async (use) => {
      for (const seed of SEEDS) {
        await use("browser_navigate", { url: `http://${site.host}/miniwob/${task}.html?seed=${seed}` });
        await SOLVERS[task](await viewOf(use));
        await use("browser_wait", { seconds: 0.2 });
      }
    });
    const workspace = tempFolder();
    const tools = builtinTools({
      use: ["browser"],
      workspace,
      stateDir: join(workspace, ".fairlead"),
      sandbox: { allowedHosts: [site.host] },
    });
    await using runtime = await createRuntime({ store: ":memory:" });
    const run = await runtime.run(
      agent({ name: "solver", model, tools, policy: { allow: ["browser_*"] }, limits: { repeats: 30 } }),
      task,
    );
    expect(run.status).toBe("done");
    await played;
    expect(rewards).toEqual(SEEDS.map(() => 1));
  });
});
