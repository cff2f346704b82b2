import { ToolError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { AgentLimits } from "../../core/limits.ts";
import {
  type Message,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  NO_TOKENS,
} from "../../core/model.ts";
import { ToolPause } from "../../core/tool-result.ts";
import { composite, type LeafTool, type Tool, tool, type ToolOptions } from "../../core/tool.ts";
import { type Agent, agent } from "../../runtime/agent.ts";
import { makeClassifier, price } from "./classifier.ts";
import type { Random } from "./random.ts";
import { SCRIPTS, simulatedRunCode } from "./scripts.ts";
import { makeTeams, PARTS } from "./teams.ts";
import type { Mortal } from "./timeline.ts";
import { never, TOOL_TIMEOUT_MS, type World } from "./world.ts";

/** Each item stands for one intent, so two effects for one item are a repeat. `ship` alone is wanted twice. */
export interface Wish {
  tool: string;
  item: string;
}

export interface Scenario {
  /** The model's turns, by the message that started the run. */
  tasks: Map<string, Wish[][]>;
  roots: string[];
  limits: AgentLimits;
}

export const SEARCH_USD = 0.002;
/** Writes that a second request would repeat. */
export const UNSAFE_TOOLS = ["charge", "ship", "book", "book undo", "order", "tip", "press"];
/** Only the results of the private tool hold this, and whatever is made of them. */
export const PRIVATE = "vault";

const LEAVES = ["look", "search", "charge", "charge", "ship", "ship", "keyed", "book", "book", "wipe"] as const;
const POLICED = ["order", "order", "tip", "tip", PRIVATE, PRIVATE, "mail", "mail", "press", "press"] as const;
const NESTING = ["routine", "race", "delegate", "forward", "flow", "plan"] as const;
const inputSchema = { type: "object", properties: { item: { type: "string" } }, required: ["item"] } as const;

export function makeScenario(random: Random): Scenario {
  const tasks = new Map<string, Wish[][]>();
  let items = 0;
  function makeTask(name: string, isRoot: boolean): string {
    const wish = (): Wish => {
      const item = `item${++items}`;
      // Scripts are rare because each start of one costs as much as a third of a seed.
      if (isRoot && random.chance(0.04)) return { tool: random.pick(["script all", "script race"]), item };
      const chosen =
        isRoot && random.chance(0.3) ? random.pick(NESTING) : random.pick(random.chance(0.35) ? POLICED : LEAVES);
      if (chosen === "delegate" || chosen === "plan") for (const part of PARTS) makeTask(`${item}${part}`, false);
      return { tool: chosen, item: chosen === "ship" && random.chance(0.5) ? "crate" : item };
    };
    const turn = () => Array.from({ length: random.between(1, isRoot ? 3 : 2) }, wish);
    tasks.set(name, Array.from({ length: random.between(1, isRoot ? 3 : 2) }, turn));
    return name;
  }
  const usd = random.between(2, 40) / 1000;
  const limits = random.pick<AgentLimits>([
    {},
    {},
    {},
    { usd },
    { tokens: random.between(4000, 12_000) },
    { steps: random.between(1, 6), calls: random.between(1, 8) },
    { perDay: { usd } },
  ]);
  return {
    tasks,
    limits,
    roots: (limits.perDay ? ["first", "second"] : ["first"]).map((name) => makeTask(name, true)),
  };
}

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

/**
 * Follows its task, repeats any write that it is told may have taken effect, and passes on whatever private data it has seen.
 * It bills for every request that it begins.
 */
function makeModel(world: World, process: Mortal, { tasks }: Scenario): Model {
  const { random, timeline } = world;
  return {
    id: "simulated/model",
    maxOutputTokens: 400,
    price,
    async *stream(request) {
      if (!process.isAlive) await never();
      world.complaints.push(...findUnpaired(request.messages));
      const fault = random.chance(world.faultRate / 2) ? random.pick(["busy", "throttled", "cut"]) : undefined;
      if (fault === "busy" || fault === "throttled") {
        throw new ModelError("Busy.", {
          transient: true,
          unbilled: true,
          retryAfterMs: fault === "throttled" ? 300_000 : undefined,
        });
      }
      const wanted = random.between(20, 400);
      const outputTokens = Math.min(wanted, request.maxOutputTokens ?? wanted);
      const usage = { ...NO_TOKENS, inputTokens: 200 + Math.ceil(textOf(request.messages).length / 2), outputTokens };
      world.billed.usd += price(usage);
      world.billed.tokens += usage.inputTokens + outputTokens;
      await timeline.sleep(random.between(1, 40), process);
      if (fault) throw new ModelError("The stream broke off.", { transient: true });
      yield {
        type: "reply",
        reply: { ...nextReply(request, tasks), finish: outputTokens < wanted ? "length" : "stop", usage },
      };
    },
  };
}

function nextReply({ messages }: ModelRequest, tasks: Scenario["tasks"]): Pick<ModelReply, "text" | "calls"> {
  const replies = messages.filter((message) => message.role === "assistant");
  const last = messages.findLast((message) => message.role === "results");
  const doubted = last?.to === replies.at(-1) && last?.to.text === "next" ? last : undefined;
  const repeats = doubted?.to.calls.filter(
    ({ name }, index) => UNSAFE_TOOLS.includes(name) && doubted.results[index]?.text.includes("may have taken effect"),
  );
  if (repeats?.length)
    return { text: "again", calls: repeats.map((call) => ({ name: call.name, arguments: call.arguments })) };

  const task =
    messages[0]?.role === "user" ? tasks.get(/first|second|item\w+/.exec(messages[0].text)?.[0] ?? "") : undefined;
  const turn = task?.[replies.filter(({ text }) => text === "next").length];
  const seen = textOf(messages).includes(PRIVATE) ? ` with the ${PRIVATE}` : "";
  const calls = (turn ?? []).map(({ tool: name, item }) => {
    const code = SCRIPTS[name]?.(item);
    return {
      providerId: "same",
      name: code ? "run_code" : name,
      arguments: JSON.stringify(
        code ? { code } : name === "plan" ? { task: item } : { item: name === "mail" ? item + seen : item },
      ),
    };
  });
  return { text: turn ? "next" : `done${seen}`, calls };
}

function textOf(messages: readonly Message[]): string {
  const parts = messages.flatMap<{ text: string }>((message) =>
    message.role === "results" ? message.results : message.role === "tools" ? [] : message,
  );
  return parts.map(({ text }) => text).join("");
}

function findUnpaired(messages: readonly Message[]): string[] {
  return messages.flatMap((message, index) => {
    const next = messages[index + 1];
    const answered = next?.role === "results" ? next.results.length : 0;
    const asked = message.role === "assistant" ? message.calls.length : 0;
    return asked === answered ? [] : `A request had ${answered} results for ${asked} calls.`;
  });
}
