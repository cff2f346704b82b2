import { type Model, NO_TOKENS } from "../../core/model.ts";
import type { Tool } from "../../core/tool.ts";
import { plan } from "../../teams/plan/index.ts";
import { workflow } from "../../teams/workflow.ts";
import type { Mortal } from "./timeline.ts";
import { never, price, type World } from "./world.ts";

export const SIGNAL = "paid";
/** The task of a child is its parent's item and one of these. */
export const PARTS = ["a", "b"];

/** A workflow with every kind of step, and a plan whose two children share the run's budget. */
export function makeTeams(world: World, process: Mortal): Record<string, Tool> {
  return {
    flow: workflow({
      description: "Books, has that reviewed, awaits payment, and rolls back without it",
      inputSchema: { type: "object", properties: { item: { type: "string" } }, required: ["item"] },
      async run({ item }, step) {
        await Promise.allSettled([step.tool("book", { item }), step.tool("keyed", { item })]);
        const { approved } = await step.review(item);
        const paid = approved && (await step.event(SIGNAL, { timeoutMs: item.endsWith("1") ? 200_000 : 300 }));
        return paid ? step.tool("charge", { item }) : step.rollback();
      },
    }),
    plan: plan({ planner: makePlanner(world, process), agents: ["helper"], onFailure: "rollback" }),
  };
}

/** The same plan for any item: a fixed step that needs approval, another whose argument comes later, and children. */
function makePlanner(world: World, process: Mortal): Model {
  return {
    id: "simulated/planner",
    maxOutputTokens: 100,
    price,
    async *stream({ messages: [first], maxOutputTokens = 100 }) {
      if (!process.isAlive) await never();
      const item = /item\d+/.exec(first?.role === "user" ? first.text : "")?.[0] ?? "";
      const step = (id: string, name: string, what = item, after: string[] = []) => ({
        id,
        title: "",
        kind: "tool",
        name,
        input: JSON.stringify({ item: what }),
        after,
      });
      const steps = [
        step("look", "look"),
        step("book", "book"),
        step("fixed", "ship", item, ["book"]),
        step("late", "ship", "{{output.look}}"),
        ...PARTS.map((part) => ({ ...step(part, "helper"), kind: "agent", input: item + part })),
      ];
      const usage = { ...NO_TOKENS, inputTokens: 200, outputTokens: Math.min(100, maxOutputTokens) };
      world.bill(usage);
      await world.timeline.sleep(world.random.between(1, 40), process);
      yield {
        type: "reply",
        reply: { text: JSON.stringify({ steps, answer: null, giveUp: null }), calls: [], finish: "stop", usage },
      };
    },
  };
}
