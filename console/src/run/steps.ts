import { costOf, hitRate, percent } from "../ui/numbers.ts";
import type { StepEntry } from "./timeline.ts";

const NAMES = { reply: "Step", draft: "Draft", summary: "Summary" };

export const stepName = ({ role, number }: StepEntry) => `${NAMES[role]} ${number}`;

export function stepFacts({ usage, usd }: StepEntry): string[] {
  if (!usage) return [];
  return [
    costOf({ ...usage, usd: usd ?? null }),
    ...(usage.cacheReadTokens > 0 ? [`${percent(hitRate(usage))} cached`] : []),
  ];
}
