import { z } from "@hono/zod-openapi";

export const json = z.unknown().describe("Any JSON value.");
export const jsonObject = z.record(z.string(), z.unknown());
export const time = z.iso.datetime();
export const texts = z.array(z.string());
export const principal = z.object({ id: z.string() }).openapi("Principal");
export const call = z.object({ id: z.string(), tool: z.string(), input: json }).openapi("Call");
export const label = z.object({ kind: z.enum(["untrusted", "private"]), source: z.string() });
export const evidence = z.object({ command: z.string(), passed: z.boolean(), tree: z.string() });
export const tokens = z.object({
  inputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  outputTokens: z.number(),
});

export const identity = z.object({ principal, roles: z.array(z.enum(["run", "approve", "admin"])).readonly() });

export const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) }).openapi("Error");

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item) });
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return listOf(item).extend({ next: z.string().optional().describe("The `before` of the next page.") });
}
