import { z } from "zod";
import { modelChoice } from "./schema-models.ts";
import { count, json, limits, name, patterns } from "./schema-parts.ts";

const agent = name.meta({ description: 'One of `agents`, or "default".', examples: ["default"] });
const description = name.describe("What a model is told of the tool.");
const maxDepth = count.describe("How many runs deep it may start another. 3 by default.");
const tools = patterns.describe("The part of its agent's tools that the child keeps.");
const schema = z.record(z.string(), json).meta({ examples: [{ type: "object" }] });

const delegate = z
  .strictObject({
    agent,
    description,
    inputSchema: schema.describe("The JSON Schema of its input, in place of a task in words."),
    output: schema.describe("The JSON Schema of the child's answer."),
    model: modelChoice,
    tools,
    limits: limits.omit({ perDay: true }),
    retries: z.int().min(0).describe("How many more tries each agent gets after a failure. 1 by default."),
    reroute: z.array(agent).describe("Who gets the task next, in turn."),
    worktree: z.boolean().describe("False has a child that writes files work in its parent's workspace."),
    maxDepth,
  })
  .partial()
  .required({ agent: true });

const route = z
  .strictObject({
    agent,
    model: modelChoice,
    patterns: z
      .array(name)
      .meta({ description: "Regular expressions to find in the task.", examples: [["refund|invoice"]] }),
    capabilities: z
      .array(name)
      .meta({ description: "What it can do, in a few words each.", examples: [["refund orders"]] }),
    description: name.describe("For the model that chooses."),
  })
  .partial();

const router = z
  .strictObject({
    routes: z
      .record(z.string(), route)
      .meta({ description: "By name.", examples: [{ money: { agent: "billing", patterns: ["refund"] } }] }),
    description,
    model: modelChoice,
    otherwise: name.describe("The route for a task that nothing else places."),
    maxDepth,
  })
  .partial()
  .required({ routes: true });

const plan = z
  .strictObject({
    description,
    planner: modelChoice,
    instructions: z.string().describe("For the planner."),
    tools: patterns.describe("The tools that steps may call. All of the agent's by default."),
    agents: z
      .union([z.array(agent), z.record(z.string(), z.string())])
      .meta({ description: "Who steps may give tasks to: names, or descriptions by name.", examples: [["default"]] }),
    workerModel: modelChoice,
    workerLimits: limits.omit({ perDay: true }),
    approval: z.enum(["when-needed", "always", "never"]).describe("When the plan is put to a person as a whole."),
    onFailure: z.enum(["replan", "rollback", "report"]).describe("What follows a step that fails."),
    replans: z.int().min(0).describe("How many new plans may follow a failure."),
    maxSteps: count.describe("In one plan. 20 by default."),
    maxParallel: count.describe("How many steps may be under way. All by default."),
    maxDepth,
  })
  .partial();

const peer = z
  .strictObject({ agent, role: name.describe("What it is for."), model: modelChoice, tools })
  .partial()
  .required({ agent: true });

const peers = z
  .strictObject({
    members: z
      .record(z.string(), peer)
      .meta({ description: "By name.", examples: [{ writer: { agent: "default" }, critic: { agent: "default" } }] }),
    description,
    lead: name.describe("Who gets the task. The first member by default."),
    maxMessages: count.describe("How many messages they may send in all. 30 by default."),
    maxDepth,
  })
  .partial()
  .required({ members: true });

export const teams = z.record(z.string(), z.strictObject({ delegate, router, plan, peers }).partial()).meta({
  description: "Tools, by name, that give work to other agents. Each is one of the kinds.",
  examples: [{ ask_billing: { delegate: { agent: "billing" } } }],
});
