import { agent, createRuntime, tool } from "fairlead";
import { scriptedModel } from "fairlead/testing";
import { z } from "zod";

const refund = tool({
  description: "Refund an order",
  inputSchema: z.object({ orderId: z.string() }),
  effect: "write", // so it asks first
  execute: ({ orderId }) => console.log(`refunding ${orderId}`),
});

// In place of this script, name a model: "anthropic/claude-sonnet-5-5".
const model = scriptedModel([{ calls: [{ tool: "refund", input: { orderId: "1042" } }] }, "It is refunded."]);
const support = agent({ name: "support", model, tools: { refund }, limits: { steps: 30 } });

const runtime = await createRuntime({ agents: [support] });
let run = await runtime.run(support, "Refund order 1042");
console.log(run.status); // This process could end here, and any other could approve.
if (run.status === "waiting") run = await runtime.approve(run.waits[0].id);
console.log(run.status, run.text);
await runtime.close();
