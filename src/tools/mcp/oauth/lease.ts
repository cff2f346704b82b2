import { setTimeout as sleep } from "node:timers/promises";
import type { Documents } from "../../../core/shared.ts";
import { Lease } from "../../../stores/lease.ts";

const POLL_MS = 100;
/** Longer than any holder's requests may take. */
const PATIENCE_MS = 90_000;

/** Runs `work` alone among the machines of a cluster, where a holder that falls silent is taken for dead. */
export async function withLease<T>(documents: Documents, name: string, work: () => Promise<T>): Promise<T> {
  const lease = new Lease(documents, name);
  for (const deadline = Date.now() + PATIENCE_MS; !(await lease.take()); await sleep(POLL_MS * (0.5 + Math.random())))
    if (Date.now() > deadline) throw new Error("another process is holding the login");
  try {
    return await work();
  } finally {
    await lease.release();
  }
}
