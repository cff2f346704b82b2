import { randomUUID } from "node:crypto";
import type { DeliveryContent, DeliveryRecord } from "../../core/delivery.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { NewEvent } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { digest } from "../../core/json.ts";
import { derivedRunId, startEvent } from "../inputs/start.ts";
import { refuseMessage } from "../inputs/submit.ts";
import type { Internals } from "../internals.ts";
import { messageFor } from "./events.ts";
import type { Trigger } from "./options.ts";

export type Parts = Pick<Internals, "host" | "registry" | "source">;

/** The same in every process, so that two which hand in one delivery meet in one journal. */
export function runFor(
  { name, agent, principal }: Trigger,
  { id, key, replays }: Pick<DeliveryRecord, "id" | "key" | "replays">,
): string {
  return key === undefined
    ? derivedRunId("delivery", id, replays)
    : derivedRunId("trigger", name, agent, principal, key);
}

/** Puts a delivery into its run's journal, which it may start. The message's receipt makes a second time harmless. */
export async function handIn(
  { host, registry, source }: Parts,
  trigger: Trigger,
  delivery: DeliveryRecord,
  journal: Journal,
): Promise<void> {
  const { tree: run } = journal;
  const content = await host.store.deliveries.content(delivery.id);
  if (!content) throw new FairleadError("not_found", "Its content has been pruned.");
  const { perDay: _perDay, ...limits } = trigger.limits ?? {};
  const { context, workspace } = trigger;
  const options = { principal: { id: trigger.principal }, context, workspace, ...(trigger.limits && { limits }) };
  const started = await startEvent(host, registry.get(trigger.agent), run, options, source);
  const receipt = {
    id: `${delivery.id}.${delivery.replays}`,
    digest: digest(content),
    thread: delivery.key ?? delivery.id,
  };

  await journal.submit((state): NewEvent[] => {
    if (state.receipts.has(receipt.id))
      return journal.cursor === delivery.resumeFrom ? [{ type: "resume.requested", run }] : [];
    const isFirst = state.runs.size === 0;
    if (!isFirst) refuseMessage(state);
    const { text, title, isUntrusted } = messageFor(trigger, delivery, content, isFirst);
    const { images, files } = content;
    const labels = isUntrusted
      ? ([{ kind: "untrusted", source: `trigger:${trigger.name}` }, ...(content.labels ?? [])] as const)
      : undefined;
    const message: NewEvent = { type: "message.received", run, text, images, files, labels, receipt };
    return isFirst ? [started, { ...message, title }] : [message];
  });
  await subscribe(host, run, content);
}

async function subscribe({ store, clock }: Host, tree: string, { replyTo }: DeliveryContent): Promise<void> {
  if (!replyTo) return;
  const fresh = { cursor: 0, failures: 0, dueAt: clock.now(), revision: randomUUID() };
  await store.putSubscription({ tree, id: replyTo.kind, ...replyTo, ...fresh });
}
