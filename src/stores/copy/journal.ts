import type { DatabaseSync } from "node:sqlite";
import { DEFAULT_POOL } from "../../core/engine.ts";
import { dueTimeOf, type JournalEvent } from "../../core/journal/events.ts";
import { decode, verifyChain } from "../codec.ts";
import { tiesToMachine } from "../indexing.ts";

/** What Postgres keeps beside a journal, and SQLite does not. */
export interface Placement {
  pool: string;
  workspace?: string;
  isTied: boolean;
  /** When its open timers are due. */
  timers: number[];
  /** The rest is then of the events before the damage. */
  isDamaged: boolean;
}

/** On SQLite these leave no fact, though they use the workspace. */
const WORKSPACE_READERS = new Set(["read_file", "list_files", "glob", "grep", "browser_upload"]);

/** Reads and checks journals, holding one event at a time. */
export function placementReader(source: DatabaseSync) {
  const events = source.prepare("SELECT cursor, body, hash FROM events WHERE tree = ? ORDER BY cursor");
  const blob = source.prepare("SELECT body FROM blob_uses JOIN blobs USING (hash) WHERE tree = ? AND hash = ?");

  return (tree: { key: number; id: string; cursor: number; head: string }): Placement => {
    const found: Omit<Placement, "timers" | "isDamaged"> = { pool: DEFAULT_POOL, isTied: false };
    const timers = new Map<string, number | undefined>();
    const readBlob = (hash: string) => blob.get(tree.key, hash)?.body?.toString();
    const note = (event: JournalEvent) => {
      if (event.type === "run.started" && event.cursor === 1)
        [found.pool, found.workspace] = [event.pool ?? DEFAULT_POOL, event.workspace];
      if (event.type === "wait.opened") timers.set(event.wait, dueTimeOf(event.request));
      if (event.type === "wait.answered" || event.type === "wait.closed") timers.delete(event.wait);
      found.isTied ||= tiesToMachine(event) || (event.type === "call.started" && WORKSPACE_READERS.has(event.tool));
    };
    function* rows() {
      for (const stored of events.iterate(tree.key)) {
        const row = { cursor: Number(stored.cursor), body: String(stored.body), hash: String(stored.hash) };
        yield row;
        // Only an event that has passed the check comes here.
        note(decode(row.cursor, row.body, readBlob));
      }
    }
    const isDamaged = verifyChain(tree, rows(), readBlob).damage !== undefined;
    return { ...found, timers: [...timers.values()].filter((at) => at !== undefined), isDamaged };
  };
}
