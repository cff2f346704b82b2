import { ToolError } from "../../core/errors.ts";
import type { Secrets } from "../../core/secrets.ts";
import { plural } from "../../core/text.ts";
import { fixedCredentials } from "../openapi/auth.ts";
import { sendAuthorized } from "../openapi/authorized.ts";
import { AccessTokens } from "../openapi/oauth.ts";
import type { OpenApiAuth } from "../openapi/options.ts";
import { readFailure } from "../openapi/response.ts";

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

  return async (input, { method = "GET", headers, body, signal } = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    if (url.origin !== origin) throw new ToolError(`Not sent: ${url.origin} is not its origin.`, { kind: "contract" });
    const request = {
      method,
      url,
      headers: new Headers(headers),
      ...(typeof body === "string" && { body: Buffer.from(body) }),
    };
    const response = await sendAuthorized(request, { fixed, tokens }, signal ?? new AbortController().signal);
    if (response.ok) return new Response(response.body?.pipeThrough(limit(maxBytes)) ?? null, response);
    throw await readFailure(response, secrets);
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
