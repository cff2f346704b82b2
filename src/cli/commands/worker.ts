import { once } from "node:events";
import { DEFAULT_GRACE_MS } from "../../config/schema-serve.ts";
import { DEFAULT_POOL } from "../../core/engine.ts";
import { FairleadError } from "../../core/errors.ts";
import { readWork } from "../../runtime/cluster/work.ts";
import { jsonLog } from "../../server/log.ts";
import { isPostgresUrl } from "../../stores/postgres/address.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import type { GlobalOptions } from "../options.ts";
import { interruptible } from "../signals.ts";
import { printResult } from "../terminal/output.ts";

/** Beyond the grace, for handing runs on and closing toolsets. */
const CLOSE_MS = 10_000;

export async function worker(options: GlobalOptions & { pool?: string[]; concurrency?: number }): Promise<number> {
  const config = await configFor({ config: options.config });
  if (!isPostgresUrl(config.runtimeOptions.store))
    throw new FairleadError(
      "usage",
      "A worker needs `store` to be a postgres:// URL. On SQLite, `fairlead serve` does the work itself.",
    );
  const { graceMs = DEFAULT_GRACE_MS, ...settings } = config.worker ?? {};
  const work = readWork({
    pools: options.pool ?? settings.pools,
    concurrency: options.concurrency ?? settings.concurrency,
  });
  if (work.pools.length === 0)
    throw new FairleadError("usage", "A worker needs a pool. Name one with --pool, or in `worker.pools`.");
  for (const warning of config.warnings) jsonLog("warn", warning);
  for (const pool of work.pools.filter((each) => !config.agents.some(({ pool: own = DEFAULT_POOL }) => own === each)))
    jsonLog("warn", `No agent of the config is in the pool \`${pool}\`.`);

  await withRuntime(config.runtimeOptions, (runtime) =>
    interruptible(async (stop) => {
      runtime.internals.host.serverUrl = config.serve?.publicUrl?.replace(/\/+$/, "");
      await runtime.work({ ...work, log: jsonLog });
      printResult(options, work, () => [
        `Working for the pool ${work.pools.join(", ")}, on up to ${work.concurrency} runs at once.`,
      ]);
      if (!stop.aborted) await once(stop, "abort");
      jsonLog("info", "draining");
      await runtime.close({ graceMs });
    }, graceMs + CLOSE_MS),
  );
  jsonLog("info", "stopped");
  return EXIT.done;
}
