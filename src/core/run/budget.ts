import { dayOf } from "../clock.ts";
import type { AgentModel } from "../ensemble.ts";
import type { Charge, EventBody } from "../journal/events.ts";
import { type CallState, known, type RunState } from "../journal/state.ts";
import {
  type Budget,
  type BudgetUnit,
  LIMIT_KEYS,
  type Limits,
  type Spend,
  SPEND_UNITS,
  TOLERANCE,
} from "../limits.ts";
import { formatUsd, plural } from "../text.ts";
import type { Halt, Scope } from "./scope.ts";

/** One cap, and how much of it is gone. */
export interface Allowance {
  unit: BudgetUnit;
  cap: number;
  used: number;
  /** The run that halts when it runs out. */
  holder: Scope;
  /** Set for a daily budget, which the store keeps. */
  daily?: { account: string; owner: string; held: number };
}

/** What an action would take, given the room that is left. `rationed` says that with more room it would take more. */
export type Plan = (room: Required<Spend>) => { spend: Spend; event: EventBody; rationed?: boolean };

/** How long a run waits for other runs' reservations, some of which may belong to a dead process. */
const PATIENCE_MS = 60_000;
const RECHECK_MS = 100;

export function limitsOf({ agent, run, lineage }: Scope): Limits {
  if (!run.parent) return { ...agent.limits, ...run.limits };
  // A limit that its agent shares with the root's, as by inheritance, follows the root run's, or raising that would not help.
  const top = lineage.at(-1);
  const own: Limits = { ...agent.limits };
  for (const key of LIMIT_KEYS) {
    if (own[key] !== undefined && own[key] === top?.agent.limits[key])
      own[key] = Math.max(own[key], top.run.limits[key] ?? 0);
  }
  // Whoever starts a child can tighten its agent's limits, and never loosen them.
  const tighter = LIMIT_KEYS.filter((key) => (run.limits[key] ?? Infinity) < (own[key] ?? Infinity));
  return { ...own, ...Object.fromEntries(tighter.map((key) => [key, run.limits[key]])) };
}

/** The daily caps that bind the scope: each ancestor agent's, and the principal's. Days are UTC. */
export async function dailyAllowances(scope: Scope, units: readonly BudgetUnit[]): Promise<Allowance[]> {
  const { principal } = scope.run;
  const budgets = new Map<string, Budget | undefined>(
    scope.lineage.map(({ agent }) => [`agent ${agent.name}`, agent.limits.perDay]),
  );
  if (principal) budgets.set(`principal ${principal.id}`, scope.host.mandateOf(principal).perDay);
  const allowances: Allowance[] = [];
  for (const [owner, budget] of budgets) {
    if (!budget) continue;
    const account = dailyAccount(scope.clock.now(), owner);
    for (const unit of units) {
      const cap = budget[unit];
      if (cap === undefined) continue;
      const used = await scope.host.store.total({ account, unit });
      const held = await scope.host.store.total({ account: heldIn(account), unit });
      allowances.push({ unit, cap, used, holder: scope.root, daily: { account, owner, held } });
    }
  }
  return allowances;
}

export function dailyAccount(now: number, owner: string): string {
  return `${dayOf(now)} ${owner}`;
}

/** Replies from before their price was known are not free: they count at today's. */
export function usedBy(run: RunState, model: AgentModel | undefined, unit: keyof Spend): number {
  const unpriced = unit === "usd" && run.usage.usd === null ? model?.price?.(run.unpriced) : 0;
  return run.spent[unit] + (unpriced ?? 0);
}

/** Outermost first: where a child and the root are both short, the root stops, and can be resumed with more. */
function runAllowances(scope: Scope): Allowance[] {
  return scope.lineage.toReversed().flatMap((holder) => {
    const limits = limitsOf(holder);
    return SPEND_UNITS.flatMap((unit) => {
      const cap = limits[unit];
      return cap === undefined ? [] : [{ unit, cap, used: usedBy(holder.run, holder.agent.model, unit), holder }];
    });
  });
}

/** Records the planned event if its spend fits every budget above the scope. Otherwise halts the run that is short. */
export async function reserve(scope: Scope, plan: Plan): Promise<void> {
  const { pass, clock } = scope;
  const patientUntil = clock.now() + PATIENCE_MS;
  for (;;) {
    const attempt = pass.reserving.then(() => tryToReserve(scope, plan, clock.now() < patientUntil));
    pass.reserving = attempt.catch(() => {});
    const beforeRetry = await attempt;
    if (!beforeRetry) return;
    await beforeRetry();
  }
}

/** Gives what to await before trying again, if it has neither reserved nor halted. */
async function tryToReserve(scope: Scope, plan: Plan, isPatient: boolean): Promise<(() => Promise<void>) | undefined> {
  const daily = await dailyAllowances(scope, SPEND_UNITS);
  scope.check();
  const allowances = [...runAllowances(scope), ...daily];
  const room = { usd: Infinity, tokens: Infinity, steps: Infinity, calls: Infinity };
  for (const { unit, cap, used } of allowances) if (unit !== "seconds") room[unit] = Math.min(room[unit], cap - used);

  const { spend, event, rationed } = plan(room);
  const amountOf = ({ unit }: Allowance) => (unit === "seconds" ? 0 : (spend[unit] ?? 0));
  const short = allowances.find((each) => amountOf(each) > 0 && each.used + amountOf(each) > each.cap + TOLERANCE);
  if (short || rationed) {
    // A reservation is an upper bound, so there may be room once a sibling's, or another run's, has settled.
    const open = [...scope.state.runs.values(), ...scope.state.calls.values()].filter(isInFlight);
    if (open.length > 0) return () => scope.until(() => !open.every(isInFlight));
    const isHeldUp = daily.some(
      ({ unit, cap, used, daily: day }) =>
        day && day.held > TOLERANCE && unit !== "seconds" && cap - used <= room[unit],
    );
    if (isHeldUp && isPatient) return () => scope.next((done) => scope.clock.after(RECHECK_MS, done));
  }
  if (short) scope.raise(short.holder, exhausted(short, amountOf(short)));

  const charges = daily.filter((each) => amountOf(each) > 0).map((each) => charge(each, amountOf(each)));
  if (event.type === "model.requested" || event.type === "call.scoring") {
    charges.push(
      ...charges.map(({ account, unit, amount }) => ({ account: heldIn(account), unit, amount, isHold: true })),
    );
  }
  if (charges.length === 0) scope.record(event);
  else if (!(await scope.pass.journal.submit(() => [{ ...event, run: scope.run.id, charges }], "owner")))
    return async () => {};
  if (event.type === "model.requested" && scope.run.request) inFlight.add(scope.run.request);
  if (event.type === "call.scoring") inFlight.add(known(scope.state.calls, event.call).scoring ?? {});
  return undefined;
}

/** The account that says how much of another is only reserved. */
function heldIn(account: string): string {
  return `held ${account}`;
}

/** Requests that this process made, as against those that a dead one left behind. */
const inFlight = new WeakSet<object>();

/** A run's request is to its model, and a call's to a classifier. */
function isInFlight(each: RunState | CallState): boolean {
  return inFlight.has(("tool" in each ? (each.outcome ?? each.scoring) : each.request) ?? each);
}

export function charge({ daily, unit, cap }: Allowance, amount: number): Charge {
  return { account: daily?.account ?? "", unit, amount, ...(amount > 0 && { cap }) };
}

export function exhausted({ unit, cap, used, daily }: Allowance, needed = 0): Halt {
  const show = (amount: number) => (unit === "usd" ? formatUsd(amount) : plural(amount, unit.slice(0, -1)));
  const limit = daily ? `The daily budget of ${show(cap)} for ${daily.owner}` : `The limit of ${show(cap)}`;
  const reason =
    unit === "usd" || unit === "tokens"
      ? `${limit} would be passed: ${show(used)} of the budget is spent or reserved, and going on could take ${show(needed)}.`
      : `${limit} was reached.`;
  const cause = daily ? "per-day" : unit;
  return unit === "seconds"
    ? { status: "stopped", cause, reason: `Out of time. ${reason}`, aborts: "everything" }
    : { status: "stopped", cause, reason, aborts: "nothing" };
}
