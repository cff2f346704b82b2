import type { Effort } from "../core/model.ts";

const MIN_THINKING_BUDGET = 1024;
const THINKING_BUDGETS = { low: MIN_THINKING_BUDGET, medium: 4096, high: 8192, max: 32_000 };

/** The version in a Claude model's name, as Anthropic, Bedrock, Vertex or OpenRouter writes it. `undefined` for other models. */
export function claudeVersion(model: string): number | undefined {
  const [, major, minor = "0"] = /\bclaude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d))?(?!\d)/.exec(model) ?? [];
  return major === undefined ? undefined : Number(`${major}.${minor}`);
}

/** For the models that take a budget in place of a level. */
export function thinkingBudgetFor(effort: Effort, model: string): number | undefined {
  const version = claudeVersion(model) ?? 0;
  return version < 3.7 || version >= 4.6 || effort === "none" ? undefined : THINKING_BUDGETS[effort];
}

/** The API refuses a budget that fills the output limit. `undefined` if the limit leaves no room to think. */
export function fitThinkingBudget(wanted: number, limit: number): number | undefined {
  const budget = wanted < limit ? wanted : Math.max(MIN_THINKING_BUDGET, Math.floor(limit / 2));
  return budget < limit ? budget : undefined;
}
