import { causes, messageOf } from "../core/errors.ts";
import { classify } from "../core/failure.ts";
import { isJsonObject, isRecord, type Json } from "../core/json.ts";
import { ModelError } from "../core/model.ts";
import { shorten } from "../core/text.ts";
import { diagnose } from "./diagnose.ts";
import { type Endpoint, isLoopback } from "./endpoint.ts";
import { countOf, objectOf, textOf } from "./fields.ts";
import { NotSentError } from "./transport.ts";

const PERMANENT_TYPES = /^(invalid_request|authentication|permission|not_found)_error$/;
const UNTRUSTED_CERTIFICATE = /CERT|UNABLE_TO_VERIFY/;

/** For what an SDK threw before any of the reply came. */
export function requestFailure(error: unknown, endpoint: Endpoint): ModelError {
  if (!isRecord(error) || typeof error.status !== "number") return connectionFailure(error, endpoint);
  const { status } = error;
  const { kind, message, retryAfterMs } = classify(error, Date.now());
  const { isOverflow, isOutOfQuota, fix } = diagnose(status, message + JSON.stringify(error.error));
  const location = error.headers instanceof Headers ? error.headers.get("location") : null;
  const advice = fix || fixFor(status, location, endpoint);
  return new ModelError(`${endpoint.baseUrl} answered ${sentence(message)} ${advice}`.trimEnd(), {
    transient: kind === "transient" && !isOutOfQuota && !isOverflow,
    isOverflow,
    isOutOfQuota,
    retryAfterMs,
    unbilled: true,
  });
}

function fixFor(status: number, location: string | null, endpoint: Endpoint): string {
  const { provider, model, apiKey, keySource } = endpoint;
  const baseUrlKey = `\`providers.${provider}.baseUrl\``;
  if (status < 400) return `Redirects are not followed: point ${baseUrlKey} at ${location ?? "the API itself"}.`;
  if (status === 401)
    return apiKey === undefined && !endpoint.client ? `Set ${keySource}.` : `Check the key in ${keySource}.`;
  if (status === 403) return `Check that the key in ${keySource} may use \`${model}\`.`;
  const lacksPath = endpoint.api.startsWith("openai") && new URL(endpoint.baseUrl).pathname === "/";
  if (status === 404)
    return `Check the model's name, \`${model}\`, and ${baseUrlKey}${lacksPath ? ", which usually ends in /v1" : ""}.`;
  return "";
}

function connectionFailure(error: unknown, { baseUrl }: Endpoint): ModelError {
  const chain = causes(error);
  const root = chain.at(-1);
  const reason = sentence(messageOf(root));
  if (!chain.some((cause) => cause instanceof NotSentError)) {
    return new ModelError(`${baseUrl} gave no answer: ${reason}`, { transient: true });
  }
  const isUntrusted = isRecord(root) && UNTRUSTED_CERTIFICATE.test(String(root.code));
  const check = isLoopback(baseUrl) ? "Is the server running there?" : "Check the URL, the network and any proxy.";
  const fix = isUntrusted ? "To trust a private authority, set NODE_EXTRA_CA_CERTS." : check;
  return new ModelError(`Cannot reach ${baseUrl}: ${reason} ${fix}`, { transient: !isUntrusted, unbilled: true });
}

/** For an error that came inside a response with status 200. */
export function reportedFailure(error: Json, { baseUrl }: Endpoint): ModelError {
  const { message, type, code } = objectOf(error);
  const text = JSON.stringify(error);
  const said = textOf(isJsonObject(error) ? message : error) || text;
  const status = countOf(code);
  const isRefused = status >= 400 && status < 500 && classify({ status }, 0).kind !== "transient";
  const { isOverflow, isOutOfQuota, fix } = diagnose(status, text);
  return new ModelError(`${baseUrl} reported an error during the reply: ${sentence(said)} ${fix}`.trimEnd(), {
    transient: !isOutOfQuota && !isOverflow && !isRefused && !PERMANENT_TYPES.test(textOf(type)),
    isOverflow,
    isOutOfQuota,
  });
}

export function brokenStream(reason: string, { baseUrl }: Endpoint): ModelError {
  return new ModelError(`The reply from ${baseUrl} broke off: ${sentence(reason)}`, { transient: true });
}

export function notAStream(opening: string, { baseUrl, provider }: Endpoint): ModelError {
  const fix = `Check \`providers.${provider}.baseUrl\` and \`providers.${provider}.api\`.`;
  return new ModelError(`${baseUrl} did not answer with a stream of events, but with: ${sentence(opening)} ${fix}`);
}

/** One short line, since a gateway's error may be a whole web page. */
export function sentence(text: string): string {
  return shorten(text.replace(/\s+/g, " ").trim(), 600).replace(/(?<![.!?…])$/, ".");
}
