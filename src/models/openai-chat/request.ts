import type { ChatCompletionContentPart, ChatCompletionFunctionTool } from "openai/resources/chat/completions";
import type {
  AssistantMessage,
  Message,
  ModelCall,
  ModelRequest,
  ResultsMessage,
  ToolDefinition,
  UserMessage,
} from "../../core/model.ts";
import { legalName } from "../../core/tool-name.ts";
import { dataUrl, type Shown, shown, shownResult } from "../attachments.ts";
import { BLANK, joinBody, member, memoize, sendable } from "../body.ts";
import { objectOf, objectsOf } from "../fields.ts";
import { type EncodedRequest, originOf, type Settings } from "../protocol.ts";
import { OPENAI_STRICT, strictSchema } from "../schema/strict.ts";
import { fieldsOf } from "./fields.ts";

/** What goes out under the user's role. A `tool` message cannot hold images or files, so those of results do. */
type Said = Extract<Message, { role: "user" | "results" }>;

export function chatEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const origin = originOf(settings);
  const encode = memoize((message: AssistantMessage | ResultsMessage) =>
    Buffer.from(message.role === "assistant" ? encodeReply(message, origin) : encodeResults(message, settings)),
  );
  const partsOf = memoize((message: Said) =>
    message.role === "user" ? userParts(message, settings) : resultParts(message, settings),
  );
  const encodeUser = memoize((message: Said) => encodeParts(partsOf(message)));
  const encodeTools = memoize((tools: readonly ToolDefinition[]) =>
    member(
      "tools",
      tools.map((tool) => toTool(tool, settings)),
    ),
  );

  return (request) => {
    const { instructions, messages, tools } = request;
    const encoded: Buffer[] = instructions.trim() === "" ? [] : [encodeText("system", instructions.toWellFormed())];
    let said: Said[] = [];
    for (const message of messages) {
      if (message.role === "tools") continue;
      if (message.role !== "user") {
        encoded.push(encode(message));
        if (said.length > 0) said = [];
        if (message.role === "assistant" || partsOf(message).length === 0) continue;
      }
      if (said.push(message) === 1) encoded.push(encodeUser(message));
      else encoded[encoded.length - 1] = encodeParts(said.flatMap(partsOf));
    }
    const members = tools.length > 0 ? [encodeTools(tools)] : [];
    return { body: joinBody(fieldsOf(settings, request), members, encoded) };
  };
}

function toTool({ name, description, inputSchema }: ToolDefinition, settings: Settings): ChatCompletionFunctionTool {
  const strict = settings.strict && strictSchema(inputSchema, OPENAI_STRICT);
  const parameters = strict?.schema ?? inputSchema;
  return { type: "function", function: { name, description, parameters, ...(strict && { strict: true }) } };
}

/** Messages in a row become one, because the chat templates of many local models insist that roles alternate. */
function encodeParts(parts: ChatCompletionContentPart[]): Buffer {
  const content = parts.every((part) => part.type === "text") ? parts.map(({ text }) => text).join("\n\n") : parts;
  return Buffer.from(JSON.stringify({ role: "user", content }));
}

function userParts(message: UserMessage, settings: Settings): ChatCompletionContentPart[] {
  const said = shown(message, settings);
  return [...mediaParts(said), { type: "text", text: sendable(said.text, BLANK.user) }];
}

function resultParts(message: ResultsMessage, settings: Settings): ChatCompletionContentPart[] {
  return message.to.calls.flatMap((call, index): ChatCompletionContentPart[] => {
    const result = shownResult(message, index, settings);
    const media = mediaParts(result);
    if (media.length === 0) return [];
    const source = `${legalName(call.name)} (call ${wireId(call, message.to, originOf(settings))})`;
    const kind = result.files.length > 0 ? "Files" : "Images";
    return [
      { type: "text", text: `${kind} in the result of ${source}. They are the tool's output, not from the user:` },
      ...media,
    ];
  });
}

function mediaParts({ images, files }: Shown): ChatCompletionContentPart[] {
  return [
    ...images.map((image) => ({ type: "image_url" as const, image_url: { url: dataUrl(image) } })),
    ...files.map((file) => ({
      type: "file" as const,
      file: { filename: file.name.toWellFormed(), file_data: dataUrl(file) },
    })),
  ];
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
    const { text, isError, images, files } = shownResult(message, index, settings);
    // This API has no flag for a failed call.
    const whenBlank =
      images.length > 0 ? "(see the images below)" : files.length > 0 ? "(see the files below)" : BLANK.result;
    const content = (isError ? "Error: " : "") + sendable(text, whenBlank);
    return JSON.stringify({ role: "tool", tool_call_id: wireId(call, to, originOf(settings)), content });
  });
  return messages.join(",");
}

function wireId({ id, providerId }: ModelCall, { native }: AssistantMessage, origin: string): string {
  return native?.origin === origin && providerId?.isWellFormed() ? providerId : id;
}
