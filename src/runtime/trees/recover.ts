import { messageOf } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { rootOf, type RunState } from "../../core/journal/state.ts";
import { type Run, viewUnreadable } from "../../core/journal/view.ts";
import { timersOf, type Trees } from "./trees.ts";

/** The waiting trees whose timers the last sweep armed: when each had last changed, and when it is first due. */
export type Armed = Map<string, { updatedAt: number; dueAt: number }>;

interface Sweep {
  isOurs: (root: RunState) => boolean;
  resume: (tree: string) => Promise<Run>;
  /** Kept between sweeps, so that a journal which is only waiting is read once. */
  armed: Armed;
}

/** Resumes each of our runs whose owner died or whose timer is due, and arms the other timers. */
export async function recoverRuns(
  { store, clock }: Host,
  trees: Trees,
  { isOurs, resume, armed }: Sweep,
): Promise<Run[]> {
  const running = await store.list({ status: "running" });
  const waiting = await store.list({ status: "waiting", hasOpenTimer: true });
  const changedAt = new Map(waiting.map(({ id, updatedAt }) => [id, updatedAt]));
  for (const [id, { updatedAt, dueAt }] of armed) {
    if (changedAt.get(id) !== updatedAt || dueAt <= clock.now()) armed.delete(id);
  }
  const candidates = [...running, ...waiting.filter(({ id }) => !armed.has(id))];
  const adopt = async (journal: Journal) => {
    const dueAt = timersOf(journal.state).reduce((a, b) => Math.min(a, b), Infinity);
    const root = rootOf(journal.state);
    if (!isOurs(root) || (await trees.isLive(journal))) return [];
    if (!root.rest || dueAt <= clock.now()) return [await resume(journal.tree)];
    await trees.scheduleTimers(journal);
    const updatedAt = changedAt.get(journal.tree);
    if (updatedAt !== undefined) armed.set(journal.tree, { updatedAt, dueAt });
    return [];
  };
  // One run that cannot be read or carried on must not keep the others from recovering.
  const recovering = candidates.map((summary) =>
    trees.use(summary.id, adopt).catch((error: unknown) => [viewUnreadable(summary, messageOf(error))]),
  );
  return (await Promise.all(recovering)).flat();
}
