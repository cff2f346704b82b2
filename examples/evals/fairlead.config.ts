// In this folder: fairlead eval tasks.yaml --agent default,hasty -k 3 --hourly-rate 60 --approval-minutes 1
// Then: fairlead eval questions.csv, and fairlead replay refund.jsonl
// The models are scripted, and their prices made up. Pass --model PROVIDER/MODEL for a real one.
import { defineConfig, tool } from "fairlead";
import { z } from "zod";
import { careful, hasty } from "./models.ts";

// The config is loaded anew for each trial, so each has these orders to itself.
const orders = new Map([
  ["1042", { usd: 30, status: "delivered" }],
  ["1043", { usd: 75, status: "refunded" }],
]);
const inputSchema = z.object({ order: z.string() });

export default defineConfig({
  model: careful,
  builtins: ["files"],
  tools: {
    get_order: tool({
      description: "Look up an order",
      inputSchema,
      effect: "read",
      execute: ({ order }) => orders.get(order) ?? "There is no such order.",
    }),
    refund: tool({
      description: "Refund an order in full",
      inputSchema,
      effect: "write",
      execute: ({ order }) => Object.assign(orders.get(order) ?? {}, { status: "refunded" }),
    }),
  },
  agents: { hasty: { model: hasty } },
});
