import type { ComputerUse, Environment } from "@google/genai";
import type { JsonObject } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { parseArguments } from "../../core/schema/arguments.ts";
import { objectOf, textOf } from "../fields.ts";
import { hasName, type Screen, screensOf } from "../gui/screens.ts";
import { type Call, cautionOf, refused, translate } from "../gui/translate.ts";
import type { Settings } from "../protocol.ts";
import { without } from "../schema/keywords.ts";
import { CURRENT_ACTIONS, OLDER_ACTIONS } from "./actions.ts";
import { decisionIn, SAFETY_DECISION } from "./safety.ts";
import { hasOlderActions } from "./traits.ts";

const FAMILY = "computerUse";
const ACTIONS = { ...OLDER_ACTIONS, ...CURRENT_ACTIONS };
/** It opens a search engine, and which one is not ours to choose. */
const EXCLUDED = ["search"];

/** The one screen that `computerUse` stands for. Its functions share their names with the agent's tools. */
export function screenFor({ computerUse, model }: Settings, tools: readonly ToolDefinition[]): Screen | undefined {
  const isOlder = hasOlderActions(model);
  if (!computerUse || hasName(tools, Object.keys(ACTIONS))) return undefined;
  return screensOf(tools).find(({ kind }) => kind === "browser" || !isOlder);
}

export function computerUseOf(
  { kind }: Screen,
  { model }: Settings,
): Omit<ComputerUse, "environment"> & { environment: `${Environment}` } {
  return {
    environment: kind === "browser" ? "ENVIRONMENT_BROWSER" : "ENVIRONMENT_DESKTOP",
    ...(hasOlderActions(model) && { excludedPredefinedFunctions: EXCLUDED }),
  };
}

/** Our tools stay on offer, and a model that thinks in the grid must know that they do not. */
export function withUnits(tool: ToolDefinition): ToolDefinition {
  const { screen, description, inputSchema } = tool;
  const { x, path, region } = objectOf(inputSchema.properties);
  if (!screen || !(x ?? path ?? region)) return tool;
  const units = `Its coordinates are pixels of a ${screen.width}x${screen.height} screenshot, and not the 0-999 grid.`;
  return { ...tool, description: `${description} ${units}` };
}

/** Whether a function call in a reply's native form is one of `computerUse`. Only a translated call keeps its name there. */
export function isAction({ name }: JsonObject): boolean {
  return Object.hasOwn(ACTIONS, textOf(name));
}

/** Our form of an action, or of any call that has a safety decision. `undefined` for other calls. */
export function translateCall(written: Call, screen: Screen, tools: readonly ToolDefinition[]): Call | undefined {
  const isOwn = isAction({ name: written.name });
  const parsed = parseArguments(written.arguments);
  if (parsed.problem !== undefined) return isOwn ? refused(FAMILY, written, parsed.problem) : undefined;
  if (!isOwn && !Object.hasOwn(parsed.value, SAFETY_DECISION)) return undefined;

  const { needsConfirmation, isBlocked, explanation } = decisionIn(parsed.value);
  if (isBlocked) return refused(FAMILY, written, "its safety check blocks it");
  const caution = needsConfirmation ? { caution: cautionOf(explanation) } : {};
  if (isOwn) {
    const input = JSON.stringify(without(parsed.value, [SAFETY_DECISION, "intent"]));
    return translate(FAMILY, { ...written, arguments: input }, ACTIONS, screen, { ...caution, screenshot: true });
  }
  // Only the tools of a screen take a `caution`.
  if (needsConfirmation && !tools.some((tool) => tool.name === written.name && tool.screen))
    return refused(
      FAMILY,
      written,
      "its safety check wants a person to confirm it, which this tool cannot ask for. Tell the user",
    );
  return { name: written.name, arguments: JSON.stringify({ ...without(parsed.value, [SAFETY_DECISION]), ...caution }) };
}
