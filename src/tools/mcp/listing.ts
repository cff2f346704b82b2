import { messageOf } from "../../core/errors.ts";
import { isJsonObject, type JsonObject, toJson } from "../../core/json.ts";
import { hasLegalHeaders, isCheckable } from "./schemas.ts";

/** A tool as its server describes it. */
export interface ListedTool {
  /** The server's own name for it. */
  name: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema: JsonObject | undefined;
  readOnlyHint: boolean;
  idempotentHint: boolean;
  /** In the older era, it can be called only as a task. */
  needsTask?: true;
}

/** What a server may have beside tools. */
export type Shelf = "resources" | "resourceTemplates" | "prompts";

export const LIST_METHODS = {
  resources: "resources/list",
  resourceTemplates: "resources/templates/list",
  prompts: "prompts/list",
} as const satisfies Record<Shelf, string>;

/** All that a server offers. */
export interface Offer {
  /** Its tools, as it wrote them. */
  entries: unknown[];
  /** Those that are not empty. */
  shelves: Shelf[];
  /** It suggests values for the arguments of its prompts and templates. */
  completes?: boolean;
  /** Some arguments travel in HTTP headers too. */
  mirrorsHeaders: boolean;
  /** Its advice to the model, which may be empty. */
  instructions: string;
}

/** Keeps every entry that can be called, whatever else is wrong with it. */
export function readListing(
  server: string,
  entries: unknown[],
  { mirrorsHeaders = false } = {},
): { tools: ListedTool[]; warnings: string[] } {
  const tools = new Map<string, ListedTool>();
  const warnings: string[] = [];
  for (const [index, entry] of entries.entries()) {
    try {
      const tool = readEntry(entry);
      if (mirrorsHeaders && !hasLegalHeaders(tool.inputSchema)) {
        throw new Error(`\`${tool.name}\` has an \`x-mcp-header\` that the protocol does not allow`);
      }
      // The schema is applied after the effect, so a broken one would withhold every result.
      if (tool.outputSchema && !isCheckable(tool.outputSchema)) {
        tool.outputSchema = undefined;
        warnings.push(`The MCP server \`${server}\` gives \`${tool.name}\` a broken output schema, which is ignored.`);
      }
      const earlier = tools.get(tool.name);
      if (!earlier) tools.set(tool.name, tool);
      else if (JSON.stringify(earlier) !== JSON.stringify(tool)) throw new Error(`\`${tool.name}\` is listed twice`);
    } catch (error) {
      warnings.push(`Tool ${index + 1} of the MCP server \`${server}\` is left out: ${messageOf(error)}.`);
    }
  }
  return { tools: [...tools.values()], warnings };
}

function readEntry(raw: unknown): ListedTool {
  const entry = toJson(raw);
  if (!isJsonObject(entry) || typeof entry.name !== "string" || entry.name === "") throw new Error("it has no name");
  const { name, outputSchema, execution } = entry;
  const inputSchema = entry.inputSchema ?? {};
  if (!isJsonObject(inputSchema)) throw new Error(`the input schema of \`${name}\` is not an object`);
  const annotations = isJsonObject(entry.annotations) ? entry.annotations : {};
  return {
    name,
    description: [entry.description, entry.title, annotations.title].find((text) => typeof text === "string") ?? "",
    // Arguments are always an object, whatever the schema says.
    inputSchema: { ...inputSchema, type: "object" },
    outputSchema: isJsonObject(outputSchema) && Object.keys(outputSchema).length > 0 ? outputSchema : undefined,
    readOnlyHint: annotations.readOnlyHint === true,
    idempotentHint: annotations.idempotentHint === true,
    ...(isJsonObject(execution) && execution.taskSupport === "required" && { needsTask: true }),
  };
}
