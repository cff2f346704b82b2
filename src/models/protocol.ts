import type { JsonObject } from "../core/json.ts";
import type { ModelChunk, ModelReply, ModelRequest } from "../core/model.ts";
import type { Api } from "./built-in.ts";
import type { Endpoint } from "./endpoint.ts";
import type { ProviderTool } from "./provider-tools.ts";
import type { ResponseBody } from "./response-body.ts";
import type { Transport } from "./transport.ts";

/** All that a request's body depends on, beside the request. It is journaled, so it holds no credential. */
export type Settings = {
  api: Api;
  baseUrl: string;
  model: string;
  maxOutputTokens?: number;
  /** The name that the output limit goes by in the body. */
  limitField: string;
  options: JsonObject;
  /** Present only for a model that takes no images. */
  images?: false;
  /** Present only for a model that takes PDFs. */
  files?: true;
  /** Present only where the provider is asked to enforce the schemas that it can. */
  strict?: true;
  /** Present only where the provider compacts a long history. */
  compacts?: true;
  providerTools?: ProviderTool[];
  /** Whatever else one protocol's encoder needs to know. */
  traits?: JsonObject;
  /** Present only where tools of a standard shape are offered in the provider's own form. */
  nativeTools?: true;
  /** The same, for a browser and a desktop. */
  computerUse?: true;
};

export interface EncodedRequest {
  body: Buffer;
  /** Features that this body needs switched on. */
  betas?: string[];
  /** Set for a request that goes elsewhere than the usual path. */
  path?: string;
  /** The answer is one JSON object and not a stream. The assembler takes it as its only event. */
  isUnstreamed?: boolean;
}

/** Sends one request. Unless the status promises an answer, it rejects with an error that has that `status`. */
export type Post = (request: EncodedRequest, signal: AbortSignal) => Promise<ResponseBody>;

/** Builds one reply from the events of a stream. */
export interface Assembler {
  /** Gives what a viewer should see of this event. `source` is its text. */
  take(event: JsonObject, source: string): ModelChunk[];
  /** Whether nothing follows this event, which has been taken. A server may hold the connection open after it. */
  isLast?(event: JsonObject): boolean;
  /** `undefined` until the provider has said why the reply ended. */
  reply(): ModelReply | undefined;
}

/** What differs between one model API and another. */
export interface Protocol {
  settings(
    endpoint: Endpoint,
    contextWindow?: number,
  ): Omit<Settings, "api" | "baseUrl" | "model" | "images" | "providerTools" | "computerUse">;
  /** Whether this model is known to take the provider's own tools for a screen. Absent if the API has none. */
  usesComputers?(endpoint: Endpoint): boolean;
  addsTools?(settings: Settings): boolean;
  /** Stored runs are shown through this, and providers sign its output: the same input must always give the same bytes. */
  encoder(settings: Settings): (request: ModelRequest) => EncodedRequest;
  assembler(settings: Settings, endpoint: Endpoint, request: ModelRequest): Assembler;
  /** Loads the SDK, unless the endpoint has a `client`. */
  connect(endpoint: Endpoint, transport: Transport): Promise<Post>;
}

/** Ids, signatures and other opaque fields go back only to the endpoint and model that issued them. */
export function originOf({ api, baseUrl, model }: Settings): string {
  return `${api} ${baseUrl} ${model}`;
}
