import { isJsonObject, type Json, type JsonObject, toJson } from "../../core/json.ts";
import { type ModelChunk, ModelError, type ModelReply, type TokenUsage, totalTokens } from "../../core/model.ts";
import { countOf, objectOf, objectsOf, textOf } from "../fields.ts";
import type { Assembler } from "../protocol.ts";
import { statedCost } from "../stated-cost.ts";
import { gatherCalls, type StreamedCall } from "./calls.ts";
import { gatherOpaque } from "./opaque.ts";

/** What we read ourselves, and what describes one delta and has no place in a message. */
const DELTA_FIELDS = new Set([
  "role",
  "content",
  "refusal",
  "tool_calls",
  "annotations",
  "index",
  "channel",
  "token_id",
]);

/** Any other reason is an ordinary end. */
const FINISHES = new Map<string, ModelReply["finish"]>([
  ["length", "length"],
  ["max_tokens", "length"],
  ["model_length", "length"],
  ["content_filter", "refusal"],
]);
const FAILED_FINISHES = new Set(["error", "abort", "network_error", "insufficient_system_resource"]);

interface Habits {
  /** Its `usage.cost` is known to be in dollars. */
  statesCost: boolean;
  /** It signs its reasoning for all that came before, as Claude does behind any API. */
  bindsReasoning: boolean;
}

export function chatAssembler(origin: string, { statesCost, bindsReasoning }: Habits): Assembler {
  const calls: StreamedCall[] = [];
  const opaque: JsonObject = {};
  let usage: JsonObject = {};
  let text = "";
  let hasRefused = false;
  let finishReason = "";

  return {
    take(event, source) {
      const [choice = {}] = objectsOf(event.choices);
      const reported = event.usage ?? choice.usage;
      if (isJsonObject(reported)) usage = reported;
      finishReason = textOf(choice.finish_reason).toLowerCase() || finishReason;
      if (FAILED_FINISHES.has(finishReason)) {
        const reason = textOf(objectOf(choice.error).message) || finishReason;
        throw new ModelError(`The provider gave up on the reply: ${reason}`, { transient: true });
      }

      const delta = objectOf(choice.delta);
      gatherOpaque(opaque, delta, DELTA_FIELDS);
      gatherCalls(calls, delta.tool_calls, source);
      const said = contentOf(delta.content) + textOf(delta.refusal);
      const reasoning = textOf(delta.reasoning_content) || textOf(delta.reasoning);
      text += said;
      hasRefused ||= textOf(delta.refusal) !== "";
      const chunks: ModelChunk[] = [];
      if (reasoning !== "") chunks.push({ type: "reasoning", text: reasoning });
      if (said !== "") chunks.push({ type: "text", text: said });
      return chunks;
    },
    reply() {
      if (finishReason === "") return undefined;
      const data = {
        ...(hasFields(opaque) && { message: opaque }),
        ...(calls.some((call) => hasFields(call.opaque)) && { calls: calls.map((call) => call.opaque) }),
      };
      const isBound = bindsReasoning && objectsOf(opaque.reasoning_details ?? opaque.thinking_blocks).length > 0;
      return {
        text,
        calls: calls.map((call) => ({ providerId: call.id, name: call.name, arguments: call.arguments })),
        finish: hasRefused ? "refusal" : (FINISHES.get(finishReason) ?? "stop"),
        usage: toUsage(usage),
        usd: statesCost ? statedCost(usage) : undefined,
        native: { origin, data: toJson(data), ...(isBound && { isBound }) },
      };
    },
  };
}

function hasFields(object: JsonObject): boolean {
  return Object.keys(object).length > 0;
}

/** Some servers send a list of parts in place of text. */
function contentOf(content: Json | undefined): string {
  if (!Array.isArray(content)) return textOf(content);
  return objectsOf(content).reduce((text, part) => text + textOf(part.text), "");
}

/** `prompt_tokens` includes what was cached. */
function toUsage(usage: JsonObject): TokenUsage | undefined {
  const details = objectOf(usage.prompt_tokens_details);
  const prompt = countOf(usage.prompt_tokens);
  const cacheReadTokens = countOf(details.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens);
  const cacheWriteTokens = countOf(details.cache_write_tokens);
  const inputTokens = Math.max(0, prompt - cacheReadTokens - cacheWriteTokens);
  // Some servers count reasoning, which is billed as output, only in the total.
  const unlisted = countOf(usage.total_tokens) - inputTokens - cacheReadTokens - cacheWriteTokens;
  const outputTokens = Math.max(countOf(usage.completion_tokens), unlisted);
  const tokens = { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
  return totalTokens(tokens) > 0 ? tokens : undefined;
}
