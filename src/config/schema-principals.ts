import { z } from "zod";
import { count, patterns, perDay } from "./schema-parts.ts";
import { policy } from "./schema-policy.ts";

export const principal = z
  .strictObject({
    tools: patterns.describe("The only tools that it sees, by name or pattern."),
    policy: policy
      .pick({ ask: true, deny: true, approvers: true, expiresInMs: true })
      .meta({ description: "Rules on top of the agent's. The stricter answer wins.", examples: [{ deny: ["shell"] }] }),
    perDay,
    rateLimit: z.strictObject({ calls: count, perMs: count }).meta({
      description: "The most requests that it may make of a server in any window.",
      examples: [{ calls: 100, perMs: 60_000 }],
    }),
  })
  .partial();

export const principals = z.record(z.string(), principal).meta({
  description:
    "What each principal may see, do and spend, by id or pattern. The very id wins, and then the last pattern; the rules of all hold.",
  examples: [{ "*": { perDay: { usd: 5 } }, "ci-*": { tools: ["github__get_*"] } }],
});
