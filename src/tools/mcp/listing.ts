import { messageOf } from "../../core/errors.ts";
import { isJsonObject, type JsonObject, toJson } from "../../core/json.ts";

/** A tool as its server describes it. */
export interface ListedTool {
  /** The server's own name for it. */
  name: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema: JsonObject | undefined;
  readOnlyHint: boolean;
  idempotentHint: boolean;
}

/** Keeps every entry that can be called, whatever else is wrong with it. */
export function readListing(server: string, entries: unknown[]): { tools: ListedTool[]; warnings: string[] } {
  const tools = new Map<string, ListedTool>();
  const warnings: string[] = [];
  for (const [index, entry] of entries.entries()) {
    try {
      const tool = readEntry(entry);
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
  const { name, outputSchema } = entry;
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
  };
}
