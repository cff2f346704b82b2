import { type Endpoint, isOpenAiHost, isServedBy } from "../endpoint.ts";
import type { Protocol } from "../protocol.ts";
import { openAiSender } from "../sdk.ts";
import { effortsOf } from "./efforts.ts";
import { checkProviderTools } from "./provider-tools.ts";
import { compactionAssembler, responsesAssembler } from "./reply.ts";
import { responsesEncoder } from "./request.ts";
import { type Traits, traitsOf } from "./traits.ts";

/** Loading tools in the middle of a conversation came with GPT-5.4, and not to its smallest model. */
const ADDS_TOOLS = /^gpt-(5\.[4-9]|[6-9]|\d\d(?!-turbo))(?!.*-(nano|chat))/;
/** So did the `computer` tool. */
const USES_COMPUTERS = new RegExp(`${ADDS_TOOLS.source}(?!.*-codex)`);

function isOpenAiEndpoint(endpoint: Endpoint): boolean {
  return isServedBy(endpoint, "openai") || isOpenAiHost(endpoint.baseUrl);
}

/** OpenAI Responses, used without its server-side state: every request holds the whole history. */
export const openAiResponses: Protocol = {
  settings(endpoint) {
    const { model, config } = endpoint;
    checkProviderTools(endpoint);
    const isOpenAi = isOpenAiEndpoint(endpoint);
    const traits: Traits = {
      isOpenAi,
      addsTools: config.nativeTools ?? (isOpenAi && ADDS_TOOLS.test(model)),
      efforts: effortsOf(model) ?? ["none", "low", "medium", "high"],
    };
    return {
      ...(config.maxOutputTokens !== undefined && { maxOutputTokens: config.maxOutputTokens }),
      limitField: "max_output_tokens",
      options: config.options ?? {},
      ...((config.files ?? (isOpenAi || isServedBy(endpoint, "openrouter"))) && { files: true }),
      ...(config.strict !== false && { strict: true }),
      ...((config.serverCompaction ?? isOpenAi) && { compacts: true }),
      traits,
    };
  },
  usesComputers: (endpoint) => isOpenAiEndpoint(endpoint) && USES_COMPUTERS.test(endpoint.model),
  addsTools: (settings) => traitsOf(settings).addsTools,
  encoder: responsesEncoder,
  assembler: (settings, endpoint, request) =>
    request.compact ? compactionAssembler(settings) : responsesAssembler(settings, endpoint, request),
  async connect(endpoint, transport) {
    const send = await openAiSender(endpoint, transport);
    return ({ body, path = "/responses" }, signal) => send(path, body, { signal });
  },
};
