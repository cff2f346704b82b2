import { z } from "@hono/zod-openapi";
import { DELIVERY_STATUSES } from "../../core/delivery.ts";
import { ATTACHMENT_TYPES } from "../../runtime/inputs/attachments.ts";
import { MAX_KEY_LENGTH } from "../../runtime/inputs/start.ts";
import type { ApproveBody, MessageBody, StartBody } from "./types.ts";

const MAX_WAIT_SECONDS = 60;
const MAX_PAGE = 200;
const MAX_EVENT_PAGE = 1000;

const amount = z.number().min(0);
const word = z.string().min(1).max(300);
const search = z.string().max(300);
const json = z.unknown().refine((value) => value !== undefined);
const flag = z.enum(["true", "false"]).transform((text) => text === "true");
/** `Number` alone would read an empty text as 0. */
const numeric = (schema: z.ZodNumber) =>
  z.preprocess((text) => (typeof text === "string" && /^-?[\d.]+$/.test(text) ? Number(text) : text), schema);

export const budget = z
  .strictObject({ usd: amount, tokens: amount, steps: amount, calls: amount, seconds: amount })
  .partial();

export const limits = budget
  .extend({ corrections: amount, repeats: amount, denials: amount })
  .partial()
  .describe("Limits on the run. Only an admin may set one above the agent's.")
  .openapi("Limits");

const attachment = z
  .strictObject({
    mediaType: z.enum(ATTACHMENT_TYPES),
    data: z.string().describe("Base64."),
    name: word.optional(),
  })
  .openapi("Attachment");

const said = { attachments: z.array(attachment).optional(), limits: limits.optional() };

export const start = z.strictObject({
  agent: word.optional().describe("The server's first agent by default."),
  prompt: z.string(),
  context: z.unknown().optional().describe("Any JSON value. Every tool is given it."),
  ...said,
}) satisfies z.ZodType<StartBody>;

export const message = z.strictObject({ message: z.string(), ...said }) satisfies z.ZodType<MessageBody>;

export const signal = z.strictObject({
  name: word,
  value: z.unknown().optional().describe("Any JSON value."),
  key: word.optional().describe("A repeat under the same name and key changes nothing."),
});

export const resume = z.strictObject({ limits: limits.optional() });

export const reason = z.strictObject({ reason: z.string().optional() });

export const approve = z
  .strictObject({
    input: z.unknown().describe("Replaces the call's arguments, which are then validated and judged again."),
    clear: z.string().describe("A destination that the run's later calls may send to unguarded."),
    for: z.enum(["once", "run", "always"]).describe("Beyond `once`, it also approves later calls like this one."),
    pattern: z.union([z.string(), z.array(z.string())]).describe("The commands that a standing approval covers."),
    when: z.record(z.string(), z.unknown()).describe("Conditions on the arguments, as in a rule."),
    expiresInMs: z.number().positive(),
  })
  .partial() satisfies z.ZodType<ApproveBody>;

export const accept = approve.pick({ expiresInMs: true });

export const nothing = z.strictObject({});

export const answer = z.strictObject({ value: json.describe("Any JSON value that fits the question's schema.") });

export const settle = z.strictObject({
  happened: z.boolean(),
  output: z.unknown().optional().describe("What the call gave, for its undo to use."),
});

export const undoQuery = z.strictObject({
  to: word.optional().describe("The earliest call to reverse. By default, all are."),
});

export const undo = undoQuery.extend({
  digest: word.optional().describe("From the preview. The undo is refused unless that is still the plan."),
});

export const acting = z.strictObject({
  wait: numeric(z.number().min(0).max(MAX_WAIT_SECONDS))
    .optional()
    .describe("Seconds to wait for the run to rest. Without it, the reply comes once the input is stored."),
});

export const waitQuery = z
  .strictObject({
    agent: word,
    principal: word,
    before: word.describe("The `next` of the previous page."),
    limit: numeric(z.int().min(1).max(MAX_PAGE)).describe("How many runs. 50 by default."),
  })
  .partial();

export const runQuery = waitQuery
  .extend({
    status: z.enum(["running", "waiting", "done", "stopped", "failed"]),
    hasOpenWait: flag.describe("Only runs with a wait that is open."),
    hasUnsettled: flag.describe("Only runs with a write that is unsettled, or in flight."),
    search: search.describe("Each word must occur, in any case, in the title, id, agent or principal."),
  })
  .partial();

export const agentQuery = z.strictObject({
  all: flag.optional().describe("Also the gateway's, which cannot be started."),
});

export const toolQuery = z.strictObject({
  search: search.optional().describe("Only the tools that match, the best first."),
});

const day = z.iso.date({ error: "It must be a day, as in 2026-12-25." });

export const spendQuery = z.strictObject({
  from: day.optional().describe("The first UTC day. By default, the range has 30 days. It can have 366."),
  to: day.optional().describe("The last UTC day. Today by default."),
});

const cursor = numeric(z.int().min(0));

export const streamQuery = z.strictObject({ after: cursor.optional().describe("Only events after this cursor.") });

export const eventQuery = streamQuery.extend({
  limit: numeric(z.int().min(1).max(MAX_EVENT_PAGE)).optional().describe("200 by default."),
});

export const startHeaders = z.object({
  "idempotency-key": z
    .string()
    .min(1)
    .max(MAX_KEY_LENGTH)
    .optional()
    .describe("The same request under the same key gives the same run."),
});

export const streamHeaders = z.object({ "last-event-id": cursor.optional().describe("Comes before `after`.") });


export const DELIVERY_ID = /^delivery_[\da-f]{24}$/;
const text = z.string().min(1);

export const deliveryQuery = z.strictObject({
  trigger: text.optional(),
  status: z.enum(DELIVERY_STATUSES).optional(),
  before: z
    .string()
    .regex(DELIVERY_ID, "It must be the id of a delivery.")
    .optional()
    .describe("The last one of the previous page."),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(50),
});

export const fire = z.strictObject({
  id: text.optional().describe("With one, a repeat acts once."),
  type: text.optional(),
  sender: text.optional(),
  key: text.optional(),
  payload: z.unknown().optional(),
});
