import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { resolveRef } from "../../core/schema/json-schema.ts";
import { validator } from "../../core/schema/schema.ts";
import { referredTo } from "./references.ts";

const WHOLE_REFERENCE = /^\{\{[^{}]*\}\}$/;

/** What is wrong with arguments, whatever their references turn out to be. The gate checks them in full when the step starts. */
export async function problemBesideReferences(schema: JsonObject, input: JsonObject): Promise<string | undefined> {
  const { $schema, $defs = {}, definitions = {} } = schema;
  try {
    const relaxed = { ...($schema && { $schema }), $defs, definitions, allOf: [relax(schema, input, schema)] };
    return (await validator(relaxed)(input)).problem;
  } catch {
    // It refers to a part of itself that is no longer there.
    return undefined;
  }
}

/** The schema, less whatever a reference in the value could decide. */
function relax(given: Json | undefined, value: Json, root: JsonObject): Json {
  if (!isJsonObject(given)) return given !== false;
  if (referredTo(value).length === 0) return JSON.stringify(given).includes('"$ref":"#"') || given;
  if (typeof value === "string" && WHOLE_REFERENCE.test(value)) return true;
  const target = typeof given.$ref === "string" ? resolveRef(root, given.$ref) : undefined;
  const schema = isJsonObject(target) ? target : given;
  const kept = Object.fromEntries(
    Object.entries(schema).filter(([key]) => ["type", "required", "minItems", "maxItems"].includes(key)),
  );
  if (Array.isArray(value)) {
    const isList = isJsonObject(schema.items) && !schema.prefixItems;
    const each = isList ? value.map((item) => relax(schema.items, item, root)) : [];
    // The drafts spell a tuple differently.
    return {
      ...kept,
      [typeof root.$schema === "string" && /draft-0/.test(root.$schema) ? "items" : "prefixItems"]: each,
    };
  }
  if (!isJsonObject(value)) return kept;
  const listed = isJsonObject(schema.properties) ? schema.properties : {};
  const other = schema.patternProperties ? true : schema.additionalProperties;
  const properties = Object.entries(value).map(
    ([key, item]) => [key, relax(Object.hasOwn(listed, key) ? listed[key] : other, item, root)] as const,
  );
  return { ...kept, properties: Object.fromEntries(properties) };
}
