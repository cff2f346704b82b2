import { messageOf } from "../../core/errors.ts";
import { digest, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { glob, shorten, suggest } from "../../core/text.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";
import { FILTER_FIELDS, METHODS, type OpenApiOptions, type OperationFilter } from "./options.ts";
import type { Spec } from "./spec.ts";

export interface Operation {
  /** The tool's name, without the API's prefix. */
  name: string;
  /** In capitals. */
  method: string;
  path: string;
  /** As the spec has it, with the `parameters` and `servers` that it inherits. */
  fields: JsonObject;
}

type Warn = (message: string) => void;

/** The operations that the filters keep. A name never depends on the filters, or on the order of the spec. */
export function listOperations(spec: Spec, { include = {}, exclude = {} }: OpenApiOptions, warn: Warn): Operation[] {
  const all = Object.entries(objectOf(spec.root.paths)).flatMap(([path, item]) => {
    try {
      return path.startsWith("x-") ? [] : operationsAt(path, item, spec);
    } catch (error) {
      warn(`The path \`${shorten(path, 200)}\` is left out: ${messageOf(error)}.`);
      return [];
    }
  });
  const doubles = rename(all, routeName);
  rename(all, (operation) => `${operation.name}_${digest([operation.method, operation.path]).slice(0, 6)}`);
  if (all.length === 0) warn("Its spec has no operations under `paths`.");
  for (const [key, filter] of Object.entries({ include, exclude })) warnOfUnmatched(key, filter, all, warn);

  const kept = all.filter((each) => matches(include, each).every(Boolean) && !matches(exclude, each).some(Boolean));
  for (const { name, method, path } of kept.filter((each) => doubles.has(each) && each.fields.operationId)) {
    warn(`\`${method} ${shorten(path, 200)}\` shares its operationId with another, so it is named \`${name}\`.`);
  }
  return kept;
}

function operationsAt(path: string, given: Json, spec: Spec): Operation[] {
  const item = spec.follow(given);
  return METHODS.flatMap((method) => {
    const own = item[method];
    if (!isJsonObject(own)) return [];
    const fields: JsonObject = {
      ...own,
      parameters: [...objectsOf(item.parameters), ...objectsOf(own.parameters)],
      servers: [own, item, spec.root].map(({ servers }) => objectsOf(servers)).find(({ length }) => length > 0) ?? [],
    };
    const route = { method: method.toUpperCase(), path };
    return { ...route, fields, name: plain(textOf(own.operationId)) || routeName(route) };
  });
}

/** Gives a new name to every operation that shares one, and returns those. */
function rename(operations: Operation[], nameOf: (operation: Operation) => string): Set<Operation> {
  const groups = [...Map.groupBy(operations, ({ name }) => name).values()];
  const doubles = groups.filter(({ length }) => length > 1).flat();
  for (const operation of doubles) operation.name = nameOf(operation);
  return new Set(doubles);
}

function routeName({ method, path }: Pick<Operation, "method" | "path">): string {
  return plain(`${method.toLowerCase()} ${path}`);
}

function plain(text: string): string {
  return (
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[\w-]+/g) ?? []
  ).join("_");
}

function valuesOf(field: keyof OperationFilter, { name, method, path, fields }: Operation): string[] {
  const tags = [fields.tags].flat().map(textOf);
  const values = { operations: [name, textOf(fields.operationId)], tags, methods: [method], paths: [path] };
  return values[field].filter((value) => value !== "");
}

function isMatch(field: keyof OperationFilter, pattern: string, operation: Operation): boolean {
  return valuesOf(field, operation).some(glob(field === "methods" ? pattern.toUpperCase() : pattern));
}

/** An answer for each list that the filter has. */
function matches(filter: OperationFilter, operation: Operation): boolean[] {
  return FILTER_FIELDS.flatMap((field) => filter[field]?.some((pattern) => isMatch(field, pattern, operation)) ?? []);
}

function warnOfUnmatched(key: string, filter: OperationFilter, all: Operation[], warn: Warn): void {
  for (const field of FILTER_FIELDS.filter((each) => each !== "methods")) {
    for (const pattern of filter[field] ?? []) {
      if (all.some((operation) => isMatch(field, pattern, operation))) continue;
      const known = new Set(all.flatMap((operation) => valuesOf(field, operation)));
      warn(`\`${pattern}\`, in \`${key}.${field}\`, matches no operation.${suggest(pattern, known)}`);
    }
  }
}
