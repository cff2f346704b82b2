import { randomUUID } from "node:crypto";
import type { DeliveryRecord } from "../../core/delivery.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { digest } from "../../core/json.ts";
import { plural, shorten } from "../../core/text.ts";
import { acceptJson, acceptMessage } from "../inputs/accept.ts";
import { acceptAttachments } from "../inputs/attachments.ts";
import { keptOf, keyOf, reasonToIgnore, type Utterance } from "./events.ts";
import type { Trigger } from "./options.ts";

export interface Taken {
  record: DeliveryRecord;
  /** The store already had it, and nothing was changed. */
  isRepeat: boolean;
}

export interface Terms {
  /** It is only put on record, with this reason. */
  ignoredFor?: string;
  skipsFilters?: boolean;
}

export const MAX_PENDING = 10_000;
const MAX_PAYLOAD_BYTES = 8_000_000;
const MAX_NAME_LENGTH = 500;

export class BacklogFull extends FairleadError {
  constructor(trigger: string) {
    super(
      "conflict",
      `The trigger \`${trigger}\` has ${plural(MAX_PENDING, "event")} pending. Send this one again later.`,
    );
  }
}

/** Checks, filters and redacts an event, and resolves once it is durable. Of one that is ignored, no content is kept. */
export async function takeIn(host: Host, trigger: Trigger, event: Utterance, terms: Terms = {}): Promise<Taken> {
  const { store, clock, secrets } = host;
  const payload = event.payload === undefined ? undefined : acceptJson("The payload", event.payload);
  const reason =
    terms.ignoredFor ?? (terms.skipsFilters ? undefined : reasonToIgnore(trigger, checked({ ...event, payload })));
  const { id: eventId, type, sender, key = keyOf(trigger, payload) } = checked(event);
  const name = (text: string) => fitted(secrets.redact(text));
  const id = deliveryIdOf(trigger, eventId);
  const receivedAt = clock.now();
  const record: DeliveryRecord = {
    id,
    trigger: trigger.name,
    eventId: name(eventId),
    ...(type !== undefined && { type: name(type) }),
    ...(sender !== undefined && { sender: name(sender) }),
    ...(key !== undefined && { key: name(key) }),
    receivedAt,
    ...(reason === undefined ? { status: "pending", dueAt: 0 } : { status: "ignored", reason }),
    failures: 0,
    replays: 0,
    revision: randomUUID(),
  };

  const kept = reason === undefined ? keptOf(trigger, payload) : undefined;
  if (Buffer.byteLength(JSON.stringify(kept ?? null)) > MAX_PAYLOAD_BYTES)
    throw new FairleadError("usage", `The payload is over the limit of ${plural(MAX_PAYLOAD_BYTES, "byte")}.`);
  const content = {
    ...(kept !== undefined && { payload: secrets.redactValue(kept) }),
    ...(event.text !== undefined && { text: acceptMessage(host, event.text) }),
    ...(event.labels?.length && { labels: event.labels }),
    ...(event.replyTo && { replyTo: event.replyTo }),
    ...acceptAttachments(event.attachments),
  };
  const hasRoom = reason !== undefined || (await store.deliveries.count(trigger.name, "pending")) < MAX_PENDING;
  if (hasRoom && (await store.deliveries.add(record, reason === undefined ? content : undefined)))
    return { record, isRepeat: false };
  const [earlier] = await store.deliveries.list({ prefix: id, limit: 1 });
  if (!earlier) throw new BacklogFull(trigger.name);
  return { record: earlier, isRepeat: true };
}

export function deliveryIdOf({ name }: Trigger, eventId: string): string {
  return `delivery_${digest([name, eventId]).slice(0, 24)}`;
}

function checked<Event extends Utterance>(event: Event): Event {
  for (const field of ["id", "type", "sender", "key"] as const) {
    const { [field]: value = field === "id" ? "" : "absent" } = event;
    if (typeof value !== "string" || value === "")
      throw new FairleadError("usage", `An event's \`${field}\` must be text, and not empty.`);
  }
  return event;
}

/** A long one is cut, and stays apart from others that begin alike. */
function fitted(text: string): string {
  return text.length <= MAX_NAME_LENGTH ? text : shorten(text, MAX_NAME_LENGTH - 16) + digest(text).slice(0, 16);
}
