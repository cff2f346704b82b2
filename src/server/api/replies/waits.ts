import { z } from "@hono/zod-openapi";
import type { Wait } from "../../../core/journal/view.ts";
import type { InboxItem, OpenWait, Screenshot } from "../types.ts";
import { describing } from "./describing.ts";
import { call, json, jsonObject, label, principal, texts, time } from "./parts.ts";

function waitWith<More extends z.ZodRawShape>(more: More) {
  const common = {
    id: z.string(),
    runId: z.string().describe("The run that waits, which may be a descendant."),
    origin: texts.describe("The agents from the root down to the one that waits."),
    ...more,
  };
  return z.discriminatedUnion("kind", [
    z.object({
      ...common,
      kind: z.literal("approval"),
      tool: z.string(),
      input: json,
      reason: z.string(),
      preview: z.string().optional(),
      hasScreenshot: z.literal(true).optional(),
      place: jsonObject.optional(),
      unsettled: z.array(call).optional().describe("The unknown writes that this call may repeat."),
      outward: z.object({ destinations: texts, labels: z.array(label) }).optional(),
      approvers: texts.optional(),
      expiresAt: time.optional(),
    }),
    z.object({ ...common, kind: z.literal("question"), question: z.string(), schema: jsonObject.optional() }),
    z
      .object({ ...common, kind: z.literal("caller"), tool: z.string(), input: json })
      .describe("A call through the gateway that is approved, and runs when its client repeats it."),
    z.object({
      ...common,
      kind: z.literal("timer"),
      until: time,
      reason: z.string(),
      signal: z.string().optional().describe("A signal of this name ends it sooner."),
    }),
  ]);
}

export const wait = describing<Wait>()(waitWith({}).openapi("Wait"));

export const openWait = describing<OpenWait>()(
  waitWith({ rootRunId: z.string(), principal: principal.optional() }).openapi("OpenWait"),
);

const [approvalWait, questionWait] = waitWith({}).options;

const decision = z.object({
  id: z.string().describe("The wait's, or the call's."),
  run: z.object({ id: z.string(), title: z.string(), agent: z.string(), principal: principal.optional() }),
  origin: texts.describe("The agents from the root down to the one that asked."),
  parents: z
    .array(z.object({ id: z.string(), tool: z.string() }))
    .describe("The calls that it was made inside, outermost first."),
  since: time,
  labels: z.array(label).describe("What its proposer had read."),
  said: z.string().optional().describe("What the model last said before it asked."),
  tool: z.object({ description: z.string(), inputSchema: jsonObject }).optional(),
  obstacle: z.string().optional().describe("Why you may not approve or settle it."),
});

export const inboxItem = describing<InboxItem>()(
  z
    .discriminatedUnion("kind", [
      decision.extend({
        kind: z.literal("approval"),
        wait: approvalWait,
        covers: z.string().optional().describe("What a standing approval would cover."),
      }),
      decision.extend({ kind: z.literal("question"), wait: questionWait }),
      decision.extend({
        kind: z.literal("unsettled"),
        call,
        reason: z.string().describe("Why the outcome is unknown."),
      }),
    ])
    .openapi("InboxItem"),
);

export const screenshot = describing<Screenshot>()(
  z
    .object({
      mediaType: z.enum(["image/png", "image/jpeg"]),
      data: z.string().describe("Base64."),
      target: z
        .object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() })
        .optional()
        .describe("What the call would act on, in the picture's pixels."),
    })
    .openapi("Screenshot"),
);
