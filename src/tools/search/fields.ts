import { isRecord } from "../../core/json.ts";
import { spaceOut } from "./terms.ts";

export interface SearchableTool {
  name: string;
  description?: string | null | undefined;
  /** JSON Schema. The names, descriptions and fixed values of its parameters are searched. */
  inputSchema?: unknown;
  /** Sample inputs or requests. All their text is searched. */
  examples?: readonly unknown[] | undefined;
}

/** A name is the densest account of a tool. Parameters say what it takes more than what it does. */
export const FIELD_WEIGHTS = { name: 2, description: 1, parameters: 0.5, examples: 0.5 };

const TEXT_KEYWORDS = new Set(["title", "description", "enum", "const"]);
const SCHEMA_MAPS = new Set(["$defs", "definitions", "patternProperties", "dependentSchemas"]);
const DATA_KEYWORDS = new Set(["default", "example", "examples"]);

export function fieldsOf(tool: SearchableTool): Record<keyof typeof FIELD_WEIGHTS, string> {
  return {
    name: tool.name,
    description: descriptionOf(tool),
    parameters: parameterText(tool.inputSchema),
    examples: stringsIn(tool.examples).join("\n"),
  };
}

/** What is embedded: a tool as a sentence. Its parameters would blur that. */
export function summaryOf(tool: SearchableTool): string {
  return `${spaceOut(tool.name)}: ${descriptionOf(tool)}`;
}

function descriptionOf({ description }: SearchableTool): string {
  return typeof description === "string" ? description : "";
}

/** A `$ref` is not followed: its target is read where it is defined. Iterating a set bounds both cycles and depth. */
function parameterText(root: unknown): string {
  const texts: string[][] = [];
  const schemas = new Set([root]);
  for (const schema of schemas) {
    if (typeof schema !== "object" || schema === null) continue;
    for (const [keyword, value] of Object.entries(schema)) {
      if (TEXT_KEYWORDS.has(keyword)) texts.push(stringsIn(value));
      else if (isRecord(value) && (keyword === "properties" || SCHEMA_MAPS.has(keyword))) {
        if (keyword === "properties") texts.push(Object.keys(value));
        for (const member of Object.values(value)) schemas.add(member);
      } else if (!DATA_KEYWORDS.has(keyword)) schemas.add(value);
    }
  }
  return texts.flat().join("\n");
}

function stringsIn(root: unknown): string[] {
  if (typeof root === "string") return [root];
  const values = new Set([root]);
  for (const value of values) {
    if (typeof value === "object" && value !== null) for (const member of Object.values(value)) values.add(member);
  }
  return [...values].filter((value) => typeof value === "string");
}
