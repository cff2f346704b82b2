import { ToolError } from "../../src/index.ts";
import { plan } from "../../src/teams/plan/index.ts";
import { open, spy } from "../support/runs.ts";

export const step = (id, name, input = {}, after = []) => ({
  id,
  title: "",
  kind: "tool",
  name,
  input: JSON.stringify(input),
  after,
});

export const task = (id, name, input, after = []) => ({ ...step(id, name, {}, after), kind: "agent", input });

/** A planner's reply. */
export const draft = (steps, answer = null, giveUp = null) => JSON.stringify({ steps, answer, giveUp });

/** An agent that hands each message to a plan. Its model is the planner, and gives `drafts` in turn. */
export const openPlan = (drafts, { tools, plan: options, ...rest } = {}) =>
  open(drafts, { tools: { ...tools, plan: plan(options) }, handOver: "plan", ...rest });

export const reader = (options = {}) => spy({ effect: "read", ...options });

export const broken = (message = "It is down.") =>
  reader({
    execute() {
      throw new ToolError(message);
    },
  });

/** What the planner was last told. */
export const told = (model) => model.requests.at(-1).messages.at(-1).text;
