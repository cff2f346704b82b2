import type { DeliveryRecord } from "../../core/delivery.ts";
import type { Trigger } from "./options.ts";

/** One event that came to a trigger. Its times are ISO 8601. */
export interface Delivery extends Pick<
  DeliveryRecord,
  "id" | "trigger" | "eventId" | "type" | "sender" | "key" | "status" | "reason" | "run" | "failures"
> {
  receivedAt: string;
  /** When it will be tried again. */
  retryAt?: string;
}

export interface TriggerInfo extends Pick<Trigger, "name" | "source" | "agent" | "principal" | "concurrency"> {
  /** `next` has the next three times, as ISO 8601. */
  schedule?: { cron?: string; at?: string; timezone: string; next: string[] };
  /** Where on the server it takes posts, if it does. */
  path?: string;
  resource?: { server: string; uri: string };
  /** How many of its deliveries are in each of these states now. */
  pending: number;
  working: number;
  failed: number;
  last?: Delivery;
}

export function viewDelivery(record: DeliveryRecord): Delivery {
  const { id, trigger, eventId, type, sender, key, status, reason, run, failures, receivedAt, dueAt } = record;
  const retryAt = status === "pending" && dueAt ? new Date(dueAt).toISOString() : undefined;
  const view = { id, trigger, eventId, type, sender, key, status, reason, run, failures, retryAt };
  return JSON.parse(JSON.stringify({ ...view, receivedAt: new Date(receivedAt).toISOString() }));
}
