import { randomBytes } from "node:crypto";
import type { JsonObject } from "../../core/json.ts";
import { objectsOf, textOf } from "../../models/fields.ts";
import { blocksOf, checkMessagesRequest, isThinking } from "./anthropic-rules.ts";
import { pieces } from "./pieces.ts";
import { startFake } from "./server.ts";
import type { Dialect, FakeOptions, FakeProvider, FakeScript, FullTurn } from "./types.ts";

/** An Anthropic Messages server on loopback that answers from a script, and refuses what the real one refuses. */
export function fakeAnthropic(script: FakeScript, options: FakeOptions = {}): Promise<FakeProvider> {
  return startFake(MESSAGES, script, options);
}

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const MESSAGES: Dialect = {
  api: "anthropic",
  basePath: "",
  path: "/v1/messages",
  check: checkMessagesRequest,
  answer,
  view(messages) {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1).flatMap(blocksOf);
    const said = messages.filter(({ role }) => role === "user").flatMap(blocksOf);
    return {
      results: turn
        .filter(({ type }) => type === "tool_result")
        .map((result) =>
          blocksOf(result)
            .map(({ text }) => textOf(text))
            .join(""),
        ),
      lastUserText: textOf(said.findLast(({ type }) => type === "text")?.text),
    };
  },
  binding: ({ system, tools }) => [system, tools],
  opaque: ({ content }) => [...objectsOf(content).entries()].filter(([, block]) => isThinking(block)),
  overflow: (tokens, contextWindow) =>
    MESSAGES.errorBody(400, `prompt is too long: ${tokens} tokens > ${contextWindow} maximum`),
  frame: (event) => `event: ${textOf(event.type)}\ndata: ${JSON.stringify(event)}\n\n`,
  errorBody: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message },
  }),
};

function answer(turn: FullTurn, body: JsonObject): ReturnType<Dialect["answer"]> {
  const { text, reasoning, redactedReasoning, calls, finish = "stop", usage } = turn;
  const thoughts: JsonObject[] = [];
  const blocks: [start: JsonObject, ...deltas: JsonObject[]][] = [];
  if (reasoning !== undefined) {
    const signature = randomBytes(24).toString("base64");
    thoughts.push({ type: "thinking", thinking: reasoning, signature });
    blocks.push([
      { type: "thinking", thinking: "", signature: "" },
      ...pieces(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
      { type: "signature_delta", signature },
    ]);
  }
  if (redactedReasoning) {
    const redacted = { type: "redacted_thinking", data: randomBytes(24).toString("base64") };
    thoughts.push(redacted);
    blocks.push([redacted]);
  }
  if (text !== "") {
    blocks.push([{ type: "text", text: "" }, ...pieces(text).map((piece) => ({ type: "text_delta", text: piece }))]);
  }
  for (const call of calls) {
    blocks.push([
      { type: "tool_use", id: call.id, name: call.tool, input: {} },
      ...pieces(call.arguments).map((piece) => ({ type: "input_json_delta", partial_json: piece })),
    ]);
  }

  const reasons = {
    stop: calls.length > 0 ? "tool_use" : "end_turn",
    length: "max_tokens",
    refusal: "refusal",
    pause: "pause_turn",
  };
  const counts = {
    input_tokens: usage.inputTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: Math.min(1, usage.outputTokens),
  };
  const message = { id: "msg_fake", type: "message", role: "assistant", model: textOf(body.model), content: [] };
  const events: JsonObject[] = [
    { type: "message_start", message: { ...message, stop_reason: null, usage: counts } },
    { type: "ping" },
    ...blocks.flatMap(([start, ...deltas], index): JsonObject[] => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: reasons[finish] }, usage: { output_tokens: usage.outputTokens } },
    { type: "message_stop" },
  ];
  return { events, message: { content: thoughts } };
}
