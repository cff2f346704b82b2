import { type StampedEvent, type WaitRequest, wakes } from "../core/journal/events.ts";
import { mix } from "../core/labels.ts";
import type { Append, HeldLabels, Mark, TreeSummary } from "../core/store.ts";

export interface IndexEntry {
  id: string;
  /** Set for a wait that is open, and for a write that is in flight or unsettled. */
  open: "timer" | "wait" | "doubt" | null;
  /** Otherwise it only changes an entry that is already there. */
  isNew?: boolean;
}

/** What an event changes in the index of ids. Every store keeps the same index. */
export function indexEntry(event: StampedEvent): IndexEntry | undefined {
  switch (event.type) {
    case "run.started":
      return { id: event.run, open: null, isNew: true };
    case "call.started":
      return event.attempt?.effect === "write" ? { id: event.call, open: "doubt", isNew: true } : undefined;
    case "call.finished":
      return event.outcome.status === "unknown" ? undefined : { id: event.call, open: null };
    case "call.settled":
      return { id: event.call, open: null };
    case "wait.opened":
      return { id: event.wait, open: hasTimer(event.request) ? "timer" : "wait", isNew: true };
    case "wait.answered":
    case "wait.closed":
      return { id: event.wait, open: null };
    default:
      return undefined;
  }
}

function hasTimer(request: WaitRequest): boolean {
  return request.kind === "timer" || (request.kind === "approval" && request.expiresAt !== undefined);
}

export function labelsAfter(held: HeldLabels | undefined, mark: Extract<Mark, { type: "labelled" }>): HeldLabels {
  const { labels, at, expiresAt } = mark;
  if (!held || held.expiresAt <= at) return { labels, expiresAt };
  return { labels: mix(held.labels, labels), expiresAt: Math.max(held.expiresAt, expiresAt) };
}

export function statusAfter(tree: string, status: TreeSummary["status"], event: StampedEvent): TreeSummary["status"] {
  if (event.type === "run.rested" && event.run === tree) return event.status;
  return wakes(event) ? "running" : status;
}

/** Whether the append only begins a tree with a read that costs nothing. If a power cut lost it, nobody would have been misled. */
export function opensFreeRead({ after, events }: Append): boolean {
  const last = events.at(-1);
  if (after > 0 || last?.type !== "call.started" || events.some(({ charges }) => charges?.length)) return false;
  return (
    last.attempt?.effect === "read" && !last.spent?.usd && events.filter(({ type }) => type === last.type).length === 1
  );
}
