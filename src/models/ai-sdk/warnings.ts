import { toJson } from "../../core/json.ts";
import { ModelError } from "../../core/model.ts";
import { sentence } from "../failures.ts";
import { objectsOf, textOf } from "../fields.ts";

/** The provider left out part of the conversation, or a tool. A reply to what remained would mislead. */
const DROPS_CONTENT =
  /tool content part|^unsupported:? (toolContent|tools?\b|function tool|provider-defined tool)|^unsupported-tool|system messages are removed/i;
/** About what we do on purpose with a reply that another model made. */
const EXPECTED = /skip_thought_signature_validator/;

/** Gives a call's warnings as text, and throws for one that says that content was dropped. */
export function readWarnings(warnings: unknown, id: string): string[] {
  const texts = objectsOf(toJson(warnings)).map(({ type, feature, setting, message, details }) =>
    [type === "other" ? "" : type, feature ?? setting, message, details].map(textOf).filter(Boolean).join(": "),
  );
  const dropped = texts.find((text) => DROPS_CONTENT.test(text));
  if (dropped !== undefined) {
    const fix = "Use another model, or set this one's `images` or `files` to false if it takes none.";
    throw new ModelError(`The provider left out part of the request: ${sentence(dropped)} ${fix}`);
  }
  return texts.filter((text) => !EXPECTED.test(text)).map((text) => `${id}: ${sentence(text)}`);
}
