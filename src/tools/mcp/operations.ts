import { ToolError } from "../../core/errors.ts";
import { isRecord, type JsonObject } from "../../core/json.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { ToolResult } from "../../core/tool-result.ts";
import type { LeafTool } from "../../core/tool.ts";
import type { Request } from "./connection.ts";
import { readContent } from "./content.ts";
import { LIST_METHODS, type ListedTool, type Offer, readListing, type Shelf } from "./listing.ts";
import { redactEncoded, withNative } from "./native.ts";
import { nativeResult, ownMeta, readResult } from "./results.ts";

type Fields = Record<string, unknown>;

/** Something that a server can be asked to do, in the shape of a tool. */
export interface Operation {
  name: string;
  definition: Pick<LeafTool, "description" | "inputSchema" | "outputSchema" | "effect" | "idempotent">;
  request(input: Fields): Request;
  /** The output, from the result as the server wrote it. */
  read(result: Fields): unknown;
  /** What an outside client is given of that result, where the output does not say it all. */
  native(result: Fields, returned: unknown): Fields | undefined;
  /** For one that is not a tool of the server's: the method that it stands for. */
  standsFor?: string;
}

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
    offer.completes &&
      (has("prompts") || has("resourceTemplates")) &&
      complete(`Suggest values for an argument of a prompt template or a resource template ${of}.`),
  ];
  const taken = new Set(tools.map(({ name }) => name));
  const operations = [
    ...tools.map((tool) => callTool(tool, isTrusted)),
    ...reads.flatMap((read) => (read && !taken.has(read.name) ? read : [])),
  ];
  return { operations, warnings };
}

/** The output of a relayed call, with its native form. */
export function readRelayed(operation: Operation, given: Fields, context: ToolContext): unknown {
  const result = redactEncoded(given, (text) => context.redact(text));
  const returned = operation.read(result);
  const form = operation.native(result, returned);
  return form ? withNative(returned, form) : returned;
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
    native: nativeResult,
  };
}

function list(name: string, shelf: Shelf, description: string): Operation {
  const cursorField = { type: "string", description: "The `nextCursor` of the page before." };
  return {
    name,
    standsFor: LIST_METHODS[shelf],
    definition: reading(description, { cursor: cursorField }),
    // Some models fill every optional field, with an empty string if need be.
    request: ({ cursor }) => ({ method: LIST_METHODS[shelf], params: cursor ? { cursor } : {} }),
    read: ({ [shelf]: entries, nextCursor }) => ({
      [shelf]: records(entries).map((entry) =>
        Object.fromEntries(LISTED_FIELDS.flatMap((field) => (entry[field] ? [[field, entry[field]]] : []))),
      ),
      ...(typeof nextCursor === "string" && nextCursor !== "" && { nextCursor }),
    }),
    native({ [shelf]: entries }) {
      const hasMore = records(entries).some((entry) => Object.keys(entry).some((key) => !LISTED_FIELDS.includes(key)));
      return hasMore ? { [shelf]: records(entries) } : undefined;
    },
  };
}

function readResource(description: string): Operation {
  const uriField = { type: "string", description: "A listed or linked URI, or a template that is filled in." };
  return {
    name: "read_resource",
    standsFor: "resources/read",
    definition: reading(description, { uri: uriField }, ["uri"]),
    request: ({ uri }) => ({ method: "resources/read", params: { uri } }),
    read({ contents }) {
      const resources = records(contents);
      const [first] = resources;
      if (resources.length === 1 && typeof first?.text === "string") return first.text;
      const { texts, images, files } = readContent(resources.map((resource) => ({ type: "resource", resource })));
      return new ToolResult(texts.join("\n"), texts.join("\n"), images, files);
    },
    native: (result) => ({ contents: records(result.contents), ttlMs: result.ttlMs, ...ownMeta(result) }),
  };
}

function getPrompt(description: string): Operation {
  const fields = { name: { type: "string" }, arguments: { type: "object", additionalProperties: { type: "string" } } };
  return {
    name: "get_prompt",
    standsFor: "prompts/get",
    definition: reading(description, fields, ["name"]),
    request: ({ name, arguments: given = {} }) => ({ method: "prompts/get", params: { name, arguments: given } }),
    read(result) {
      const messages = records(result.messages);
      const { texts, images, files } = readContent(messages.map(({ content }) => content));
      const output = messages.map(({ role }, index) => ({ role, text: texts[index] }));
      return new ToolResult({ messages: output }, JSON.stringify({ messages: output }), images, files);
    },
    native: (result) => ({ description: result.description, messages: records(result.messages), ...ownMeta(result) }),
  };
}

function complete(description: string): Operation {
  const fields = {
    prompt: { type: "string", description: "The name of a prompt template. Give this or `uriTemplate`." },
    uriTemplate: { type: "string" },
    argument: { type: "string", description: "The argument's name." },
    value: { type: "string", description: "How the value starts." },
    arguments: { type: "object", additionalProperties: { type: "string" }, description: "Those already chosen." },
  };
  return {
    name: "complete_argument",
    standsFor: "completion/complete",
    definition: reading(description, fields, ["argument"]),
    request({ prompt, uriTemplate, argument, value = "", arguments: chosen }) {
      if (!prompt === !uriTemplate) throw new ToolError("Give either `prompt` or `uriTemplate`.", { kind: "input" });
      const ref = prompt ? { type: "ref/prompt", name: prompt } : { type: "ref/resource", uri: uriTemplate };
      const context = isRecord(chosen) && { context: { arguments: chosen } };
      return { method: "completion/complete", params: { ref, argument: { name: argument, value }, ...context } };
    },
    read({ completion }) {
      const { values, total, hasMore } = isRecord(completion) ? completion : {};
      return {
        values: Array.isArray(values) ? values.filter((value) => typeof value === "string") : [],
        ...(Number.isInteger(total) && { total }),
        ...(typeof hasMore === "boolean" && { hasMore }),
      };
    },
    native: () => undefined,
  };
}

function reading(description: string, properties: JsonObject, required: string[] = []): Operation["definition"] {
  return { description, inputSchema: { type: "object", properties, required }, effect: "read" };
}

function records(entries: unknown): Fields[] {
  if (Array.isArray(entries)) return entries.filter(isRecord);
  throw new ToolError("The server's reply does not hold what was asked for.", { kind: "contract" });
}
