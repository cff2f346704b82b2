import type { Json, JsonObject } from "../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";

/** An answer with an error status, in the shape that the other providers' SDKs throw. */
export function statusError(status: number, body: string, given: Headers = new Headers()): Error {
  const error = errorIn(body);
  const headers = new Headers(given);
  const delayMs = retryDelayMs(body);
  if (delayMs !== undefined) headers.set("retry-after-ms", String(delayMs));
  // Google answers a wrong key with status 400.
  const isKeyWrong = objectsOf(error.details).some(({ reason }) => reason === "API_KEY_INVALID");
  const fields = { status: isKeyWrong ? 401 : status, error, headers };
  return Object.assign(new Error(`${status} ${textOf(error.message) || body}`), fields);
}

/** Google says when to try again in a `RetryInfo` in the body, and not in a header. */
export function retryDelayMs(body: string): number | undefined {
  const delay = objectsOf(errorIn(body).details).find(({ retryDelay }) => retryDelay)?.retryDelay;
  const seconds = /^(\d{1,9}(?:\.\d+)?)s$/.exec(textOf(delay))?.[1];
  return seconds === undefined ? undefined : Math.ceil(Number(seconds) * 1000);
}

/** A streaming endpoint may wrap its error in a list. */
export function errorIn(body: string): JsonObject {
  try {
    const parsed: Json = JSON.parse(body);
    return objectOf(objectOf(Array.isArray(parsed) ? parsed[0] : parsed).error);
  } catch {
    return {};
  }
}
