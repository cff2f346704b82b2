import { NO_POOL } from "../../core/engine.ts";
import { FairleadError } from "../../core/errors.ts";
import { escapeLine } from "../../display/escape.ts";
import { type Census, takeCensus } from "../../engines/pg-boss/census.ts";
import { isPostgresUrl } from "../../stores/postgres/address.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { findStore } from "../store.ts";
import { table } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";

export async function workers(options: GlobalOptions): Promise<number> {
  const store = await findStore(options);
  if (!isPostgresUrl(store))
    throw new FairleadError("usage", "Workers need `store` to be a postgres:// URL. A SQLite store has none.");
  const { processes, pools } = await takeCensus(store);
  printResult(options, { processes, pools }, () => [processTable(processes), ...poolTable(pools)]);
  return EXIT.done;
}

function processTable(processes: Census["processes"]): Line {
  if (processes.length === 0) return "No process is at work. Start one with `fairlead worker`.";
  const rows = processes.map(({ id, machine, runs, pools }) =>
    [id.slice(0, 8), machine || "-", String(runs), pools.join(",") || "-"].map((cell) => escapeLine(cell)),
  );
  return table(["PROCESS", "MACHINE", "RUNS", "POOLS"], rows, ([id, machine, runs, pools]) => [
    `${id}  ${machine}`,
    `  ${runs} held · ${pools}`,
  ]);
}

function poolTable(pools: Census["pools"]): Line[] {
  if (pools.length === 0) return [];
  const rows = pools.map(({ pool, workers: count, working, backlog }) => [
    pool === NO_POOL ? "(none)" : escapeLine(pool),
    ...[count, working, backlog].map(String),
  ]);
  const stack = ([pool = "", count, working, backlog]: readonly string[]) => [
    pool,
    `  workers ${count} · working ${working} · backlog ${backlog}`,
  ];
  return ["", table(["POOL", "WORKERS", "WORKING", "BACKLOG"], rows, stack)];
}
