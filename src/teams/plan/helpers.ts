import { ToolError } from "../../core/errors.ts";
import type { CompositeContext, ToolContext } from "../../core/tool-context.ts";
import { tool } from "../../core/tool.ts";
import { escapeLine } from "../../display/escape.ts";
import {
  actorOf,
  editableIn,
  factsOf,
  headlineOf,
  type Plan,
  PLAN_APPROVAL,
  PLAN_CHECK,
  PLAN_TOOLS,
  type PlanSheet,
  rowsOf,
} from "../../display/plan.ts";
import { listTools, type ToolList } from "./briefs.ts";
import { type Bounds, type Checked, checkPlan, type Reach, toolsWithin } from "./check.ts";

// The catalog and the policy may differ on replay, so a plan reads them only through these calls, whose results are journaled.
// All plans of an agent share them, so they hold no options.

const TEXT = { type: "string" } as const;
const stepWith = (properties: Record<string, object>) => ({
  type: "object",
  properties: { id: TEXT, title: TEXT, after: { type: "array", items: TEXT }, ...properties },
  required: ["id", ...Object.keys(properties)],
  additionalProperties: false,
});
const PLAN_SCHEMA = {
  type: "object",
  properties: {
    steps: {
      type: "array",
      items: { anyOf: [stepWith({ tool: TEXT, input: { type: "object" } }), stepWith({ agent: TEXT, task: TEXT })] },
    },
    answer: TEXT,
  },
  required: ["steps"],
  additionalProperties: false,
};

// oxlint-disable-next-line typescript/no-unsafe-type-assertion, typescript/no-unnecessary-type-parameters -- this file writes both ends
const as = <T>(value: unknown) => value as T;
const boundsKey = ({ callId }: ToolContext) => `plan ${callId.slice(0, callId.lastIndexOf("."))}`;
const OWN_READ = { effect: "read", untrusted: false } as const;

export const HELPERS = {
  [PLAN_TOOLS]: tool({
    ...OWN_READ,
    description: "Lists the tools that a plan may use.",
    inputSchema: { type: "object" },
    execute: async (reach, context) => listTools(await toolsWithin(as<Reach>(reach), context)),
  }),

  [PLAN_CHECK]: tool({
    ...OWN_READ,
    description: "Checks a plan against the tools and the policy.",
    inputSchema: { type: "object" },
    async execute(input, context) {
      const { plan, bounds } = as<{ plan: Plan; bounds: Bounds }>(input);
      await Promise.all([
        // The approval takes its bounds from here, where an approver's edit cannot reach them.
        context.record({ type: "state", key: boundsKey(context), value: bounds }),
        // What an earlier plan's approval covered and did not use ends here.
        context.record({ type: "covers", calls: [] }),
      ]);
      return checkPlan(plan, bounds, context);
    },
  }),

  [PLAN_APPROVAL]: tool({
    ...OWN_READ,
    description: "Approves a plan as a whole. That covers the steps whose arguments are already fixed.",
    inputSchema: PLAN_SCHEMA,
    // It runs again after the answer. If an edit, a rule or a definition has changed any outlook, the plan asks again.
    async inspect(plan, context) {
      const bounds = context.facts("state").findLast(({ key }) => key === boundsKey(context))?.value;
      const checked = await checkPlan(as<Plan>(plan), as<Bounds>(bounds), context);
      if ("problems" in checked) throw new ToolError(checked.problems.join("\n"), { kind: "input" });
      const covered = checked.on.steps.filter(({ cover }) => cover).length;
      const guard = `Approving this plan covers ${covered} of its ${checked.steps.length} steps. Any other is judged when it starts.`;
      return { on: checked.on, guard };
    },
    preview(sheet) {
      const rows = rowsOf(as<PlanSheet>(sheet));
      const lines = rows.map((row) => escapeLine(`${row.id}: ${actorOf(row)} (${factsOf(row, true).join("; ")})`));
      return [headlineOf(rows), ...lines].join("\n");
    },
    async execute(sheet, context) {
      const calls = rowsOf(as<PlanSheet>(sheet)).flatMap(({ id, cover }) => (cover ? { label: id, cover } : []));
      await context.record({ type: "covers", calls });
      return sheet;
    },
  }),
};

export async function survey(context: CompositeContext, reach: Reach): Promise<ToolList> {
  return as<ToolList>(await context.call(PLAN_TOOLS, reach));
}

export async function check(context: CompositeContext, plan: Plan, bounds: Bounds): Promise<Checked> {
  return as<Checked>(await context.call(PLAN_CHECK, { plan, bounds }));
}

/** Gives the plan as it was approved, with any edit. It throws a `CallError` for a denial, or a plan that no longer passes. */
export async function putToPerson(context: CompositeContext, sheet: PlanSheet): Promise<PlanSheet> {
  return as<PlanSheet>(await context.call(PLAN_APPROVAL, editableIn(PLAN_APPROVAL, sheet)));
}
