import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { mapSubschemas, resolveRef } from "../../core/schema/json-schema.ts";
import { shorten } from "../../core/text.ts";
import { objectOf, textOf } from "../fields.ts";
import { namesOf, without } from "./keywords.ts";

export interface Bounds {
  /** How often one definition may appear inside itself, the outermost time included. */
  repeats: number;
  /** How many references may be followed, one inside another. */
  references: number;
  /** Of the result as JSON, roughly. */
  length: number;
}

/** Keeps the result well inside the nesting that the journal and the providers take. */
const MAX_LEVELS = 30;
/** These name or locate schemas, so they mean nothing once references are gone. */
const DROPPED = ["$schema", "$id", "$anchor", "$comment", "$defs", "definitions", "discriminator", "$ref"];

/** A copy with references replaced by what they point to, or `undefined` if it would be too long. */
export function expand(root: JsonObject, bounds: Bounds): JsonObject | undefined {
  let room = bounds.length;

  /** `path` holds the definitions that are being expanded, from the root down. */
  function visit(schema: JsonObject, path: JsonObject[], level: number): JsonObject {
    // Once there is no room the result is thrown away, so the rest of the walk must cost nothing.
    if (room < 0) return {};
    if (level > MAX_LEVELS) return charge(outline(schema, ""));
    const own = charge(without(schema, DROPPED));
    const inside = (subschema: JsonObject) => visit(subschema, path, level + 1);
    const expanded = mapSubschemas(own, inside);
    // Draft 7 keeps schemas here too, beside lists of names.
    if (own.dependencies)
      expanded.dependencies = mapSubschemas({ properties: own.dependencies }, inside).properties ?? {};
    if (typeof schema.$ref !== "string") return portable(expanded);

    room -= schema.$ref.length;
    const target = targetOf(root, schema.$ref);
    const isCut = path.length > bounds.references || path.filter((open) => open === target).length >= bounds.repeats;
    const referred = isCut ? charge(outline(target, schema.$ref)) : visit(target, [...path, target], level + 1);
    return portable(overlay(referred, expanded));
  }

  function charge(schema: JsonObject): JsonObject {
    room -= JSON.stringify(mapSubschemas(schema, () => 0)).length - 1;
    return schema;
  }

  const expanded = visit(root, [root], 0);
  return room < 0 ? undefined : expanded;
}

function targetOf(root: JsonObject, ref: string): JsonObject {
  const target = resolveRef(root, ref);
  if (isJsonObject(target)) return target;
  if (typeof target === "boolean") return target ? {} : { not: {} };
  throw new Error(`its schema refers to \`${shorten(ref, 200)}\`, which is not a path inside it`);
}

/** Stands in for a schema that is not spelled out again. */
function outline({ type }: JsonObject, ref: string): JsonObject {
  const name = shorten(textOf(ref.split("/").slice(1).at(-1)), 60);
  const description = `${name === "" ? "A nested value" : `A nested ${name}`}, whose fields are not listed here.`;
  return portable({ ...(type !== undefined && { type }), description });
}

/** The keywords beside a reference add to those of its target. */
function overlay(target: JsonObject, beside: JsonObject): JsonObject {
  const merged = { ...target, ...beside };
  if (target.properties && beside.properties) {
    merged.properties = { ...objectOf(target.properties), ...objectOf(beside.properties) };
    // Each of these speaks only of the properties that stood beside it.
    delete merged.patternProperties;
    delete merged.additionalProperties;
  }
  if (target.required && beside.required) merged.required = namesOf([target.required, beside.required].flat());
  return merged;
}

/** Rewrites, in one schema, the shapes that some provider refuses. */
function portable(original: JsonObject): JsonObject {
  const schema = { ...original };
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = schema.additionalItems ?? {};
    delete schema.additionalItems;
  }
  if (schema.items === false) schema.maxItems = Array.isArray(schema.prefixItems) ? schema.prefixItems.length : 0;
  if (schema.items !== undefined || [schema.type].flat().includes("array")) schema.items = objectOf(schema.items);
  if (schema.properties !== undefined) {
    const allowed = Object.entries(objectOf(schema.properties)).filter(([, property]) => property !== false);
    schema.properties = Object.fromEntries(
      allowed.map(([name, property]): [string, Json] => [name, objectOf(property)]),
    );
  }
  if (Array.isArray(schema.required)) schema.required = namesOf(schema.required);
  else delete schema.required;
  return schema;
}
