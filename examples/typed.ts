// What TypeScript infers. Each `@ts-expect-error` is a mistake that it catches; `npm run typecheck` holds it to that.
import { tool as aiTool } from "ai";
import { agent, composite, createRuntime, mcpServer, tool, type ToolContext } from "fairlead";
import { z } from "zod";

const refund = tool({
  description: "Refund an order",
  inputSchema: z.object({ orderId: z.string(), amount: z.number() }),
  execute: ({ orderId }, { context }: ToolContext<{ tenant: string }>) => ({ receipt: `${context.tenant}/${orderId}` }),
  undo: (_input, output) => console.log("reversing", output?.receipt.toUpperCase()),
});

const count = tool({
  description: "Count the orders in a state",
  inputSchema: { type: "object", properties: { state: { enum: ["open", "paid"] } }, required: ["state"] },
  effect: "read",
  // @ts-expect-error: plain JSON Schema types the input too, and there is no such state
  execute: ({ state }) => (state === "lost" ? 0 : state.length),
});

const weather = aiTool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => `Sunny in ${city}` });

const partRefund = composite({
  description: "Ask a person how much to refund",
  inputSchema: z.object({ orderId: z.string() }),
  async execute({ orderId }, ctx) {
    const amount = await ctx.wait({ question: "How much?", schema: z.number() });
    return ctx.call("refund", { orderId, amount: Math.round(amount) });
  },
});

const support = agent({
  name: "support",
  tools: [
    { refund, count, weather, partRefund },
    mcpServer("wiki", { command: "wiki-server", connectTimeoutMs: 1000 }),
  ],
  context: z.object({ tenant: z.string() }),
  policy: {
    allow: ["refund", { tool: "wiki__read", when: { space: "public" } }],
    ask: [{ tool: "refund", when: ({ amount }, { context }) => amount > 100 || context.tenant === "acme" }],
    // @ts-expect-error: a refund has no `total`
    deny: [{ tool: "refund", when: ({ total }) => total > 1000 }],
  },
});

const triage = agent({
  name: "triage",
  model: { cascade: ["ollama/qwen3", "anthropic/claude-sonnet-5-5"], check: ({ text }) => text.length < 500 },
  output: z.object({ verdict: z.enum(["refund", "refuse"]), amount: z.number().default(0), due: z.coerce.date() }),
});

const counter = agent({
  name: "counter",
  model: "ollama/qwen3",
  output: { type: "object", properties: { orders: { type: "integer" } }, required: ["orders"] },
});

/** Not called, since it needs a model. */
export async function readOutputs(): Promise<void> {
  let triaged = await runtime.run(triage, "Order 1042 came broken");
  if (triaged.status === "waiting") triaged = await runtime.approve(triaged.waits[0].id);
  // @ts-expect-error: only a run that is done has an output
  console.log(triaged.output.verdict);
  if (triaged.status !== "done") return;
  // The output is JSON: a default has been filled in, and a date is its text.
  const { amount, due }: { amount: number; due: string } = triaged.output;
  // @ts-expect-error: there is no such verdict
  console.log(amount, due, triaged.output.verdict === "escalate");

  const counted = await runtime.run(counter, "How many orders are open?");
  if (counted.status === "done") console.log(counted.output.orders.toFixed());
}

await using runtime = await createRuntime({ agents: [support], store: ":memory:" });
const run = await runtime.call(support, "refund", { orderId: "1042", amount: 500 }, { context: { tenant: "acme" } });
for (const wait of run.waits) if (wait.kind === "approval") console.log(wait.tool, wait.reason);
if (run.status === "stopped") console.log(run.reason.length, run.report.next);
// @ts-expect-error: the context needs a `tenant`
const mistaken = runtime.call(support, "count", { state: "open" }, { context: { team: "acme" } });
console.log(await mistaken.catch(String));
