import { isJsonObject, type Json, type JsonObject, toJson } from "../core/json.ts";
import { resolveRef } from "../core/schema/json-schema.ts";
import { partAt, type Path } from "./source.ts";

/** What the JSON Schema says about a place in the config. */
export class Guide {
  readonly #root: Json;

  constructor(jsonSchema: unknown) {
    this.#root = toJson(jsonSchema);
  }

  keys(path: Path): string[] {
    return this.#schemasAt(path).flatMap(({ properties }) => (isJsonObject(properties) ? Object.keys(properties) : []));
  }

  /** A sentence to append, or nothing. */
  example(path: Path): string {
    const [example] = this.#schemasAt(path).flatMap(({ examples }) => (Array.isArray(examples) ? examples : []));
    return example === undefined ? "" : ` For example: ${JSON.stringify(example)}`;
  }

  #schemasAt(path: Path): JsonObject[] {
    return path.reduce(
      (schemas, step) =>
        schemas.flatMap(({ properties, additionalProperties, items }) =>
          this.#options(
            typeof step === "number" ? items : (toJson(partAt(properties, [step])) ?? additionalProperties),
          ),
        ),
      this.#options(this.#root),
    );
  }

  #options(schema: Json | undefined): JsonObject[] {
    if (!isJsonObject(schema) || !isJsonObject(this.#root)) return [];
    const target = typeof schema.$ref === "string" ? resolveRef(this.#root, schema.$ref) : undefined;
    return [
      schema,
      ...[target, schema.anyOf, schema.oneOf, schema.allOf].flat().flatMap((option) => this.#options(option)),
    ];
  }
}
