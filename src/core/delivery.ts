import type { Json, JsonObject } from "./json.ts";
import type { Labels } from "./labels.ts";
import type { Attachments } from "./model.ts";

export const DELIVERY_STATUSES = ["pending", "working", "handled", "ignored", "failed"] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** One event that came to a trigger, and how far it has got. */
export interface DeliveryRecord {
  /** It derives from the trigger and `eventId`, so a repeat has the same. */
  id: string;
  trigger: string;
  /** The sender's id for the event. */
  eventId: string;
  type?: string;
  sender?: string;
  /** A trigger's deliveries with one key go to one run, one after another. */
  key?: string;
  receivedAt: number;
  status: DeliveryStatus;
  /** Why it was ignored, or what last went wrong. */
  reason?: string;
  run?: string;
  failures: number;
  /** How many times it has been handed over afresh. */
  replays: number;
  /** While it is pending, it is left alone until then. */
  dueAt?: number;
  /** While it is working, it holds this one of its trigger's slots. */
  slot?: number;
  /** Its run is to be resumed, if its journal still ends at this cursor. */
  resumeFrom?: number;
  /** New with each write. */
  revision: string;
}

export interface DeliveryContent extends Attachments {
  /** Untrusted data. */
  payload?: Json;
  /** Those that the payload has already, as when it was read from a private server. */
  labels?: Labels;
  /** What a person who may talk to the agent said. */
  text?: string;
  /** A subscription that its run is to have. */
  replyTo?: { kind: string; target: JsonObject };
}

export interface DeliveryQuery {
  trigger?: string;
  status?: DeliveryStatus;
  /** Only those whose id starts with this. */
  prefix?: string;
  /** Only those older than this one, to get the next page. */
  before?: string;
  limit: number;
}

/** The events that have come to a store's triggers. */
export interface DeliveryStore {
  /** Resolves once it is durable. Says whether it was added, which it is not if its id is taken. */
  add(delivery: DeliveryRecord, content?: DeliveryContent): Promise<boolean>;
  /** Says whether it did: it does not if the revision is another, or if another delivery of the trigger holds the slot. */
  change(delivery: DeliveryRecord, replaces: string): Promise<boolean>;
  /** Newest first. */
  list(query: DeliveryQuery): Promise<DeliveryRecord[]>;
  /** Oldest first: the pending ones that are due, less those whose key has a working one, or an older pending one. */
  due(trigger: string, dueBy: number, limit: number): Promise<DeliveryRecord[]>;
  count(trigger: string, status: DeliveryStatus): Promise<number>;
  content(id: string): Promise<DeliveryContent | undefined>;
  /** Removes those that came before a time and were handled or ignored, or only their content. */
  prune(receivedBefore: number, what: "all" | "content"): Promise<void>;

  /** Where a trigger's source has got to. The last write wins. */
  bookmark(trigger: string): Promise<JsonObject | undefined>;
  putBookmark(trigger: string, bookmark: JsonObject): Promise<void>;
}
