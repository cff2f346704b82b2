import type { Part } from "@google/genai";
import type { JsonObject } from "../../core/json.ts";
import type { AssistantMessage, Message, ResultsMessage, ToolsMessage, UserMessage } from "../../core/model.ts";
import { type Shown, shown, shownResult } from "../attachments.ts";
import { BLANK, sendable } from "../body.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { originOf, type Settings } from "../protocol.ts";
import { wireName } from "./names.ts";
import { isBeforeGemini3 } from "./traits.ts";

/** What Google documents in place of a signature, for a call that this model did not make. */
const NO_SIGNATURE = "skip_thought_signature_validator";

/** One or two items of `contents`, as JSON. */
export function encodeMessage(message: Exclude<Message, ToolsMessage>, settings: Settings): string {
  if (message.role === "assistant") return encodeReply(message, settings);
  const contents = message.role === "user" ? [userParts(message, settings)] : resultParts(message, settings);
  return contents.map((parts) => JSON.stringify({ role: "user", parts })).join(",");
}

function userParts(message: UserMessage, settings: Settings): Part[] {
  const { text, media } = splitMedia(shown(message, settings));
  return media.length > 0 && text.trim() === "" ? media : [...media, { text: sendable(text, BLANK.user) }];
}

/** The responses to a turn's calls make one content, with nothing else in it. Older models get the media in the next. */
function resultParts(message: ResultsMessage, settings: Settings): object[][] {
  const ids = nativeParts(message.to, settings)?.flatMap(({ functionCall }) =>
    functionCall ? [textOf(objectOf(functionCall).id)] : [],
  );
  const nestsMedia = !isBeforeGemini3(settings.model);
  const following: Part[] = [];
  const responses = message.to.calls.map((call, index) => {
    const result = shownResult(message, index, settings);
    const { text, media } = splitMedia(result);
    const name = wireName(call.name);
    if (!nestsMedia && media.length > 0)
      following.push({ text: `[From result ${index + 1}, of \`${name}\`:]` }, ...media);
    const response = { [result.isError ? "error" : "output"]: sendable(text, BLANK.result) };
    const parts = nestsMedia && media.length > 0 ? media : undefined;
    return { functionResponse: { id: ids?.[index] || undefined, name, response, parts } };
  });
  return following.length > 0 ? [responses, following] : [responses];
}

function splitMedia({ text, images, files }: Shown): { text: string; media: Pick<Part, "inlineData">[] } {
  const taken = images.filter(({ mediaType }) => mediaType !== "image/gif");
  const note = taken.length < images.length ? `${text && "\n"}[A GIF is left out: this model takes none.]` : "";
  const media = [...taken, ...files].map(({ mediaType, data }) => ({ inlineData: { mimeType: mediaType, data } }));
  return { text: text + note, media };
}

function encodeReply(message: AssistantMessage, settings: Settings): string {
  const neutral = [{ text: message.text.toWellFormed() }, ...message.calls.map(() => ({ functionCall: {} }))];
  const all: JsonObject[] = nativeParts(message, settings) ?? neutral;
  const isBlank = ({ text }: JsonObject) => typeof text === "string" && text.trim() === "";
  const parts = all.filter((part) => part.thoughtSignature || !isBlank(part));
  if (parts.every((part) => part.thought || isBlank(part))) parts.push({ text: BLANK.assistant });

  let index = 0;
  const encoded = parts.map(({ functionCall, ...others }) => {
    const call = functionCall ? message.calls[index++] : undefined;
    if (!call) return JSON.stringify(others);
    // Of the calls of one turn, only the first is signed.
    if (index === 1 && !isBeforeGemini3(settings.model)) others.thoughtSignature ??= NO_SIGNATURE;
    const head = JSON.stringify({ ...others, functionCall: { ...objectOf(functionCall), name: wireName(call.name) } });
    return `${head.slice(0, -2)},"args":${call.arguments}}}`;
  });
  return `{"role":"model","parts":[${encoded.join(",")}]}`;
}

/** The reply's parts in order. A call's name and arguments come from the neutral form. */
function nativeParts({ native }: AssistantMessage, settings: Settings): JsonObject[] | undefined {
  return native?.origin === originOf(settings) ? objectsOf(native.data) : undefined;
}
