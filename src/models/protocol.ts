import type { JsonObject } from "../core/json.ts";
import type { ModelChunk, ModelReply, ModelRequest } from "../core/model.ts";
import type { Api } from "./built-in.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Fetch } from "./transport.ts";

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
  /** Present only where tools of a standard shape are offered in the provider's own form. */
  nativeTools?: true;
};

export interface EncodedRequest {
  body: Buffer;
  /** Features that this body needs switched on. */
  betas?: string[];
}

/** Sends one request. Rejects with the SDK's error unless the status is 2xx. */
export type Post = (request: EncodedRequest, signal: AbortSignal) => Promise<Response>;

/** Builds one reply from the events of a stream. */
export interface Assembler {
  /** Gives what a viewer should see of this event. `source` is its text. */
  take(event: JsonObject, source: string): ModelChunk[];
  /** `undefined` until the provider has said why the reply ended. */
  reply(): ModelReply | undefined;
}

/** What differs between one model API and another. */
export interface Protocol {
  settings(endpoint: Endpoint): Pick<Settings, "maxOutputTokens" | "limitField" | "options" | "nativeTools">;
  addsTools?(settings: Settings): boolean;
  /** Stored runs are shown through this, and providers sign its output: the same input must always give the same bytes. */
  encoder(settings: Settings): (request: ModelRequest) => EncodedRequest;
  assembler(settings: Settings, endpoint: Endpoint, request: ModelRequest): Assembler;
  /** Loads the SDK. */
  connect(endpoint: Endpoint, fetch: Fetch): Promise<Post>;
}

/** Ids, signatures and other opaque fields go back only to the endpoint and model that issued them. */
export function originOf({ api, baseUrl, model }: Settings): string {
  return `${api} ${baseUrl} ${model}`;
}
