import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { JournalEvent } from "../../core/journal/events.ts";

/** The machine that has a tree's workspace and checkpoints, unless that is this one. */
export async function otherHomeOf({ store, machine }: Host, tree: string): Promise<string | undefined> {
  const home = await store.cluster?.homeOf(tree);
  return home === machine ? undefined : home;
}

/** The same paths on this machine may hold other files, which must not be shown as the run's. */
export async function checkFilesAreHere(host: Host, [started]: readonly JournalEvent[]): Promise<void> {
  const home = started?.type === "run.started" ? await otherHomeOf(host, started.run) : undefined;
  if (home === undefined) return;
  throw new FairleadError(
    "conflict",
    `The run's files and checkpoints are on the machine ${home}, and cannot be read from this one. Ask a server there, or run the command there.`,
  );
}
