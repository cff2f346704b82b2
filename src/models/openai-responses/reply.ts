import { type JsonObject, toJson } from "../../core/json.ts";
import {
  type ModelChunk,
  type ModelError,
  type ModelReply,
  type ModelRequest,
  type TokenUsage,
  totalTokens,
} from "../../core/model.ts";
import type { Endpoint } from "../endpoint.ts";
import { reportedFailure } from "../failures.ts";
import { countOf, objectOf, objectsOf, textOf } from "../fields.ts";
import { type Assembler, originOf, type Settings } from "../protocol.ts";
import { statedCost, statesCost } from "../stated-cost.ts";
import { computerFor, translateBatch } from "./computer.ts";
import { OutputItems } from "./items.ts";
import { providerCallsOf } from "./provider-tools.ts";
import { clean, replayable, saidIn } from "./replay.ts";

const LAST_EVENT = /^response\.(completed|incomplete|failed|cancelled|done)$/;
const SHOWN = new Map<string, "text" | "reasoning">([
  ["response.output_text.delta", "text"],
  ["response.refusal.delta", "text"],
  ["response.reasoning_text.delta", "reasoning"],
  ["response.reasoning_summary_text.delta", "reasoning"],
]);
const BETWEEN_MESSAGES = "\n\n";
/** The codes of a failed response that blame the request, so that sending it again cannot help. */
const PERMANENT_CODES = /^invalid_|image|_policy|data_residency/;

export function responsesAssembler(settings: Settings, endpoint: Endpoint, request: ModelRequest): Assembler {
  const output = new OutputItems();
  const isLast = ({ type }: JsonObject) => LAST_EVENT.test(textOf(type));
  let hasShownText = false;
  let reply: ModelReply | undefined;

  function toReply(response: JsonObject): ModelReply {
    const items = output.all();
    const providerCalls = providerCallsOf(items, settings.providerTools ?? []);
    return {
      text: answerOf(items.filter(({ type }) => type === "message")),
      calls: items.flatMap((item) => {
        if (item.type === "computer_call") return translateBatch(item, computerFor(settings, request));
        if (item.type !== "function_call") return [];
        return [{ providerId: textOf(item.call_id), name: textOf(item.name), arguments: textOf(item.arguments) }];
      }),
      finish: finishOf(response, items, request.maxOutputTokens ?? settings.maxOutputTokens),
      ...(providerCalls.length > 0 && { providerCalls }),
      usage: toUsage(objectOf(response.usage)),
      usd: statesCost(endpoint) ? statedCost(objectOf(response.usage)) : undefined,
      native: replayable(originOf(settings), items),
    };
  }

  return {
    take(event, source): ModelChunk[] {
      if (event.type === "error" || event.type === "response.error") throw failure(event, endpoint);
      output.take(event, source);
      if (isLast(event)) {
        reply = toReply(endedResponse(event, endpoint));
        return hasShownText || reply.text === "" ? [] : [{ type: "text", text: reply.text }];
      }
      const beginsMessage = event.type === "response.output_item.added" && objectOf(event.item).type === "message";
      if (beginsMessage && hasShownText) return [{ type: "text", text: BETWEEN_MESSAGES }];
      const [type, text] = [SHOWN.get(textOf(event.type)), textOf(event.delta)];
      if (!type || text === "") return [];
      hasShownText ||= type === "text";
      return [{ type, text }];
    },
    isLast,
    reply: () => reply,
  };
}

/** The answer also repeats the user's messages. The runtime keeps those itself, within a bound. */
export function compactionAssembler(settings: Settings): Assembler {
  let reply: ModelReply | undefined;
  return {
    take({ output, usage }) {
      const items = objectsOf(output).filter((item) => item.type === "compaction" && item.encrypted_content);
      const native = { origin: originOf(settings), data: toJson(items.map(clean)) };
      reply = {
        text: "",
        calls: [],
        finish: "stop",
        usage: toUsage(objectOf(usage)),
        ...(items.length > 0 && { native }),
      };
      return [];
    },
    reply: () => reply,
  };
}

/** Throws if it failed. Servers say how it ended in the name of the event, or in the response's status. */
function endedResponse(event: JsonObject, endpoint: Endpoint): JsonObject {
  const response = objectOf(event.response);
  const named = /incomplete|failed|cancelled/.exec(textOf(event.type))?.[0];
  const status = named ?? textOf(response.status);
  if (!response.error && status !== "failed" && status !== "cancelled") return { ...response, status };
  const message = textOf(response.error) || `The response has the status "${status}"`;
  throw failure({ message, ...objectOf(response.error) }, endpoint);
}

function failure(error: JsonObject, endpoint: Endpoint): ModelError {
  const isPermanent = PERMANENT_CODES.test(textOf(error.code));
  return reportedFailure(isPermanent ? { ...error, type: "invalid_request_error" } : error, endpoint);
}

/** A model may comment on its work before it answers. An output schema applies to the answer alone. */
function answerOf(messages: JsonObject[]): string {
  const final = messages.filter((message) => message.phase === "final_answer" && saidIn(message) !== "");
  return (final.length > 0 ? final : messages).map(saidIn).filter(Boolean).join(BETWEEN_MESSAGES);
}

function finishOf(response: JsonObject, items: JsonObject[], limit: number | undefined): ModelReply["finish"] {
  const { status, incomplete_details: details, usage } = response;
  const hasRefused = items.some(({ content }) => objectsOf(content).some(({ type }) => type === "refusal"));
  if (hasRefused || objectOf(details).reason === "content_filter") return "refusal";
  const isCutShort = items.some(
    (item) => /^(function|computer)_call$/.test(textOf(item.type)) && item.status === "incomplete",
  );
  // llama.cpp has no word for an incomplete response, and calls one that ran into the limit completed.
  const usedAll = details === undefined && limit !== undefined && objectOf(usage).output_tokens === limit;
  return status === "incomplete" || isCutShort || usedAll ? "length" : "stop";
}

/** `input_tokens` includes what was read from or written to the cache, and `output_tokens` includes reasoning. */
function toUsage(usage: JsonObject): TokenUsage | undefined {
  const details = objectOf(usage.input_tokens_details);
  const cacheReadTokens = countOf(details.cached_tokens);
  const cacheWriteTokens = countOf(details.cache_write_tokens);
  const inputTokens = Math.max(0, countOf(usage.input_tokens) - cacheReadTokens - cacheWriteTokens);
  const tokens = { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens: countOf(usage.output_tokens) };
  return totalTokens(tokens) > 0 ? tokens : undefined;
}
