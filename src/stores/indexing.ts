import type { DeliveryRecord } from "../core/delivery.ts";
import { type StampedEvent, type WaitRequest, wakes } from "../core/journal/events.ts";
import { titleOf } from "../core/journal/title.ts";
import { digest } from "../core/json.ts";
import { mix } from "../core/labels.ts";
import type { HeldLabels, Mark } from "../core/records.ts";
import type { Append, TreeQuery, TreeSummary } from "../core/store.ts";

// What a store works out from the events and marks that it is given. It is here so that all stores work it out alike.

export interface IndexEntry {
  id: string;
  /** Set for a wait that is open, and for a write that is in flight or unsettled. An `expiring` wait is an approval. */
  open: WaitRequest["kind"] | "expiring" | "doubt" | null;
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
      return { id: event.wait, open: expires(event.request) ? "expiring" : event.request.kind, isNew: true };
    case "wait.answered":
    case "wait.closed":
      return { id: event.wait, open: null };
    default:
      return undefined;
  }
}

function expires(request: WaitRequest): boolean {
  return request.kind === "approval" && request.expiresAt !== undefined;
}

const OPEN_FILTERS = [
  ["hasOpenWait", ["approval", "expiring", "question", "caller", "timer"]],
  ["hasOpenTimer", ["expiring", "timer"]],
  ["hasUnsettled", ["doubt"]],
  ["mayNeedPerson", ["approval", "expiring", "question", "doubt"]],
] as const;

/** A tree fits the query if it has an entry of some kind from each list. */
export function openKindsIn(query: TreeQuery): (readonly IndexEntry["open"][])[] {
  return OPEN_FILTERS.filter(([filter]) => query[filter]).map(([, kinds]) => kinds);
}

/** From a tree's first append. */
export function titleIn(events: readonly StampedEvent[]): string {
  return events.map(titleOf).find((title) => title !== undefined) ?? "";
}

/** What a search looks in. It is in upper case, which unlike lower does not depend on a letter's place in its word. */
export function searchTextOf({
  title,
  id,
  agent,
  principal,
}: Pick<TreeSummary, "title" | "id" | "agent" | "principal">): string {
  return [title, id, agent, principal].join(" ").toUpperCase();
}

export function searchWordsIn({ search = "" }: TreeQuery): string[] {
  return search.toUpperCase().match(/\S+/g) ?? [];
}

/** What a delivery's key is indexed by. The key itself may hold characters that a database refuses. */
export function keyDigestOf({ key }: DeliveryRecord): string | null {
  return key === undefined ? null : digest(key).slice(0, 32);
}

/** The fields of a row of spend that add up. */
export const SPEND_AMOUNTS = [
  "usd",
  "requests",
  "unpriced",
  "inputTokens",
  "cacheReadTokens",
  "cacheWriteTokens",
  "outputTokens",
] as const;

export function labelsAfter(held: HeldLabels | undefined, mark: Extract<Mark, { type: "labelled" }>): HeldLabels {
  const { labels, at, expiresAt } = mark;
  if (!held || held.expiresAt <= at) return { labels, expiresAt };
  return { labels: mix(held.labels, labels), expiresAt: Math.max(held.expiresAt, expiresAt) };
}

/** Whether the event shows that its run has something on the disk of the machine that it is on. */
export function tiesToMachine(event: StampedEvent): boolean {
  if (event.type !== "call.recorded") return false;
  const { fact } = event;
  return (
    fact.type === "checkpoint" ||
    fact.type === "worktree" ||
    (fact.type === "state" && fact.key.startsWith("workspace"))
  );
}

export function statusAfter<Before>(tree: string, status: Before, event: StampedEvent): TreeSummary["status"] | Before {
  if (event.type === "run.rested" && event.run === tree) return event.status;
  return wakes(event) ? "running" : status;
}

/** Whether the append only begins a tree with a read that costs nothing. If a power cut lost it, nobody would have been misled. */
export function opensFreeRead({ after, events }: Append): boolean {
  if (after > 0) return false;
  const last = events.at(-1);
  if (last?.type !== "call.started" || events.some(({ charges }) => charges?.length)) return false;
  return (
    last.attempt?.effect === "read" && !last.spent?.usd && events.filter(({ type }) => type === last.type).length === 1
  );
}
