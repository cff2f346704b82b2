import type { Usage } from "../../../src/core/journal/view.ts";
import { type TokenUsage, totalTokens } from "../../../src/core/model.ts";
import { formatUsd } from "../../../src/core/text.ts";

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const compact = (count: number) => COMPACT.format(count);

/** Only all is 100%, and only none is 0%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return `${Math.min(share < 1 ? 99 : 100, Math.round(100 * share))}%`;
}

/** Cents from a dollar up, and four places below that, so that a column of them lines up. */
export function dollars(usd: number): string {
  if (usd >= 1) return formatUsd(Math.round(usd * 100) / 100);
  const isCents = Math.abs(usd * 100 - Math.round(usd * 100)) < 1e-9;
  return isCents || usd < 0.001 ? formatUsd(usd) : `$${usd.toFixed(4)}`;
}

/** An unknown price is never shown as free. */
export function costOf(usage: Usage): string {
  return usage.usd === null ? `${compact(totalTokens(usage))} tokens` : dollars(usage.usd);
}

/** The share of the input that was read from the cache. */
export function hitRate({ inputTokens, cacheReadTokens, cacheWriteTokens }: TokenUsage): number {
  return cacheReadTokens / (inputTokens + cacheReadTokens + cacheWriteTokens || 1);
}
