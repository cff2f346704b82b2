import { ToolError } from "../../core/errors.ts";
import { isRecord, type JsonObject } from "../../core/json.ts";
import { ToolResult } from "../../core/tool-result.ts";
import type { LeafTool } from "../../core/tool.ts";
import type { Request } from "./connection.ts";
import { readContent } from "./content.ts";
import { type ListedTool, type Offer, readListing, type Shelf } from "./listing.ts";
import { readResult } from "./results.ts";

type Fields = Record<string, unknown>;

/** Something that a server can be asked to do, in the shape of a tool. */
export interface Operation {
  name: string;
  definition: Pick<LeafTool, "description" | "inputSchema" | "outputSchema" | "effect" | "idempotent">;
  request(input: Fields): Request;
  /** The output, from the result as the server wrote it. */
  read(result: Fields): unknown;
}

export const LIST_METHODS = {
  resources: "resources/list",
  resourceTemplates: "resources/templates/list",
  prompts: "prompts/list",
} as const satisfies Record<Shelf, string>;

const LISTED_FIELDS = ["uri", "uriTemplate", "name", "title", "description", "mimeType", "size", "arguments"];

/** A server's tools, then the reads of its resources and prompts. A tool of its own keeps its name. */
export function readOffer(
  server: string,
  offer: Offer,
  isTrusted: boolean,
): { operations: Operation[]; warnings: string[] } {
  const { tools, warnings } = readListing(server, offer.entries, offer);
  const has = (shelf: Shelf) => offer.shelves.includes(shelf);
  const of = `of the MCP server \`${server}\``;
  const reads = [
    has("resources") && list("list_resources", "resources", `List the resources (documents and data) ${of}.`),
    has("resourceTemplates") &&
      list("list_resource_templates", "resourceTemplates", `List the URI templates of the resources ${of}.`),
    (has("resources") || has("resourceTemplates")) && readResource(`Read a resource ${of}.`),
    has("prompts") && list("list_prompts", "prompts", `List the prompt templates ${of}, with their arguments.`),
    has("prompts") && getPrompt(`Fill in a prompt template ${of}, and get its text.`),
  ];
  const taken = new Set(tools.map(({ name }) => name));
  const operations = [
    ...tools.map((tool) => callTool(tool, isTrusted)),
    ...reads.flatMap((read) => (read && !taken.has(read.name) ? read : [])),
  ];
  return { operations, warnings };
}

function callTool(tool: ListedTool, isTrusted: boolean): Operation {
  const { name, description, inputSchema, outputSchema } = tool;
  return {
    name,
    definition: {
      description,
      inputSchema,
      outputSchema,
      effect: isTrusted && tool.readOnlyHint ? "read" : "write",
      ...(isTrusted && tool.idempotentHint && { idempotent: true }),
    },
    request: (input) => ({ method: "tools/call", params: { name, arguments: input }, tool }),
    read: (result) => readResult(tool, result),
  };
}

function list(name: string, shelf: Shelf, description: string): Operation {
  const cursorField = { type: "string", description: "The `nextCursor` of the page before." };
  return {
    name,
    definition: reading(description, { cursor: cursorField }),
    // Some models fill every optional field, with an empty string if need be.
    request: ({ cursor }) => ({ method: LIST_METHODS[shelf], params: cursor ? { cursor } : {} }),
    read: ({ [shelf]: entries, nextCursor }) => ({
      [shelf]: records(entries).map((entry) =>
        Object.fromEntries(LISTED_FIELDS.flatMap((field) => (entry[field] ? [[field, entry[field]]] : []))),
      ),
      ...(typeof nextCursor === "string" && nextCursor !== "" && { nextCursor }),
    }),
  };
}

function readResource(description: string): Operation {
  const uriField = { type: "string", description: "A listed or linked URI, or a template that is filled in." };
  return {
    name: "read_resource",
    definition: reading(description, { uri: uriField }, ["uri"]),
    request: ({ uri }) => ({ method: "resources/read", params: { uri } }),
    read({ contents }) {
      const resources = records(contents);
      const [first] = resources;
      if (resources.length === 1 && typeof first?.text === "string") return first.text;
      const { texts, images, files } = readContent(resources.map((resource) => ({ type: "resource", resource })));
      return new ToolResult(texts.join("\n"), texts.join("\n"), images, files);
    },
  };
}

function getPrompt(description: string): Operation {
  const fields = { name: { type: "string" }, arguments: { type: "object", additionalProperties: { type: "string" } } };
  return {
    name: "get_prompt",
    definition: reading(description, fields, ["name"]),
    request: ({ name, arguments: given = {} }) => ({ method: "prompts/get", params: { name, arguments: given } }),
    read(result) {
      const messages = records(result.messages);
      const { texts, images, files } = readContent(messages.map(({ content }) => content));
      const output = messages.map(({ role }, index) => ({ role, text: texts[index] }));
      return new ToolResult({ messages: output }, JSON.stringify({ messages: output }), images, files);
    },
  };
}

function reading(description: string, properties: JsonObject, required: string[] = []): Operation["definition"] {
  return { description, inputSchema: { type: "object", properties, required }, effect: "read" };
}

function records(entries: unknown): Fields[] {
  if (Array.isArray(entries)) return entries.filter(isRecord);
  throw new ToolError("The server's reply does not hold what was asked for.", { kind: "contract" });
}
