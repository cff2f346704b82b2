import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import { mapSubschemas } from "../../core/schema/json-schema.ts";
import { objectOf, textOf } from "../../models/fields.ts";
import type { FakeOptions } from "./types.ts";

/** The reason goes to the client, with status 400. */
export function demand(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Error(reason);
}

export function isBlank(text: Json | undefined): boolean {
  return textOf(text).trim() === "";
}

export function checkEnvelope(body: JsonObject, listName = "messages"): void {
  demand(!isBlank(body.model), "`model` is required.");
  demand(body.stream === true, "This fake only streams.");
  const list = body[listName];
  demand(Array.isArray(list) && list.length > 0, `\`${listName}\` must not be empty.`);
  demand(
    body.tools === undefined || (Array.isArray(body.tools) && body.tools.length > 0),
    "`tools` must not be empty.",
  );
}

export function checkToolName(name: Json | undefined): asserts name is string {
  demand(/^[\w-]{1,64}$/.test(textOf(name)), `The tool name ${JSON.stringify(name)} is not legal.`);
}

export function checkSchema(tool: string, schema: Json | undefined, { acceptsRefs = true }: FakeOptions): void {
  const root = objectOf(schema);
  const subject = `The schema of \`${tool}\``;
  demand(root.type === "object", `${subject} must have the type "object".`);
  for (const keyword of ["oneOf", "anyOf", "allOf", "enum", "not"]) {
    demand(!(keyword in root), `${subject} has \`${keyword}\` at its root.`);
  }
  demand(root.properties, `${subject} has no \`properties\`.`);
  function visit(subschema: JsonObject): JsonObject {
    demand(![subschema.type].flat().includes("array") || subschema.items, `${subject} has an array with no \`items\`.`);
    demand(acceptsRefs || subschema.$ref === undefined, `${subject} has a \`$ref\`.`);
    return mapSubschemas(subschema, visit);
  }
  visit(root);
}

/** What every strict decoder asks of a schema. `refused` are the keywords that this one does not know. */
export function checkStrictSchema(
  subject: string,
  schema: JsonObject,
  refused: readonly string[],
  allowsOptional: boolean,
) {
  const counts = { optionals: 0, unions: 0 };
  function visit(inner: JsonObject): JsonObject {
    for (const keyword of ["oneOf", "not", "if", "patternProperties", "uniqueItems", ...refused]) {
      demand(!(keyword in inner), `${subject} is strict, so it cannot have \`${keyword}\`.`);
    }
    demand(inner.type ?? inner.anyOf ?? inner.$ref, `${subject} is strict, so each of its schemas needs a type.`);
    const isObject = [inner.type].flat().includes("object");
    demand(!isObject || inner.additionalProperties === false, `${subject} is strict, so its objects must be closed.`);
    const optional = Object.keys(objectOf(inner.properties)).filter((name) => ![inner.required].flat().includes(name));
    demand(allowsOptional || optional.length === 0, `${subject} is strict, so \`${optional[0]}\` must be required.`);
    counts.optionals += optional.length;
    if (inner.anyOf || Array.isArray(inner.type)) counts.unions++;
    return mapSubschemas(inner, visit);
  }
  visit(schema);
  return counts;
}

/** Follows the calls of a history: each has an id of its own, and one result before anything else is said. */
export class Pairing {
  readonly #seen = new Set<string>();
  readonly #open = new Set<string>();

  call(id: Json | undefined, legal: RegExp): void {
    demand(typeof id === "string" && legal.test(id), `The call id ${JSON.stringify(id)} is not legal.`);
    demand(!this.#seen.has(id), `The call id \`${id}\` is used twice.`);
    this.#seen.add(id);
    this.#open.add(id);
  }

  result(id: Json | undefined): void {
    demand(this.#open.delete(textOf(id)), `The result for \`${textOf(id)}\` answers no call that is waiting.`);
  }

  expectAllAnswered(): void {
    demand(this.#open.size === 0, `No result follows the call \`${[...this.#open].join("`, `")}\`.`);
  }
}

export function isObjectText(text: Json | undefined): boolean {
  const parsed = parseExactJson(textOf(text));
  return parsed.problem === undefined && isJsonObject(parsed.value);
}
