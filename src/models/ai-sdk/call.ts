import type { LanguageModelV4CallOptions as CallOptions, LanguageModelV4Message as SdkMessage } from "@ai-sdk/provider";
import type { JsonObject } from "../../core/json.ts";
import type { ModelRequest, ToolDefinition } from "../../core/model.ts";
import { memoize, withOptions } from "../body.ts";
import type { ModelConfig } from "../config.ts";
import { objectOf } from "../fields.ts";
import { geminiSchema } from "../google/schema.ts";
import { OPENAI_STRICT, strictOutput, strictSchema } from "../schema/strict.ts";
import type { AiSdkModel } from "./detect.ts";
import { type PromptStyle, toPrompt } from "./prompt.ts";
import { withinLimit } from "./thinking.ts";

const TAKES_MEDIA_IN_RESULTS = /anthropic|^amazon-bedrock|^google\.|^(openai|azure)\.responses/;
/** Bedrock refuses a cache point for the oldest models. */
const CACHES_ON_REQUEST = /claude-(?!v2|instant|3-(haiku|sonnet|opus|5-sonnet))/;

/** Gives the function that makes the options of `doStream` for a request. */
export function callMaker(
  model: AiSdkModel,
  config: ModelConfig,
  origin: string,
): (request: ModelRequest) => CallOptions {
  const { provider, specificationVersion } = model;
  const isV4 = specificationVersion === "v4";
  const isResponses = /^(openai|azure)\.responses/.test(provider);
  const style: PromptStyle = {
    origin,
    tagsData: isV4,
    takesMediaInResults: isV4 && TAKES_MEDIA_IN_RESULTS.test(provider),
    ...(config.images === false && { images: false }),
    ...(config.files !== false && { files: true }),
  };
  const cacheControl = cacheControlOf(model, config);
  // Anthropic's own API moves the breakpoint by itself. Bedrock, Vertex and gateways need it on the messages.
  const marksMessages = cacheControl !== undefined && !(isV4 && provider.startsWith("anthropic."));
  const defaults = {
    // The journal is the only state, so reasoning must come back in full and not as a reference.
    ...(isResponses && { openai: { store: false } }),
    anthropic: {},
  };
  const options = withOptions(withOptions({ providerOptions: defaults }, config.options ?? {}), {
    providerOptions: { anthropic: { cacheControl: marksMessages ? null : (cacheControl ?? null) } },
  });
  const providerTools = (config.providerTools ?? []).map(({ definition }) => ({
    type: "provider",
    args: {},
    ...definition,
  }));

  const declare = memoize(({ name, description, inputSchema }: ToolDefinition) => {
    const tool = { type: "function", name, description, inputSchema };
    if (model.modelId.includes("gemini")) return { ...tool, inputSchema: geminiSchema(inputSchema) };
    if (!isResponses) return tool;
    // The Responses API is strict unless told otherwise.
    const exact = config.strict === false ? undefined : strictSchema(inputSchema, OPENAI_STRICT)?.schema;
    return { ...tool, inputSchema: exact ?? inputSchema, strict: exact !== undefined };
  });

  return (request) => {
    const { effort, outputSchema, maxOutputTokens = config.maxOutputTokens } = request;
    const prompt = toPrompt(request, style);
    const tools = [...request.tools.map(declare), ...providerTools];
    // Beside tools, some providers enforce a schema by forcing a call, which would keep the model from the real ones.
    const canEnforce = outputSchema && config.strict !== false && (tools.length === 0 || isResponses);
    const schema = canEnforce && strictOutput(outputSchema, OPENAI_STRICT)?.schema;
    const call: CallOptions = {
      prompt: marksMessages ? withBreakpoints(prompt, cacheControl) : prompt,
      maxOutputTokens,
      ...(schema && { responseFormat: { type: "json", schema } }),
    };
    const fitted = withinLimit(model, options, effort, maxOutputTokens);
    return Object.assign(
      { reasoning: fitted ? undefined : effort },
      options,
      call,
      fitted,
      tools.length > 0 && { tools },
    );
  };
}

/** Claude caches only on request. `providerOptions.anthropic.cacheControl` replaces ours, and `null` turns it off. */
export function cacheControlOf({ modelId }: AiSdkModel, { options = {} }: ModelConfig): JsonObject | undefined {
  const { cacheControl } = objectOf(objectOf(options.providerOptions).anthropic);
  if (cacheControl !== undefined) return cacheControl === null ? undefined : objectOf(cacheControl);
  return CACHES_ON_REQUEST.test(modelId) ? { type: "ephemeral" } : undefined;
}

/** Marks the instructions, the end of the last request, which is where its cache ends, and the end of this one. */
function withBreakpoints(prompt: SdkMessage[], cacheControl: JsonObject): SdkMessage[] {
  const cachePoint = { ...cacheControl, type: "default" };
  const providerOptions = { anthropic: { cacheControl }, openrouter: { cacheControl }, bedrock: { cachePoint } };
  const ends = [prompt.findLastIndex(({ role }) => role === "assistant") - 1, prompt.length - 1];
  return prompt.map((message, index) =>
    message.role === "system" || ends.includes(index) ? { ...message, providerOptions } : message,
  );
}
