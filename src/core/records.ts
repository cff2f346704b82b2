import type { JsonObject } from "./json.ts";
import type { Labels } from "./labels.ts";
import type { TokenUsage } from "./model.ts";

// What a store keeps beside the journals, because it spans runs or outlives them.

/** One tool, as one agent has it when it acts for one principal, or for none. */
export interface Subject {
  agent: string;
  principal?: string;
  tool: string;
  /** A digest of the tool's definition. */
  definition: string;
}

/** Lets later calls run without asking. */
export interface StandingApproval extends Subject {
  id: string;
  /** Patterns that between them must cover the call's `command`. An empty list covers only calls that have none. */
  commands?: string[];
  /** Conditions on the arguments, as a rule has them. */
  when?: JsonObject;
  /** The root run that it is limited to. */
  run?: string;
  by?: string;
  createdAt: number;
  expiresAt?: number;
  /** It was proposed after a streak, and lapses at a denial or an undo. */
  isEarned?: boolean;
}

/** Like calls that people approved one after another, and that succeeded. */
export interface Streak extends Subject {
  id: string;
  commands: string[];
  /** Who could approve the last of them. */
  approvers?: string[];
  length: number;
}

export const ROLES = ["run", "approve", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** Lets whoever holds its token use a server. */
export interface ApiKey {
  id: string;
  principal: string;
  roles: Role[];
  name?: string;
  createdAt: number;
  expiresAt?: number;
  revokedAt?: number;
}

/** A browser's session, or a link that may be traded for one. */
export interface Session {
  kind: "link" | "browser";
  principal: string;
  roles: Role[];
  /** The API key that it was made from, and lapses with. */
  key?: string;
  createdAt: number;
  expiresAt: number;
}

/** Someone outside who is to be told of a tree's events, and how far that has got. It is no part of the journal. */
export interface Subscription {
  tree: string;
  /** Unique within its tree. */
  id: string;
  /** Names the code that makes its deliveries. */
  kind: string;
  /** Whatever that code needs. It may hold credentials. */
  target: JsonObject;
  /** Nothing is owed for the events up to this one. */
  cursor: number;
  /** Of the next delivery. */
  failures: number;
  /** It is left alone until then. Absent once nothing more will be sent. */
  dueAt?: number;
  /** New with each write. */
  revision: string;
}

export type SubscriptionQuery =
  | { tree: string }
  /** Those of a kind that are due, and whose tree has events after their cursor. */
  | { kind: string; dueBy: number; limit: number }
  /** Those whose kind starts so, and that have a `dueAt` or any `failures`, in any order. */
  | { kindPrefix: string };

/** What a principal has been shown through the gateway. */
export interface HeldLabels {
  labels: Labels;
  expiresAt: number;
}

/** What was spent on one UTC day by one agent, model and principal. */
export interface SpendRow extends TokenUsage {
  /** As in `2026-12-25`. */
  day: string;
  agent: string;
  /** The model's id, or for a priced tool `tool:NAME`. */
  model: string;
  principal?: string;
  usd: number;
  /** Requests that were answered, or calls of the priced tool. */
  requests: number;
  /** How many of those had no known price, and so are not in `usd`. */
  unpriced: number;
}

/** Both days are included. */
export interface SpendQuery {
  from: string;
  to: string;
  principal?: string;
}

/** What an event changes in the records that span runs. */
export type Mark =
  /** Adds one to each of a tool's counters. */
  | { type: "counted"; tool: string; counters: string[] }
  /** Adds its amounts to the row of the same day, agent, model and principal. */
  | { type: "spent"; row: SpendRow }
  | { type: "granted"; approval: StandingApproval }
  /** Makes the streak one longer, or begins it. */
  | { type: "extended"; streak: Omit<Streak, "length"> }
  /** Ends all the tool's streaks, and with `lapses` its earned approvals. */
  | { type: "broken"; tool: string; lapses?: boolean }
  /** Ends the subject's approvals and streaks under any other definition. */
  | { type: "defined"; subject: Subject }
  /** Adds a subscription to the tree that is being appended to, unless its id is taken. */
  | { type: "subscribed"; subscription: Subscription }
  /** Adds to the principal's labels, unless those had expired by `at`, and gives them all a new expiry. */
  | ({ type: "labelled"; principal: string; at: number } & HeldLabels);

export interface Tally {
  tool: string;
  counter: string;
  count: number;
}
