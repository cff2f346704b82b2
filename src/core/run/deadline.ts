import { type Allowance, charge, dailyAllowances, exhausted, limitsOf } from "./budget.ts";
import type { Scope } from "./scope.ts";

/** Time is taken from a daily budget this far ahead, which is also the most that a crash can waste. */
const SLICE_SECONDS = 10;

/** Runs `work`, and halts the scope when its active time, or the day's, runs out. */
export async function withDeadline<T>(scope: Scope, work: () => Promise<T>): Promise<T> {
  const stopTimer = startTimer(scope);
  const meter = new DailyMeter(scope);
  try {
    await meter.reserve();
    return await work();
  } finally {
    stopTimer?.();
    await meter.stop();
  }
}

function startTimer(scope: Scope): (() => void) | undefined {
  const { state, clock, run } = scope;
  const cap = limitsOf(scope).seconds;
  if (cap === undefined) return undefined;
  const usedMs = state.activeMs + (clock.now() - (state.activeAt ?? clock.now())) - run.activeMsBefore;
  const expire = () => scope.stop(exhausted({ unit: "seconds", cap, used: cap, holder: scope }));
  if (usedMs < cap * 1000) return clock.after(cap * 1000 - usedMs, expire);
  expire();
  return undefined;
}

/** Reserves a slice of the day's seconds ahead of their use, and gives back what is left of the last. */
class DailyMeter {
  readonly #scope: Scope;
  #slice: { allowances: Allowance[]; endsAt: number; cancel: () => void } | undefined;
  #renewing: Promise<void> | undefined;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  async reserve(): Promise<void> {
    const scope = this.#scope;
    this.#slice = undefined;
    for (;;) {
      const allowances = await this.#allowances();
      if (allowances.length === 0) return;
      const empty = allowances.find(({ cap, used }) => cap - used < 0.001);
      if (empty) return scope.root.stop(exhausted(empty));
      const seconds = Math.min(SLICE_SECONDS, ...allowances.map(({ cap, used }) => cap - used));
      const charges = allowances.map((each) => charge(each, seconds));
      const endsAt = scope.clock.now() + seconds * 1000;
      if (!(await scope.pass.journal.submit(() => [{ type: "time.charged", run: scope.run.id, charges }], "owner")))
        continue;
      const renew = () => void (this.#renewing = scope.spawn(() => this.reserve()));
      this.#slice = { allowances, endsAt, cancel: scope.clock.after(endsAt - scope.clock.now(), renew) };
      return;
    }
  }

  async stop(): Promise<void> {
    await this.#renewing;
    if (!this.#slice) return;
    this.#slice.cancel();
    const unused = Math.max(0, this.#slice.endsAt - this.#scope.clock.now()) / 1000;
    this.#scope.record({ type: "time.charged", charges: this.#slice.allowances.map((each) => charge(each, -unused)) });
  }

  /** A child's time is also its ancestors', whose meters are already running. */
  async #allowances(): Promise<Allowance[]> {
    const [, parent] = this.#scope.lineage;
    const metered = parent ? await dailyAllowances(parent, ["seconds"]) : [];
    const all = await dailyAllowances(this.#scope, ["seconds"]);
    return all.filter(({ daily }) => !metered.some((other) => other.daily?.owner === daily?.owner));
  }
}
