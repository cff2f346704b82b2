import { existsSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { lstat } from "node:fs/promises";
import type { RecordedFact } from "../../core/journal/facts.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { ifMissing } from "../../sandbox/paths.ts";
import { onDisk, type RawPath } from "./raw-path.ts";
import { writeWhole } from "./shadow-folder.ts";
import type { Shadow } from "./shadow.ts";
import { type Snapshot, snapshot } from "./snapshot.ts";

const BEAT_MS = 100;
/** A process may have lived this long after its last beat. */
const SLACK_MS = 300;

/** One attempt at a call. `after` is absent if it was cut short before it could record one. */
export interface Span {
  call: string;
  root: string;
  before: string;
  after?: string;
}

export interface Ending {
  tree: string;
  /** Changed after the call's process had died, so perhaps by the user. */
  unsure: RawPath[];
}

export function spansOf(checkpoints: readonly RecordedFact<"checkpoint">[]): Span[] {
  const spans: Span[] = [];
  const latest = new Map<string, Span>();
  for (const { call, root, tree, when } of checkpoints) {
    const span = when === "before" ? { call, root, before: tree } : latest.get(call);
    if (!span) continue;
    if (when === "before") spans.push(span);
    else Object.assign(span, { after: tree });
    latest.set(call, span);
  }
  return spans;
}

/** Notes that a call is at work, and keeps the note's time fresh, so that a crash can be dated. Gives the way to stop. */
export function markPending(shadow: Shadow, root: string, call: string, before: Snapshot): () => void {
  const path = shadow.fileFor(root, "pending");
  writeWhole(path, JSON.stringify({ call, ...before }));
  const timer = setInterval(() => {
    try {
      utimesSync(path, new Date(), new Date());
    } catch {
      // A missed beat only makes an undo more careful.
    }
  }, BEAT_MS).unref();
  return () => clearInterval(timer);
}

export function clearPending(shadow: Shadow, root: string): void {
  rmSync(shadow.fileFor(root, "pending"), { force: true });
}

/** Takes the last checkpoint of a call that died without one. It needs the lock, and must come before any change. */
export async function settlePending(shadow: Shadow, boundary: Boundary): Promise<void> {
  const path = shadow.fileFor(boundary.root, "pending");
  if (!existsSync(path)) return;
  const diedAt = statSync(path).mtimeMs + SLACK_MS;
  const pending = readNote<Snapshot & { call: string }>(path);
  if (pending) {
    const { tree } = await snapshot(shadow, boundary, { leaveOut: pending.uncovered });
    const unsure: RawPath[] = [];
    for (const delta of await shadow.deltas(pending.tree, tree)) {
      const stats = delta.to && (await lstat(onDisk(boundary.root, delta.path)).catch(ifMissing));
      if (stats && stats.ctimeMs > diedAt) unsure.push(delta.path);
    }
    saveEnding(shadow, { call: pending.call, before: pending.tree }, { tree, unsure });
  }
  clearPending(shadow, boundary.root);
}

/** For a checkpoint that the journal may no longer take. */
export function saveEnding(shadow: Shadow, { call, before }: Pick<Span, "call" | "before">, ending: Ending): void {
  writeWhole(shadow.fileFor(call + before, "ending"), JSON.stringify(ending));
}

export function endingOf(shadow: Shadow, { call, before, after }: Span): Ending | undefined {
  return after === undefined ? readNote(shadow.fileFor(call + before, "ending")) : { tree: after, unsure: [] };
}

/** A note that a power cut left empty counts as none. */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- each note is written in this file, with its type
function readNote<Note>(path: string): Note | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    return error instanceof SyntaxError ? undefined : ifMissing(error);
  }
}
