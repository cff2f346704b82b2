import { isJson, type JsonObject, MAX_DEPTH, toJson } from "../../core/json.ts";
import { objectOf } from "../fields.ts";
import { expand } from "./expand.ts";
import { plainRoot } from "./root.ts";

const MAX_LENGTH = 1_000_000;
/** How many characters the expansion of references may add: about 10,000 tokens. */
const MAX_GROWTH = 40_000;

/** From the fullest description to the barest. The first that fits is used. */
const DETAIL = [
  { repeats: 3, references: Infinity },
  { repeats: 2, references: Infinity },
  { repeats: 1, references: Infinity },
  { repeats: 1, references: 4 },
  { repeats: 1, references: 2 },
  { repeats: 1, references: 1 },
  { repeats: 1, references: 0 },
];

/**
 * The schema in a form that every provider takes: a plain object at the root, `items` on each array, no references.
 * It may allow more than the original, against which arguments are still checked. Throws if there is no such form.
 */
export function adaptSchema(schema: JsonObject): JsonObject {
  const root = isJson(schema) ? schema : readable(schema);
  const { length } = JSON.stringify(root);
  if (length > MAX_LENGTH) throw new Error(`its schema is longer than ${MAX_LENGTH} characters`);
  for (const detail of DETAIL) {
    const expanded = expand(root, { ...detail, length: length + MAX_GROWTH });
    if (expanded) return plainRoot(expanded);
  }
  throw new Error("its schema is too large once its references are expanded");
}

function readable(schema: unknown): JsonObject {
  try {
    return objectOf(toJson(schema));
  } catch {
    throw new Error(`its schema is circular, or nested more than ${MAX_DEPTH} levels deep`);
  }
}
