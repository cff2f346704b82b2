import type { Config } from "../../config/config.ts";
import { messageOf } from "../../core/errors.ts";
import { NO_TOKENS } from "../../core/model.ts";
import { unknownPriceMessage } from "../../core/run/request-bound.ts";
import { formatUsd } from "../../core/text.ts";
import { loadAgentModel } from "../../models/providers.ts";
import type { Agent } from "../../runtime/agents/agent.ts";
import { isPinned } from "../../runtime/cluster/placement.ts";
import type { Check } from "./check.ts";

export async function checkModel(
  named: Agent["model"],
  agents: Pick<Agent, "model" | "limits" | "pool">[],
  config: Config,
): Promise<Check[]> {
  if (named === undefined) {
    const remedy = "Set `model` in the config, or pass --model PROVIDER/MODEL to each run.";
    return [{ name: "model", status: "failed", message: "none is set", remedy }];
  }
  try {
    const { providers, env } = config.runtimeOptions;
    const model = await loadAgentModel(named, providers, env);
    const loaded: Check = { name: "model", status: "ok", message: `${model.id} is set up (it was not called)` };
    const [input, output] = ["inputTokens", "outputTokens"].map((kind) =>
      model.price?.({ ...NO_TOKENS, [kind]: 1000 }),
    );
    if (input !== undefined && output !== undefined) {
      const message = `${formatUsd(input * 1000)} in, ${formatUsd(output * 1000)} out, per million tokens`;
      return [loaded, { name: "price", status: "ok", message }];
    }
    const isCapped = agents.some(({ limits }) => (limits?.usd ?? limits?.perDay?.usd) !== undefined);
    if (isCapped) return [loaded, { name: "price", status: "failed", message: unknownPriceMessage(model) }];
    const remedy =
      "Costs show in tokens, and a limit in dollars is refused. Set `usdPerMTok` under the provider's `models`.";
    return [loaded, { name: "price", status: "warning", message: `unknown for ${model.id}`, remedy }];
  } catch (error) {
    if (!agents.every((agent) => isPinned(agent, config.runtimeOptions.store)))
      return [{ name: "model", status: "failed", message: messageOf(error) }];
    const remedy = "Only the workers of its pool need it. Run `fairlead doctor` there too.";
    return [{ name: "model", status: "warning", message: messageOf(error), remedy }];
  }
}
