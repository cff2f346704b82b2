import { type StampedEvent, wakes } from "../core/journal/events.ts";
import type { TreeSummary } from "../core/store.ts";

/** An id that can be looked up. `open` is set for a wait that is still open. */
export interface IndexEntry {
  id: string;
  open: "timer" | "wait" | null;
}

/** What an event changes in the index of ids. Every store keeps the same index. */
export function indexEntry(event: StampedEvent): IndexEntry | undefined {
  switch (event.type) {
    case "run.started":
      return { id: event.run, open: null };
    case "call.started":
      return event.attempt && event.attempt.effect !== "read" ? { id: event.call, open: null } : undefined;
    case "wait.opened":
      return { id: event.wait, open: event.request.kind === "timer" ? "timer" : "wait" };
    case "wait.answered":
    case "wait.closed":
      return { id: event.wait, open: null };
    default:
      return undefined;
  }
}

export function statusAfter(tree: string, status: TreeSummary["status"], event: StampedEvent): TreeSummary["status"] {
  if (event.type === "run.rested" && event.run === tree) return event.status;
  return wakes(event) ? "running" : status;
}
