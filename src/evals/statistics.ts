/** The normal quantile for a two-sided 95% interval. */
const Z = 1.959963984540054;

/** How one task went: so many of its trials passed. */
export interface Tally {
  passed: number;
  trials: number;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * The mean of the tasks' pass rates, with a 95% Wilson interval. Repeats of a task are not independent, so the sample's
 * size is the effective one: the number of tasks if their repeats always agree, and at most the number of trials.
 */
export function passRate(tallies: readonly Tally[]): { rate: number; low: number; high: number } {
  const rates = tallies.map(({ passed, trials }) => passed / trials);
  const tasks = rates.length;
  if (tasks === 0) return { rate: 0, low: 0, high: 1 };
  const rate = sum(rates) / tasks;
  const most = rate * (1 - rate);
  // A few tasks may agree by chance, so the spread is taken as if two more had the greatest that is possible.
  const spread = (sum(rates.map((each) => (each - rate) ** 2)) + 2 * most) / (tasks + 1);
  const effective = most > 0 ? (tasks * most) / spread : tasks;
  const n = Math.min(Math.max(effective, tasks), sum(tallies.map(({ trials }) => trials)));
  const centre = (rate + Z ** 2 / (2 * n)) / (1 + Z ** 2 / n);
  const half = (Z * Math.sqrt(most / n + Z ** 2 / (4 * n ** 2))) / (1 + Z ** 2 / n);
  return { rate, low: rate === 0 ? 0 : centre - half, high: rate === 1 ? 1 : centre + half };
}

/** The chance that k trials of a task all pass, by the unbiased estimator: C(passed, k) / C(trials, k), over the tasks. */
export function passAll(tallies: readonly Tally[], k: number): number | undefined {
  const chances = tallies
    .filter(({ trials }) => trials >= k)
    .map(({ passed, trials }) => {
      let chance = 1;
      for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passed - drawn) / (trials - drawn);
      return chance;
    });
  return chances.length > 0 ? sum(chances) / chances.length : undefined;
}

/** By nearest rank. */
export function percentile(values: readonly number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];
}
