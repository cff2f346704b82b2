import { messageOf } from "../core/errors.ts";
import type { Journal } from "../core/journal/journal.ts";
import { rootOf, type RunState } from "../core/journal/state.ts";
import { type Run, viewUnreadable } from "../core/journal/view.ts";
import type { Host } from "../core/run/scope.ts";
import { timersOf, type Trees } from "./trees.ts";

/** Resumes each of our runs whose owner died or whose timer is due, and arms the other timers. */
export async function recoverRuns(
  { store, clock }: Host,
  trees: Trees,
  isOurs: (root: RunState) => boolean,
  resume: (tree: string) => Promise<Run>,
): Promise<Run[]> {
  const candidates = [
    ...(await store.list({ status: "running" })),
    ...(await store.list({ status: "waiting", hasOpenTimer: true })),
  ];
  const adopt = async (journal: Journal) => {
    const isDue = timersOf(journal.state).some((until) => until <= clock.now());
    const root = rootOf(journal.state);
    if (!isOurs(root) || (await trees.isLive(journal))) return [];
    if (root.rest && !isDue) return trees.scheduleTimers(journal).then(() => []);
    return [await resume(journal.tree)];
  };
  // One run that cannot be read or carried on must not keep the others from recovering.
  const recovering = candidates.map((summary) =>
    trees.use(summary.id, adopt).catch((error: unknown) => [viewUnreadable(summary, messageOf(error))]),
  );
  return (await Promise.all(recovering)).flat();
}
