import type { IncomingHttpHeaders } from "node:http";
import type { Json, JsonObject } from "../../core/json.ts";
import type { TokenUsage } from "../../core/model.ts";
import type { Api } from "../../models/built-in.ts";
import type { ProviderConfig } from "../../models/providers.ts";
import type { Script, ScriptedCall, ScriptedTurn, ScriptView } from "../script.ts";

/** An object is sent as one event. Text is sent as it is, so it must bring its own `data:` and line ends. */
export type RawEvent = JsonObject | string;

export type Fault =
  /** An answer that is not a stream. `body` replaces the usual error object. */
  | { status: number; message?: string; body?: Json; headers?: Record<string, string>; retryAfterSeconds?: number }
  /** The first `after` events of the reply, and then a lost connection, a clean end, or silence. */
  | { cut: "reset" | "end" | "stall"; after: number }
  /** A stream of just these. */
  | { events: RawEvent[] };

export interface FakeTurn extends ScriptedTurn {
  /**
   * `fields` are added to the call, in Chat Completions, and must come back on it. With `toolset`, in Anthropic Messages,
   * `tool` is a member of it. In Responses, the input of a call to `computer` is the fields of a `computer_call`.
   */
  calls?: (ScriptedCall & { fields?: JsonObject; toolset?: "computer" | "browser" })[];
  /** Added to the message, in Chat Completions, and must come back on it. */
  fields?: JsonObject;
  /** Adds a redacted thinking block, in Anthropic Messages. */
  redactedReasoning?: boolean;
  /** Calls that the provider makes by itself, to one of its own tools that the request declares. */
  providerCalls?: { tool: string; input?: JsonObject }[];
  /** The stream to send, in place of one made from the other fields. */
  events?: RawEvent[];
  /** Each spoils one request for this step, in order. The request after them gets the reply. */
  faults?: Fault[];
}

export type FakeScript = Script<string | FakeTurn>;

export interface FakeOptions {
  /** If set, any other key gets status 401. */
  apiKey?: string;
  /** Whether a tool's schema may hold `$ref`. True by default. */
  acceptsRefs?: boolean;
  /** In tokens of four bytes, and 1,500 for an image. A longer request gets the provider's overflow error, and usage follows a request's size. */
  contextWindow?: number;
  /** A request with more images is refused. By default it is the provider's own limit. */
  maxImages?: number;
  /** `false` keeps only the latest request, and the signatures of the last thousand replies: for long runs. */
  keepsRequests?: boolean;
  /** Passed on in `provider`, for prices and limits. */
  models?: ProviderConfig["models"];
}

export interface FakeRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** The body exactly as it came. */
  text: string;
  body: JsonObject;
}

export interface FakeProvider extends AsyncDisposable {
  /** The `baseUrl`. */
  url: string;
  /** An entry for `providers`. Any model name will do. */
  provider: ProviderConfig;
  /** Every request, the refused ones included. */
  requests: FakeRequest[];
  /** Why each refused request was refused. A test will usually expect none. */
  refusals: string[];
  close(): Promise<void>;
}

/** A scripted turn with nothing left out. */
export interface FullTurn extends FakeTurn {
  text: string;
  calls: { id: string; tool: string; arguments: string; fields?: JsonObject; toolset?: "computer" | "browser" }[];
  usage: TokenUsage;
}

/** What differs between the fakes. */
export interface Dialect {
  api: Api;
  basePath: string;
  /** For one request. */
  limits: { images: number; bytes: number };
  /** Without the query. */
  path: string | RegExp;
  /** The history as messages, in which all of one reply is one message with the role `assistant`. `body.messages` by default. */
  messages?(body: JsonObject): JsonObject[];
  /** Throws at what the real API would refuse. */
  check(request: FakeRequest, options: FakeOptions): void;
  view(messages: JsonObject[]): Omit<ScriptView, "step">;
  /** The part of a request, beside its messages, that opaque fields are tied to. */
  binding(body: JsonObject): unknown;
  /** Opaque fields hold only under the very conversation in which they were issued. Otherwise they must just be intact. */
  isBound?: true;
  /** What the provider needs back unchanged in an assistant message. Empty if there is nothing. */
  opaque(message: JsonObject): unknown[];
  /** The stream for a turn, and the assistant message that it amounts to. */
  answer(turn: FullTurn, body: JsonObject): { events: RawEvent[]; message: JsonObject };
  /** Answers a request for a compaction, without the script: with a stream, or one object. `undefined` for other requests. */
  compact?(request: FakeRequest, usage: TokenUsage): RawEvent[] | JsonObject | undefined;
  /** The body of the answer, with status 400, to a request that does not fit the window. */
  overflow(tokens: number, contextWindow: number): JsonObject;
  frame(event: JsonObject): string;
  errorBody(status: number, message: string): JsonObject;
}
