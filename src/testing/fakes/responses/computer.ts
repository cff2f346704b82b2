import type {
  ResponseComputerToolCall,
  ResponseComputerToolCallOutputScreenshot,
} from "openai/resources/responses/responses";
import type { JsonObject } from "../../../core/json.ts";
import { objectOf, objectsOf, textOf } from "../../../models/fields.ts";
import { checkImage, readDataUrl } from "../images.ts";
import { demand } from "../rules.ts";

const CALL_FIELDS: string[] = [
  "id",
  "call_id",
  "type",
  "status",
  "action",
  "actions",
  "pending_safety_checks",
] satisfies (keyof ResponseComputerToolCall)[];
const SCREENSHOT: ResponseComputerToolCallOutputScreenshot["type"] = "computer_screenshot";

export function hasComputer({ tools }: JsonObject): boolean {
  return objectsOf(tools).some(({ type }) => type === "computer");
}

export function checkComputerUse(body: JsonObject): void {
  const items = objectsOf(body.input);
  for (const tool of objectsOf(body.tools))
    demand(tool.type !== "computer" || Object.keys(tool).length === 1, "The `computer` tool takes no parameters.");
  const images = items.flatMap(({ content }) => objectsOf(content)).filter(({ type }) => type === "input_image");
  demand(!hasComputer(body) || images.length <= 1, "Computer tool cannot use multiple image inputs.");

  const calls = new Map(items.filter(({ type }) => type === "computer_call").map((call) => [call.call_id, call]));
  demand(calls.size === 0 || hasComputer(body), "A `computer_call` needs the `computer` tool.");
  for (const field of [...calls.values()].flatMap(Object.keys))
    demand(CALL_FIELDS.includes(field), `A \`computer_call\` has the unknown parameter \`${field}\`.`);
  for (const { type, call_id: id, output, acknowledged_safety_checks: acknowledged } of items) {
    if (!textOf(type).endsWith("_call_output")) continue;
    const [where, call] = [`The output for \`${textOf(id)}\``, calls.get(id)];
    demand((type === "computer_call_output") === (call !== undefined), `${where} is of another type than its call.`);
    if (!call) continue;
    const { mediaType, data } = readDataUrl(objectOf(output).image_url);
    demand(objectOf(output).type === SCREENSHOT && data, `${where} must be a screenshot.`);
    checkImage(where, mediaType, data);
    const [pending, given] = [call.pending_safety_checks, acknowledged].map((checks) =>
      objectsOf(checks)
        .map((check) => textOf(check.id))
        .toSorted()
        .join(),
    );
    demand(pending === given, `${where} must acknowledge the pending safety checks of its call, and no others.`);
  }
}
