import { z } from "@hono/zod-openapi";
import { DELIVERY_STATUSES } from "../../core/delivery.ts";
import { SOURCES } from "../../runtime/triggers/sources.ts";
import type { Identity } from "../context.ts";
import { missing } from "./access.ts";
import * as replies from "./replies.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";

const DELIVERY_ID = /^delivery_[\da-f]{24}$/;
const text = z.string().min(1);

const deliveryFields = {
  id: z.string(),
  trigger: z.string(),
  eventId: z.string().describe("The sender's id for the event."),
  type: z.string().optional(),
  sender: z.string().optional(),
  key: z.string().optional(),
  status: z.enum(DELIVERY_STATUSES),
  reason: z.string().optional().describe("Why it was ignored, or what last went wrong."),
  run: z.string().optional(),
  failures: z.int(),
  receivedAt: z.iso.datetime(),
  retryAt: z.iso.datetime().optional(),
};
const delivery = z.object(deliveryFields).openapi("Delivery");

const trigger = z
  .object({
    name: z.string(),
    source: z.enum([...SOURCES, "queue"]),
    agent: z.string(),
    principal: z.string(),
    concurrency: z.int(),
    schedule: z
      .object({
        cron: z.string().optional(),
        at: z.string().optional(),
        timezone: z.string(),
        next: z.array(z.iso.datetime()),
      })
      .optional(),
    path: z.string().optional().describe("Where on the server it takes posts."),
    resource: z.object({ server: z.string(), uri: z.string() }).optional(),
    pending: z.int(),
    working: z.int(),
    failed: z.int(),
    last: delivery.optional(),
  })
  .openapi("Trigger");

const deliveryQuery = z.strictObject({
  trigger: text.optional(),
  status: z.enum(DELIVERY_STATUSES).optional(),
  before: z
    .string()
    .regex(DELIVERY_ID, "It must be the id of a delivery.")
    .optional()
    .describe("The last one of the previous page."),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});

const event = z.strictObject({
  id: text.optional().describe("With one, a repeat acts once."),
  type: text.optional(),
  sender: text.optional(),
  key: text.optional(),
  payload: z.unknown().optional(),
});

/** Whoever may see every run may see what started it. Only an admin may start one in a trigger's name. */
export function addTriggers(routes: Routes, service: Service): void {
  const { triggers } = service.runtime;
  const reading = { method: "get", roles: ["approve"] } as const;
  const acting = { method: "post", roles: ["admin"] } as const;
  const whole = (id: string) => {
    if (DELIVERY_ID.test(id)) return id;
    throw missing("delivery");
  };
  const show = <Found extends { reason?: string }>(identity: Identity, found: Found): Found => ({
    ...found,
    reason: found.reason && service.showText(identity, found.reason),
  });

  routes.add(
    {
      ...reading,
      id: "listTriggers",
      path: "/v1/triggers",
      summary: "List the triggers, with their next times",
      reply: replies.listOf(trigger),
    },
    async ({ identity }) => ({
      items: (await triggers.list()).map((each) => ({ ...each, last: each.last && show(identity, each.last) })),
    }),
  );
  routes.add(
    {
      ...acting,
      id: "fireTrigger",
      path: "/v1/triggers/{trigger}/fire",
      summary: "Give a trigger an event by hand, past its filters",
      body: event,
      reply: z.object({ ...deliveryFields, isRepeat: z.boolean() }),
    },
    ({ identity, params, body }) => triggers.fire(params.trigger, { sender: identity.principal.id, ...body }),
  );
  routes.add(
    {
      ...reading,
      id: "listDeliveries",
      path: "/v1/deliveries",
      summary: "List the events that came to triggers, newest first",
      query: deliveryQuery,
      reply: replies.pageOf(delivery),
    },
    async ({ identity, query }) => {
      const found = await triggers.deliveries({ ...query, limit: query.limit + 1 });
      const items = found.slice(0, query.limit).map((each) => show(identity, each));
      return { items, next: found.length > query.limit ? items.at(-1)?.id : undefined };
    },
  );
  routes.add(
    {
      ...reading,
      id: "getDelivery",
      path: "/v1/deliveries/{delivery}",
      summary: "Get one event, with what it brought",
      reply: z.object({ ...deliveryFields, payload: z.unknown().optional(), text: z.string().optional() }),
    },
    async ({ identity, params }) => show(identity, await triggers.delivery(whole(params.delivery))),
  );
  routes.add(
    {
      ...acting,
      id: "replayDelivery",
      path: "/v1/deliveries/{delivery}/replay",
      summary: "Have an event worked on again",
      reply: delivery,
    },
    ({ params }) => triggers.replay(whole(params.delivery)),
  );
}
