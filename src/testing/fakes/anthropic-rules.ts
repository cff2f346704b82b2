import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { countOf, objectOf, objectsOf, textOf } from "../../models/fields.ts";
import { blocksOf, isCompaction, isThinking } from "./anthropic-blocks.ts";
import { checkContextManagement, checkProviderCalls, checkReasoning, checkStrictness } from "./anthropic-features.ts";
import { checkMemberResults, checkToolset } from "./anthropic-toolsets.ts";
import { checkImage, checkPdf } from "./images.ts";
import { checkEnvelope, checkSchema, checkToolName, demand, isBlank, Pairing } from "./rules.ts";
import type { FakeOptions, FakeRequest } from "./types.ts";

/** Anthropic's own tools, and the name that each must have. */
const NATIVE_NAMES = new Map([
  ["bash_20250124", "bash"],
  ["code_execution_20250825", "code_execution"],
  ["web_fetch_20250910", "web_fetch"],
  ["web_search_20250305", "web_search"],
  ["web_search_20260209", "web_search"],
  ["text_editor_20250124", "str_replace_editor"],
  ["text_editor_20250429", "str_replace_based_edit_tool"],
  ["text_editor_20250728", "str_replace_based_edit_tool"],
]);

export function checkMessagesRequest({ body, headers }: FakeRequest, options: FakeOptions): void {
  checkEnvelope(body);
  demand(headers["anthropic-version"], "The header `anthropic-version` is required.");
  demand(countOf(body.max_tokens) > 0, "`max_tokens` is required.");
  checkStrictness(body);
  const tools = new Set<string>();
  for (const tool of objectsOf(body.tools)) {
    const name = checkToolset(tool) ?? checkTool(tool, options);
    demand(!tools.has(name), `Two tools are named \`${name}\`.`);
    tools.add(name);
  }

  const messages = objectsOf(body.messages);
  const betas = String(headers["anthropic-beta"]).split(/\s*,\s*/);
  const pairing = new Pairing();
  checkReasoning(body, messages);
  checkContextManagement(body, messages, betas);
  checkProviderCalls(messages);
  demand(messages[0]?.role === "user" || isCompaction(messages[0]), "The first message must be the user's.");
  for (const [index, message] of messages.entries()) {
    const where = `messages.${index}`;
    const blocks = blocksOf(message);
    demand(blocks.length > 0, `${where}: the content is empty.`);
    demand(!blocks.some(({ type, text }) => type === "text" && isBlank(text)), `${where}: a text block is empty.`);
    if (message.role === "user") checkResults(where, blocks, pairing);
    pairing.expectAllAnswered();
    if (message.role === "assistant") checkReply(where, blocks, pairing);
    else if (message.role !== "user") {
      demand(message.role === "system", `${where}: unknown role.`);
      demand(messages[index - 1]?.role === "user", `${where}: a system message must follow the user's.`);
      demand(messages[index + 1]?.role !== "user", `${where}: a system message must be last or precede a reply.`);
      for (const block of blocks) checkToolChange(block, tools, betas, options);
    }
  }
  checkMemberResults(messages);
}

function checkTool(
  { type = "custom", name, description, input_schema: schema }: JsonObject,
  options: FakeOptions,
): string {
  checkToolName(name);
  if (type !== "custom") {
    const wanted = NATIVE_NAMES.get(textOf(type));
    demand(wanted, `The tool type \`${textOf(type)}\` is unknown.`);
    demand(name === wanted, `A tool of the type \`${textOf(type)}\` must be named \`${wanted}\`.`);
    demand(description === undefined && schema === undefined, `\`${name}\` takes no description or schema.`);
    return name;
  }
  checkSchema(name, schema, options);
  for (const key of Object.keys(objectOf(objectOf(schema).properties))) {
    demand(/^[\w.-]{1,64}$/.test(key), `The schema of \`${name}\` has the illegal property name \`${key}\`.`);
  }
  return name;
}

function checkResults(where: string, blocks: JsonObject[], pairing: Pairing): void {
  for (const block of blocks) {
    if (block.type === "tool_result") {
      pairing.result(block.tool_use_id);
      demand(!block.is_error || block.content, `${where}: an error result has no content.`);
      for (const inner of objectsOf(block.content)) checkContent(where, inner);
    } else {
      pairing.expectAllAnswered();
      checkContent(where, block);
    }
  }
}

function checkContent(where: string, { type, text, source }: JsonObject): void {
  demand(type !== "text" || !isBlank(text), `${where}: a text block is empty.`);
  if (type === "image") checkImage(where, objectOf(source).media_type, objectOf(source).data);
  if (type === "document") checkPdf(where, objectOf(source).media_type, objectOf(source).data);
}

function checkReply(where: string, blocks: JsonObject[], pairing: Pairing): void {
  demand(!blocks.every(isThinking), `${where}: a reply cannot be thinking alone.`);
  for (const { id, name, input } of blocks.filter(({ type }) => type === "tool_use")) {
    pairing.call(id, /^[\w-]+$/);
    checkToolName(name);
    demand(isJsonObject(input), `${where}: the input of a call must be an object.`);
  }
}

function checkToolChange(block: JsonObject, tools: Set<string>, betas: string[], options: FakeOptions): void {
  if (block.type === "text") return;
  const { type, name, definition } = objectOf(block.tool);
  const beta = type === "tool_definition" ? "inline-tools-2026-09-15" : "mid-conversation-tool-changes-2026-07-01";
  demand(betas.includes(beta), `\`${textOf(block.type)}\` needs the beta \`${beta}\`.`);
  if (type === "tool_definition")
    tools.add(checkToolset(objectOf(definition)) ?? checkTool(objectOf(definition), options));
  else demand(tools.has(textOf(name)), `No tool named \`${textOf(name)}\` has been declared.`);
}
