const REMEMBERED_RUNS = 256;

/** Reads once for each run, so that its instructions hold still while the next run sees an edit. */
export function oncePerRun<T extends object>(read: () => T): (runId: string | undefined) => T {
  const byRun = new Map<string, T>();
  return (runId) => {
    if (runId === undefined) return read();
    const value = byRun.get(runId) ?? read();
    byRun.delete(runId);
    byRun.set(runId, value);
    for (const stalest of byRun.keys()) {
      if (byRun.size <= REMEMBERED_RUNS) break;
      byRun.delete(stalest);
    }
    return value;
  };
}
