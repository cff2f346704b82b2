import type { JournalEvent } from "../../core/journal/events.ts";
import { factsOutsideCopies } from "./children/record.ts";
import { currentTree, diffOf } from "./inspect.ts";
import type { FileChange, WorkspaceOptions } from "./types.ts";

export interface RunDiff {
  /** A unified git patch. */
  patch: string;
  changes: FileChange[];
  /** What each check last found. It is `stale` if the workspace has changed since, or is gone. */
  evidence: { command: string; passed: boolean; tree: string; stale: boolean }[];
}

/** What a tree's calls changed, in whichever workspace they worked. `locate` is asked only if they used one. */
export async function runDiff(
  events: readonly JournalEvent[],
  locate: () => Promise<WorkspaceOptions>,
): Promise<RunDiff> {
  const facts = factsOutsideCopies(events);
  const checkpoints = facts.filter((fact) => fact.type === "checkpoint");
  const latest = new Map(facts.filter((fact) => fact.type === "evidence").map((fact) => [fact.command, fact]));
  if (checkpoints.length === 0 && latest.size === 0) return { patch: "", changes: [], evidence: [] };

  const workspace = await locate();
  const evidence = [];
  for (const { command, passed, root, tree } of latest.values()) {
    evidence.push({ command, passed, tree, stale: (await currentTree(workspace, root).catch(() => {})) !== tree });
  }
  return { ...(await diffOf(workspace, checkpoints)), evidence };
}
