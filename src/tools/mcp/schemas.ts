import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { mapSubschemas, resolveRef } from "../../core/schema/json-schema.ts";
import { validator } from "../../core/schema/schema.ts";
import { HEADER_NAME } from "../../core/text.ts";

const HEADER = "x-mcp-header";
const HEADER_TYPES = new Set<unknown>(["string", "integer", "boolean"]);

/** Whether values can be judged by this schema. One that refers to what is not there would fail them all. */
export function isCheckable(schema: JsonObject): boolean {
  try {
    validator(schema);
    const all = withSubschemas(schema);
    const anchors = new Set(all.flatMap(({ $id, $anchor }) => [$id, typeof $anchor === "string" && `#${$anchor}`]));
    return all.every(({ $ref, patternProperties }) => {
      for (const pattern of Object.keys(patternProperties ?? {})) RegExp(pattern, "u");
      return typeof $ref !== "string" || anchors.has($ref) || resolveRef(schema, $ref) !== undefined;
    });
  } catch {
    return false;
  }
}

/** Whether each argument that is to be mirrored in an HTTP header is a plain field, with a legal name of its own. */
export function hasLegalHeaders(schema: JsonObject): boolean {
  const names = fieldsOf(schema).flatMap(({ [HEADER]: name, type }) =>
    typeof name === "string" && HEADER_NAME.test(name) && HEADER_TYPES.has(type) ? name.toLowerCase() : [],
  );
  return new Set(names).size === withSubschemas(schema).filter((each) => HEADER in each).length;
}

function fieldsOf({ properties }: JsonObject): JsonObject[] {
  const fields = Object.values(isJsonObject(properties) ? properties : {}).filter(isJsonObject);
  return fields.flatMap((field) => [field, ...fieldsOf(field)]);
}

function withSubschemas(root: JsonObject): JsonObject[] {
  const found = [root];
  for (const schema of found) mapSubschemas(schema, (subschema) => found.push(subschema));
  return found;
}
