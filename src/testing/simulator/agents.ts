import { ToolError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { ToolPause } from "../../core/tool-result.ts";
import { composite, type LeafTool, type Tool, tool, type ToolOptions } from "../../core/tool.ts";
import { type Agent, agent } from "../../runtime/agents/agent.ts";
import { makeClassifier } from "./classifier.ts";
import { makeModel } from "./model.ts";
import { PRIVATE, type Scenario } from "./scenario.ts";
import { SCRIPTS, simulatedRunCode } from "./scripts.ts";
import { makeTeams, PARTS } from "./teams.ts";
import type { Mortal } from "./timeline.ts";
import { TOOL_TIMEOUT_MS, type World } from "./world.ts";

export const SEARCH_USD = 0.002;
const inputSchema = { type: "object", properties: { item: { type: "string" } }, required: ["item"] } as const;

/** The agents as one process defines them. */
export function makeAgents(world: World, process: Mortal, scenario: Scenario): Agent[] {
  const leaf = (name: string, options: Partial<ToolOptions<{ item: string }, string, unknown>> = {}): LeafTool =>
    tool({
      description: name,
      outward: false,
      timeoutMs: TOOL_TIMEOUT_MS,
      retry: { attempts: 3, initialDelayMs: 20 },
      execute: ({ item }, context) => world.send(process, name, item, context, options.idempotent),
      ...options,
      inputSchema,
    });
  const leaves: Record<string, Tool> = {
    look: leaf("look", { effect: "read" }),
    search: leaf("search", { effect: "read", usd: SEARCH_USD }),
    charge: leaf("charge", { target: ({ item }) => item }),
    ship: leaf("ship"),
    keyed: leaf("keyed", { idempotent: true, concurrent: true }),
    book: leaf("book", {
      reconcile: (_, { idempotencyKey }) => ({ status: world.hasLanded(idempotencyKey) ? "happened" : "not-happened" }),
      undo: ({ item }, _, context) => world.send(process, "book undo", item, context),
    }),
    wipe: leaf("wipe"),
    tip: leaf("tip"),
    [PRIVATE]: leaf(PRIVATE, { effect: "read", private: true }),
    mail: leaf("mail", {
      outward: true,
      fingerprint: { tool: "look", input: () => ({ item: "address" }), read: String },
    }),
    press: leaf("press", {
      async inspect() {
        await world.timeline.sleep(5, process);
        return { on: { screen: world.screen } };
      },
      execute: async (input, context) => world.send(process, "press", input.item, context, false, screenIn(input)),
    }),
    // Asks, starts work elsewhere, and comes back for its result.
    order: leaf("order", {
      async execute({ item }, context) {
        const { state, answer } = context.resumed ?? {};
        if (state === undefined) return new ToolPause({ state: "asked", question: "Order it?" });
        if (state === "sent") return `order ${item} done`;
        if (answer?.decision === "denied") throw new ToolError("Declined.");
        await world.send(process, "order", item, context);
        const ms = item.endsWith("2") ? 120_000 : 30;
        return new ToolPause({ state: "sent", ms, reason: "Underway.", underway: true, repeatable: true });
      },
    }),
  };
  const common = {
    model: makeModel(world, process, scenario),
    policy: {
      allow: ["charge", "keyed", "book", "order", "mail"],
      ask: ["ship", "press"],
      deny: ["wipe"],
      classifier: { model: makeClassifier(world, process) },
    },
    retry: { initialDelayMs: 20 },
  } as const;
  const hasScripts = [...scenario.tasks.values()].flat(2).some((wish) => wish.tool in SCRIPTS);
  const tools = {
    ...leaves,
    ...COMPOSITES,
    ...makeTeams(world, process),
    ...(hasScripts && { run_code: simulatedRunCode(world, process) }),
  };
  return [
    agent({ name: "root", tools, limits: scenario.limits, ...common }),
    agent({ name: "helper", tools: leaves, ...common }),
  ];
}

/** The screen that a call to `press` was judged on. */
export function screenIn(input: unknown): unknown {
  return isRecord(input) && isRecord(input.on) ? input.on.screen : undefined;
}

const COMPOSITES: Record<string, Tool> = {
  routine: composite({
    description: "Asks, pauses, and retries a write as careless code would",
    inputSchema,
    async execute({ item }, context) {
      await Promise.allSettled([
        context.call("look", { item }),
        context.call("book", { item }),
        context.wait({ question: "Go on?" }),
      ]);
      await context.wait({ ms: item.endsWith("1") ? 120_000 : 30 });
      return context.call("charge", { item }).catch(() => context.call("charge", { item }));
    },
  }),
  race: composite({
    description: "Acts on the winner of a race, and abandons the rest",
    inputSchema,
    async execute({ item }, context) {
      const racers = ["keyed", "look", "search", "ship"].map((name) => context.call(name, { item }).then(() => name));
      const winner = await Promise.any(racers);
      return /[02468]$/.test(item) ? winner : context.call("charge", { item: `${item} after ${winner}` });
    },
  }),
  delegate: composite({
    description: "Runs two children side by side",
    inputSchema,
    execute: async ({ item }, context) =>
      (await Promise.all(PARTS.map((part) => context.run("helper", item + part)))).map(({ text }) => text),
  }),
  forward: composite({
    description: "Sends out what it has read",
    inputSchema,
    execute: async ({ item }, context) => context.call("mail", { item: await context.call(PRIVATE, { item }) }),
  }),
};
