import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";

const named = (names: string) => new Set(names.split(" "));

// The fields of both dialects, wherever in `params` they stand.
const TEXTS = named(
  "id taskId contextId messageId tenant pageToken statusTimestampAfter pushNotificationConfigId " +
    "text url uri filename name mediaType mimeType token scheme credentials",
);
const BYTES = named("raw bytes");
const TEXT_LISTS = named("schemes extensions referenceTaskIds acceptedOutputModes");
const OBJECTS = named("message configuration file authentication pushNotificationConfig taskPushNotificationConfig");

const isText = (value: Json) => typeof value === "string";

/**
 * The first field that has the wrong type. The SDK checks none: it would read an object as "[object Object]", and
 * `"bytes": { "length": N }` as N bytes to fill.
 */
export function shapeProblem(value: Json, path = "params"): string | undefined {
  if (!isJsonObject(value)) return `\`${path}\` must be an object.`;
  for (const [key, field] of Object.entries(value)) {
    // Protobuf's JSON also takes a name in snake case, and null for a field that is left out.
    const name = key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    const problem = field === null ? undefined : fieldProblem(name, field, `${path}.${name}`);
    if (problem) return problem;
  }
  return undefined;
}

function fieldProblem(name: string, value: Json, path: string): string | undefined {
  const unless = (fits: boolean, kind: string) => (fits ? undefined : `\`${path}\` must be ${kind}.`);
  if (TEXTS.has(name)) return unless(isText(value), "text");
  if (BYTES.has(name)) return unless(isText(value) && !/[^\w\s+/=-]/.test(value), "base64, with no `data:` in front");
  if (TEXT_LISTS.has(name)) return unless(Array.isArray(value) && value.every(isText), "a list of texts");
  if (OBJECTS.has(name)) return shapeProblem(value, path);
  if (name !== "parts") return undefined;
  if (!Array.isArray(value)) return unless(false, "a list");
  return value.map((part, index) => shapeProblem(part, `${path}[${index}]`)).find(Boolean);
}

/** In 0.3 the SDK takes null for a value, and a `configuration` that leaves out `blocking` for one that turns it off. */
export function withLegacyDefaults(params: Json): Json {
  if (!isJsonObject(params)) return params;
  const given = withoutNulls(params);
  const { configuration } = given;
  if (!isJsonObject(configuration)) return given;
  return { ...given, configuration: { blocking: true, ...withoutNulls(configuration) } };
}

function withoutNulls(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}
