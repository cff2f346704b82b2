import { once } from "node:events";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { agent, createRuntime } from "../../src/index.ts";
import { readAddress } from "../../src/stores/postgres/address.ts";
import { Project } from "../cli/project.ts";
import { startPostgres } from "../support/postgres.ts";
import { calls, open, tempFolder } from "../support/runs.ts";

/** One server for the suite. */
export function usePostgres(settings = { fsync: "off" }) {
  const postgres = {
    /** Each `@` in the text stands for the store's schema. */
    inSchema: (store, text) => postgres.sql(text.replaceAll("@", readAddress(store).schema)),
  };
  beforeAll(async () => void Object.assign(postgres, await startPostgres(settings)));
  afterAll(() => postgres.close());
  return postgres;
}

export const until = (condition, timeout = 30_000) => vi.waitUntil(condition, { timeout, interval: 25 });

export const callThen = (tool) => (view) => (view.step === 0 ? calls(tool) : "Done");

/** One process on a machine of its own. With `pools` it is a worker, of none or of some. */
export async function node(store, script, { pools, runtime, ...options } = {}) {
  const opened = await open(script, { store, ...options, runtime: { stateDir: tempFolder(), ...runtime } });
  if (pools) await opened.runtime.work({ pools });
  return opened;
}

/** A folder with the config of depot.ts, and a runtime that starts its runs and executes none. */
export async function depot(store) {
  const project = new Project();
  const url = JSON.stringify(new URL("depot.ts", import.meta.url).href);
  project.write(
    "fairlead.config.mts",
    `import { settings } from ${url};\nexport default { ...settings, store: "${store}" };\n`,
  );
  const runtime = await createRuntime({
    store,
    agents: [agent({ name: "default" })],
    stateDir: project.path("caller"),
  });
  onTestFinished(() => runtime.close());
  await runtime.work({ pools: [] });
  return {
    project,
    runtime,
    store: runtime.internals.host.store,
    start: async (prompt) => (await runtime.run("default", prompt, { waitMs: 0 })).id,
    startWorker: async (...flags) => {
      const worker = project.start("worker", ...flags);
      await Promise.race([
        once(worker.child.stdout, "data"),
        worker.result.then(({ stderr }) => Promise.reject(new Error(stderr))),
      ]);
      return worker;
    },
  };
}
