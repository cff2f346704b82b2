import { isDeepStrictEqual } from "node:util";
import { BoundedMap } from "../core/bounded-map.ts";

const REMEMBERED_RUNS = 1000;

/** Reads once for each run, so that its instructions hold still while the next run sees an edit. */
export function oncePerRun<T extends object>(read: () => T): (runId: string | undefined) => T {
  const byRun = new BoundedMap<string, T>(REMEMBERED_RUNS);
  let latest: T | undefined;
  /** Runs that read the same thing share one copy of it. */
  function fresh(): T {
    const value = read();
    return (latest = latest && isDeepStrictEqual(latest, value) ? latest : value);
  }
  return (runId) => (runId === undefined ? fresh() : (byRun.get(runId) ?? byRun.set(runId, fresh())));
}
