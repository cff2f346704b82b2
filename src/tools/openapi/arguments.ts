import type { JsonObject } from "../../core/json.ts";
import type { Body } from "./body.ts";
import type { Parameter } from "./parameters.ts";
import type { RequestSchemas } from "./schemas.ts";

/** One argument of a tool: a parameter, a field of the body, or the whole body. `key` is what the model calls it. */
export type Argument = { key: string; required: boolean; schema: JsonObject } & (
  | Parameter
  | { place: "field"; name: string }
  | { place: "body"; name: "body" }
);

/** What every provider takes as the name of an argument, and a path in a policy can spell. */
const PORTABLE_NAME = /^(?!__proto__$)[\w-]{1,64}$/;
const SIGNS = new Map(Object.entries({ "<": "lt", "<=": "lte", ">": "gt", ">=": "gte", "!": "not", "!=": "not" }));

/** Of two with one name, the first keeps it, and the second is told apart by its place, as in `query_id`. */
export function argumentsOf(parameters: Parameter[], body: Body | undefined, schemas: RequestSchemas): Argument[] {
  const all: Argument[] = [
    ...parameters.map((each) => ({ ...each, key: "", schema: withLongIds(each, schemas.convert(each.schema)) })),
    ...(body ? inBody(body) : []),
  ];
  const taken = new Set<string>();
  for (const argument of all.filter(({ name }) => PORTABLE_NAME.test(name))) {
    if (!taken.has(argument.name)) taken.add((argument.key = argument.name));
  }
  for (const argument of all.filter(({ key }) => key === "")) {
    const words = argument.name.match(/[a-z\d-]+|[<>!]=?/gi) ?? ["value"];
    const plain = words
      .map((word) => SIGNS.get(word) ?? word)
      .join("_")
      .slice(0, 50);
    const place = argument.place === "field" ? "body" : argument.place === "body" ? "request" : argument.place;
    argument.key = taken.has(plain) ? `${place}_${plain}` : plain;
    for (let count = 2; taken.has(argument.key); count++) argument.key = `${place}_${plain}_${count}`;
    taken.add(argument.key);
  }
  return all;
}

export function inputSchemaOf(all: Argument[], schemas: RequestSchemas): JsonObject {
  const required = all.filter((argument) => argument.required).map(({ key }) => key);
  return schemas.standalone({
    type: "object",
    properties: Object.fromEntries(all.map(({ key, schema }) => [key, schema])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  });
}

function inBody({ fields, schema, required }: Body): Argument[] {
  if (!fields) return [{ key: "", place: "body", name: "body", required, schema }];
  const needed = new Set(fields.required);
  return Array.from(fields.properties, ([name, field]) => ({
    key: "",
    place: "field",
    name,
    required: needed.has(name),
    schema: field,
  }));
}

/** An id that is too long for a JavaScript number comes back from the API as text, and must be usable as it came. */
function withLongIds({ place }: Parameter, schema: JsonObject): JsonObject {
  const isLongId = place === "path" && schema.type === "integer" && schema.format === "int64";
  return isLongId && !("maximum" in schema)
    ? { ...schema, type: ["integer", "string"], pattern: "^\\d{16,19}$" }
    : schema;
}
