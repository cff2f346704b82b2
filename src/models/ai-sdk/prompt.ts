import type {
  LanguageModelV4FilePart as FilePart,
  LanguageModelV4Message as SdkMessage,
  LanguageModelV4ToolResultPart as ResultPart,
} from "@ai-sdk/provider";
import type { JsonObject } from "../../core/json.ts";
import type { AssistantMessage, Document, Image, ModelRequest, ResultsMessage } from "../../core/model.ts";
import { legalName } from "../../core/tool-name.ts";
import { shown, shownResult } from "../attachments.ts";
import { BLANK, sendable } from "../body.ts";
import { objectsOf } from "../fields.ts";
import { promptAfterPauses } from "../paused.ts";

export interface PromptStyle {
  origin: string;
  /** Before version 4 of the specification, a file's data is not tagged. */
  tagsData: boolean;
  /** Other providers would send a result's images as text, so these follow in a user message. */
  takesMediaInResults: boolean;
  images?: false;
  files?: true;
}

type AssistantParts = Extract<SdkMessage, { role: "assistant" }>["content"];

export function toPrompt({ instructions, ...request }: ModelRequest, style: PromptStyle): SdkMessage[] {
  const messages = promptAfterPauses(request.messages, style.origin);
  // A bound signature covers the tools too, and the specification has no way to append a change of tools.
  const changedAt = messages.findLastIndex(({ role }) => role === "tools");
  const system = instructions.trim() === "" ? [] : [{ role: "system", content: instructions.toWellFormed() } as const];
  const history = messages.flatMap((message, index): SdkMessage[] => {
    if (message.role === "tools") return [];
    if (message.role === "results") return toResults(message, style);
    if (message.role === "assistant")
      return [{ role: "assistant", content: toReply(message, style, index < changedAt) }];
    const { text, images, files } = shown(message, style);
    const media = [...images, ...files].map((file) => toFile(file, style));
    return [{ role: "user", content: [...media, { type: "text", text: sendable(text, BLANK.user) }] }];
  });
  return [...system, ...history];
}

function toReply(message: AssistantMessage, style: PromptStyle, isStale: boolean): AssistantParts {
  const { native, text, calls } = message;
  const neutral = [{ type: "text", text: text.toWellFormed() }, ...calls.map(() => ({ type: "tool-call" }))];
  const isOwn = native?.origin === style.origin && !(isStale && native.isBound);
  const parts: JsonObject[] = (isOwn ? objectsOf(native.data) : neutral).filter((part) => !isBlankText(part));
  if (parts.every(({ type }) => type === "reasoning")) parts.push({ type: "text", text: BLANK.assistant });

  let index = 0;
  const content = parts.map((part) => {
    const call = part.type === "tool-call" && !part.providerExecuted ? calls[index] : undefined;
    if (!call) return part;
    const toolCallId = callId(message, index++, style);
    return { ...part, toolCallId, toolName: legalName(call.name), input: JSON.parse(call.arguments) };
  });
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- The journal holds these parts as JSON.
  return content as unknown as AssistantParts;
}

/** Gemini signs empty text. Others refuse it. */
function isBlankText({ type, text, providerOptions = {} }: JsonObject): boolean {
  const isBlank = type === "text" && typeof text === "string" && text.trim() === "";
  return isBlank && !JSON.stringify(providerOptions).includes("thoughtSignature");
}

function toResults(message: ResultsMessage, style: PromptStyle): SdkMessage[] {
  const following: Extract<SdkMessage, { role: "user" }>["content"] = [];
  const content = message.to.calls.map((call, index): ResultPart => {
    const { text, isError, images, files } = shownResult(message, index, style);
    const [value, toolName] = [sendable(text, BLANK.result), legalName(call.name)];
    const media = [...images, ...files].map((file) => toFile(file, style));
    const head = { type: "tool-result", toolCallId: callId(message.to, index, style), toolName } as const;
    if (media.length > 0 && style.takesMediaInResults) {
      return { ...head, output: { type: "content", value: [{ type: "text", text: value }, ...media] } };
    }
    if (media.length > 0)
      following.push({ type: "text", text: `[From result ${index + 1}, of \`${toolName}\`:]` }, ...media);
    return { ...head, output: { type: isError ? "error-text" : "text", value } };
  });
  return [{ role: "tool", content }, ...(following.length > 0 ? [{ role: "user", content: following } as const] : [])];
}

function callId({ calls, native }: AssistantMessage, index: number, { origin }: PromptStyle): string {
  const { id = "", providerId = id } = calls[index] ?? {};
  return native?.origin === origin ? providerId : id;
}

function toFile(file: Image | Document, { tagsData }: PromptStyle): FilePart {
  const part: FilePart = { type: "file", mediaType: file.mediaType, data: { type: "data", data: file.data } };
  return Object.assign(part, "name" in file && { filename: file.name }, !tagsData && { data: file.data });
}
