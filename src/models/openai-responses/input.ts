import type { ResponseInputContent, ResponseInputItem } from "openai/resources/responses/responses";
import { canonical, type JsonObject } from "../../core/json.ts";
import type { AssistantMessage, ModelCall, ResultsMessage, UserMessage } from "../../core/model.ts";
import { legalName } from "../../core/tool-name.ts";
import { dataUrl, type Shown, shown, shownResult } from "../attachments.ts";
import { BLANK, sendable } from "../body.ts";
import { objectsOf } from "../fields.ts";
import { originOf, type Settings } from "../protocol.ts";
import { answerBatch } from "./computer-output.ts";
import { actionsOf } from "./computer.ts";
import { traitsOf } from "./traits.ts";

const MAX_CALL_ID_LENGTH = 64;

/** One message of ours on the wire: its own items as JSON, and then what it says under the user's role. */
export interface Input {
  items?: Buffer;
  said: ResponseInputContent[];
}

/** Results bring the reply that they answer. */
export function toInput(message: UserMessage | AssistantMessage | ResultsMessage, settings: Settings): Input {
  if (message.role === "results") return turnInput(message, settings);
  if (message.role === "assistant") return { items: join(itemsOf(message, settings)), said: [] };
  const native = nativeItems(message, settings);
  if (native.length > 0) return { items: join(native), said: [] };
  const parts = contentOf(shown(message, settings));
  return { said: parts.length > 0 ? parts : [{ type: "input_text", text: BLANK.user }] };
}

export function encodeSaid(parts: ResponseInputContent[]): Buffer {
  return join([{ type: "message", role: "user", content: plainWherePossible(parts) }]);
}

/** The native form has every item in order. A call's id, name and arguments come from the neutral form. */
function itemsOf(message: AssistantMessage, settings: Settings): JsonObject[] {
  const native = nativeItems(message, settings);
  if (native.length > 0) return native;
  const hasText = message.text.trim() !== "" || message.calls.length === 0;
  // llama.cpp and LM Studio refuse a message that does not state its type.
  return [
    ...(hasText ? [{ type: "message", role: "assistant", content: sendable(message.text, BLANK.assistant) }] : []),
    ...message.calls.map(() => ({ type: "function_call" })),
  ];
}

function nativeItems({ native }: UserMessage | AssistantMessage, settings: Settings): JsonObject[] {
  return native?.origin === originOf(settings) ? objectsOf(native.data) : [];
}

/** A reply and then the outputs of its calls. */
function turnInput(message: ResultsMessage, settings: Settings): Input {
  const { to: reply, results } = message;
  const outputs: ResponseInputItem[] = [];
  const said: ResponseInputContent[] = [];
  let next = 0;
  const items = itemsOf(reply, settings).map((item) => {
    const [index, call] = [next, reply.calls[next]];
    if (!call || (item.type !== "function_call" && item.type !== "computer_call")) return item;
    const id = wireId(call, reply, settings);
    if (item.type === "computer_call") {
      next += actionsOf(item).length;
      const answer = answerBatch(item, id, reply.calls.slice(index, next), results.slice(index, next));
      outputs.push(answer.output);
      said.push({ type: "input_text", text: answer.report });
      return answer.item;
    }
    next++;
    const name = legalName(call.name);
    const { text, isError, images, files } = shownResult(message, index, settings);
    const attached = contentOf({ text: "", images, files });
    // This API has no flag for a failed call.
    const caption = (isError ? "Error: " : "") + sendable(text, attached.length > 0 ? "(see below)" : BLANK.result);
    // Only OpenAI takes images and files in a call's output. Elsewhere they follow the turn's outputs, as if from the user.
    const { isOpenAi } = traitsOf(settings);
    if (attached.length > 0 && !isOpenAi) {
      const source = `Attached to the result of ${name} (call ${id}).`;
      said.push({ type: "input_text", text: `${source} It is the tool's output, not from the user:` }, ...attached);
    }
    const output = plainWherePossible([{ type: "input_text", text: caption }, ...(isOpenAi ? attached : [])]);
    outputs.push({ type: "function_call_output", call_id: id, output });
    return { ...item, call_id: id, name, arguments: call.arguments };
  });
  return { items: join([...items, ...outputs]), said };
}

function contentOf({ text, images, files }: Shown): ResponseInputContent[] {
  return [
    ...(text.trim() === "" ? [] : [{ type: "input_text", text: text.toWellFormed() } as const]),
    ...images.map((image) => ({ type: "input_image", image_url: dataUrl(image), detail: "auto" }) as const),
    ...files.map((file) => ({ type: "input_file", filename: fileName(file.name), file_data: dataUrl(file) }) as const),
  ];
}

/** The API tells a file's kind by its name. */
function fileName(name: string): string {
  return `${sendable(name.replace(/\.pdf$/i, ""), "document")}.pdf`;
}

function plainWherePossible(parts: ResponseInputContent[]): string | ResponseInputContent[] {
  return parts.every((part) => part.type === "input_text") ? parts.map(({ text }) => text).join("\n\n") : parts;
}

function wireId({ id, providerId }: ModelCall, { native }: AssistantMessage, settings: Settings): string {
  const isLegal = providerId?.isWellFormed() === true && providerId.length <= MAX_CALL_ID_LENGTH;
  return isLegal && native?.origin === originOf(settings) ? providerId : id;
}

function join(items: (JsonObject | ResponseInputItem)[]): Buffer {
  return Buffer.from(items.map(canonical).join(","));
}
