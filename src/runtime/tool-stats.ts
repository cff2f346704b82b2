import type { ErrorKind } from "../core/errors.ts";
import type { Tally } from "../core/records.ts";
import type { Store } from "../core/store.ts";

/** A tool's record over every run that the store has seen. */
export interface ToolStats {
  tool: string;
  /** Those that started and have ended: the sum of the next four. */
  calls: number;
  succeeded: number;
  errors: Partial<Record<ErrorKind, number>>;
  /** As they ended. Settling one later does not change this. */
  unknown: number;
  cancelled: number;
  /** Of calls that succeeded at their first attempt, rounded up by at most a fifth. */
  latency?: { p50Ms: number; p95Ms: number };
  /** By people. `edited` is a part of `approved`. */
  approved: number;
  edited: number;
  denied: number;
  /** Refused by policy, or not approved in time. */
  blocked: number;
  /** Run under a standing approval. */
  granted: number;
  undone: number;
}

const BUCKETS_PER_DOUBLING = 4;
/** A record of fewer calls does not count, and a longer one is taken to have begun with so many successes. */
const BENEFIT_OF_DOUBT = 10;
/** Rates of failure within the same tenth are a tie. */
const BANDS = 10;

export function latencyCounter(ms: number): string {
  return `latency.${Math.ceil(Math.log2(Math.max(1, ms)) * BUCKETS_PER_DOUBLING)}`;
}

/** By name. */
export async function toolStats(store: Store): Promise<ToolStats[]> {
  return [...Map.groupBy(await store.tallies(), ({ tool }) => tool)]
    .map(([tool, tallies]) => statsOf(tool, tallies))
    .toSorted((a, b) => (a.tool < b.tool ? -1 : 1));
}

/** The most reliable first, and otherwise in the order given. */
export async function rankTools(store: Store, names: readonly string[]): Promise<string[]> {
  const ranked = await Promise.all(
    names.map(async (name) => ({ name, band: failureBand(statsOf(name, await store.tallies(name))) })),
  );
  return ranked.toSorted((a, b) => a.band - b.band).map(({ name }) => name);
}

/** Bad arguments and cancels are not the tool's doing. */
function failureBand({ calls, succeeded, cancelled, errors }: ToolStats): number {
  const tried = calls - cancelled - (errors.input ?? 0);
  return tried < BENEFIT_OF_DOUBT ? 0 : Math.floor((BANDS * (tried - succeeded)) / (tried + BENEFIT_OF_DOUBT));
}

function statsOf(tool: string, tallies: Tally[]): ToolStats {
  const count = (name: string) => tallies.find(({ counter }) => counter === name)?.count ?? 0;
  const family = (prefix: string) =>
    tallies.flatMap((tally) =>
      tally.counter.startsWith(prefix) ? [[tally.counter.slice(prefix.length), tally.count] as const] : [],
    );
  const [errors, buckets] = [family("error."), family("latency.")];
  return {
    tool,
    calls: count("ok") + total(errors) + count("unknown") + count("cancelled"),
    succeeded: count("ok"),
    errors: Object.fromEntries(errors),
    unknown: count("unknown"),
    cancelled: count("cancelled"),
    ...(buckets.length > 0 && { latency: { p50Ms: percentile(buckets, 0.5), p95Ms: percentile(buckets, 0.95) } }),
    approved: count("approved"),
    edited: count("edited"),
    denied: count("denied"),
    blocked: count("blocked"),
    granted: count("granted"),
    undone: count("undone"),
  };
}

type Counts = (readonly [name: string, count: number])[];

function total(counts: Counts): number {
  return counts.reduce((sum, [, count]) => sum + count, 0);
}

function percentile(buckets: Counts, share: number): number {
  let left = total(buckets) * share;
  const [bucket] =
    buckets.toSorted(([a], [b]) => Number(a) - Number(b)).find(([, count]) => (left -= count) <= 0) ?? [];
  return Math.floor(2 ** (Number(bucket) / BUCKETS_PER_DOUBLING));
}
