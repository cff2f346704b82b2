import type { Part } from "@google/genai";
import type { JsonObject } from "../../core/json.ts";
import type {
  AssistantMessage,
  CallResult,
  Document,
  Image,
  Message,
  ResultsMessage,
  ToolsMessage,
  UserMessage,
} from "../../core/model.ts";
import { type Shown, shown, shownResult } from "../attachments.ts";
import { BLANK, sendable } from "../body.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { BLANK_IMAGE, NO_SCREENSHOT } from "../gui/blank.ts";
import { originOf, type Settings } from "../protocol.ts";
import { isAction } from "./computer.ts";
import { wireName } from "./names.ts";
import { needsConfirmation, withoutConfirmation } from "./safety.ts";
import { isBeforeGemini3 } from "./traits.ts";

/** What Google documents in place of a signature, for a call that this model did not make. */
const NO_SIGNATURE = "skip_thought_signature_validator";

/** Items of `contents`, as JSON. Results bring the reply that they answer. */
export function encodeMessage(message: Exclude<Message, ToolsMessage>, settings: Settings): string {
  if (message.role === "assistant") return encodeReply(message, settings);
  if (message.role === "user") return fromUser(userParts(message, settings));
  return [encodeReply(message.to, settings, message.results), ...resultParts(message, settings).map(fromUser)].join(
    ",",
  );
}

function fromUser(parts: object[]): string {
  return JSON.stringify({ role: "user", parts });
}

function userParts(message: UserMessage, settings: Settings): Part[] {
  const { text, media } = splitMedia(shown(message, settings));
  return media.length > 0 && text.trim() === "" ? media : [...media, { text: sendable(text, BLANK.user) }];
}

/** The responses to a turn's calls make one content, with nothing else in it. Older models get the media in the next. */
function resultParts(message: ResultsMessage, settings: Settings): object[][] {
  const written = objectsOf(nativeParts(message.to, settings)?.map(({ functionCall = null }) => functionCall));
  const nestsMedia = !isBeforeGemini3(settings.model);
  const following: Part[] = [];
  const responses = message.to.calls.map((call, index) => {
    const result = shownResult(message, index, settings);
    const { text, media } = splitMedia(result);
    const own = written[index] ?? {};
    const [id, name] = [textOf(own.id) || undefined, textOf(own.name) || wireName(call.name)];
    const { output, isConfirmed } = message.results[index] ?? {};
    const field = result.isError ? "error" : "output";
    const acknowledgement = isConfirmed && needsConfirmation(textOf(own.args)) && { safety_acknowledgement: "true" };
    if (isAction(own)) {
      // Gemini refuses the answer to an action unless it has a URL and a picture.
      const url = textOf(objectOf(output).url) || "unknown";
      const said = media.length > 0 ? sendable(text, BLANK.result) : `${text.toWellFormed()}\n[${NO_SCREENSHOT}]`;
      const parts = media.length > 0 ? media : [inline(BLANK_IMAGE)];
      return { functionResponse: { id, name, response: { [field]: said, url, ...acknowledgement }, parts } };
    }
    if (!nestsMedia && media.length > 0)
      following.push({ text: `[From result ${index + 1}, of \`${name}\`:]` }, ...media);
    const response = { [field]: sendable(text, BLANK.result), ...acknowledgement };
    const parts = nestsMedia && media.length > 0 ? media : undefined;
    return { functionResponse: { id, name, response, parts } };
  });
  return following.length > 0 ? [responses, following] : [responses];
}

function splitMedia({ text, images, files }: Shown): { text: string; media: Pick<Part, "inlineData">[] } {
  const taken = images.filter(({ mediaType }) => mediaType !== "image/gif");
  const note = taken.length < images.length ? `${text && "\n"}[A GIF is left out: this model takes none.]` : "";
  const media = [...taken, ...files].map(inline);
  return { text: text + note, media };
}

function inline({ mediaType, data }: Image | Document): Pick<Part, "inlineData"> {
  return { inlineData: { mimeType: mediaType, data } };
}

function encodeReply(message: AssistantMessage, settings: Settings, results: CallResult[] = []): string {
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
    const { name = wireName(call.name), args, ...rest } = objectOf(functionCall);
    const head = JSON.stringify({ ...others, functionCall: { ...rest, name } });
    const own = results[index - 1]?.isConfirmed ? textOf(args) : withoutConfirmation(textOf(args));
    return `${head.slice(0, -2)},"args":${own || call.arguments}}}`;
  });
  return `{"role":"model","parts":[${encoded.join(",")}]}`;
}

/** The reply's parts in order. A call's name and arguments come from the neutral form, unless it was translated. */
function nativeParts({ native }: AssistantMessage, settings: Settings): JsonObject[] | undefined {
  return native?.origin === originOf(settings) ? objectsOf(native.data) : undefined;
}
