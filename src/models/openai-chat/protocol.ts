import { type Endpoint, isOpenAiHost, isServedBy } from "../endpoint.ts";
import { originOf, type Protocol } from "../protocol.ts";
import { openAiSender } from "../sdk.ts";
import { chatAssembler } from "./reply.ts";
import { chatEncoder } from "./request.ts";

/** OpenAI Chat Completions, which most other servers also speak. */
export const openAiChat: Protocol = {
  settings: (endpoint) => ({
    ...(endpoint.config.maxOutputTokens !== undefined && { maxOutputTokens: endpoint.config.maxOutputTokens }),
    // OpenAI's reasoning models refuse the older name, and many other servers ignore the newer one.
    limitField: isOpenAi(endpoint) ? "max_completion_tokens" : "max_tokens",
    options: { stream_options: { include_usage: true }, ...endpoint.config.options },
  }),
  encoder: chatEncoder,
  assembler: (settings, endpoint) =>
    chatAssembler(originOf(settings), {
      statesCost: isServedBy(endpoint, "openrouter") && !endpoint.config.usdPerMTok,
    }),
  async connect(endpoint, fetch) {
    const send = await openAiSender(endpoint, fetch);
    return ({ body }, signal) => send("/chat/completions", body, { signal });
  },
};

function isOpenAi(endpoint: Endpoint): boolean {
  return isServedBy(endpoint, "openai") || isOpenAiHost(endpoint.baseUrl);
}
