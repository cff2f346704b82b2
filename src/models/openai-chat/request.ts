import type { ChatCompletionFunctionTool } from "openai/resources/chat/completions";
import { legalName } from "../../core/gate/catalog.ts";
import type {
  AssistantMessage,
  Message,
  ModelCall,
  ModelRequest,
  ResultsMessage,
  ToolDefinition,
} from "../../core/model.ts";
import { BLANK, fixedFields, joinBody, member, memoize, sendable } from "../body.ts";
import { objectOf, objectsOf } from "../fields.ts";
import { type EncodedRequest, originOf, type Settings } from "../protocol.ts";

type UserMessage = Extract<Message, { role: "user" }>;

const encodeTools = memoize((tools: readonly ToolDefinition[]) => member("tools", tools.map(toTool)));
const encodeUser = memoize((message: UserMessage) => encodeUsers([message]));

export function chatEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const origin = originOf(settings);
  const encode = memoize((message: AssistantMessage | ResultsMessage) =>
    Buffer.from(message.role === "assistant" ? encodeReply(message, origin) : encodeResults(message, origin)),
  );

  return ({ instructions, messages, tools, maxOutputTokens = settings.maxOutputTokens }) => {
    const encoded: Buffer[] = instructions.trim() === "" ? [] : [encodeText("system", instructions.toWellFormed())];
    let said: UserMessage[] = [];
    for (const message of messages) {
      if (message.role === "tools") continue;
      if (message.role !== "user") {
        encoded.push(encode(message));
        if (said.length > 0) said = [];
      } else if (said.push(message) === 1) encoded.push(encodeUser(message));
      else encoded[encoded.length - 1] = encodeUsers(said);
    }
    const members = tools.length > 0 ? [encodeTools(tools)] : [];
    return { body: joinBody(fixedFields(settings, maxOutputTokens), members, encoded) };
  };
}

function toTool({ name, description, inputSchema }: ToolDefinition): ChatCompletionFunctionTool {
  return { type: "function", function: { name, description, parameters: inputSchema } };
}

/** Messages in a row become one, because the chat templates of many local models insist that roles alternate. */
function encodeUsers(messages: UserMessage[]): Buffer {
  return encodeText("user", messages.map(({ text }) => sendable(text, BLANK.user)).join("\n\n"));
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

function encodeResults({ to, results }: ResultsMessage, origin: string): string {
  const messages = to.calls.map((call, index) => {
    const { text = "", isError = false } = results[index] ?? {};
    // This API has no flag for a failed call.
    const content = (isError ? "Error: " : "") + sendable(text, BLANK.result);
    return JSON.stringify({ role: "tool", tool_call_id: wireId(call, to, origin), content });
  });
  return messages.join(",");
}

function wireId({ id, providerId }: ModelCall, { native }: AssistantMessage, origin: string): string {
  return native?.origin === origin && providerId?.isWellFormed() ? providerId : id;
}
