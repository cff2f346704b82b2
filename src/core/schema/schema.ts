import { type OutputUnit, type SchemaDraft, Validator } from "@cfworker/json-schema";
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { FromSchema, JSONSchema } from "json-schema-to-ts";
import { FairleadError } from "../errors.ts";
import { isJsonObject, isRecord, type Json, type JsonObject, toJson } from "../json.ts";
import { shorten, suggest } from "../text.ts";
import type { Parsed } from "./arguments.ts";
import { mapSubschemas } from "./json-schema.ts";

/** A Standard Schema (Zod, Valibot, ArkType and others), or plain JSON Schema. */
export type Schema = StandardSchemaV1 | Readonly<Record<string, unknown>>;

/** The type of a value that has passed the schema. */
export type Infer<S> = S extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<S>
  : string extends keyof S
    ? JsonObject
    : S extends JSONSchema
      ? FromSchema<S, { keepDefaultedPropertiesOptional: true }>
      : JsonObject;

export type Validate = (value: Json) => Parsed<unknown> | Promise<Parsed<unknown>>;

const MAX_PROBLEMS = 8;
const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];

export function isStandardSchema(schema: unknown): schema is StandardSchemaV1 {
  return (isRecord(schema) || typeof schema === "function") && "~standard" in schema;
}

/** Throws for the slips that would otherwise be taken for a JSON Schema that accepts anything, or nothing. */
export function checkSchema(where: string, schema: unknown): void {
  if (isStandardSchema(schema)) return;
  if (!isRecord(schema)) throw new FairleadError("usage", `${where} must be a Standard Schema, or plain JSON Schema.`);
  if (Object.values(schema).some(isStandardSchema))
    throw new FairleadError("usage", `${where} is a record of schemas. Make it one, as with z.object({ ... }).`);
}

/** As `checkSchema`, for a schema that a user wrote and that no server is to blame for. */
export function checkOwnSchema(where: string, schema: unknown): void {
  checkSchema(where, schema);
  if (isStandardSchema(schema)) return;
  const visit = (part: JsonObject): JsonObject => {
    const unknown = [part.type ?? []].flat().find((type) => !TYPES.some((known) => known === type));
    if (unknown === undefined) return mapSubschemas(part, visit);
    const written = typeof unknown === "string" ? unknown : JSON.stringify(unknown);
    throw new FairleadError("usage", `${where} has no type \`${written}\`.${suggest(written, TYPES)}`);
  };
  visit(plainSchema(schema));
}

/** Throws if a plain JSON Schema is unusable. */
export function validator(schema: Schema): Validate {
  if (!isStandardSchema(schema)) return jsonSchemaValidator(plainSchema(schema));
  return async (value) => {
    // A schema library may write defaults into the value that it is given.
    const result = await schema["~standard"].validate(toJson(value));
    if (!result.issues) return { value: result.value };
    return listProblems(
      result.issues.map(({ path = [], message }) => ({
        path: Array.from(path, (step) => String(typeof step === "object" ? step.key : step)).join("."),
        message,
      })),
    );
  };
}

/** The JSON Schema of what the schema accepts, or `undefined` if its library cannot say. */
export async function toJsonSchema(schema: Schema): Promise<JsonObject | undefined> {
  if (!isStandardSchema(schema)) return plainSchema(schema);
  const converted = await convert(schema);
  return converted === undefined ? undefined : plainSchema(converted);
}

/* oxlint-disable typescript/no-unsafe-type-assertion -- the vendor's name tells which library made the schema */
async function convert(schema: StandardSchemaV1): Promise<unknown> {
  const standard: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props> = schema["~standard"];
  if (standard.jsonSchema) {
    const libraryOptions = standard.vendor === "zod" ? { unrepresentable: "any" } : undefined;
    return standard.jsonSchema.input({ target: "draft-2020-12", libraryOptions });
  }
  if ("_zod" in schema) {
    return (await import("zod")).toJSONSchema(schema as never, { io: "input", unrepresentable: "any" });
  }
  if (standard.vendor === "zod") return (await import("ai").catch(() => {}))?.asSchema(schema as never).jsonSchema;
  if (standard.vendor !== "valibot") return undefined;
  const valibot = await import("@valibot/to-json-schema").catch(() => {});
  return valibot?.toJsonSchema(schema as never, { typeMode: "input", errorMode: "ignore" });
}
/* oxlint-enable typescript/no-unsafe-type-assertion */

function plainSchema(schema: unknown): JsonObject {
  const json = toJson(schema);
  if (!isJsonObject(json)) throw new TypeError("its schema is not an object");
  return json;
}

function jsonSchemaValidator(schema: JsonObject): Validate {
  const dialect = typeof schema.$schema === "string" ? schema.$schema : "";
  const draft: SchemaDraft = dialect.includes("draft-04") ? "4" : /draft-0[67]/.test(dialect) ? "7" : "2020-12";
  const checker = new Validator(checkable(schema), draft, false);
  return (value) => {
    const { valid, errors } = checker.validate(withoutPrototypes(value));
    return valid ? { value } : listProblems(describeErrors(errors));
  };
}

/** Smooths over what schemas in the wild hold and the checker would choke on, or misread. */
function checkable(schema: JsonObject): JsonObject {
  const copy = mapSubschemas(schema, checkable);
  for (const [key, value] of Object.entries(copy)) {
    if (value === null && key !== "const") delete copy[key];
  }
  if (!Array.isArray(copy.required)) delete copy.required;
  if (typeof copy.pattern === "string" && !compiles(copy.pattern)) {
    // Outside Unicode mode any punctuation may be escaped; spell those characters by their code.
    const respelt = copy.pattern.replace(/\\(.)/gs, (escape, character: string) =>
      /[ -/:-@[-`{-~]/.test(character) ? `\\x${character.charCodeAt(0).toString(16)}` : escape,
    );
    if (compiles(respelt)) copy.pattern = respelt;
    else delete copy.pattern;
  }
  return copy.nullable === true && copy.type ? { ...copy, type: [copy.type, "null"].flat() } : copy;
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, "u"));
  } catch {
    return false;
  }
}

/** The checker uses `in`, which would find `constructor` on every object. */
function withoutPrototypes(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (!isJsonObject(value)) return value;
  const copy: JsonObject = Object.create(null);
  for (const [key, item] of Object.entries(value)) copy[key] = withoutPrototypes(item);
  return copy;
}

/** The checker reports each enclosing schema too; only the innermost errors say anything. */
function describeErrors(errors: OutputUnit[]): { path: string; message: string }[] {
  const enclosing = new Set(["properties", "additionalProperties", "items", "prefixItems", "$ref", "allOf"]);
  const inner = errors.filter(({ keyword }) => !enclosing.has(keyword));
  const declared = new Set(inner.filter(({ keyword }) => keyword !== "false").map((error) => error.instanceLocation));
  const isExplained = (location: string) => [...declared].some((other) => `${other}/`.startsWith(`${location}/`));
  return (inner.length > 0 ? inner : errors)
    .slice(0, 100)
    .filter(({ keyword, instanceLocation }) => keyword !== "false" || !isExplained(instanceLocation))
    .map(({ keyword, instanceLocation, error }) => ({
      path: decodeURI(instanceLocation).split("/").slice(1).join("."),
      message: keyword === "false" ? "is not allowed" : error.replace(/^Instance /, "").replace(/\.$/, ""),
    }));
}

function listProblems(problems: { path: string; message: string }[]): { problem: string } {
  const lines = problems.map(({ path, message }) => shorten(path ? `\`${path}\`: ${message}` : message, 300));
  const more = lines.length > MAX_PROBLEMS ? "; and more" : "";
  return { problem: lines.slice(0, MAX_PROBLEMS).join("; ") + more };
}
