import type { JournalEvent, RestStatus } from "../../core/journal/events.ts";
import { rootOf, type TreeState, type WaitState } from "../../core/journal/state.ts";
import { digest } from "../../core/json.ts";
import type { Mark, Subscription } from "../../core/records.ts";
import { glob } from "../../core/text.ts";
import { type Receiver, STATUSES } from "./options.ts";

// A debt is a subscription for one rest and one receiver. Its cursor is just short of the rest, until that has been sent.

/** Each receiver has a kind of its own, so that one which is down holds up no other. */
export const KIND_PREFIX = "notification:";

/** A notification that has not arrived. */
export interface OwedNotification {
  /** Its `webhook-id`. */
  id: string;
  /** Its key in `notifications`. */
  name: string;
  run: string;
  status: RestStatus;
  /** An ISO 8601 time. */
  restedAt: string;
  failures: number;
  /** What last went wrong. */
  error?: string;
  /** An ISO 8601 time. Absent once it has been given up. */
  nextTryAt?: string;
}

/** The debts that an event makes. The state must have folded all that came before it. */
export function debtsOf(receivers: readonly Receiver[], state: TreeState, event: JournalEvent): Mark[] {
  if (event.type !== "run.rested" || event.run !== rootOf(state).id) return [];
  const { run: tree, status, cursor, at } = event;
  return receivers.flatMap((receiver): Mark | [] => {
    if (!isWanted(receiver, state, status)) return [];
    const waits = status === "waiting" ? waitsFor(receiver, state) : undefined;
    if (waits?.length === 0) return [];
    // The store adds no id twice, so a second rest on the same waits owes nothing.
    const id = `msg_${digest([tree, rootOf(state).createdAt, receiver.name, waits ?? cursor]).slice(0, 24)}`;
    const place = { tree, id, kind: KIND_PREFIX + receiver.name, cursor: cursor - 1 };
    return {
      type: "subscribed",
      subscription: { ...place, target: { status, at }, failures: 0, dueAt: at, revision: id },
    };
  });
}

export function isOwed({ kind, dueAt, failures }: Subscription): boolean {
  return kind.startsWith(KIND_PREFIX) && (dueAt !== undefined || failures > 0);
}

export function viewDebt({ id, kind, tree, target, failures, dueAt }: Subscription): OwedNotification {
  return {
    id,
    name: kind.slice(KIND_PREFIX.length),
    run: tree,
    status: STATUSES.find((status) => status === target.status) ?? "done",
    restedAt: new Date(Number(target.at)).toISOString(),
    failures,
    ...(typeof target.error === "string" && { error: target.error }),
    ...(dueAt !== undefined && { nextTryAt: new Date(dueAt).toISOString() }),
  };
}

function isWanted(receiver: Receiver, state: TreeState, status: RestStatus): boolean {
  const { on = STATUSES, agents, principals, gatewayCalls } = receiver;
  const { agent, principal, relay } = rootOf(state);
  if (!on.includes(status) || !fits(agents, agent) || !fits(principals, principal?.id)) return false;
  if (!relay || status === "waiting" || state.inDoubt.size > 0 || [...state.waits.values()].some(isForPerson))
    return true;
  // A trigger's look at a resource is relayed too, and is nobody's call.
  return gatewayCalls === true && relay.caller?.trigger === undefined;
}

function fits(patterns: readonly string[] | undefined, name: string | undefined): boolean {
  return patterns?.some((pattern) => name !== undefined && glob(pattern)(name)) ?? true;
}

function isForPerson({ request: { kind } }: WaitState): boolean {
  return kind === "approval" || kind === "question";
}

function waitsFor({ timers }: Receiver, { openWaits }: TreeState): string[] {
  const counted = [...openWaits].filter((wait) => isForPerson(wait) || (timers && wait.request.kind === "timer"));
  return counted.map(({ id }) => id).toSorted();
}
