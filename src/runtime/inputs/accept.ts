import { FairleadError } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { isJson, type Json, MAX_DEPTH, toJson } from "../../core/json.ts";
import { plural } from "../../core/text.ts";

const MAX_MESSAGE_LENGTH = 8_000_000;

/** Text from outside, checked and redacted on entry. */
export function acceptMessage({ secrets }: Host, text: string): string {
  if (typeof text !== "string" || text.trim() === "")
    throw new FairleadError("usage", "The message must be text, and not empty.");
  if (text.length > MAX_MESSAGE_LENGTH) {
    throw new FairleadError("usage", `The message is over the limit of ${plural(MAX_MESSAGE_LENGTH, "character")}.`);
  }
  return secrets.redact(text);
}

export function acceptJson(what: string, value: unknown): Json {
  if (isJson(value)) return toJson(value);
  throw new FairleadError(
    "usage",
    `${what} must be plain JSON, nested at most ${MAX_DEPTH} deep, so that it can be stored exactly.`,
  );
}

/** Arguments must reach their tool unchanged, so ones that hold a secret are refused, not redacted. */
export function acceptArguments({ secrets }: Host, value: unknown): Json {
  const json = acceptJson("The input", value);
  if (!secrets.foundIn(json)) return json;
  throw new FairleadError(
    "usage",
    "The input holds a secret, which cannot be journaled. Let the tool hold it instead.",
  );
}
