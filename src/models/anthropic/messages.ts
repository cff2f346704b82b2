import type {
  DocumentBlockParam,
  ImageBlockParam,
  TextBlockParam,
  ToolResultBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { JsonObject } from "../../core/json.ts";
import type { AssistantMessage, ModelCall, ResultsMessage, UserMessage } from "../../core/model.ts";
import { legalName } from "../../core/tool-name.ts";
import { type Shown, shown, shownResult } from "../attachments.ts";
import { BLANK, sendable } from "../body.ts";
import { objectsOf, textOf } from "../fields.ts";
import { originOf, type Settings } from "../protocol.ts";
import { stateBlock, TAB_MEMBERS } from "./browser-state.ts";

/** A compaction goes back as the reply that it came in. */
export function encodeUser(message: UserMessage, settings: Settings): string {
  const compaction = nativeBlocks(message, originOf(settings));
  if (compaction?.length) return JSON.stringify({ role: "assistant", content: compaction });
  const said = shown(message, settings);
  const media = mediaBlocks(said);
  // Claude does best with the question after what it is about.
  const content = media.length > 0 ? [...media, ...textBlocks(said.text)] : sendable(said.text, BLANK.user);
  return JSON.stringify({ role: "user", content });
}

export function encodeResults(message: ResultsMessage, settings: Settings): string {
  const origin = originOf(settings);
  const uses = nativeBlocks(message.to, origin)?.filter(({ type }) => type === "tool_use");
  const following: TextBlockParam[] = [];
  const answers = message.to.calls.map((call, index): ToolResultBlockParam => {
    const result = shownResult(message, index, settings);
    const id = wireId(call, message.to, origin);
    const [toolset, member] = [textOf(uses?.[index]?.toolset_name), textOf(uses?.[index]?.name)];
    const head = { type: "tool_result", tool_use_id: id, ...(toolset && { toolset_name: toolset }) } as const;
    const isBrowsing = toolset === "browser" && !result.isError;
    const state = isBrowsing ? stateBlock(message.results[index]?.output, member, id) : undefined;
    if (isBrowsing && TAB_MEMBERS.includes(member)) {
      if (!state)
        return {
          ...head,
          content: `It ran, but did not report the tabs.\n${result.text.toWellFormed()}`,
          is_error: true,
        };
      // The text may tell of a dialog or a lost page, and has no place in such a result.
      following.push(...textBlocks(`The output of ${member} (call ${id}). It is not from the user:\n${result.text}`));
      return { ...head, content: [state] };
    }
    const more = [...mediaBlocks(result), ...(state ? [state] : [])];
    return {
      ...head,
      content: more.length > 0 ? [...textBlocks(result.text), ...more] : sendable(result.text, BLANK.result),
      ...(result.isError && { is_error: true }),
    };
  });
  return JSON.stringify({ role: "user", content: [...answers, ...following] });
}

function textBlocks(text: string): TextBlockParam[] {
  return text.trim() === "" ? [] : [{ type: "text", text: text.toWellFormed() }];
}

function mediaBlocks({ images, files }: Shown): (ImageBlockParam | DocumentBlockParam)[] {
  return [
    ...images.map(({ mediaType, data }): ImageBlockParam => ({
      type: "image",
      source: { type: "base64", media_type: mediaType, data },
    })),
    ...files.map(({ mediaType, data, name }): DocumentBlockParam => ({
      type: "document",
      source: { type: "base64", media_type: mediaType, data },
      ...(name.trim() !== "" && { title: name.slice(0, 200).toWellFormed() }),
    })),
  ];
}

/** When the user speaks next, a call to the provider's own tool that has no result never gets one, and would be refused. */
export function encodeReply(message: AssistantMessage, origin: string, isInterrupted: boolean): string {
  const neutral = [
    { type: "text", text: message.text.toWellFormed() },
    ...message.calls.map(() => ({ type: "tool_use" })),
  ];
  const all: JsonObject[] = nativeBlocks(message, origin) ?? neutral;
  const answered = new Set(all.map((block) => block.tool_use_id));
  const blocks = all
    .filter(({ type, text }) => type !== "text" || textOf(text).trim() !== "")
    .filter((block) => !isInterrupted || !isProviderCall(block) || answered.has(block.id));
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
export function nativeBlocks({ native }: AssistantMessage | UserMessage, origin: string): JsonObject[] | undefined {
  return native?.origin === origin ? objectsOf(native.data) : undefined;
}

function wireId({ id, providerId = "" }: ModelCall, { native }: AssistantMessage, origin: string): string {
  return native?.origin === origin && /^[\w-]+$/.test(providerId) ? providerId : id;
}

function isThinking({ type }: JsonObject): boolean {
  return type === "thinking" || type === "redacted_thinking";
}

export function hasSignature(block: JsonObject): boolean {
  return block.type === "redacted_thinking" || textOf(block.signature) !== "";
}

export function isProviderCall({ type }: JsonObject): boolean {
  return type === "server_tool_use" || type === "mcp_tool_use";
}
