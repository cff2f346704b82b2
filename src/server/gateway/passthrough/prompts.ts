import {
  type GetPromptRequestParams,
  type GetPromptResult,
  type InputRequiredResult,
  isSpecType,
  type PromptMessage,
} from "@modelcontextprotocol/server";
import type { Success } from "../../../core/gate/results.ts";
import { isJsonObject } from "../../../core/json.ts";
import { shorten } from "../../../core/text.ts";
import { readNative } from "../../../tools/mcp/native.ts";
import { invalid } from "../report.ts";
import { metaOf } from "./content.ts";
import { ask, serving, successOf, type Upstream, upstreamsOf, type Visit } from "./upstreams.ts";

export function getPrompt(
  visit: Visit,
  params: GetPromptRequestParams,
): Promise<GetPromptResult | InputRequiredResult> {
  return serving(visit, async () => {
    const { upstream, name } = await findPrompt(visit, params.name);
    const relayed = await ask(visit, upstream, { name, arguments: params.arguments ?? {} });
    return "resultType" in relayed ? relayed : toResult(successOf(visit, relayed));
  });
}

/** The server of a prompt, and its own name for it. */
export async function findPrompt(visit: Visit, given: string): Promise<{ upstream: Upstream; name: string }> {
  const [upstream] = (await upstreamsOf(visit, "prompts/get"))
    .filter(({ prefix }) => given.startsWith(prefix))
    .toSorted((a, b) => b.prefix.length - a.prefix.length);
  if (upstream) return { upstream, name: given.slice(upstream.prefix.length) };
  throw invalid(`There is no prompt \`${shorten(given, 200)}\`. prompts/list gives their names.`);
}

function toResult(outcome: Success): GetPromptResult {
  const native = readNative(outcome) ?? {};
  const { description } = native;
  const messages: unknown = native.messages;
  if (Array.isArray(messages) && messages.every(isSpecType.PromptMessage)) {
    return { messages, ...(typeof description === "string" && { description }), ...metaOf(native) };
  }
  const { output, images = [] } = outcome;
  const plain = isJsonObject(output) && Array.isArray(output.messages) ? output.messages.filter(isJsonObject) : [];
  const texts = plain.map(({ role, text }): PromptMessage => ({
    role: role === "assistant" ? role : "user",
    content: { type: "text", text: typeof text === "string" ? text : "" },
  }));
  const pictures = images.map(({ data, mediaType }): PromptMessage => ({
    role: "user",
    content: { type: "image", data, mimeType: mediaType },
  }));
  return { messages: [...texts, ...pictures] };
}
