import { pathToFileURL } from "node:url";
import { messageOf } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import { type Tool, tool } from "../../core/tool.ts";
import { objectOf, textOf } from "../../models/fields.ts";
import { toolPrefix } from "../names.ts";
import { declaredIn } from "../provenance/declared.ts";
import { NoServerError, serverOf } from "./address.ts";
import { argumentsOf, inputSchemaOf } from "./arguments.ts";
import { bodyOf } from "./body.ts";
import { ApiClient, specCredentials } from "./client.ts";
import { isRead } from "./http.ts";
import { listOperations, type Operation } from "./operations.ts";
import { isUrl, type OpenApiOptions } from "./options.ts";
import { isJsonType, parametersOf } from "./parameters.ts";
import { buildRequest, type Endpoint } from "./request.ts";
import { RequestSchemas } from "./schemas.ts";
import { readSpec, type Spec } from "./spec.ts";

export interface LoadedApi {
  tools: Readonly<Record<string, Tool>>;
  /** Where its operations are served. */
  origins: string[];
  warnings: string[];
}

interface Api {
  options: OpenApiOptions;
  spec: Spec;
  schemas: RequestSchemas;
  client: ApiClient;
  origins: Set<string>;
}

const MAX_DESCRIPTION_LENGTH = 1000;
const MAX_WARNINGS = 20;

/** Throws if the spec as a whole is unusable. A broken operation costs only itself, with a warning. */
export async function loadApi(name: string, options: OpenApiOptions): Promise<LoadedApi> {
  const url = isUrl(options.spec) ? new URL(options.spec) : pathToFileURL(options.spec);
  url.hash = "";
  const spec = await readSpec(url, specCredentials(options, url));
  const origins = new Set<string>();
  const api = { options, spec, schemas: new RequestSchemas(spec), client: new ApiClient(options, spec), origins };
  const warnings: string[] = [];
  const tools = new Map<string, Tool>();
  let noServer: NoServerError | undefined;
  for (const operation of listOperations(spec, options, (message) => warnings.push(message))) {
    try {
      tools.set(toolPrefix(name) + operation.name, toolOf(operation, api));
    } catch (error) {
      if (error instanceof NoServerError) noServer = error;
      warnings.push(`\`${operation.name}\` is left out: ${messageOf(error).replace(/\.$/, "")}.`);
    }
  }
  if (noServer && tools.size === 0) throw noServer;
  if (warnings.length > MAX_WARNINGS) {
    warnings.splice(MAX_WARNINGS, Infinity, `There are ${warnings.length - MAX_WARNINGS} more warnings.`);
  }
  return {
    tools: Object.freeze(Object.fromEntries(tools)),
    origins: [...origins],
    warnings: warnings.map((warning) => `The API \`${name}\`: ${warning}`),
  };
}

function toolOf(operation: Operation, { options, spec, schemas, client, origins }: Api): Tool {
  const { method, path } = operation;
  const { baseUrl, idempotencyHeader, timeoutMs, exposure } = options;
  if (method === "TRACE") throw new Error("TRACE would echo the credentials");
  const parameters = parametersOf(operation, spec).filter(({ place, name }) => !client.isFixed(place, name));
  const body = bodyOf(operation, spec, schemas);
  const formFields = body?.format === "json" ? undefined : body?.fields?.properties;
  for (const field of formFields?.keys() ?? []) if (client.isFixed("query", field)) formFields?.delete(field);
  const endpoint: Endpoint = {
    method,
    path,
    server: baseUrl === undefined ? serverOf(operation, spec.url) : new URL(baseUrl),
    accept: acceptOf(operation, spec),
    arguments: argumentsOf(parameters, body, schemas),
    body,
    isFixed: (place, name) => client.isFixed(place, name),
  };
  origins.add(endpoint.server.origin);
  return tool({
    description: describe(operation),
    inputSchema: inputSchemaOf(endpoint.arguments, schemas),
    // HTTP calls PUT and DELETE idempotent, but many servers send a mail or fire a hook each time.
    effect: isRead(method) ? "read" : "write",
    ...(idempotencyHeader !== undefined && !isRead(method) && { idempotent: true }),
    ...(timeoutMs !== undefined && { timeoutMs }),
    ...(exposure !== undefined && { exposure }),
    ...declaredIn(options),
    ...((options.outward === true || !isRead(method)) && { destination: () => endpoint.server.host }),
    execute: async (input, context) => client.call(buildRequest(endpoint, input), context),
  });
}

function describe({ method, path, fields }: Operation): string {
  const [summary, description] = [textOf(fields.summary).trim(), textOf(fields.description).trim()];
  const lines = [
    fields.deprecated === true ? "Deprecated." : "",
    description.startsWith(summary) ? "" : summary,
    description,
  ];
  const text = shorten(lines.filter((line) => line !== "").join("\n"), MAX_DESCRIPTION_LENGTH);
  return `${text}\n${method} ${path}`.trim();
}

/** JSON if the operation offers it. Responses are otherwise not read from the spec, so a fault in one costs nothing. */
function acceptOf({ fields }: Operation, spec: Spec): string {
  const offered = Object.entries(objectOf(fields.responses)).flatMap(([status, response]) => {
    try {
      return status.startsWith("2") ? Object.keys(objectOf(spec.follow(response).content)) : [];
    } catch {
      return [];
    }
  });
  const legal = offered.filter((type) => /^[ -~]+$/.test(type));
  return legal.find(isJsonType) ?? ([...new Set(legal)].join(", ") || "application/json, */*;q=0.5");
}
