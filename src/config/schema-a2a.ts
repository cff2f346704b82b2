import { z } from "zod";
import { messageOf } from "../core/errors.ts";
import { checkEgressRules } from "../sandbox/egress/rules.ts";
import { name, retry } from "./schema-parts.ts";

const host = z.string().superRefine((entry, context) => {
  try {
    checkEgressRules({ allowedHosts: [entry] });
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

const skill = z.strictObject({
  id: name.describe("Unique on the card."),
  name: name.describe("For people."),
  description: name.describe("What the agent can do."),
  tags: z.array(name).describe("Keywords. The agent's name by default.").optional(),
  examples: z.array(name).describe("Messages that it would handle.").optional(),
});

const card = z
  .strictObject({
    description: name.describe("What the agent is for. Anyone may read it."),
    version: name.describe("The agent's own version. 1.0.0 by default."),
    skills: z.array(skill).min(1).describe("By default one, with the agent's name and description."),
  })
  .partial();

export const a2aServer = z
  .strictObject({
    agents: z.record(name, card).meta({
      description: "The agents to serve, and what each one's card says. All of them by default.",
      examples: [{ support: { description: "Answers questions about orders." } }],
    }),
    directReplies: z
      .boolean()
      .describe("Answer with a message, and not a task, when the agent called no tool. False by default."),
    push: z
      .strictObject({
        allowedHosts: z.array(host).meta({
          description: "Where callers may have notifications sent. With none, push is off.",
          examples: [["hooks.example.com"]],
        }),
        retry: retry.describe(
          "For a notification that fails. By default 200 attempts, from 1 second to 10 minutes apart.",
        ),
      })
      .partial()
      .describe("Push notifications."),
  })
  .partial();

export type CardSettings = z.output<typeof card>;
