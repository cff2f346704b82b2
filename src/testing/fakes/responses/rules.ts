import type { Json, JsonObject } from "../../../core/json.ts";
import { objectsOf, textOf } from "../../../models/fields.ts";
import { checkImage, checkPdf, readDataUrl } from "../images.ts";
import { checkEnvelope, checkToolName, demand, isBlank, isObjectText, Pairing } from "../rules.ts";
import type { FakeOptions, FakeRequest } from "../types.ts";
import { checkComputerUse } from "./computer.ts";
import { checkFields, checkTools } from "./fields.ts";
import { seal } from "./seal.ts";

export function isCompaction({ path }: FakeRequest): boolean {
  return /\/compact(\?|$)/.test(path);
}

export function isFromModel({ type, role }: JsonObject): boolean {
  return role === "assistant" || type === "reasoning" || textOf(type).endsWith("_call");
}

export function check(request: FakeRequest, options: FakeOptions): void {
  const { body } = request;
  const items = objectsOf(body.input);
  checkEnvelope(isCompaction(request) ? { ...body, stream: true } : body, "input");
  checkFields(body, isCompaction(request));
  const added = items.filter(({ type }) => type === "additional_tools");
  checkTools(
    [body, ...added].flatMap(({ tools }) => objectsOf(tools)),
    options,
  );

  const pairing = new Pairing();
  const ids = new Set<Json>();
  for (const [index, item] of items.entries()) {
    const where = `input.${index}`;
    demand(item.created_by === undefined, `${where}: unknown parameter \`created_by\`.`);
    demand(item.id === undefined || !ids.has(item.id), `${where}: an item with this id was given already.`);
    if (item.id !== undefined) ids.add(item.id);
    const continuesReply = isFromModel(item) && isFromModel(items[index - 1] ?? {});
    if (/^(function|computer)_call_output$/.test(textOf(item.type))) pairing.result(item.call_id);
    else if (!continuesReply) pairing.expectAllAnswered();
    if (item.type === "function_call" || item.type === "computer_call") pairing.call(item.call_id, /^.{1,64}$/s);
    if (item.type === "reasoning") {
      demand(isFromModel(items[index + 1] ?? {}), `${where}: reasoning was given without its required following item.`);
    }
    checkItem(where, item, body);
  }
  pairing.expectAllAnswered();
  checkComputerUse(body);
}

function checkItem(where: string, item: JsonObject, { model }: JsonObject): void {
  const { type = "message", id, role, encrypted_content: sealed } = item;
  if (type === "message") return checkMessage(where, item);
  if (type === "function_call_output") return checkContent(where, item.output);
  if (type === "computer_call_output") return undefined;
  if (type === "additional_tools") return demand(role === "developer", `${where}: the role must be "developer".`);
  if (type === "function_call") {
    checkToolName(item.name);
    demand(id === undefined || textOf(id).startsWith("fc"), `${where}: the id of a call must begin with "fc".`);
    return demand(isObjectText(item.arguments), `${where}: the arguments are not the text of a JSON object.`);
  }
  if (type !== "reasoning" && type !== "compaction")
    return demand(isFromModel(item), `${where}: unknown type of item.`);
  demand(type === "compaction" || Array.isArray(item.summary), `${where}: \`summary\` is required.`);
  demand(sealed, `${where}: the item was not found. Items are not stored when \`store\` is false.`);
  // What a raw stream held was not sealed here.
  const isOurs = textOf(sealed).startsWith("gAAAA") || type === "compaction";
  demand(!isOurs || sealed === seal(model, id), `${where}: the encrypted content could not be verified.`);
}

function checkMessage(where: string, { role, content, phase }: JsonObject): void {
  demand(["user", "assistant", "system", "developer"].includes(textOf(role)), `${where}: unknown role.`);
  demand(phase === undefined || role === "assistant", `${where}: only an assistant's message has a \`phase\`.`);
  if (role !== "assistant" || !Array.isArray(content)) return checkContent(where, content);
  for (const { type } of objectsOf(content)) {
    demand(type === "output_text" || type === "refusal", `${where}: an assistant says only output_text and refusal.`);
  }
}

function checkContent(where: string, content: Json | undefined): void {
  demand(objectsOf(content).length > 0 || !isBlank(content), `${where}: the content is empty.`);
  for (const part of objectsOf(content)) {
    const { mediaType, data } = readDataUrl(part.image_url ?? part.file_data);
    if (part.type === "input_image") checkImage(where, mediaType, data);
    else if (part.type === "input_file") {
      demand(textOf(part.filename).endsWith(".pdf"), `${where}: a file needs a \`filename\` that tells its kind.`);
      checkPdf(where, mediaType, data);
    } else
      demand(part.type === "input_text" && !isBlank(part.text), `${where}: a part is empty, or of an unknown type.`);
  }
}
