import type { Host } from "../../core/host.ts";
import { rootOf, type TreeState } from "../../core/journal/state.ts";
import { type Budget, BUDGET_UNITS, type BudgetUnit, DEFAULT_LIMITS } from "../../core/limits.ts";
import { dailyAccount, usedBy } from "../../core/run/budget.ts";

/** A unit that has a limit. `spent` includes open reservations. */
export interface BudgetLine {
  scope: "run" | "day";
  unit: BudgetUnit;
  limit: number;
  spent: number;
}

/** The limits on a tree as this process would apply them. Of the agent's and the principal's daily ones, it gives the tighter. */
export async function budgetLines(host: Host, state: TreeState, isLive: boolean): Promise<BudgetLine[]> {
  const run = rootOf(state);
  // A process that lacks the agent still knows the run's own limits.
  const agent = await host.loadAgent(run.agent).catch(() => {});
  const limits = { ...agent?.limits, ...run.limits };
  const now = host.clock.now();
  const seconds = (state.activeMs + (isLive ? Math.max(0, now - (state.activeAt ?? now)) : 0)) / 1000;
  const lines = BUDGET_UNITS.flatMap((unit): BudgetLine[] => {
    const limit = limits[unit];
    if (limit !== undefined)
      return [{ scope: "run", unit, limit, spent: unit === "seconds" ? seconds : usedBy(run, agent?.model, unit) }];
    return unit === "steps" ? [{ scope: "run", unit, limit: DEFAULT_LIMITS.steps, spent: run.recentTurns.length }] : [];
  });

  const owners: [string, Budget | undefined][] = [[`agent ${run.agent}`, agent?.limits.perDay]];
  if (run.principal) owners.push([`principal ${run.principal.id}`, host.mandateOf(run.principal).perDay]);
  for (const unit of BUDGET_UNITS) {
    let tightest: BudgetLine | undefined;
    for (const [owner, budget] of owners) {
      const limit = budget?.[unit];
      if (limit === undefined) continue;
      const spent = await host.store.total({ account: dailyAccount(now, owner), unit });
      if (!tightest || limit - spent < tightest.limit - tightest.spent) tightest = { scope: "day", unit, limit, spent };
    }
    if (tightest) lines.push(tightest);
  }
  // Reservations that were added and taken away leave rounding error.
  return lines.map((line) => ({ ...line, spent: Math.max(0, Math.round(line.spent * 1e10) / 1e10) }));
}
