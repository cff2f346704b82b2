import { ToolError } from "../../core/errors.ts";
import type { Secrets } from "../../core/secrets.ts";
import { plural } from "../../core/text.ts";
import { fixedCredentials } from "../openapi/auth.ts";
import { type ApiRequest, readBytes, send } from "../openapi/http.ts";
import { AccessTokens } from "../openapi/oauth.ts";
import type { OpenApiAuth } from "../openapi/options.ts";
import { connectionError, readText, statusError } from "../openapi/response.ts";

const MAX_ERROR_BYTES = 64_000;

interface Bounds {
  /** The only one that is contacted. */
  origin: string;
  maxBytes: number;
  /** Gains each access token. */
  secrets: Secrets;
}

/** A `fetch` for the SDK that adds the credentials and bounds the body. Any status but 2xx is a `ToolError`. */
export function fetcher(auth: OpenApiAuth[], { origin, maxBytes, secrets }: Bounds): typeof fetch {
  const fixed = fixedCredentials({ spec: origin, auth });
  const client = auth.find((each) => each.type === "oauth2");
  const tokens = client && new AccessTokens(client, secrets);

  async function attempt(request: ApiRequest, signal: AbortSignal): Promise<Response> {
    const token = await tokens?.get();
    const header = [...fixed.header];
    if (token) header.push(["authorization", `Bearer ${token}`]);
    const response = await send(request, { ...fixed, header }, signal).catch((error: unknown) => {
      throw signal.aborted ? error : connectionError(origin, error);
    });
    if (token && response.status === 401) tokens?.discard(token);
    return response;
  }

  return async (input, { method = "GET", headers, body, signal } = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    if (url.origin !== origin) throw new ToolError(`Not sent: ${url.origin} is not its origin.`, { kind: "contract" });
    const request = {
      method,
      url,
      headers: new Headers(headers),
      ...(typeof body === "string" && { body: Buffer.from(body) }),
    };
    const stop = signal ?? new AbortController().signal;
    let response = await attempt(request, stop);
    // A token can be revoked before it expires. A 401 is a refusal, so one more try is safe.
    if (response.status === 401 && tokens) {
      await response.body?.cancel().catch(() => {});
      response = await attempt(request, stop);
    }
    if (response.ok) return new Response(response.body?.pipeThrough(limit(maxBytes)) ?? null, response);
    const { bytes } = await readBytes(response, MAX_ERROR_BYTES).catch(() => ({ bytes: Buffer.alloc(0) }));
    throw statusError(response, readText(bytes, "", secrets).text, secrets);
  };
}

function limit(maxBytes: number): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      if ((bytes += chunk.length) <= maxBytes) return controller.enqueue(chunk);
      const message = `The response is over the limit of ${plural(maxBytes, "byte")}.`;
      return controller.error(new ToolError(message, { kind: "contract", uncertain: true }));
    },
  });
}
