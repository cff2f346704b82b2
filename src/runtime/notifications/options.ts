import { FairleadError, messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import type { RestStatus } from "../../core/journal/events.ts";
import { isRecord } from "../../core/json.ts";
import { checkRetry, type RetryOptions } from "../../core/retry.ts";
import { suggest } from "../../core/text.ts";
import { credentialsOf } from "../../tools/mcp/credentials.ts";

export const STATUSES = ["waiting", "done", "failed", "stopped"] as const satisfies RestStatus[];

/** Who is told when a run waits or ends, and of what. */
export interface NotificationOptions {
  url: string;
  /** What each post is signed with. With a list it carries a signature for each, so that one can be replaced without a gap. */
  secret: string | readonly string[];
  /** All four by default. */
  on?: readonly RestStatus[];
  /** The only agents whose runs count, by name or pattern. */
  agents?: readonly string[];
  /** The only principals whose runs count, by id or pattern. */
  principals?: readonly string[];
  headers?: Readonly<Record<string, string>>;
  /** Whether to send titles, answers, questions and arguments. */
  content?: boolean;
  /** Whether a timer counts as a wait. By default only approvals and questions do. */
  timers?: boolean;
  /** Whether to tell of the end of every gateway call. By default, only of those that asked or left a write unsettled. */
  gatewayCalls?: boolean;
  /** About a day of attempts by default. */
  retry?: RetryOptions;
}

export interface Receiver extends NotificationOptions {
  name: string;
}

const LISTS = ["on", "agents", "principals"] as const;
const FLAGS = ["content", "timers", "gatewayCalls"] as const;
const OWN_HEADER = /^(webhook-(id|timestamp|signature)|content-(type|length)|host|connection|transfer-encoding)$/i;

/** Throws a usage error that names the notification, and quotes no URL, secret or header's value. */
export function readReceivers(given: Readonly<Record<string, NotificationOptions>>): Receiver[] {
  if (!isRecord(given)) throw new FairleadError("usage", "`notifications` must be an object, with a key for each.");
  return Object.entries(given).map(([name, options]) => {
    try {
      checkReceiver(name, options);
      return { ...options, name };
    } catch (error) {
      throw new FairleadError("usage", `The notification \`${name}\` cannot be used. ${messageOf(error)}`);
    }
  });
}

export function checkReceiver(name: string, options: NotificationOptions): void {
  rejectUnknownOptions("It", options, ["url", "secret", "headers", "retry", ...LISTS, ...FLAGS]);
  const { url, on = STATUSES, headers = {} } = options;
  const secrets: unknown[] = [options.secret].flat();
  need(/^[A-Za-z\d][\w-]{0,63}$/.test(name), "Its name must be at most 64 letters, digits, `_` and `-`.");
  need(typeof url === "string" && /^https?:$/.test(URL.parse(url)?.protocol ?? ""), "`url` must be http or https.");
  need(
    secrets.length > 0 && secrets.every((each) => typeof each === "string" && /^\S{16,}$/.test(each)),
    "`secret` needs 16 characters or more, and no spaces. `openssl rand -base64 32` makes one.",
  );
  for (const field of LISTS) {
    const { [field]: list = ["*"] }: Partial<Record<string, unknown>> = { ...options };
    const isSound = Array.isArray(list) && list.length > 0 && list.every((each) => typeof each === "string");
    need(isSound, `\`${field}\` must be a list of text, and not empty.`);
  }
  for (const status of on)
    need(STATUSES.includes(status), `\`on\` cannot hold \`${status}\`.${suggest(status, STATUSES)}`);
  for (const field of FLAGS)
    need(typeof (options[field] ?? false) === "boolean", `\`${field}\` must be true or false.`);
  need(isRecord(headers), "`headers` must be an object.");
  for (const [header, value] of Object.entries(headers)) {
    need(/^[\w-]+$/.test(header), "A header's name must be letters, digits, `_` and `-`.");
    need(!OWN_HEADER.test(header), `The header \`${header}\` is set for you. Remove it.`);
    need(typeof value === "string" && /^[ -~]*$/.test(value), `The header \`${header}\` must be one line of ASCII.`);
  }
  checkRetry(options.retry ?? {});
}

/** A URL's path may be a token, as it is for most chat services' hooks. */
export function receiverSecrets({ url, secret, headers }: NotificationOptions): string[] {
  const ofPath = new URL(url).pathname === "/" ? [] : [url];
  return [...[secret].flat(), ...ofPath, ...credentialsOf({ url, headers })];
}

function need(holds: boolean, problem: string): void {
  if (!holds) throw new FairleadError("usage", problem);
}
