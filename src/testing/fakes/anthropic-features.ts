import type { JsonObject } from "../../core/json.ts";
import { countOf, objectOf, objectsOf, textOf } from "../../models/fields.ts";
import { blocksOf, isThinking, openProviderCalls, signatureOf } from "./anthropic-blocks.ts";
import { checkStrictSchema, demand } from "./rules.ts";

const UNENFORCEABLE = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "maxItems",
];
/** The models that take a thinking budget, and neither adaptive thinking nor the level `max`. */
const BUDGETED = /claude-(3|[a-z]+-4(-[015])?(-\d{8})?$)/;

export function checkStrictness({ tools, output_config: output }: JsonObject): void {
  const strict = objectsOf(tools).filter((tool) => tool.strict);
  const { format } = objectOf(output);
  const schemas = [...strict.map((tool) => tool.input_schema), ...(format ? [objectOf(format).schema] : [])];
  const counts = schemas.map((schema) => checkStrictSchema("A schema", objectOf(schema), UNENFORCEABLE, true));
  demand(strict.length <= 20, "There are more than 20 strict tools.");
  demand(
    counts.reduce((sum, { optionals }) => sum + optionals, 0) <= 24,
    "Strict schemas have more than 24 optional parameters.",
  );
  demand(counts.reduce((sum, { unions }) => sum + unions, 0) <= 16, "Strict schemas have more than 16 unions.");
  const cites = objectsOf(tools).some(({ type }) => textOf(type).startsWith("web_search"));
  demand(!format || !cites, "A format cannot be combined with citations.");
}

export function checkReasoning(body: JsonObject, messages: JsonObject[]): void {
  const { type, budget_tokens: budget } = objectOf(body.thinking);
  const { effort } = objectOf(body.output_config);
  demand(countOf(budget) < countOf(body.max_tokens), "`max_tokens` must be greater than `thinking.budget_tokens`.");
  demand(effort === undefined || /^(low|medium|high|xhigh|max)$/.test(textOf(effort)), "The effort is unknown.");
  demand(
    !BUDGETED.test(textOf(body.model)) || (type !== "adaptive" && effort !== "max"),
    "This model takes only a thinking budget.",
  );
  if (type !== "enabled") return;
  const ends = (message: JsonObject, index: number) =>
    message.role === "assistant" &&
    messages[index + 1]?.role === "user" &&
    !blocksOf(message).some((block) => block.type === "tool_use");
  const opener = messages.slice(messages.findLastIndex(ends) + 1).find(({ role }) => role === "assistant");
  demand(
    !opener || blocksOf(opener).some(isThinking),
    "With a thinking budget, the turn under way must begin with thinking.",
  );
}

export function checkContextManagement(body: JsonObject, messages: JsonObject[], betas: string[]): void {
  const needs = (beta: string) => demand(betas.includes(beta), `This request needs the beta \`${beta}\`.`);
  if (body.context_management) needs("context-management-2025-06-27");
  if (body.compaction) {
    needs("compact-2026-09-04");
    const shapesReply = body.context_management ?? body.stop_sequences ?? objectOf(body.output_config).format;
    demand(!shapesReply, "`compaction` cannot be combined with fields that shape a reply.");
  }
  for (const [index, block] of messages.flatMap(blocksOf).entries()) {
    if (block.type !== "compaction") continue;
    needs("compact-2026-09-04");
    demand(index === 0, "A compaction must be the first block of the conversation.");
    demand(block.signature === signatureOf(block), "The compaction is not as it was issued.");
  }
}

/** Only a reply that the provider paused may end the history, or leave one of the provider's own calls open. */
export function checkProviderCalls(messages: JsonObject[]): void {
  const lastAsked = messages.findLastIndex(({ role }) => role !== "assistant");
  const paused = messages.slice(lastAsked + 1).flatMap(blocksOf);
  demand(
    paused.length === 0 || paused.some(({ type }) => type === "server_tool_use"),
    "The last message must not be the assistant's.",
  );
  const [open] = openProviderCalls(messages).filter((id) => !paused.some((block) => block.id === id));
  demand(open === undefined, `No result follows the provider's call \`${open}\`.`);
}
