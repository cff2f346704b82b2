import { z } from "@hono/zod-openapi";
import { budget, limits } from "../requests.ts";
import type { AgentInfo, ToolList, ToolStats } from "../types.ts";
import { describing } from "./describing.ts";
import { json, jsonObject, texts } from "./parts.ts";

export const agent = describing<AgentInfo>()(
  z
    .object({
      name: z.string(),
      limits: z.object({ ...limits.shape, perDay: budget.optional() }),
      canStart: z.boolean(),
    })
    .openapi("Agent"),
);

const tool = z
  .object({
    name: z.string(),
    description: z.string(),
    inputSchema: jsonObject,
    outputSchema: jsonObject.optional(),
    examples: z.array(json).optional(),
    exposure: z.enum(["direct", "deferred", "code"]),
    effect: z.enum(["read", "local", "write", "none"]),
    action: z.enum(["allow", "ask", "deny"]).describe("What the rules do with a call, but for `exceptions`."),
    rule: z.string().describe("Why `action` is what it is."),
    exceptions: texts,
    untrusted: z.boolean(),
    private: z.boolean(),
    outward: z.boolean(),
  })
  .openapi("Tool");

const serverHealth = z
  .object({
    name: z.string(),
    status: z.enum(["up", "down", "disabled"]),
    tools: z.int(),
    problem: z.string().optional(),
  })
  .openapi("ServerHealth");

export const toolList = describing<ToolList>()(
  z.object({ items: z.array(tool), warnings: texts, servers: z.array(serverHealth) }),
);

export const toolStats = describing<ToolStats>()(
  z
    .object({
      tool: z.string(),
      calls: z.int(),
      succeeded: z.int(),
      errors: z
        .object({
          transient: z.int(),
          input: z.int(),
          logic: z.int(),
          permission: z.int(),
          contract: z.int(),
          fatal: z.int(),
        })
        .partial(),
      unknown: z.int(),
      cancelled: z.int(),
      latency: z.object({ p50Ms: z.number(), p95Ms: z.number() }).optional(),
      approved: z.int(),
      edited: z.int(),
      denied: z.int(),
      blocked: z.int(),
      granted: z.int(),
      undone: z.int(),
    })
    .openapi("ToolStats"),
);
