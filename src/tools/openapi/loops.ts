import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { objectsOf } from "../../models/fields.ts";
import type { Spec } from "./spec.ts";

/** With `allOf` and `$ref`, these apply other schemas to the same value. */
const CONDITIONAL = ["anyOf", "oneOf", "not", "if", "then", "else"];
const MAX_CHAIN = 100;

/**
 * A parent often lists its children in `oneOf` while each child includes the parent in `allOf`, and checking a value
 * against that would never end. The child gets its parent without the list. Throws for a loop that cannot be cut so.
 */
export function withoutLoop(schema: JsonObject, spec: Spec): JsonObject {
  const loop = () => new Error("one of its schemas includes itself, with no property or item in between");
  const leadsBack = (from: JsonObject, keywords: string[], to = schema) => {
    const depths = new Map(appliedBy(from, keywords, spec).map((each) => [each, 1]));
    for (const [each, depth] of depths) {
      if (depth > MAX_CHAIN) throw new Error(`its schemas include one another more than ${MAX_CHAIN} levels deep`);
      for (const next of appliedBy(each, keywords, spec)) if (!depths.has(next)) depths.set(next, depth + 1);
    }
    return depths.has(to);
  };

  function inherit(part: JsonObject): JsonObject {
    if (!leadsBack(part, ["allOf", ...CONDITIONAL])) return part;
    if (leadsBack(part, ["allOf"], part)) throw loop();
    return cut(Object.fromEntries(Object.entries(spec.follow(part)).filter(([key]) => !CONDITIONAL.includes(key))));
  }

  function cut(outer: JsonObject): JsonObject {
    const copy = { ...outer };
    if (outer.allOf) copy.allOf = objectsOf(outer.allOf).map(inherit);
    for (const keyword of CONDITIONAL) {
      const inner = outer[keyword];
      if (isJsonObject(inner)) copy[keyword] = cut(inner);
      if (Array.isArray(inner)) copy[keyword] = inner.map((each) => (isJsonObject(each) ? cut(each) : each));
    }
    return copy;
  }

  if (leadsBack(schema, CONDITIONAL)) throw loop();
  return cut(schema);
}

function appliedBy(schema: JsonObject, keywords: string[], spec: Spec): JsonObject[] {
  const target = typeof schema.$ref === "string" && spec.resolve(schema.$ref);
  return [target, ...keywords.flatMap((keyword) => schema[keyword])].filter(isJsonObject);
}
