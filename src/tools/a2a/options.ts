import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { checkSchema, type Schema } from "../../core/schema/schema.ts";
import { suggest } from "../../core/text.ts";
import { type Exposure, EXPOSURES } from "../../core/tool.ts";
import { checkAuth, checkUrl, MAX_RESPONSE_BYTES, type OpenApiAuth } from "../openapi/options.ts";
import { secretsOf } from "../openapi/secrets.ts";
import { type Declared, DECLARED_KEYS, misdeclaredIn } from "../provenance/declared.ts";

type Client = Extract<OpenApiAuth, { type: "oauth2" }>;

/** The card says where an API key goes and where a token is fetched, unless the credential does. */
export type RemoteAgentAuth = Exclude<OpenApiAuth, Client> | (Omit<Client, "tokenUrl"> & { tokenUrl?: string });

export const UPDATES = ["stream", "push", "poll"] as const;
export const REMOTE_EFFECTS = ["read", "write"] as const;

export interface RemoteAgentOptions extends Declared {
  /** The agent's address, under which its card is at `.well-known/agent-card.json`, or that of a card ending in `.json`. */
  url: string;
  auth?: RemoteAgentAuth | readonly RemoteAgentAuth[];
  /** Origins, beside that of `url`, to which the card may send calls and credentials. */
  allowedOrigins?: readonly string[];
  /** Replaces what the card says of the agent and its skills. */
  description?: string;
  /** `write` unless declared. */
  effect?: (typeof REMOTE_EFFECTS)[number];
  exposure?: Exposure;
  /** The result's `data` must match. */
  outputSchema?: Schema;
  /** How a task is followed. By default a stream, or else push, or else polling, which is also the fallback of both. */
  updates?: (typeof UPDATES)[number];
  /** Where the agent reaches a Fairlead server on the same store. By default, the server in this process. */
  serverUrl?: string;
  /** The first interval between polls. 500 by default. */
  pollMs?: number;
  /** How long one request may take. 60,000 by default. */
  timeoutMs?: number;
  /** How long a task may work without asking or ending before it is cancelled. A day by default. */
  maxWaitMs?: number;
  /** 10,000,000 by default. */
  maxResponseBytes?: number;
  /** The bytes of a larger file are left out. 4,000,000 by default. */
  maxFileBytes?: number;
}

export const DEFAULTS = {
  pollMs: 500,
  timeoutMs: 60_000,
  maxWaitMs: 86_400_000,
  maxResponseBytes: 10_000_000,
  maxFileBytes: 4_000_000,
};
export const MAXIMA = {
  pollMs: 86_400_000,
  timeoutMs: 86_400_000,
  maxWaitMs: 365 * 86_400_000,
  maxResponseBytes: MAX_RESPONSE_BYTES,
  maxFileBytes: MAX_RESPONSE_BYTES,
};

export type Settings = RemoteAgentOptions & typeof DEFAULTS;

const CHOICES = { effect: REMOTE_EFFECTS, exposure: EXPOSURES, updates: UPDATES };
const KEYS = ["url", "auth", "allowedOrigins", "description", "outputSchema", "serverUrl", ...DECLARED_KEYS];

/** `refuseAt` says what is wrong with the option at `key`. It is shown no value that could be a credential. */
export function checkRemoteOptions(
  name: string,
  options: RemoteAgentOptions,
  refuseAt?: (key: string, problem: string) => Error,
): void {
  if (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name)) {
    const problem = "The name of a remote agent is that of its tool: 1 to 64 letters, digits, `_` and `-`.";
    throw refuseAt?.("", problem) ?? new FairleadError("usage", problem);
  }
  const where = titleOf(name);
  const refuse = refuseAt ?? ((key, problem) => new FairleadError("usage", `${where}, in \`${key}\`: ${problem}`));
  rejectUnknownOptions(where, options, [...KEYS, ...Object.keys(CHOICES), ...Object.keys(MAXIMA)]);
  const { url, serverUrl, allowedOrigins = [], description = "", outputSchema } = options;
  checkUrl("url", url, refuse);
  if (serverUrl !== undefined) checkUrl("serverUrl", serverUrl, refuse);
  if (!Array.isArray(allowedOrigins) || !allowedOrigins.every((origin) => URL.parse(origin)?.origin === origin))
    throw refuse("allowedOrigins", 'It must list schemes with hosts, as in ["https://agents.example.com"].');
  if (typeof description !== "string") throw refuse("description", "It must be text.");
  const misdeclared = misdeclaredIn(options);
  if (misdeclared) throw refuse(misdeclared, "It must be true or false.");
  const given = new Map<string, unknown>(Object.entries(options));
  for (const [key, choices] of Object.entries<readonly string[]>(CHOICES)) {
    const value = given.get(key);
    if (value !== undefined && !choices.some((choice) => choice === value))
      throw refuse(key, `There is no such choice.${suggest(typeof value === "string" ? value : "", choices)}`);
  }
  for (const [key, most] of Object.entries(MAXIMA)) {
    const value = given.get(key);
    if (value !== undefined && !(typeof value === "number" && value > 0 && value <= most))
      throw refuse(key, `It must be a number above 0, and at most ${most}.`);
  }
  for (const auth of completed(options)) checkAuth(auth, where, refuse);
  if (outputSchema !== undefined) checkSchema(`${where}, in \`outputSchema\`,`, outputSchema);
}

export function withDefaults(options: RemoteAgentOptions): Settings {
  const set = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  return { ...DEFAULTS, ...set, url: options.url };
}

export function credentialsIn({ auth = [] }: RemoteAgentOptions): RemoteAgentAuth[] {
  return [auth].flat();
}

/** Everything in the options that must not reach a journal, a log or a model. */
export function secretsIn(options: RemoteAgentOptions): string[] {
  return secretsOf({ spec: options.url, auth: completed(options) });
}

export function isAllowed({ url, allowedOrigins = [] }: RemoteAgentOptions, target: URL): boolean {
  return target.origin === new URL(url).origin || allowedOrigins.includes(target.origin);
}

export function titleOf(name: string): string {
  return `The remote agent \`${name}\``;
}

/** With a stand-in for what only the card can say. */
function completed(options: RemoteAgentOptions): OpenApiAuth[] {
  return credentialsIn(options).map((auth) =>
    auth?.type === "oauth2" ? { ...auth, tokenUrl: auth.tokenUrl ?? options.url } : auth,
  );
}
