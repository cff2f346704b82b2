import { createHash } from "node:crypto";
import type { WebhookSettings } from "../../config/schema-webhook.ts";
import type { Json } from "../../core/json.ts";
import type { TriggerEvent } from "../../runtime/triggers/events.ts";
import { valueAt } from "../../tools/templates.ts";
import { readBytes } from "../body.ts";
import type { Listener, Station } from "./listener.ts";
import { readPayload } from "./payload.ts";
import { checkSignature } from "./signatures.ts";

type Lookup = (place: WebhookSettings["id"]) => string | undefined;

/** Takes signed posts. It answers once the event is stored, and waits for no run. */
export function webhookListener({ runtime, trigger, maxBytes }: Station, settings: WebhookSettings): Listener {
  return {
    async receive(request) {
      const { headers } = request;
      const body = await readBytes(request, maxBytes);
      checkSignature(settings, headers, body, runtime.internals.host.clock.now());
      const payload = readPayload(body, headers.get("content-type"));
      const found = describe(settings, lookupIn(headers, payload));
      const event = { ...found, id: found.id ?? createHash("sha256").update(body).digest("hex"), payload };
      const isPing = settings.scheme === "github" && event.type === "ping";
      const terms = { ignoredFor: isPing ? "It only tests the webhook." : undefined };
      const { id, status, reason, isRepeat } = await runtime.triggers.take(trigger.name, event, terms);
      const isIgnored = status === "ignored";
      return Response.json(
        { id, status, isRepeat, ...(isIgnored && { reason }) },
        { status: isRepeat || isIgnored ? 200 : 202 },
      );
    },
  };
}

function describe(
  { scheme, id, type = "type", sender = "sender" }: WebhookSettings,
  at: Lookup,
): Partial<TriggerEvent> {
  // GitHub's payloads also come by the other schemes, as from a workflow, and their bots must be known there too.
  const account = { sender: at("sender.login"), isBot: at("sender.type") === "Bot" };
  if (scheme !== "github") {
    const eventId = at(scheme === "standard" ? { header: "webhook-id" } : id);
    return { ...account, id: eventId, type: at(type), sender: at(sender) ?? account.sender };
  }
  return {
    id: at({ header: "x-github-delivery" }),
    type: [at({ header: "x-github-event" }), at("action")].filter(Boolean).join(".") || undefined,
    ...account,
  };
}

function lookupIn(headers: Headers, payload: Json): Lookup {
  return (place) => {
    if (place === undefined) return undefined;
    const value = typeof place === "string" ? valueAt(payload, place.split(".")) : headers.get(place.header);
    return typeof value === "string" || typeof value === "number" ? String(value) || undefined : undefined;
  };
}
