import { FairleadError } from "../../core/errors.ts";
import { memoize } from "../body.ts";
import { claudeVersion } from "../claude.ts";
import { type Endpoint, isOpenAiHost, isServedBy } from "../endpoint.ts";
import { originOf, type Protocol } from "../protocol.ts";
import { openAiSender } from "../sdk.ts";
import { statesCost } from "../stated-cost.ts";
import { chatAssembler } from "./reply.ts";
import { chatEncoder } from "./request.ts";

const habitsOf = memoize((endpoint: Endpoint) => ({
  statesCost: statesCost(endpoint),
  bindsReasoning: claudeVersion(endpoint.model) !== undefined,
}));

/** OpenAI Chat Completions, which most other servers also speak. */
export const openAiChat: Protocol = {
  settings(endpoint) {
    const { provider, baseUrl, model, config } = endpoint;
    if (config.providerTools?.length) {
      const fix = `Set \`providers.${provider}.api\` to one that has them, such as "openai-responses".`;
      throw new FairleadError(
        "usage",
        `${provider}/${model} cannot have \`providerTools\` over Chat Completions. ${fix}`,
      );
    }
    const [isOpenAi, isOpenRouter] = [isOpenAiHost(baseUrl), isServedBy(endpoint, "openrouter")];
    const effort = isOpenRouter ? "openrouter" : isOpenAi || isServedBy(endpoint, "openai") ? "openai" : undefined;
    // Elsewhere a format may be enforced on all that the model writes, which leaves it no way to call a tool.
    const traits = { ...(effort && { effort }), ...(isOpenAi && config.strict !== false && { takesFormat: true }) };
    return {
      ...(config.maxOutputTokens !== undefined && { maxOutputTokens: config.maxOutputTokens }),
      // OpenAI's reasoning models refuse the older name, and many other servers ignore the newer one.
      limitField: effort === "openai" ? "max_completion_tokens" : "max_tokens",
      ...((config.files ?? (isOpenAi || isOpenRouter)) && { files: true }),
      ...((config.strict ?? isOpenAi) && { strict: true }),
      ...(Object.keys(traits).length > 0 && { traits }),
      options: {
        stream_options: { include_usage: true },
        ...(isOpenRouter && claudeVersion(model) && { cache_control: { type: "ephemeral" } }),
        ...config.options,
      },
    };
  },
  encoder: chatEncoder,
  assembler: (settings, endpoint) => chatAssembler(originOf(settings), habitsOf(endpoint)),
  async connect(endpoint, transport) {
    const send = await openAiSender(endpoint, transport);
    return ({ body }, signal) => send("/chat/completions", body, { signal });
  },
};
