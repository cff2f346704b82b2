import { useQuery } from "@tanstack/react-query";
import { formatDuration } from "../../../src/display/duration.ts";
import type { BudgetLine } from "../../../src/server/client.ts";
import { api } from "../api/client.ts";
import { Meter } from "../ui/marks.tsx";
import { compact, dollars } from "../ui/numbers.ts";

export const UNITS: Record<BudgetLine["unit"], [name: string, show: (amount: number) => string]> = {
  usd: ["Dollars", dollars],
  tokens: ["Tokens", compact],
  steps: ["Steps", compact],
  calls: ["Calls", compact],
  seconds: ["Seconds", (seconds) => formatDuration(seconds * 1000)],
};

export const useBudget = (runId: string) =>
  useQuery({ queryKey: ["run", runId, "budget"], queryFn: async () => (await api.budget(runId)).items });

export function Budget({ scope, unit, limit, spent }: BudgetLine) {
  const [name, show] = UNITS[unit];
  const left = Math.max(0, limit - spent);
  const share = limit > 0 ? left / limit : 0;
  return (
    <div className="budget">
      <p className="spread">
        <span>{scope === "day" ? `${name} today` : name}</span>
        <span className="figures">
          {show(left)} <span className="muted">of {show(limit)}</span>
        </span>
      </p>
      <Meter share={share} tone={share < 0.2 ? "warn" : "info"} />
    </div>
  );
}
