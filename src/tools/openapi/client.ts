import { Secrets } from "../../core/secrets.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { ToolResult } from "../../core/tool-result.ts";
import { fixedCredentials } from "./auth.ts";
import { sendAuthorized } from "./authorized.ts";
import { type ApiRequest, type Credentials, isRead, NO_CREDENTIALS } from "./http.ts";
import { AccessTokens } from "./oauth.ts";
import { authOf, type OpenApiOptions } from "./options.ts";
import type { Place } from "./parameters.ts";
import { readResponse } from "./response.ts";
import { secretsOf } from "./secrets.ts";
import type { Spec } from "./spec.ts";

const DEFAULT_MAX_RESPONSE_BYTES = 10_000_000;

/** Sends one API's requests, with what the config adds to them. */
export class ApiClient {
  readonly #options: OpenApiOptions;
  readonly #credentials: Credentials;
  readonly #tokens: AccessTokens | undefined;
  /** The runtime knows nothing of access tokens, and could not find a secret in an error that was cut short. */
  readonly #secrets = new Secrets();

  constructor(options: OpenApiOptions, spec: Spec) {
    const client = authOf(options).find((auth) => auth.type === "oauth2");
    this.#options = options;
    this.#credentials = fixedCredentials(options, spec);
    this.#tokens = client && new AccessTokens(client, this.#secrets);
    this.#secrets.add(secretsOf(options));
  }

  /** Whether the config sets this parameter, so that a model may not. */
  isFixed(place: Place, name: string): boolean {
    const { baseUrl, idempotencyHeader = "" } = this.#options;
    const { header, query, cookie } = this.#credentials;
    const cookieHeader = new Headers(header).get("cookie") ?? "";
    const fixed = {
      path: [],
      header: [...header, [idempotencyHeader]],
      query: [...query, ...(baseUrl === undefined ? [] : new URL(baseUrl).searchParams)],
      cookie: [...cookie, ...cookieHeader.split(";").map((pair) => pair.trim().split("="))],
    };
    return fixed[place].some(([each]) => each && each.toLowerCase() === name.toLowerCase());
  }

  async call(request: ApiRequest, { signal, idempotencyKey }: ToolContext): Promise<ToolResult> {
    const { idempotencyHeader, maxResponseBytes = DEFAULT_MAX_RESPONSE_BYTES } = this.#options;
    if (idempotencyHeader && !isRead(request.method)) request.headers.set(idempotencyHeader, idempotencyKey);
    const response = await sendAuthorized(request, { fixed: this.#credentials, tokens: this.#tokens }, signal);
    return readResponse(request.method, response, maxResponseBytes, this.#secrets);
  }
}

/** A spec gets the API's credentials only if the API itself serves it. */
export function specCredentials(options: OpenApiOptions, spec: URL): Credentials {
  const isOwn = options.baseUrl !== undefined && new URL(options.baseUrl).origin === spec.origin;
  return isOwn ? fixedCredentials(options) : NO_CREDENTIALS;
}
