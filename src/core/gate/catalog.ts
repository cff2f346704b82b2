import { messageOf } from "../errors.ts";
import { digest, type Json, type JsonObject } from "../json.ts";
import type { Model, ToolDefinition } from "../model.ts";
import type { Parsed } from "../schema/arguments.ts";
import { decodeEmbeddedJson, mapSubschemas } from "../schema/json-schema.ts";
import { toJsonSchema, validator } from "../schema/schema.ts";
import type { Secrets } from "../secrets.ts";
import type { Tool } from "../tool.ts";

export interface Entry {
  /** Legal for every provider. */
  name: string;
  originalName: string;
  tool: Tool;
  definition: ToolDefinition;
  /** Changes whenever something that an approver relied on does. */
  digest(): string;
  validate(input: Json): Promise<Parsed<unknown>>;
}

/** An agent's tools, ready to be offered and called. */
export interface Catalog {
  source: Readonly<Record<string, Tool>>;
  /** By legal name and by original name. */
  entries: ReadonlyMap<string, Entry>;
  /** Sorted by name, so that the order in which servers connect changes no request. */
  definitions: readonly ToolDefinition[];
  /** The tools that only the runtime calls, in the order listed. */
  duties: readonly Entry[];
  warnings: readonly string[];
}

const MAX_NAME_LENGTH = 64;

export function plainName(name: string): string {
  return name.replace(/[^a-zA-Z0-9_-]/g, "_");
}

/** The name itself if every provider accepts it. Otherwise it ends in a digest, so that it depends on no other tool. */
export function legalName(name: string): string {
  const plain = plainName(name);
  if (plain === name && name.length > 0 && name.length <= MAX_NAME_LENGTH) return name;
  return `${plain.slice(0, MAX_NAME_LENGTH - 9)}_${digest(name).slice(0, 8)}`;
}

export function hasSameTools(catalog: Catalog, tools: Readonly<Record<string, Tool>>): boolean {
  if (catalog.source === tools) return true;
  const names = Object.keys(tools);
  return (
    names.length === Object.keys(catalog.source).length && names.every((name) => catalog.source[name] === tools[name])
  );
}

/** A tool that cannot be offered is left out alone, with a warning. `source` must not change afterwards. */
export async function buildCatalog(
  source: Readonly<Record<string, Tool>>,
  model: Model | undefined,
  secrets: Secrets,
): Promise<Catalog> {
  const entries = new Map<string, Entry>();
  const warnings: string[] = [];
  for (const [originalName, tool] of Object.entries(source)) {
    try {
      const name = legalName(originalName);
      if (entries.has(name)) throw new Error(`another tool is already offered as \`${name}\``);
      let schema = await toJsonSchema(tool.jsonSchema ?? tool.inputSchema);
      if (!schema) {
        schema = { type: "object" };
        warnings.push(
          `The model is not told the arguments of \`${originalName}\`, because its schema library gives no JSON Schema. ` +
            "Give the tool a `jsonSchema`, or for Valibot run `npm install @valibot/to-json-schema`.",
        );
      }
      const description = secrets.redact(tool.description ?? "");
      const shown = secrets.foundIn(schema) ? redactSchema(schema, secrets) : schema;
      const definition = {
        name,
        description,
        inputSchema: model?.adaptSchema?.(shown) ?? shown,
        ...(tool.kind === "leaf" && tool.shape && { shape: tool.shape }),
      };
      const entry = { name, originalName, tool, definition, ...checksOf(originalName, tool, schema) };
      entries.set(name, entry).set(originalName, entry);
    } catch (error) {
      warnings.push(`The tool \`${originalName}\` is left out: ${messageOf(error)}.`);
    }
  }
  const definitions = [...new Set(entries.values())]
    .filter(({ tool }) => !tool.duty)
    .map(({ definition }) => definition);
  const duties = [...new Set(entries.values())].filter(({ tool }) => tool.duty);
  return { source, entries, duties, definitions: definitions.toSorted((a, b) => (a.name < b.name ? -1 : 1)), warnings };
}

/** Only what annotates the schema: its names and constraints must stay true. */
function redactSchema(schema: JsonObject, secrets: Secrets): JsonObject {
  const copy = mapSubschemas(schema, (subschema) => redactSchema(subschema, secrets));
  if (typeof copy.description === "string") copy.description = secrets.redact(copy.description);
  for (const key of ["default", "examples"]) if (secrets.foundIn(copy[key] ?? null)) delete copy[key];
  return copy;
}

/** A default may be computed, and so differ in every process. An approval pins the value that it gave. */
function withoutDefaults(schema: JsonObject): JsonObject {
  const copy = mapSubschemas(schema, withoutDefaults);
  delete copy.default;
  return copy;
}

function checksOf(name: string, tool: Tool, schema: JsonObject): Pick<Entry, "digest" | "validate"> {
  let validate: ReturnType<typeof validator> | undefined;
  return {
    digest: () =>
      digest([name, tool.description, withoutDefaults(schema), tool.kind === "leaf" ? tool.effect : tool.kind]),
    async validate(input) {
      validate ??= validator(tool.inputSchema);
      const result = await validate(input);
      return result.problem === undefined ? result : validate(decodeEmbeddedJson(input, schema));
    },
  };
}
