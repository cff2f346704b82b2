import type { JsonObject } from "../../core/json.ts";

/** A paragraph. Its text is shown as it is. Only our own words are ever a `heading` or a `link`. */
export interface Paragraph {
  style: "prose" | "heading" | "verbatim" | "link";
  text: string;
}

export const DECISIONS = ["approve", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];
export const BUTTON_LABELS = { approve: "Approve", deny: "Deny" };

export interface Message {
  paragraphs: Paragraph[];
  buttons?: { wait: string; decision: Decision }[];
}

/** What a chat needs of Slack or Telegram. A `place` is the service's own address of a thread. */
export interface Service {
  name: "slack" | "telegram";
  /** The most characters in one message. */
  maxLength: number;
  /** Gives the message's id. */
  post(place: JsonObject, message: Message, signal: AbortSignal): Promise<string>;
  update(place: JsonObject, id: string, message: Message, signal: AbortSignal): Promise<void>;
}

/** A call to a service that failed. Its text holds no token. */
export class ServiceError extends Error {
  /** `refused` would be refused again, where an `outage` may pass. */
  readonly kind: "token" | "refused" | "outage";
  readonly retryAfterMs: number | undefined;

  constructor(kind: ServiceError["kind"], message: string, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

export const prose = (text: string): Paragraph => ({ style: "prose", text });
export const heading = (text: string): Paragraph => ({ style: "heading", text });
export const verbatim = (text: string): Paragraph => ({ style: "verbatim", text });
