import { type AgentModel, membersOf } from "../ensemble.ts";
import type { SummaryRequest } from "../journal/events.ts";
import type { RunState } from "../journal/state.ts";
import { isJsonObject } from "../json.ts";
import type { Spend } from "../limits.ts";
import {
  type Attachments,
  type CallResult,
  type Message,
  type Model,
  type ModelRequest,
  NO_TOKENS,
  type ToolDefinition,
  type UserMessage,
} from "../model.ts";
import { blanksIn } from "./attachment-load.ts";
import type { Scope } from "./scope.ts";

/** The output limit that a budget imposes on a model whose own is not known. */
const ASSUMED_MAX_OUTPUT = 16_384;
/** A reply with less room than this would be cut off before it was of use. */
const MIN_USEFUL_OUTPUT = 256;
/** Covers what a provider adds: its chat template, and its own prompt about tools. */
const REQUEST_OVERHEAD = 600;
const MESSAGE_OVERHEAD = 16;
/** Providers scale an image down before they count it. */
const IMAGE_TOKENS = 6000;
/** A page is read as text and as an image. */
const PAGE_TOKENS = 6000;
/** Where a PDF hides its pages in compressed objects, each is taken to fill at least so many bytes. */
const MIN_PAGE_BYTES = 1500;

export interface RequestBound {
  spend: Spend;
  maxOutputTokens?: number;
  rationed?: boolean;
}

export function unknownPriceMessage(model: AgentModel): string {
  const { id } = membersOf(model).find((member) => member.price?.(NO_TOKENS) === undefined) ?? model;
  const [provider = id, ...name] = id.split("/");
  const line = `"providers": { "${provider}": { "models": { "${name.join("/")}": { "usdPerMTok": { "input": 3, "output": 15 } } } } }`;
  return `There is a limit in dollars, but the price of ${id} is unknown. Add its real prices to the config, as in: ${line}`;
}

/** The model's own output limit, or else the one that a budget imposes. */
export function longestReply({ maxOutputTokens, contextWindow = Infinity }: AgentModel): number {
  return maxOutputTokens ?? Math.min(ASSUMED_MAX_OUTPUT, Math.ceil(contextWindow / 4));
}

/** The most that the next request can cost, with its output limit rationed to fit the room where that leaves a useful reply. */
export function estimateRequest(
  scope: Scope,
  model: Model,
  added: Message[],
  room: Required<Spend>,
  summary?: SummaryRequest,
): RequestBound {
  const input =
    typeof summary === "object"
      ? REQUEST_OVERHEAD + Buffer.byteLength(summary.instructions + summary.prompt)
      : inputBound(scope.run, added);
  const wanted = longestReply(model);
  const bucket = dearestInputBucket(model);
  const cost = (outputTokens: number) => {
    const usd = model.price?.({ ...NO_TOKENS, [bucket]: input, outputTokens });
    return usd === undefined ? undefined : usd + (model.maxProviderUsd ?? 0);
  };
  const full = cost(wanted);
  if (full === undefined && room.usd < Infinity) {
    scope.raise(scope, { status: "failed", cause: "model", reason: unknownPriceMessage(model), aborts: "nothing" });
  }
  if (room.usd === Infinity && room.tokens === Infinity)
    return { spend: { steps: 1, tokens: input + wanted, usd: full } };

  const base = cost(0) ?? 0;
  const affordable = full === undefined || full <= room.usd ? wanted : (wanted * (room.usd - base)) / (full - base);
  const fitting = Math.floor(Math.min(affordable, room.tokens - input));
  const maxOutputTokens = Math.min(wanted, Math.max(MIN_USEFUL_OUTPUT, fitting || 0));
  const spend = { steps: 1, tokens: input + maxOutputTokens, usd: cost(maxOutputTokens) };
  return { spend, maxOutputTokens, rationed: maxOutputTokens < wanted };
}

/** The most that a request can cost which stands apart from any history, and has an output limit. */
export function boundOf(model: Model, { instructions, messages, maxOutputTokens = 0 }: ModelRequest): Spend {
  const input = messages.reduce(
    (sum, message) => sum + sizeOf(message),
    REQUEST_OVERHEAD + Buffer.byteLength(instructions),
  );
  const usd = model.price?.({ ...NO_TOKENS, [dearestInputBucket(model)]: input, outputTokens: maxOutputTokens });
  return { tokens: input + maxOutputTokens, usd: usd === undefined ? undefined : usd + (model.maxProviderUsd ?? 0) };
}

function dearestInputBucket(model: Model): "inputTokens" | "cacheWriteTokens" {
  const rate = (bucket: string) => model.price?.({ ...NO_TOKENS, [bucket]: 1000 }) ?? 0;
  return rate("cacheWriteTokens") > rate("inputTokens") ? "cacheWriteTokens" : "inputTokens";
}

/** No tokenizer makes more than one token of a byte. What the provider has already counted is taken at its word. */
function inputBound(run: RunState, added: Message[]): number {
  const { measured, history, tools } = run;
  let tokens = measured?.tokens ?? REQUEST_OVERHEAD + Buffer.byteLength(run.instructions?.first ?? "");
  if (measured?.tools !== tools) tokens += sizeOf(tools);
  for (const message of [...history.slice(measured?.messages ?? 0), ...added]) tokens += sizeOf(message);
  return tokens;
}

const sizes = new WeakMap<object, number>();

function sizeOf(part: Message | readonly ToolDefinition[]): number {
  let size = sizes.get(part);
  if (size === undefined) sizes.set(part, (size = measure(part)));
  return size;
}

function measure(part: Message | readonly ToolDefinition[]): number {
  if (!("role" in part) || part.role === "assistant") return Buffer.byteLength(JSON.stringify(part));
  if (part.role === "tools") return 0;
  const parts = part.role === "user" ? [part] : part.results;
  const size = parts.reduce(
    (sum, each) => sum + Buffer.byteLength(each.text) + MESSAGE_OVERHEAD + attachedTokens(each) + outputBytes(each),
    blanksIn(part) * IMAGE_TOKENS,
  );
  // A provider's own compaction may hold far more than the text that stands in for it.
  return part.role === "user" && part.native ? Math.max(size, Buffer.byteLength(JSON.stringify(part.native))) : size;
}

/** Some providers are sent a browser's state beside the text. */
function outputBytes(part: UserMessage | CallResult): number {
  const { url, tabs, changes } = "output" in part && isJsonObject(part.output) ? part.output : {};
  return tabs === undefined ? 0 : Buffer.byteLength(JSON.stringify([url, tabs, changes]));
}

function attachedTokens({ images = [], files = [] }: Attachments): number {
  const pages = files.map(({ data }) => {
    const pdf = Buffer.from(data, "base64").toString("latin1");
    return pdf.match(/\/Type\s*\/Page\b/g)?.length ?? Math.ceil(pdf.length / MIN_PAGE_BYTES);
  });
  return pages.reduce((sum, count) => sum + count * PAGE_TOKENS, images.length * IMAGE_TOKENS);
}
