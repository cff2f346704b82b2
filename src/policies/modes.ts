import type { Policy, PolicyCall } from "../core/policy.ts";
import { type Tool, tool } from "../core/tool.ts";
import type { Toolset } from "../core/toolset.ts";

export const MODES = ["read-only", "plan-first"] as const;
export type Mode = (typeof MODES)[number];

export const PROPOSE_PLAN = "propose_plan";
export const PLAN_GUARD = { id: "plan", reason: "Nothing changes until this plan is approved." };
const planKey = (agent: string) => `plan of ${agent}`;

/** The setup and the checks, which the user configured, may still work in the workspace. */
function changesSomething({ effect, duty }: PolicyCall): boolean {
  return effect === "write" || (effect === "local" && !duty);
}

/** A mode is a deny rule: no approval lifts it, and it holds for the agent's children. */
export function modePolicy(mode: Mode, agent: string): Policy {
  if (mode === "read-only") return { forbid: (call) => (changesSomething(call) ? "The run is read-only." : undefined) };
  return {
    forbid: (call) =>
      changesSomething(call) && !call.facts("state").some(({ key }) => key === planKey(agent))
        ? `Nothing may change until a plan from \`${PROPOSE_PLAN}\` is approved.`
        : undefined,
    guard: (call) => (call.tool === PROPOSE_PLAN ? PLAN_GUARD : undefined),
    // The guard asks. No default may deny the one way out of the mode.
    judge: (call) => (call.tool === PROPOSE_PLAN ? { action: "allow", reason: "It only puts a plan." } : undefined),
  };
}

/** Tells the model of its mode, which saves it some refusals and enforces nothing. */
export function modeTools(mode: Mode): Toolset<Tool> {
  const tools: Readonly<Record<string, Tool>> = Object.freeze(
    Object.fromEntries(mode === "plan-first" ? [[PROPOSE_PLAN, proposePlan()]] : []),
  );
  const advice = {
    "read-only": "You may only read. Calls that would change anything are refused.",
    "plan-first": `Read what you need, then call ${PROPOSE_PLAN}. Calls that would change anything are refused until a person approves the plan.`,
  }[mode];
  return {
    list(listing) {
      listing.instruct(advice);
      return tools;
    },
  };
}

function proposePlan(): Tool {
  return tool({
    description: "Put your plan to a person. If it is denied, you are told why, and may propose another.",
    inputSchema: {
      type: "object",
      properties: { plan: { type: "string", minLength: 1, description: "What you will change, step by step." } },
      required: ["plan"],
    },
    effect: "read",
    untrusted: false,
    exposure: "direct",
    preview: ({ plan }) => plan,
    async execute({ plan }, context) {
      await context.record({ type: "state", key: planKey(context.agent), value: plan });
      return `This plan is approved. Each call is still judged by the policy.\n${plan}`;
    },
  });
}
