import type { ImageBlockParam } from "@anthropic-ai/sdk/resources/messages";
import { legalName } from "../../core/gate/catalog.ts";
import type { JsonObject } from "../../core/json.ts";
import type { AssistantMessage, Image, Message, ModelCall, ModelRequest, ToolsMessage } from "../../core/model.ts";
import { shownResult } from "../attachments.ts";
import { BLANK, fixedFields, joinBody, member, memoize, sendable } from "../body.ts";
import { countOf, objectOf, objectsOf, textOf } from "../fields.ts";
import { type EncodedRequest, originOf, type Settings } from "../protocol.ts";
import { TOOL_CHANGE_BETAS, toolEncoders } from "./tools.ts";

const MIN_THINKING_BUDGET = 1024;

export function messagesEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const origin = originOf(settings);
  const { encodeTools, encodeToolChange } = toolEncoders(settings);
  const encode = memoize((message: Exclude<Message, ToolsMessage>) => Buffer.from(encodeMessage(message, settings)));
  const isSigned = memoize((message: AssistantMessage) => nativeBlocks(message, origin)?.some(hasSignature) ?? false);

  return ({ instructions, messages, tools, maxOutputTokens = settings.maxOutputTokens }) => {
    const encoded: Buffer[] = [];
    // A signature covers all that came before it, `tools` included. After the first, a change can only be appended.
    // So is a found tool, to keep the cache.
    let hasSigned = false;
    let firstTools: ToolsMessage["before"] | undefined;
    let change: Omit<ToolsMessage, "role"> | undefined;
    let betas: string[] | undefined;

    // A system message stands last or just before a reply, even if the user spoke again after the change.
    function appendChange(): void {
      const message = change && encodeToolChange(change.before)(change.after);
      change = undefined;
      if (!message) return;
      encoded.push(message);
      betas = TOOL_CHANGE_BETAS;
    }

    for (const message of messages) {
      if (message.role === "assistant") {
        appendChange();
        hasSigned ||= isSigned(message);
      }
      if (message.role !== "tools") encoded.push(encode(message));
      else if (hasSigned || firstTools || message.after.some(({ found }) => found)) {
        firstTools ??= message.before;
        change = { before: change?.before ?? message.before, after: message.after };
      }
    }
    appendChange();

    const declared = firstTools ?? tools;
    const members = [
      ...(declared.length > 0 ? [encodeTools(declared)] : []),
      ...(instructions.trim() === "" ? [] : [member("system", instructions.toWellFormed())]),
    ];
    return { body: joinBody(fitThinking(fixedFields(settings, maxOutputTokens)), members, encoded), betas };
  };
}

/** The API refuses a thinking budget that fills `max_tokens`, which a run's budget may have lowered. */
function fitThinking(fields: JsonObject): JsonObject {
  const thinking = objectOf(fields.thinking);
  const limit = countOf(fields.max_tokens);
  if (countOf(thinking.budget_tokens) < limit) return fields;
  const budget = Math.max(MIN_THINKING_BUDGET, Math.floor(limit / 2));
  return { ...fields, thinking: budget < limit ? { ...thinking, budget_tokens: budget } : { type: "disabled" } };
}

function encodeMessage(message: Exclude<Message, ToolsMessage>, settings: Settings): string {
  const origin = originOf(settings);
  if (message.role === "user") return JSON.stringify({ role: "user", content: sendable(message.text, BLANK.user) });
  if (message.role === "assistant") return encodeReply(message, origin);
  const content = message.to.calls.map((call, index) => {
    const { text, isError, images } = shownResult(message, index, settings);
    const caption = text.trim() === "" ? [] : [{ type: "text", text: text.toWellFormed() }];
    return {
      type: "tool_result",
      tool_use_id: wireId(call, message.to, origin),
      content: images.length > 0 ? [...caption, ...images.map(toImageBlock)] : sendable(text, BLANK.result),
      ...(isError && { is_error: true }),
    };
  });
  return JSON.stringify({ role: "user", content });
}

function toImageBlock({ mediaType, data }: Image): ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: mediaType, data } };
}

function encodeReply(message: AssistantMessage, origin: string): string {
  const neutral = [
    { type: "text", text: message.text.toWellFormed() },
    ...message.calls.map(() => ({ type: "tool_use" })),
  ];
  const all: JsonObject[] = nativeBlocks(message, origin) ?? neutral;
  const blocks = all.filter(({ type, text }) => type !== "text" || textOf(text).trim() !== "");
  if (blocks.every(isThinking)) blocks.push({ type: "text", text: BLANK.assistant });
  const calls = message.calls.values();
  const content = blocks.map((block) => {
    const call = block.type === "tool_use" ? calls.next().value : undefined;
    if (!call) return JSON.stringify(block);
    const { name = legalName(call.name), input, ...others } = block;
    const head = JSON.stringify({ ...others, id: wireId(call, message, origin), name });
    return `${head.slice(0, -1)},"input":${textOf(input) || call.arguments}}`;
  });
  return `{"role":"assistant","content":[${content.join(",")}]}`;
}

/**
 * The reply's blocks in order. A call's id, name and input come from the neutral form, except that a call to a native
 * tool keeps the name and the text of the input that the model wrote.
 */
function nativeBlocks({ native }: AssistantMessage, origin: string): JsonObject[] | undefined {
  return native?.origin === origin ? objectsOf(native.data) : undefined;
}

function wireId({ id, providerId = "" }: ModelCall, { native }: AssistantMessage, origin: string): string {
  return native?.origin === origin && /^[\w-]+$/.test(providerId) ? providerId : id;
}

function isThinking({ type }: JsonObject): boolean {
  return type === "thinking" || type === "redacted_thinking";
}

function hasSignature(block: JsonObject): boolean {
  return block.type === "redacted_thinking" || textOf(block.signature) !== "";
}
