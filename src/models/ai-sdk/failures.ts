import { causes, messageOf } from "../../core/errors.ts";
import { classify } from "../../core/failure.ts";
import { isRecord } from "../../core/json.ts";
import { ModelError } from "../../core/model.ts";
import { diagnose } from "../diagnose.ts";
import { sentence } from "../failures.ts";
import { retryDelayMs } from "../google/errors.ts";

/** The AI SDK throws these before it sends anything. */
const NOT_SENT = /^AI_(Load|InvalidArgument|InvalidPrompt|UnsupportedFunctionality|NoSuchModel)/;

/** For what `doStream` threw, or what its stream reported. An error is known by its fields, whichever copy of the SDK made it. */
export function failureOf(error: unknown, hasBegun: boolean): ModelError {
  const chain = causes(error).filter(isRecord);
  const fields = chain.find(({ statusCode }) => typeof statusCode === "number") ?? chain[0] ?? {};
  const { statusCode, responseHeaders, responseBody, isRetryable, code, type } = fields;
  const status = typeof statusCode === "number" && statusCode >= 400 ? statusCode : 0;
  const body = typeof responseBody === "string" ? responseBody : "";
  const [first] = chain;
  const said = (typeof first?.message === "string" ? first.message : messageOf(error)) || body;
  const { isOverflow, isOutOfQuota, fix } = diagnose(status, [said, body, code, type].join(" "));

  const { kind, uncertain, retryAfterMs } = classify(status ? { status, headers: responseHeaders } : error, Date.now());
  const isNotSent = !hasBegun && chain.some(({ name }) => NOT_SENT.test(String(name)));
  const mayPass = status
    ? isRetryable === true || kind === "transient"
    : hasBegun || isRetryable === true || kind === "transient";
  // The error is not kept as the cause: it holds the whole request.
  return new ModelError(`${sentence(status ? `The provider answered ${status} ${said}` : said)} ${fix}`.trimEnd(), {
    transient: mayPass && !isOverflow && !isOutOfQuota,
    retryAfterMs: retryAfterMs ?? retryDelayMs(body),
    unbilled: !hasBegun && (status > 0 || isNotSent || !uncertain),
    isOverflow,
    isOutOfQuota,
  });
}
