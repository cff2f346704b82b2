import { isRecord } from "../../core/json.ts";

/** The keys that say where a trigger's events come from. With none, they come from `triggers.deliver`. */
export const SOURCES = ["schedule", "webhook", "resource", "slack", "telegram"] as const;

/** The sources that a server listens to. It checks their options when it starts. */
export interface SourceOptions {
  webhook?: WebhookOptions;
  resource?: ResourceOptions;
  /** It has either `appToken`, for Socket Mode, or `signingSecret`, for HTTP. */
  slack?: ChatOptions & { appToken?: string; signingSecret?: string };
  /** It polls, unless it has a `webhookSecret`. A `webhookUrl` is registered with Telegram. */
  telegram?: ChatOptions & { webhookSecret?: string; webhookUrl?: string };
}

interface ChatOptions {
  botToken: string;
  /** Who may press the buttons of an approval, by user id. Nobody by default. */
  approvers?: readonly string[];
  /** The base URL of the service's API. */
  apiUrl?: string;
}

export interface ResourceOptions {
  /** One of the agent's MCP servers. */
  server: string;
  uri: string;
  /** How often it is read when the server announces no update. 60,000 by default. */
  everyMs?: number;
}

/** Where a value is: at a path in the payload, or in a header. */
type Place = string | { header: string };

export type WebhookOptions = {
  /** With a list, any of them will do, so that one can be replaced without a gap. */
  secret: string | readonly string[];
} & (
  | { scheme: "github" }
  | { scheme: "standard"; sender?: Place }
  | {
      scheme: "hmac";
      /** The header with the signature. `X-Signature` by default. */
      header?: string;
      algorithm?: "sha256" | "sha512" | "sha1";
      /** The header with the Unix time. What is signed is then `TIME.BODY`. */
      timestampHeader?: string;
      /** A digest of the body by default. */
      id?: Place;
      type?: Place;
      sender?: Place;
    }
);

export function takesPosts({ webhook, slack, telegram }: SourceOptions): boolean {
  return (webhook ?? slack?.signingSecret ?? telegram?.webhookSecret) !== undefined;
}

/** The values of the sources' `secret` and `token` fields. */
export function sourceSecrets(options: SourceOptions): string[] {
  const sources = SOURCES.map((source): unknown => Reflect.get(options, source)).filter(isRecord);
  const values = sources
    .flatMap(Object.entries)
    .flatMap(([field, value]) => (/secret|token/i.test(field) ? value : []));
  return values.filter((value) => typeof value === "string");
}
