import { credentialsOf } from "../mcp/credentials.ts";
import { authOf, isUrl, type OpenApiAuth, type OpenApiOptions } from "./options.ts";

/** Everything in an API's options that must not reach a journal, a log or a model. */
export function secretsOf(options: OpenApiOptions): string[] {
  const { spec, baseUrl = "about:blank", headers } = options;
  const urls = isUrl(spec) ? [baseUrl, spec] : [baseUrl];
  const found = [...urls.flatMap((url) => credentialsOf({ url, headers })), ...authOf(options).flatMap(inAuth)];
  return [...new Set(found)].filter((secret) => secret !== "");
}

export function basicToken(username: string, password = ""): string {
  return Buffer.from(`${username}:${password}`).toString("base64");
}

/** OAuth escapes both parts first. */
export function clientToken({ clientId, clientSecret }: Extract<OpenApiAuth, { type: "oauth2" }>): string {
  return basicToken(encodeURIComponent(clientId), encodeURIComponent(clientSecret));
}

function inAuth(auth: OpenApiAuth): string[] {
  if (auth.type === "oauth2") return [auth.clientSecret, clientToken(auth)];
  // A user with no password is a token.
  if (auth.type === "basic") return [auth.password || auth.username, basicToken(auth.username, auth.password)];
  const value = (auth.type === "bearer" ? auth.token : auth.value).trim();
  // The value may start with a scheme, as in `Bot x`.
  return [value, value.replace(/^\w+\s+/, "")];
}
