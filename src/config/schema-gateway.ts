import { z } from "zod";
import { limits, milliseconds, name, patterns } from "./schema-parts.ts";
import { policy } from "./schema-policy.ts";

export const gateway = z
  .strictObject({
    tools: patterns.describe("The only tools that are served, by name or pattern."),
    policy: policy
      .pick({ allow: true, ask: true, deny: true, default: true, approvers: true, expiresInMs: true })
      .extend({ mode: z.literal("read-only").optional().describe("Refuses whatever changes anything.") })
      .meta({
        description: "Ask and deny rules are added to the top-level ones. The other keys replace theirs.",
        examples: [{ ask: ["github__*"] }],
      }),
    limits,
    agents: z.union([z.array(name), z.record(name, name)]).meta({
      description: "Agents that are served as tools named agent__NAME: a list, or each with the tool's description.",
      examples: [{ triage: "Label a bug report and find its duplicates." }],
    }),
    compact: z.boolean().describe("List only search_tools and run_code, whose scripts call the other tools."),
    holdMs: z
      .int()
      .min(0)
      .max(600_000)
      .describe("How long a call that asks is held before the client is told that it is pending. 3,000 by default."),
    repeatWindowMs: milliseconds.describe(
      "How long a repeat gets the stored result of a write that was approved, or whose reply was lost. 600,000 by default.",
    ),
    labelIdleMs: milliseconds.describe(
      "A principal's labels lapse after so long without a call. 1,800,000 by default.",
    ),
  })
  .partial()
  .meta({ description: "The MCP gateway. Unset, it serves the top-level tools under the top-level policy." });

export type GatewaySettings = z.infer<typeof gateway>;
