import { z } from "@hono/zod-openapi";
import { DELIVERY_STATUSES } from "../../../core/delivery.ts";
import { SOURCES } from "../../../runtime/triggers/sources.ts";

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
export const delivery = z.object(deliveryFields).openapi("Delivery");

export const firedDelivery = z.object({ ...deliveryFields, isRepeat: z.boolean() });
export const wholeDelivery = z.object({ ...deliveryFields, payload: z.unknown().optional(), text: z.string().optional() });

export const trigger = z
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
