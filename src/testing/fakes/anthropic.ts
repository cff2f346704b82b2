import { randomBytes } from "node:crypto";
import type { JsonObject } from "../../core/json.ts";
import { NO_TOKENS, type TokenUsage } from "../../core/model.ts";
import { objectsOf, textOf } from "../../models/fields.ts";
import { blocksOf, isCompaction, isThinking, openProviderCalls, signatureOf } from "./anthropic-blocks.ts";
import { checkMessagesRequest } from "./anthropic-rules.ts";
import { offersMember } from "./anthropic-toolsets.ts";
import { pieces } from "./pieces.ts";
import { demand } from "./rules.ts";
import { startFake } from "./server.ts";
import type { Dialect, FakeOptions, FakeProvider, FakeRequest, FakeScript, FullTurn } from "./types.ts";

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
  limits: { images: 100, bytes: 32_000_000 },
  path: "/v1/messages",
  check: checkMessagesRequest,
  messages: ({ messages }) =>
    objectsOf(messages).map((message) => (isCompaction(message) ? { ...message, role: "user" } : message)),
  answer,
  compact,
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
  isBound: true,
  binding: ({ system, tools }) => [system, tools],
  opaque: ({ content }) =>
    [...objectsOf(content).entries()].filter(
      ([, block]) => isThinking(block) || block.type === "web_search_tool_result",
    ),
  overflow: (tokens, contextWindow) =>
    MESSAGES.errorBody(400, `prompt is too long: ${tokens} tokens > ${contextWindow} maximum`),
  frame: (event) => `event: ${textOf(event.type)}\ndata: ${JSON.stringify(event)}\n\n`,
  errorBody: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? (status < 500 ? "invalid_request_error" : "api_error"), message },
  }),
};

type Block = [start: JsonObject, ...deltas: JsonObject[]];

const SUMMARY = "A summary of the conversation so far.";

function compact({ body }: FakeRequest, usage: TokenUsage): JsonObject[] | undefined {
  if (!body.compaction) return undefined;
  const toolChanges = objectsOf(body.messages)
    .filter(({ role }) => role === "system")
    .flatMap(blocksOf);
  const rest = { encrypted_content: "b3BhcXVl", ...(toolChanges.length > 0 && { tool_changes: toolChanges }) };
  const block: Block = [
    {
      type: "compaction",
      ...rest,
      content: null,
      encrypted_content: null,
      signature: signatureOf({ content: SUMMARY, ...rest }),
    },
    { type: "compaction_delta", content: SUMMARY, encrypted_content: rest.encrypted_content },
  ];
  const iterations = [{ type: "compaction", input_tokens: usage.inputTokens, output_tokens: usage.outputTokens }];
  return streamOf(body, [block], "compaction", NO_TOKENS, { iterations });
}

function answer(turn: FullTurn, body: JsonObject): ReturnType<Dialect["answer"]> {
  const { text, reasoning, redactedReasoning, calls, providerCalls = [], finish = "stop", usage } = turn;
  const content: JsonObject[] = [];
  const blocks: Block[] = [];
  if (reasoning !== undefined) {
    const signature = randomBytes(24).toString("base64");
    content.push({ type: "thinking", thinking: reasoning, signature });
    blocks.push([
      { type: "thinking", thinking: "", signature: "" },
      ...pieces(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
      { type: "signature_delta", signature },
    ]);
  }
  if (redactedReasoning) {
    const redacted = { type: "redacted_thinking", data: randomBytes(24).toString("base64") };
    content.push(redacted);
    blocks.push([redacted]);
  }
  for (const [index, { tool, input = {} }] of providerCalls.entries()) {
    demand(
      objectsOf(body.tools).some(({ name, type }) => name === tool && type),
      `The script calls \`${tool}\`, which is not declared.`,
    );
    const call = { type: "server_tool_use", id: `srvtoolu_${randomBytes(8).toString("hex")}`, name: tool, input: {} };
    content.push(call);
    blocks.push([
      call,
      ...pieces(JSON.stringify(input)).map((piece) => ({ type: "input_json_delta", partial_json: piece })),
    ]);
    // A paused reply ends in a call that has not been made yet.
    if (finish === "pause" && index === providerCalls.length - 1) break;
    content.push(searchResult(call.id));
    blocks.push([content.at(-1) ?? {}]);
  }
  if (text !== "") {
    blocks.push([{ type: "text", text: "" }, ...pieces(text).map((piece) => ({ type: "text_delta", text: piece }))]);
  }
  for (const { toolset, ...call } of calls) {
    demand(
      !toolset || offersMember(body, toolset, call.tool),
      `The script calls \`${call.tool}\` of \`${toolset}\`, which is not on offer.`,
    );
    blocks.push([
      { type: "tool_use", id: call.id, name: call.tool, ...(toolset && { toolset_name: toolset }), input: {} },
      ...pieces(call.arguments).map((piece) => ({ type: "input_json_delta", partial_json: piece })),
    ]);
  }

  const reasons = {
    stop: calls.length > 0 ? "tool_use" : "end_turn",
    length: "max_tokens",
    refusal: "refusal",
    pause: "pause_turn",
  };
  const resumed = openProviderCalls(objectsOf(body.messages)).map(searchResult);
  const all = [...resumed.map((result): Block => [result]), ...blocks];
  return { events: streamOf(body, all, reasons[finish], usage), message: { content: [...resumed, ...content] } };
}

function searchResult(id: string): JsonObject {
  const page = {
    type: "web_search_result",
    url: "https://example.com/",
    title: "Example",
    page_age: null,
    encrypted_content: randomBytes(24).toString("base64"),
  };
  return { type: "web_search_tool_result", tool_use_id: id, content: [page] };
}

function streamOf(
  body: JsonObject,
  blocks: Block[],
  reason: string,
  usage: TokenUsage,
  more: JsonObject = {},
): JsonObject[] {
  const counts = {
    input_tokens: usage.inputTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: Math.min(1, usage.outputTokens),
  };
  const message = { id: "msg_fake", type: "message", role: "assistant", model: textOf(body.model), content: [] };
  return [
    { type: "message_start", message: { ...message, stop_reason: null, usage: counts } },
    { type: "ping" },
    ...blocks.flatMap(([start, ...deltas], index): JsonObject[] => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: reason }, usage: { output_tokens: usage.outputTokens, ...more } },
    { type: "message_stop" },
  ];
}
