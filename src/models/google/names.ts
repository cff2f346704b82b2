import { digest } from "../../core/json.ts";
import type { ToolDefinition } from "../../core/model.ts";
import { legalName } from "../../core/tool-name.ts";

/** Gemini alone refuses a name that starts with a digit or a dash. */
export function wireName(name: string): string {
  const legal = legalName(name);
  return /^[\d-]/.test(legal) ? `_${legal}_${digest(legal).slice(0, 4)}` : legal;
}

export function ownName(name: string, tools: readonly ToolDefinition[]): string {
  return (name.startsWith("_") ? tools.find((tool) => wireName(tool.name) === name)?.name : undefined) ?? name;
}
