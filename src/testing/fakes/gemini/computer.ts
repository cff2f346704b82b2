import type { ComputerUse, Environment } from "@google/genai";
import type { JsonObject } from "../../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../../../models/fields.ts";
import { demand } from "../rules.ts";

const FIELDS: string[] = [
  "environment",
  "excludedPredefinedFunctions",
  "disabledSafetyPolicies",
  "enablePromptInjectionDetection",
] satisfies (keyof ComputerUse)[];
const ENVIRONMENTS: string[] = [
  "ENVIRONMENT_BROWSER",
  "ENVIRONMENT_DESKTOP",
  "ENVIRONMENT_MOBILE",
] satisfies `${Environment}`[];
/** The current names, and then the older ones. */
const PREDEFINED =
  /^((double_|triple_|middle_|right_)?click|(mouse|key)_(down|up)|move|type|drag_and_drop|wait|press_key|hotkey|take_screenshot|scroll|go_(back|forward)|navigate|open_web_browser|(click|hover|type_text|scroll)_at|scroll_document|wait_5_seconds|key_combination)$/;

export function checkComputerUse({ tools, contents }: JsonObject): void {
  const [tool, second] = objectsOf(objectsOf(tools).map(({ computerUse = null }) => computerUse));
  if (!tool) return;
  demand(!second, "There can be only one `computerUse`.");
  for (const field of Object.keys(tool)) demand(FIELDS.includes(field), `Unknown name "${field}" in \`computerUse\`.`);
  demand(ENVIRONMENTS.includes(textOf(tool.environment)), "`computerUse` needs a known `environment`.");
  for (const { name } of objectsOf(tools).flatMap(({ functionDeclarations }) => objectsOf(functionDeclarations)))
    demand(!PREDEFINED.test(textOf(name)), `The function \`${textOf(name)}\` has the name of a predefined one.`);

  const parts = objectsOf(contents).flatMap((content) => objectsOf(content.parts));
  const responses = objectsOf(parts.map(({ functionResponse = null }) => functionResponse));
  for (const [index, { name, args }] of objectsOf(parts.map(({ functionCall = null }) => functionCall)).entries()) {
    const { response, parts: media } = responses[index] ?? {};
    const { url, safety_acknowledgement: acknowledgement } = objectOf(response);
    const subject = `The response to \`${textOf(name)}\``;
    if (objectOf(objectOf(args).safety_decision).decision === "require_confirmation")
      demand(
        acknowledgement === "true" || acknowledgement === true,
        `${subject} must acknowledge the safety decision of its call.`,
      );
    else
      demand(acknowledgement === undefined, `${subject} acknowledges a safety decision that its call does not have.`);
    if (!PREDEFINED.test(textOf(name))) continue;
    demand(
      textOf(url) !== "" || tool.environment !== "ENVIRONMENT_BROWSER",
      `${subject} must have the \`url\` of the page.`,
    );
    demand(objectsOf(media).length > 0, `${subject} must have a screenshot.`);
  }
}
