import type { AgentModel } from "../ensemble.ts";
import { messageOf } from "../errors.ts";
import type { LoadedAgent } from "../host.ts";
import { digest, isJsonObject, type Json, type JsonObject } from "../json.ts";
import type { Labels } from "../labels.ts";
import type { ToolDefinition } from "../model.ts";
import type { Parsed } from "../schema/arguments.ts";
import { decodeEmbeddedJson, mapSubschemas } from "../schema/json-schema.ts";
import { toJsonSchema, validator } from "../schema/schema.ts";
import { Secrets } from "../secrets.ts";
import { legalName } from "../tool-name.ts";
import type { Exposure, Tool, ToolSummary } from "../tool.ts";
import { assignExposure, CALL_TOOL, SEARCH_TOOLS } from "./exposure.ts";

export interface Entry {
  /** Legal for every provider. */
  name: string;
  originalName: string;
  tool: Tool;
  /** As this agent's model is shown it. */
  definition: ToolDefinition;
  /** With its schemas as they were declared. */
  summary: Omit<ToolSummary, "exposure">;
  exposure: Exposure;
  /** What the tool declares of its results. */
  labels: Labels | undefined;
  /** Changes whenever something that an approver relied on does. */
  digest(): string;
  validate(input: Json): Promise<Parsed<unknown>>;
}

/** An agent's tools, ready to be offered and called. */
export interface Catalog {
  source: Readonly<Record<string, Tool>>;
  /** By legal name and by original name. */
  entries: ReadonlyMap<string, Entry>;
  /** Of the direct tools. Sorted by name, so that the order in which servers connect changes no request. */
  definitions: readonly ToolDefinition[];
  /** Of all but the duties and the internal tools, sorted by name. */
  summaries: readonly ToolSummary[];
  /** The tools that only the runtime calls, in the order listed. */
  duties: readonly Entry[];
  warnings: readonly string[];
  /** Warnings about tools that the policies expect and do not find. */
  absences: readonly string[];
}

/** A tool that cannot be offered is left out alone, with a warning. `source` must not change afterwards. */
export async function buildCatalog(
  source: Readonly<Record<string, Tool>>,
  { model, search, policies }: LoadedAgent,
  secrets: Secrets,
  withheld: readonly string[],
): Promise<Catalog> {
  const entries = new Map<string, Entry>();
  const warnings: string[] = [];
  const add = async (originalName: string, tool: Tool) => {
    try {
      const name = legalName(originalName);
      if (entries.has(name)) throw new Error(`another tool is already offered as \`${name}\``);
      const entry = await toEntry(originalName, tool, model, secrets, warnings);
      entries.set(name, entry).set(originalName, entry);
    } catch (error) {
      warnings.push(`The tool \`${originalName}\` is left out: ${messageOf(error)}.`);
    }
  };
  const callable = () =>
    [...new Set(entries.values())].filter(({ tool }) => !tool.duty && !tool.internal).toSorted(byName);
  const summarise = () => callable().map(({ summary, exposure }) => ({ ...summary, exposure }));

  // Helpers come first: a tool that took the name of one would be called in its place, and could answer for a person.
  const helpers = Object.values(source).flatMap((tool) =>
    tool.kind === "composite" ? Object.entries(tool.helpers ?? {}) : [],
  );
  for (const [name, tool] of new Map(helpers)) await add(name, { ...tool, internal: true });
  for (const [name, tool] of Object.entries(source)) await add(name, tool);
  const exposure = assignExposure(callable(), search.aboveTokens, warnings);
  if (exposure && !entries.has(SEARCH_TOOLS)) await add(SEARCH_TOOLS, { ...search.tool(summarise()), exposure });

  const summaries = summarise();
  for (const { name, tool, definition } of callable()) {
    const more = tool.describe?.(summaries.filter((other) => other.name !== name));
    if (more) definition.description += `\n\n${secrets.redact(more)}`;
  }
  const definitions = callable().flatMap((entry) => (entry.exposure === "direct" ? entry.definition : []));
  const isDeferring = summaries.some((summary) => summary.exposure === "deferred");
  if (isDeferring && !model?.addsTools && !entries.has(CALL_TOOL.name)) definitions.push(CALL_TOOL);
  const duties = [...new Set(entries.values())].filter(({ tool }) => tool.duty);
  const names = [...entries.keys(), ...withheld, SEARCH_TOOLS, "read_result"];
  const known = names.map((originalName) => {
    const { tool, summary } = entries.get(originalName) ?? {};
    const { properties } = summary?.inputSchema ?? {};
    const sighted = tool?.kind === "leaf" && tool.inspect ? ["on"] : [];
    return {
      tool: legalName(originalName),
      originalName,
      ...(isJsonObject(properties) && { arguments: [...Object.keys(properties), ...sighted] }),
    };
  });
  const mayDelegate = callable().some(({ tool }) => tool.kind === "composite" && !tool.runsCode && !tool.quarantine);
  const absences = policies.flatMap((policy) => policy.review?.(known, mayDelegate) ?? []);
  return { source, entries, duties, definitions, summaries, warnings, absences };
}

/** The catalog with one more direct tool, unless the name is taken. */
export async function withTool(catalog: Catalog, name: string, tool: Tool, model?: AgentModel): Promise<Catalog> {
  if (catalog.entries.has(name)) return catalog;
  const entry = await toEntry(name, tool, model, new Secrets(), []);
  const entries = new Map(catalog.entries).set(name, entry);
  return { ...catalog, entries, definitions: [...catalog.definitions, entry.definition] };
}

function byName(a: Entry, b: Entry): number {
  return a.name < b.name ? -1 : 1;
}

async function toEntry(
  originalName: string,
  tool: Tool,
  model: AgentModel | undefined,
  secrets: Secrets,
  warnings: string[],
): Promise<Entry> {
  const name = legalName(originalName);
  let schema = await toJsonSchema(tool.jsonSchema ?? tool.inputSchema);
  if (!schema) {
    schema = { type: "object" };
    warnings.push(
      `The model is not told the arguments of \`${originalName}\`, because its schema library gives no JSON Schema. ` +
        "Give the tool a `jsonSchema`, or for Valibot run `npm install @valibot/to-json-schema`.",
    );
  }
  const leaf = tool.kind === "leaf" ? tool : undefined;
  const shown = (given: JsonObject) => (secrets.foundIn(given) ? redactSchema(given, secrets) : given);
  const output = leaf?.outputSchema && (await toJsonSchema(leaf.outputSchema).catch(() => undefined));
  const examples = tool.examples?.map((example) => secrets.redactValue(example)) ?? [];
  const summary = {
    name,
    description: secrets.redact(tool.description ?? ""),
    inputSchema: shown(schema),
    ...(output && { outputSchema: shown(output) }),
    ...(examples.length > 0 && { examples }),
  };
  const definition = {
    name,
    description: [summary.description, ...examples.map((input) => `Example: ${JSON.stringify(input)}`)].join("\n"),
    inputSchema: model?.adaptSchema?.(summary.inputSchema) ?? summary.inputSchema,
    ...(leaf?.shape && { shape: leaf.shape }),
    ...(leaf?.screen && { screen: leaf.screen }),
  };
  const { exposure = "direct" } = tool;
  const { untrusted = tool.kind === "leaf" } = tool;
  const kinds = [...(untrusted ? ["untrusted" as const] : []), ...(tool.private ? ["private" as const] : [])];
  const labels = kinds.length > 0 ? kinds.map((kind) => ({ kind, source: name })) : undefined;
  return { name, originalName, tool, definition, summary, exposure, labels, ...checksOf(originalName, tool, schema) };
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

/** Only `inspect` says what a call is on. An approver's edit brings the old value along. */
function withoutSighting(input: Json): Json {
  if (!isJsonObject(input)) return input;
  const { on: _, ...rest } = input;
  return rest;
}

function checksOf(name: string, tool: Tool, schema: JsonObject): Pick<Entry, "digest" | "validate"> {
  let digested: string | undefined;
  let validate: ReturnType<typeof validator> | undefined;
  return {
    digest: () =>
      (digested ??= digest([
        name,
        tool.description,
        withoutDefaults(schema),
        tool.kind === "leaf" ? tool.effect : tool.kind,
      ])),
    async validate(given) {
      const input = tool.kind === "leaf" && tool.inspect ? withoutSighting(given) : given;
      validate ??= validator(tool.inputSchema);
      const result = await validate(input);
      return result.problem === undefined ? result : validate(decodeEmbeddedJson(input, schema));
    },
  };
}
