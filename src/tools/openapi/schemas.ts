import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { mapSubschemas } from "../../core/schema/json-schema.ts";
import { objectOf, objectsOf } from "../../models/fields.ts";
import { toStandardDialect } from "./dialect.ts";
import { withoutLoop } from "./loops.ts";
import type { Spec } from "./spec.ts";

/** Below this level a definition stays a reference, which keeps the result's nesting within bounds. */
const MAX_INLINE_LEVEL = 12;

/** Turns the schemas of one spec into those of requests, each able to stand alone. */
export class RequestSchemas {
  readonly #spec: Spec;
  /** By reference. `refs` has an entry for each use. */
  readonly #definitions = new Map<string, { schema: JsonObject; refs: string[] }>();

  constructor(spec: Spec) {
    this.#spec = spec;
  }

  /** In the standard dialect, and without the properties that only the server sets. References stay as they are. */
  convert(original: JsonObject): JsonObject {
    const serverSet = this.#readOnlyNames(original);
    const visit = (schema: JsonObject): JsonObject => {
      const own = toStandardDialect(without(schema, serverSet));
      const parts = new Set(objectsOf(own.allOf));
      return mapSubschemas(own, (subschema) => (parts.has(subschema) ? visit(subschema) : this.convert(subschema)));
    };
    return visit(original);
  }

  /** A converted schema with the reference at its top replaced by its target. */
  open(schema: JsonObject): JsonObject {
    const { $ref, ...beside } = schema;
    if (typeof $ref !== "string") return schema;
    const target = this.#definition($ref).schema;
    const adds = Object.keys(beside).some((key) => key in target && key !== "description" && key !== "title");
    return adds || constrainsFields(beside) ? { allOf: [target, beside] } : { ...target, ...beside };
  }

  /** A converted schema with all that it refers to: in place if used once, and in `$defs` if shared or recursive. */
  standalone(root: JsonObject): JsonObject {
    const uses = new Map<string, number>();
    const count = (ref: string) => uses.set(ref, (uses.get(ref) ?? 0) + 1);
    for (const ref of refsIn(root)) count(ref);
    for (const used of uses.keys()) for (const ref of this.#definition(used).refs) count(ref);

    const names = new Map<string, string>();
    const taken = new Set<string>();
    const link = (schema: JsonObject, level: number): JsonObject => {
      const { $ref } = schema;
      if (typeof $ref === "string" && uses.get($ref) === 1 && level < MAX_INLINE_LEVEL) {
        return link(this.open(schema), level + 1);
      }
      const linked = mapSubschemas(schema, (subschema) => link(subschema, level + 1));
      if (typeof $ref !== "string") return linked;
      if (!names.has($ref)) names.set($ref, freeName($ref, taken));
      return { ...linked, $ref: `#/$defs/${names.get($ref)}` };
    };
    const linked = link(root, 0);
    const definitions: [string, Json][] = [];
    for (const [ref, name] of names) definitions.push([name, link(this.#definition(ref).schema, 0)]);
    return definitions.length > 0 ? { ...linked, $defs: Object.fromEntries(definitions) } : linked;
  }

  #definition(ref: string): { schema: JsonObject; refs: string[] } {
    let definition = this.#definitions.get(ref);
    if (!definition) {
      const target = this.#spec.resolve(ref);
      const schema = isJsonObject(target) ? this.convert(withoutLoop(target, this.#spec)) : target ? {} : { not: {} };
      definition = { schema, refs: refsIn(schema) };
      this.#definitions.set(ref, definition);
    }
    return definition;
  }

  /** One part of an `allOf` may require what another declares. */
  #readOnlyNames(schema: JsonObject): Set<string> {
    const properties = this.#partsOf(schema).flatMap((part) => Object.entries(objectOf(part.properties)));
    const isReadOnly = (property: Json) => this.#partsOf(objectOf(property)).some((part) => part.readOnly === true);
    return new Set(properties.filter(([, property]) => isReadOnly(property)).map(([name]) => name));
  }

  /** The schema, and all that it includes through `$ref` and `allOf`. */
  #partsOf(schema: JsonObject): JsonObject[] {
    const parts = new Set([schema]);
    for (const { $ref, allOf, readOnly } of parts) {
      if (readOnly === true) continue;
      for (const part of [typeof $ref === "string" && this.#spec.resolve($ref), ...objectsOf(allOf)]) {
        if (isJsonObject(part)) parts.add(part);
      }
    }
    return [...parts];
  }
}

function constrainsFields(schema: JsonObject): boolean {
  return ["properties", "additionalProperties", "patternProperties"].some((keyword) => keyword in schema);
}

function without(schema: JsonObject, names: Set<string>): JsonObject {
  if (names.size === 0) return schema;
  const { properties, required } = schema;
  const kept = Object.entries(objectOf(properties)).filter(([name]) => !names.has(name));
  return {
    ...schema,
    ...(isJsonObject(properties) && { properties: Object.fromEntries(kept) }),
    ...(Array.isArray(required) && {
      required: required.filter((name) => typeof name === "string" && !names.has(name)),
    }),
  };
}

function refsIn(schema: JsonObject, refs: string[] = []): string[] {
  if (typeof schema.$ref === "string") refs.push(schema.$ref);
  mapSubschemas(schema, (subschema) => refsIn(subschema, refs).length);
  return refs;
}

function freeName(ref: string, taken: Set<string>): string {
  const last = ref.slice(ref.lastIndexOf("/") + 1).replace(/\.(json|ya?ml)#?$/i, "");
  const base = last.replace(/[^\w.-]+/g, "_") || "Schema";
  let name = base;
  for (let count = 2; taken.has(name); count++) name = `${base}_${count}`;
  taken.add(name);
  return name;
}
