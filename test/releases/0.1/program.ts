// A program as a user of 0.1 wrote it. It must go on working, so only its imports may be edited.
import { z } from "zod";
import { agent, codeTools, composite, createRuntime, delegate, plan, tool, workflow } from "../../../src/index.ts";
import { scriptedModel } from "../../../src/testing/index.ts";

const call = (name, input = {}) => ({ calls: [{ tool: name, input }] });
const order = (orderId) => ({ orderId });
const planStep = (name, after) => ({
  id: name,
  title: name,
  kind: "tool",
  name,
  input: '{"orderId":"planned"}',
  after,
});
const PLAN = { steps: [planStep("note", []), planStep("refund", ["note"])], answer: null, giveUp: null };

/** The calls that each prompt leads to. After the last, the model says what it gave. */
export const STORIES = {
  done: [call("history"), call("note", order("done"))],
  approval: [call("refund", order("approval"))],
  question: [call("part_refund", order("question"))],
  timer: [call("note_later", order("timer"))],
  child: [call("ask_clerk", { task: "approval" })],
  script: [
    call("run_code", {
      code: `await tools.note({ orderId: "script" }); return await tools.refund({ orderId: "script" });`,
    }),
  ],
  plan: [call("plan", { task: "Refund it" })],
  workflow: [call("await_payment", order("workflow"))],
  unknown: [call("flaky", order("unknown"))],
  killed: [call("slow", order("killed"))],
  limit: [call("note", order("limit 1")), call("note", order("limit 2"))],
};

/** `effects` gets a line for each thing that is done to the world. */
export function openDesk({ effects, onSlow, ...options }) {
  const write = (verb, more = {}) =>
    tool({
      description: `${verb} an order`,
      inputSchema: z.object({ orderId: z.string() }),
      effect: "write",
      execute: ({ orderId }) => (effects.push(`${verb} ${orderId}`), `${verb} ${orderId} ✓`),
      ...more,
    });
  const inputSchema = z.object({ orderId: z.string() });
  const refund = write("refund");
  const policy = { allow: ["note", "flaky", "slow"], ask: ["refund"] };
  const usdPerMTok = { input: 3, output: 15 };
  const model = scriptedModel(
    ({ step, results, lastUserText }) =>
      STORIES[lastUserText]?.[step] ?? `Ended: ${(results[0] ?? lastUserText).slice(0, 200)}`,
    { usdPerMTok },
  );
  const clerk = agent({ name: "clerk", model, tools: { refund }, policy });

  const tools = {
    refund,
    note: write("note", { undo: ({ orderId }) => void effects.push(`unnote ${orderId}`) }),
    flaky: write("flaky", { execute: () => Promise.reject(new Error("The connection was reset.")) }),
    slow: write("slow", {
      execute: () => onSlow(),
      reconcile: () => ({ status: "happened", output: "It was found." }),
    }),
    history: tool({
      description: "Every order",
      inputSchema: z.object({}),
      effect: "read",
      execute: () => "é😀 ".repeat(3000),
    }),
    part_refund: composite({
      description: "Note a part refund",
      inputSchema,
      async execute({ orderId }, ctx) {
        const amount = await ctx.wait({ question: "How much?", schema: z.number() });
        return ctx.call("note", order(`${orderId} ${amount}`));
      },
    }),
    note_later: composite({
      description: "Note an order in an hour",
      inputSchema,
      execute: (input, ctx) => ctx.wait({ ms: 3_600_000 }).then(() => ctx.call("note", input)),
    }),
    await_payment: workflow({
      description: "Note an order before and after it is paid",
      inputSchema,
      async run({ orderId }, step) {
        await step.tool("note", order(`${orderId} unpaid`));
        const paid = await step.event("paid", { schema: z.number(), timeoutMs: 100 * 365 * 86_400_000 });
        return step.tool("note", order(`${orderId} paid ${paid}`));
      },
    }),
    ask_clerk: delegate({ agent: clerk, description: "Ask the clerk" }),
    plan: plan({
      planner: scriptedModel([JSON.stringify(PLAN)], { usdPerMTok }),
      agents: [],
      tools: ["note", "refund"],
    }),
  };
  const desk = agent({ name: "desk", model, tools: [tools, codeTools()], policy, limits: { perDay: { usd: 100 } } });

  let pages = 0;
  const reader = agent({
    name: "reader",
    model: scriptedModel(({ results: [last], lastUserText }) => {
      if (lastUserText.includes("Write the summary")) return "Some pages were read.";
      if (last?.startsWith("refund")) return "Ended after a long read.";
      return {
        ...(++pages > 6 ? call("refund", order("compacted")) : call("page", { pages })),
        usage: { inputTokens: pages * 1000 },
      };
    }),
    tools: {
      refund,
      page: tool({
        description: "A page",
        inputSchema: z.object({ pages: z.number() }),
        effect: "read",
        execute: () => "word ".repeat(600),
      }),
    },
    compaction: { atTokens: 5000 },
    policy: { ask: ["refund"] },
  });
  const hosted = ["anthropic", "chat", "responses", "gemini"].flatMap((name) =>
    options.providers?.[name]
      ? agent({ name, model: `${name}/m`, tools: { note: tools.note }, policy: { allow: ["note"] } })
      : [],
  );

  const triggers = { orders: { agent: "desk", prompt: "An order came." } };
  return createRuntime({ agents: [desk, clerk, reader, ...hosted], triggers, ...options });
}
