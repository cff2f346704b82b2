import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { FactReader } from "../../core/journal/facts.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Settings } from "./options.ts";

/** The run's id follows. */
export const PUSH_PATH = "/a2a-push";

const FACT_KEY = "a2a.push";
const TOKENS = /flpush_[\w-]{43}/g;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

const hashOf = (text: string) => createHash("sha256").update(text).digest("hex");

/** Where the agent can tell this run of news. A server of ours on loopback is of use only to an agent that is there too. */
export function pushUrl({ serverUrl }: Settings, endpoint: URL, context: ToolContext): string | undefined {
  const base = serverUrl ?? context.serverUrl;
  if (base === undefined) return undefined;
  const isOutOfReach = LOOPBACK.test(new URL(base).hostname) && !LOOPBACK.test(endpoint.hostname);
  return isOutOfReach && !serverUrl ? undefined : `${base.replace(/\/+$/, "")}${PUSH_PATH}/${context.runId}`;
}

/** A token that wakes this call. Only its hash is journaled, before anyone has the token. */
export async function issueToken(context: ToolContext): Promise<string> {
  const token = `flpush_${randomBytes(32).toString("base64url")}`;
  await context.record({ type: "state", key: FACT_KEY, value: hashOf(token) });
  return token;
}

/** The id of the call that a token was issued for. */
export function callOfToken(facts: FactReader, token: string): string | undefined {
  const given = Buffer.from(hashOf(token));
  return facts("state").find(({ key, value }) => {
    const kept = Buffer.from(key === FACT_KEY && typeof value === "string" ? value : "");
    return kept.length === given.length && timingSafeEqual(kept, given);
  })?.call;
}

/** A peer may echo a token, to a process that never knew it. */
export function withoutTokens(text: string): string {
  return text.replace(TOKENS, "[redacted]");
}

/** A nested call's id may be longer than the name of a signal can be. */
export function signalOf(callId: string): string {
  return `a2a-${hashOf(callId).slice(0, 16)}`;
}
