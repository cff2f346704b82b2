import { z } from "zod";
import { STATUSES } from "../runtime/notifications/options.ts";
import { name, retry } from "./schema-parts.ts";

const filters = z
  .strictObject({
    on: z.array(z.enum(STATUSES)).meta({ description: "All four by default.", examples: [["waiting", "failed"]] }),
    agents: z.array(name).meta({
      description: "The only agents whose runs count, by name or pattern.",
      examples: [["triage"]],
    }),
    principals: z.array(name).meta({
      description: "The only principals whose runs count, by id or pattern.",
      examples: [["trigger:*"]],
    }),
    timers: z.boolean().describe("Whether a timer counts as a wait. By default only approvals and questions do."),
    gatewayCalls: z
      .boolean()
      .describe("Whether to tell of the end of every gateway call, and not only of those that needed a person."),
  })
  .partial();

const notification = z.strictObject({
  url: name.describe("Where to post. It may be a private address. No redirect is followed."),
  secret: z.union([name, z.array(name)]).meta({
    description: "What each post is signed with, by Standard Webhooks. With a list, it is signed with each.",
    examples: ["${NOTIFY_SECRET}"],
  }),
  ...filters.shape,
  headers: z
    .record(z.string(), z.string())
    .meta({ description: "Sent with each post.", examples: [{ Authorization: "Bearer ${NOTIFY_TOKEN}" }] })
    .optional(),
  content: z
    .boolean()
    .describe("Whether to send titles, answers, questions and arguments. False by default.")
    .optional(),
  retry: retry.optional(),
});

export const notifications = z.record(z.string(), notification).meta({
  description: "Signed webhooks that say when a run waits or ends, by name.",
  examples: [{ oncall: { url: "https://hooks.example.com/fairlead", secret: "${NOTIFY_SECRET}" } }],
});
