import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { killQuietly, type Supervision } from "./supervise.ts";

/**
 * Where there is no PID namespace, a process that left the group is found by a variable that it inherited.
 * That needs Linux's /proc, and misses a process that also cleared its environment.
 */
export function markTree(): { variables: Record<string, string> } & Pick<Supervision, "reap" | "watchdog"> {
  const id = randomUUID();
  const mark = `FAIRLEAD_TREE=${id}`;
  return {
    variables: { FAIRLEAD_TREE: id },
    async reap() {
      // Again and again, since one of them may have forked meanwhile.
      for (let round = 0; round < 20; round++) {
        const found = await marked(mark);
        if (found.length === 0) return;
        found.forEach(killQuietly);
      }
    },
    watchdog: { script: 'kill -9 $(grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3)', args: [mark] },
  };
}

async function marked(mark: string): Promise<number[]> {
  const pids = (await readdir("/proc").catch(() => [])).map(Number).filter(Number.isInteger);
  const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, "latin1").catch(() => "")));
  return pids.filter((_, index) => environments[index]?.includes(mark));
}
