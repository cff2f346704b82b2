import { messageOf } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { isRecord } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import type { Subscription } from "../../core/records.ts";
import { requestHeaders } from "../../tools/mcp/credentials.ts";
import type { Internals } from "../internals.ts";
import { type Due, Outbox } from "../outbox/outbox.ts";
import { standardSignature } from "../triggers/standard-webhooks.ts";
import { KIND_PREFIX } from "./debts.ts";
import type { Receiver } from "./options.ts";
import { type ApprovalUrl, bodyOf } from "./payload.ts";

interface Surroundings extends Pick<Internals, "host" | "observe"> {
  log: Log;
  approvalUrl: ApprovalUrl;
}

/** The longest that a notification sleeps behind an earlier one that keeps failing. */
const MAX_QUEUED_MS = 60_000;

export function openSender(receiver: Receiver, around: Surroundings): Outbox {
  const { name, retry } = receiver;
  const next = (debt: Subscription) => nextOf(receiver, debt, around);
  return new Outbox(
    { internals: around },
    { kind: KIND_PREFIX + name, next, retry, keepsError: true, log: around.log },
  );
}

async function nextOf(receiver: Receiver, debt: Subscription, { host, approvalUrl }: Surroundings): Promise<Due> {
  const { store, clock } = host;
  const { tree, kind, cursor, target } = debt;
  const earlier = (await store.subscriptions({ tree })).filter(
    (other) => other.kind === kind && other.cursor < cursor && other.dueAt !== undefined,
  );
  if (earlier.some(({ failures }) => failures > 0))
    return { cursor, notBefore: clock.now() + Math.min(MAX_QUEUED_MS, 250 + (clock.now() - Number(target.at)) / 4) };
  if (earlier.length > 0) return { cursor };
  const body = bodyOf(await store.read(tree, 0, cursor + 1), receiver.content === true, approvalUrl);
  return { cursor: cursor + 1, isLast: true, send: (signal) => post(host, receiver, debt.id, body, signal) };
}

/** The URL is the operator's own, so it may be private. An error names only its host. */
async function post({ clock, secrets }: Host, receiver: Receiver, id: string, body: string, signal: AbortSignal) {
  const { origin, host, pathname, search } = new URL(receiver.url);
  const timestamp = String(Math.floor(clock.now() / 1000));
  const signatures = [receiver.secret].flat().map((secret) => standardSignature(secret, id, timestamp, body));
  const headers = {
    ...requestHeaders({ url: receiver.url, headers: receiver.headers }),
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": signatures.join(" "),
  };
  const failure = (problem: string) => new Error(`The post to ${host} failed: ${problem}.`);
  const request = { method: "POST", headers, body, redirect: "manual", signal } as const;
  const response = await fetch(origin + pathname + search, request).catch((error: unknown) => {
    const cause = (error instanceof Error && error.cause) || error;
    const said = isRecord(cause) && typeof cause.code === "string" ? cause.code : messageOf(cause);
    throw failure(signal.aborted ? "it did not answer in time" : secrets.redact(said));
  });
  await response.body?.cancel().catch(() => {});
  const { ok, status } = response;
  if (!ok) throw failure(`it answered ${status}${status < 400 ? ", and redirects are not followed" : ""}`);
}
