import { isDeepStrictEqual } from "node:util";

const REMEMBERED_RUNS = 1000;

/** Reads once for each run, so that its instructions hold still while the next run sees an edit. */
export function oncePerRun<T extends object>(read: () => T): (runId: string | undefined) => T {
  const byRun = new Map<string, T>();
  let latest: T | undefined;
  /** Runs that read the same thing share one copy of it. */
  function fresh(): T {
    const value = read();
    return (latest = latest && isDeepStrictEqual(latest, value) ? latest : value);
  }
  return (runId) => {
    if (runId === undefined) return fresh();
    const value = byRun.get(runId) ?? fresh();
    byRun.delete(runId);
    byRun.set(runId, value);
    const [stalest = runId] = byRun.keys();
    if (byRun.size > REMEMBERED_RUNS) byRun.delete(stalest);
    return value;
  };
}
