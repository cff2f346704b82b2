import type { Json, JsonObject } from "../../core/json.ts";
import { totalTokens } from "../../core/model.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";
import { without } from "../../models/schema/keywords.ts";
import { checkImage, checkPdf, readDataUrl } from "./images.ts";
import { pieces } from "./pieces.ts";
import {
  checkEnvelope,
  checkSchema,
  checkStrictSchema,
  checkToolName,
  demand,
  isBlank,
  isObjectText,
  Pairing,
} from "./rules.ts";
import { startFake } from "./server.ts";
import type { Dialect, FakeOptions, FakeProvider, FakeRequest, FakeScript, FullTurn } from "./types.ts";

/** A Chat Completions server on loopback that answers from a script, and refuses what strict providers refuse. */
export function fakeOpenAiChat(script: FakeScript, options: FakeOptions = {}): Promise<FakeProvider> {
  return startFake(CHAT, script, options);
}

const CHAT: Dialect = {
  api: "openai-chat",
  basePath: "/v1",
  limits: { images: 500, bytes: 50_000_000 },
  path: "/v1/chat/completions",
  check,
  answer,
  view(messages) {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    // A message that ends in an image carries results, and is not the user's.
    const said = messages
      .filter(({ role }) => role === "user")
      .map(({ content }) => objectsOf(content).at(-1)?.text ?? content);
    return {
      results: turn.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
      lastUserText: said.findLast((text) => typeof text === "string") ?? "",
    };
  },
  binding: () => null,
  opaque(message) {
    const parts = [
      without(message, ["role", "content", "tool_calls"]),
      ...objectsOf(message.tool_calls).map((call) => without(call, ["id", "type", "function"])),
    ];
    return [...parts.entries()].filter(([, fields]) => Object.keys(fields).length > 0);
  },
  overflow: (tokens, contextWindow) => ({
    error: {
      message: `This model's maximum context length is ${contextWindow} tokens. However, your messages resulted in ${tokens} tokens.`,
      type: "invalid_request_error",
      code: "context_length_exceeded",
    },
  }),
  frame: (event) => `data: ${JSON.stringify(event)}\n\n`,
  errorBody: (status, message) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", code: null },
  }),
};

function check({ body }: FakeRequest, options: FakeOptions): void {
  checkEnvelope(body);
  const names = new Set<string>();
  for (const tool of objectsOf(body.tools)) {
    const { name, parameters, strict } = objectOf(tool.function);
    checkToolName(name);
    demand(!names.has(name), `Two tools are named \`${name}\`.`);
    names.add(name);
    checkSchema(name, parameters, options);
    if (strict) checkStrictSchema(`\`${name}\``, objectOf(parameters), ["allOf"], false);
  }
  const format = objectOf(objectOf(body.response_format).json_schema);
  if (body.response_format && format.strict) {
    checkToolName(format.name);
    checkStrictSchema("The format", objectOf(format.schema), ["allOf"], false);
  }
  demand(objectsOf(body.messages).at(-1)?.role !== "assistant", "The last message must not be the assistant's.");

  const pairing = new Pairing();
  for (const [index, message] of objectsOf(body.messages).entries()) {
    const calls = objectsOf(message.tool_calls);
    demand(
      ["system", "developer", "user", "assistant", "tool"].includes(textOf(message.role)),
      `messages.${index}: unknown role.`,
    );
    const parts = objectsOf(message.content);
    for (const part of parts) checkPart(`messages.${index}`, message.role, part);
    demand(calls.length + parts.length > 0 || !isBlank(message.content), `messages.${index}: the content is empty.`);
    demand(calls.length > 0 || message.tool_calls === undefined, `messages.${index}: \`tool_calls\` is empty.`);
    if (message.role === "tool") pairing.result(message.tool_call_id);
    else pairing.expectAllAnswered();
    for (const call of calls) {
      const called = objectOf(call.function);
      pairing.call(call.id, /^.{1,40}$/);
      checkToolName(called.name);
      demand(isObjectText(called.arguments), `messages.${index}: the arguments are not the text of a JSON object.`);
    }
  }
  pairing.expectAllAnswered();
}

function checkPart(where: string, role: Json | undefined, { type, text, image_url: image, file }: JsonObject): void {
  if (type === "text") return demand(!isBlank(text), `${where}: a text part is empty.`);
  demand(type === "image_url" || type === "file", `${where}: unknown type of content.`);
  demand(role === "user", `${where}: only a user message may hold an image or a file.`);
  const { mediaType, data } = readDataUrl(objectOf(image).url ?? objectOf(file).file_data);
  demand(type !== "file" || !isBlank(objectOf(file).filename), `${where}: a file needs a name.`);
  (type === "file" ? checkPdf : checkImage)(where, mediaType, data);
}

function answer(turn: FullTurn, body: JsonObject): ReturnType<Dialect["answer"]> {
  const { text, reasoning, calls, fields, finish = "stop", usage } = turn;
  const head = { id: "chatcmpl-fake", object: "chat.completion.chunk", created: 0, model: textOf(body.model) };
  const chunk = (delta: JsonObject, reason: string | null = null) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  const reasons = {
    stop: calls.length > 0 ? "tool_calls" : "stop",
    length: "length",
    refusal: "content_filter",
    pause: "stop",
  };
  const counts = {
    prompt_tokens: totalTokens(usage) - usage.outputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: totalTokens(usage),
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens, cache_write_tokens: usage.cacheWriteTokens },
  };
  const events = [
    chunk({ role: "assistant", content: "", ...fields }),
    ...pieces(reasoning).map((piece) => chunk({ reasoning_content: piece })),
    ...pieces(text).map((piece) => chunk({ content: piece })),
    ...calls.flatMap((call, index) => [
      chunk({
        tool_calls: [
          { index, id: call.id, type: "function", function: { name: call.tool, arguments: "" }, ...call.fields },
        ],
      }),
      ...pieces(call.arguments).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, reasons[finish]),
    ...(objectOf(body.stream_options).include_usage ? [{ ...head, choices: [], usage: counts }] : []),
    "data: [DONE]\n\n",
  ];
  const message = {
    ...fields,
    ...(reasoning && { reasoning_content: reasoning }),
    tool_calls: calls.map((call) => call.fields ?? {}),
  };
  return { events, message };
}
