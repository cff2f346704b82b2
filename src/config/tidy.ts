import { isRecord } from "../core/json.ts";
import type { Path } from "./source.ts";
import { isData } from "./variables.ts";

/** Where a key with no value, as YAML leaves one when its lines are commented out, safely means that it is absent. */
const MAY_BE_BLANK = [
  /^[^\n]+$/,
  /^(agents\n[^\n]+\n)?policy\n(allow|ask|deny)$/,
  /^(mcpServers|servers|mcp\nservers)\n[^\n]+\n(args|env|headers|cwd|type|url|command|timeout|envFile)$/,
  /^mcp\n[^\n]+$/,
];
const MAX_TIDIED_DEPTH = 4;

/** A copy without blank keys. The function tools of a TypeScript config are taken out of `tools`, leaving overrides. */
export function tidy(config: Record<string, unknown>): {
  data: Record<string, unknown>;
  functions: Record<string, unknown>;
} {
  const data = withoutBlanks(config, []);
  if (!isData(data.tools)) return { data, functions: {} };
  const entries = Object.entries(data.tools);
  const isFunctionTool = ([, value]: [string, unknown]) => isRecord(value) && !isData(value);
  return {
    data: { ...data, tools: Object.fromEntries(entries.filter((entry) => !isFunctionTool(entry))) },
    functions: Object.fromEntries(entries.filter(isFunctionTool)),
  };
}

function withoutBlanks(object: Record<string, unknown>, path: Path): Record<string, unknown> {
  const kept = Object.entries(object).flatMap(([key, value]) => {
    const here = [...path, key];
    if (value === undefined || (value === null && MAY_BE_BLANK.some((place) => place.test(here.join("\n"))))) return [];
    return [[key, isData(value) && here.length < MAX_TIDIED_DEPTH ? withoutBlanks(value, here) : value]];
  });
  return Object.fromEntries(kept);
}
