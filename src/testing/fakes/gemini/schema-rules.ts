import type { Json, JsonObject } from "../../../core/json.ts";
import { mapSubschemas } from "../../../core/schema/json-schema.ts";
import { objectOf } from "../../../models/fields.ts";
import { namesOf } from "../../../models/schema/keywords.ts";
import { demand } from "../rules.ts";

/** Those that Google's SDK lists as supported. The real API ignores some others, and refuses some. */
const KEYWORDS = new Set([
  "$schema",
  "$id",
  "$defs",
  "$ref",
  "$anchor",
  "type",
  "format",
  "title",
  "description",
  "enum",
  "anyOf",
  "oneOf",
  "items",
  "prefixItems",
  "minItems",
  "maxItems",
  "minimum",
  "maximum",
  "properties",
  "additionalProperties",
  "required",
  "propertyOrdering",
]);

export function checkKeywords(subject: string, root: Json | undefined): void {
  function visit(schema: JsonObject): JsonObject {
    for (const keyword of Object.keys(schema)) demand(KEYWORDS.has(keyword), `${subject} has \`${keyword}\`.`);
    for (const value of Array.isArray(schema.enum) ? schema.enum : []) {
      const isPlain = typeof value === "number" || (typeof value === "string" && value !== "");
      demand(isPlain, `${subject} has ${JSON.stringify(value)} in an \`enum\`.`);
    }
    for (const name of namesOf(schema.required)) {
      demand(Object.hasOwn(objectOf(schema.properties), name), `${subject} requires \`${name}\`, which it lacks.`);
    }
    return mapSubschemas(schema, visit);
  }
  visit(objectOf(root));
}
