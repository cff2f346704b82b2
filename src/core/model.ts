import type { GuiShape, Size } from "./gui.ts";
import type { Json, JsonObject } from "./json.ts";

/**
 * - `shell`: `{ command, restart? }`
 * - `read-file`: `{ path, offset?, limit? }`, in lines from 1; a folder is listed
 * - `write-file`: `{ path, content }`
 * - `edit-file`: `{ path, oldText, newText }`, or `{ path, afterLine, newText }` to insert
 * - `browser-click`, `desktop-type` and so on: the actions in gui.ts
 */
export type StandardShape = "shell" | "read-file" | "write-file" | "edit-file" | GuiShape;

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

export interface Image {
  mediaType: (typeof IMAGE_TYPES)[number];
  /** Base64. */
  data: string;
}

export interface Document {
  mediaType: "application/pdf";
  name: string;
  /** Base64. */
  data: string;
}

export interface Attachments {
  images?: readonly Image[];
  files?: readonly Document[];
}

export const EFFORTS = ["none", "low", "medium", "high", "max"] as const;
/** How hard a model should think. An adapter gives the nearest that its provider has. */
export type Effort = (typeof EFFORTS)[number];

/** A tool as a model is shown it. */
export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: JsonObject;
  shape?: StandardShape;
  /** The size of the screenshots that its coordinates refer to. */
  screen?: Size;
  /** The model found it by searching, so it belongs at that point of the history and not at the head of the request. */
  found?: true;
}

/** The buckets do not overlap: `inputTokens` leaves out what was read from or written to the cache. */
export interface TokenUsage {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
}

export interface ModelCall {
  /** Our id: unique, and legal for every provider. */
  id: string;
  /** The provider's id, kept only if it is not empty and no earlier call in the run had it. */
  providerId?: string;
  /** As the model wrote it, so it may be a name that no provider accepts. */
  name: string;
  /** Always the text of a JSON object: `{}` where the model's own text was unusable. */
  arguments: string;
}

/** A reply as its provider gave it, with signatures and other opaque fields. Only `origin` may be sent `data`. */
export interface NativeReply {
  origin: string;
  data: Json;
  /** It is signed for all that came before it, so the reply cannot outlive a compaction. */
  isBound?: boolean;
  /** How many pictures its origin demands with the results. A blank one is sent where there is no screenshot. */
  pictures?: number;
}

export interface UserMessage extends Attachments {
  role: "user";
  text: string;
  /** A provider's own compaction of what came before. Its origin is sent that in place of the text. */
  native?: NativeReply;
}

export interface AssistantMessage {
  role: "assistant";
  text: string;
  calls: ModelCall[];
  native?: NativeReply;
}

export interface CallResult extends Attachments {
  text: string;
  isError: boolean;
  /** The structured output. Only a call whose tool inspects its target has it here, as a browser's does. */
  output?: Json;
  /** A person approved this very call, and was shown the guard that its tool raised, such as a `caution`. */
  isConfirmed?: true;
}

/** Follows every assistant message that has calls: one result for each, in the same order. */
export interface ResultsMessage {
  role: "results";
  to: AssistantMessage;
  results: CallResult[];
}

/** Marks where the tools changed, for a provider that needs the change appended. Others skip it. */
export interface ToolsMessage {
  role: "tools";
  before: readonly ToolDefinition[];
  after: readonly ToolDefinition[];
}

export type Message = UserMessage | AssistantMessage | ResultsMessage | ToolsMessage;

/** Messages and tool lists never change once sent, so an adapter can cache their encoding by identity. */
export interface ModelRequest {
  instructions: string;
  messages: readonly Message[];
  /** The tools on offer now. */
  tools: readonly ToolDefinition[];
  /** Set when a budget caps this reply. Never above the model's own `maxOutputTokens`. */
  maxOutputTokens?: number;
  effort?: Effort;
  /** What a final answer must fit. The instructions say so too, and the runtime checks it. */
  outputSchema?: JsonObject;
  /** Asks a model that `compacts` for its compaction of the messages, as the reply's `native`, and for no answer. */
  compact?: boolean;
}

/** A call that the provider made by itself, such as a web search. It did not pass the gate. */
export type ProviderCall = { tool: string; input: Json; usd: number };

export interface ModelReply {
  text: string;
  /** `arguments` is the model's text, untouched. The gate parses it. A call with a `problem` runs nothing, and gets that as its result. */
  calls: { providerId?: string; name: string; arguments: string; problem?: string }[];
  /** Whether there are calls is told by `calls`. Nothing runs from a reply that ended in `length` or `refusal`. After `pause` the provider goes on when sent the same history. */
  finish: "stop" | "length" | "refusal" | "pause";
  providerCalls?: ProviderCall[];
  /** What the provider said that it ignored or changed. */
  warnings?: string[];
  /** Absent if the provider reported none. */
  usage?: TokenUsage;
  /** The cost, where the provider states it. */
  usd?: number;
  native?: NativeReply;
}

export type ModelChunk = { type: "text" | "reasoning"; text: string } | { type: "reply"; reply: ModelReply };

export interface Model {
  /** `provider/model`. */
  readonly id: string;
  /** Journaled, so that a request can be rebuilt byte for byte later. Holds no credential. */
  readonly settings?: JsonObject;
  readonly contextWindow?: number;
  readonly maxOutputTokens?: number;
  /** The most images that one request may hold. */
  readonly maxImages?: number;
  /** It can be given a found tool in the middle of a conversation, and keep its prompt cache. */
  readonly addsTools?: boolean;
  /** Its provider can compact a history. */
  readonly compacts?: boolean;
  /** The most that the provider's own tools can add to the cost of one request. */
  readonly maxProviderUsd?: number;
  /** Dollars for this usage. Absent, or `undefined`, when the price is unknown. */
  price?(usage: TokenUsage): number | undefined;
  /** A tool's schema in a form that the provider accepts. Throws if there is none; the tool is then left out. */
  adaptSchema?(schema: JsonObject): JsonObject;
  /** Makes one attempt, with no retry. Ends with a `reply` chunk, or throws; a stream that breaks off must throw. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelChunk>;
}

export interface ModelErrorOptions extends ErrorOptions {
  /** Whether the same request may succeed later. */
  transient?: boolean;
  retryAfterMs?: number;
  /** Set when the provider cannot have charged: it answered with an error status, or was never reached. */
  unbilled?: boolean;
  /** The request does not fit the context window. */
  isOverflow?: boolean;
  /** The account can pay for no more, though another provider's might. */
  isOutOfQuota?: boolean;
}

export class ModelError extends Error {
  override readonly name: string = "ModelError";
  readonly transient: boolean;
  readonly retryAfterMs: number | undefined;
  readonly unbilled: boolean;
  readonly isOverflow: boolean;
  readonly isOutOfQuota: boolean;

  constructor(message: string, options: ModelErrorOptions = {}) {
    super(message, options);
    this.transient = options.transient ?? false;
    this.retryAfterMs = options.retryAfterMs;
    this.unbilled = options.unbilled ?? false;
    this.isOverflow = options.isOverflow ?? false;
    this.isOutOfQuota = options.isOutOfQuota ?? false;
  }
}

export const NO_TOKENS: Readonly<TokenUsage> = {
  inputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
};

export function totalTokens(usage: TokenUsage): number {
  return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens + usage.outputTokens;
}
