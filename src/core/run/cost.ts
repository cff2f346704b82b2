import type { Cost } from "../journal/events.ts";
import { settleRequest } from "../journal/finish.ts";
import type { RunState } from "../journal/state.ts";
import { type Model, type ModelReply, type TokenUsage, totalTokens } from "../model.ts";

/** What the run's open request came to. Where the provider did not say, the reservation stands. */
export function costOf(
  run: Pick<RunState, "request">,
  model: Model,
  { providerCalls, ...reply }: ModelReply,
  steps: number,
) {
  const usage = reply.usage && believable(reply.usage);
  const listed = usage && amountOf(model.price?.(usage));
  const fees = providerCalls?.reduce((sum, call) => sum + call.usd, 0) ?? 0;
  const usd = amountOf(reply.usd) ?? (listed === undefined ? undefined : listed + fees);
  const reserved = run.request?.reserved;
  const spent = { steps, tokens: usage ? totalTokens(usage) : reserved?.tokens, usd: usd ?? reserved?.usd };

  const cached = usage ? usage.cacheReadTokens + usage.cacheWriteTokens : 0;
  const uncached =
    usage && cached > 0
      ? model.price?.({ ...usage, inputTokens: usage.inputTokens + cached, cacheReadTokens: 0, cacheWriteTokens: 0 })
      : undefined;
  const savedUsd = uncached === undefined || listed === undefined ? undefined : uncached - listed;
  return { paidTo: model.id, usage, usd, savedUsd, providerCalls, ...settleRequest(run, spent) } satisfies Cost;
}

/** A count that is missing, negative or no number would lift every budget, so it is as if none had been reported. */
function believable(reported: Pick<TokenUsage, "inputTokens" | "outputTokens"> & Partial<TokenUsage>) {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = reported;
  const usage = { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
  return Object.values(usage).every((count) => amountOf(count) !== undefined) ? usage : undefined;
}

function amountOf(value: number | undefined): number | undefined {
  return value !== undefined && Number.isFinite(value) && value >= 0 ? value : undefined;
}
