import type { ModelConfig, ProviderToolConfig } from "./config.ts";

/** A tool that the provider runs by itself, with its default filled in. */
export type ProviderTool = Required<ProviderToolConfig>;

const DEFAULT_MAX_USES = 5;

export function providerToolsOf({ providerTools = [] }: ModelConfig): ProviderTool[] {
  return providerTools.map(({ maxUses = DEFAULT_MAX_USES, ...tool }) => ({ ...tool, maxUses }));
}

/** The most that they can add to the cost of one request. */
export function maxUsdOf(tools: readonly ProviderTool[]): number {
  return tools.reduce((usd, { usdPerCall, maxUses }) => usd + usdPerCall * maxUses, 0);
}
