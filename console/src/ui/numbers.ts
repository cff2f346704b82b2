import type { Usage } from "../../../src/core/journal/view.ts";
import { type TokenUsage, totalTokens } from "../../../src/core/model.ts";
import { formatUsd } from "../../../src/core/text.ts";

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const compact = (count: number) => COMPACT.format(count);
export const percent = (share: number) => `${Math.round(100 * share)}%`;

/** Whole cents where they are enough to tell amounts apart. */
export const dollars = (usd: number) =>
  formatUsd(usd >= 1 ? Math.round(usd * 100) / 100 : usd >= 0.001 ? Math.round(usd * 1e4) / 1e4 : usd);

/** An unknown price is never shown as free. */
export function costOf(usage: Usage): string {
  return usage.usd === null ? `${compact(totalTokens(usage))} tokens` : dollars(usage.usd);
}

/** The share of the input that was read from the cache. */
export function hitRate({ inputTokens, cacheReadTokens, cacheWriteTokens }: TokenUsage): number {
  return cacheReadTokens / (inputTokens + cacheReadTokens + cacheWriteTokens || 1);
}
