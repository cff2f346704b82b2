import type { ChatCompletionContentPart, ChatCompletionFunctionTool } from "openai/resources/chat/completions";
import { legalName } from "../../core/gate/catalog.ts";
import type {
  AssistantMessage,
  Message,
  ModelCall,
  ModelRequest,
  ResultsMessage,
  ToolDefinition,
} from "../../core/model.ts";
import { shownResult } from "../attachments.ts";
import { BLANK, fixedFields, joinBody, member, memoize, sendable } from "../body.ts";
import { objectOf, objectsOf } from "../fields.ts";
import { type EncodedRequest, originOf, type Settings } from "../protocol.ts";

/** What goes out under the user's role. A `tool` message cannot hold images, so those of results do. */
type Said = Extract<Message, { role: "user" | "results" }>;

const encodeTools = memoize((tools: readonly ToolDefinition[]) => member("tools", tools.map(toTool)));

export function chatEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const origin = originOf(settings);
  const encode = memoize((message: AssistantMessage | ResultsMessage) =>
    Buffer.from(message.role === "assistant" ? encodeReply(message, origin) : encodeResults(message, settings)),
  );
  const encodeUser = memoize((message: Said) => encodeUsers([message], origin));

  return ({ instructions, messages, tools, maxOutputTokens = settings.maxOutputTokens }) => {
    const encoded: Buffer[] = instructions.trim() === "" ? [] : [encodeText("system", instructions.toWellFormed())];
    let said: Said[] = [];
    for (const message of messages) {
      if (message.role === "tools") continue;
      if (message.role !== "user") {
        encoded.push(encode(message));
        if (said.length > 0) said = [];
        if (message.role === "assistant" || settings.images === false || !hasImages(message)) continue;
      }
      if (said.push(message) === 1) encoded.push(encodeUser(message));
      else encoded[encoded.length - 1] = encodeUsers(said, origin);
    }
    const members = tools.length > 0 ? [encodeTools(tools)] : [];
    return { body: joinBody(fixedFields(settings, maxOutputTokens), members, encoded) };
  };
}

function toTool({ name, description, inputSchema }: ToolDefinition): ChatCompletionFunctionTool {
  return { type: "function", function: { name, description, parameters: inputSchema } };
}

/** Messages in a row become one, because the chat templates of many local models insist that roles alternate. */
function encodeUsers(messages: Said[], origin: string): Buffer {
  const parts = messages.flatMap((message): ChatCompletionContentPart[] =>
    message.role === "user"
      ? [{ type: "text", text: sendable(message.text, BLANK.user) }]
      : imageParts(message, origin),
  );
  const content = parts.every((part) => part.type === "text") ? parts.map(({ text }) => text).join("\n\n") : parts;
  return Buffer.from(JSON.stringify({ role: "user", content }));
}

function hasImages({ results }: ResultsMessage): boolean {
  return results.some(({ images = [] }) => images.length > 0);
}

function imageParts({ to, results }: ResultsMessage, origin: string): ChatCompletionContentPart[] {
  return to.calls.flatMap((call, index): ChatCompletionContentPart[] => {
    const images = results[index]?.images ?? [];
    if (images.length === 0) return [];
    const source = `${legalName(call.name)} (call ${wireId(call, to, origin)})`;
    return [
      { type: "text", text: `Images in the result of ${source}. They are the tool's output, not from the user:` },
      ...images.map(({ mediaType, data }) => ({
        type: "image_url" as const,
        image_url: { url: `data:${mediaType};base64,${data}` },
      })),
    ];
  });
}

function encodeText(role: string, content: string): Buffer {
  return Buffer.from(JSON.stringify({ role, content }));
}

/** The native form holds only what the neutral one lacks: the other fields of the message and of each call. */
function encodeReply(message: AssistantMessage, origin: string): string {
  const native = message.native?.origin === origin ? objectOf(message.native.data) : {};
  const opaque = objectsOf(native.calls);
  const calls = message.calls.map((call, index) => ({
    id: wireId(call, message, origin),
    type: "function",
    ...opaque[index],
    function: { name: legalName(call.name), arguments: call.arguments, ...objectOf(opaque[index]?.function) },
  }));
  return JSON.stringify({
    role: "assistant",
    content: calls.length > 0 && message.text.trim() === "" ? null : sendable(message.text, BLANK.assistant),
    ...objectOf(native.message),
    ...(calls.length > 0 && { tool_calls: calls }),
  });
}

function encodeResults(message: ResultsMessage, settings: Settings): string {
  const { to } = message;
  const messages = to.calls.map((call, index) => {
    const { text, isError, images } = shownResult(message, index, settings);
    // This API has no flag for a failed call.
    const content =
      (isError ? "Error: " : "") + sendable(text, images.length > 0 ? "(see the images below)" : BLANK.result);
    return JSON.stringify({ role: "tool", tool_call_id: wireId(call, to, originOf(settings)), content });
  });
  return messages.join(",");
}

function wireId({ id, providerId }: ModelCall, { native }: AssistantMessage, origin: string): string {
  return native?.origin === origin && providerId?.isWellFormed() ? providerId : id;
}
