import type { z } from "zod";
import { FairleadError } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import { closest, shorten, suggest } from "../core/text.ts";
import { Guide } from "./guide.ts";
import { configJsonSchema, configSchema, type Settings } from "./schema.ts";
import { partAt, type Path, type Source } from "./source.ts";

type Issue = z.core.$ZodIssue;

const MAX_MISTAKES = 10;
const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/**
 * Checks the expanded config against the schema, or throws its mistakes, one a line. `written` is the config before
 * expansion: only what stands there is ever quoted, and a variable there may stand for a number or a flag.
 */
export function validate(expanded: Record<string, unknown>, written: unknown, source: Source): Settings {
  let result = configSchema.safeParse(expanded);
  if (result.success) return result.data;
  for (const issue of innermost(result.error.issues)) convert(expanded, written, issue);
  result = configSchema.safeParse(expanded);
  if (result.success) return result.data;

  throw mistakesIn(written, result.error.issues, configJsonSchema(), source);
}

/** A schema's issues with a value, in our own words and in the order of the text, one a line. */
export function mistakesIn(
  written: unknown,
  issues: Issue[],
  jsonSchema: unknown,
  source: Pick<Source, "offsetOf" | "describe">,
): FairleadError {
  const guide = new Guide(jsonSchema);
  const mistakes = innermost(issues)
    .slice(0, 10 * MAX_MISTAKES)
    .flatMap((issue) => explain(issue, partAt(written, pathOf(issue)), guide))
    .toSorted((a, b) => source.offsetOf(a.path) - source.offsetOf(b.path));
  const lines = mistakes.slice(0, MAX_MISTAKES).map(({ path, message }) => source.describe(path, message));
  return new FairleadError(
    "usage",
    [...lines, ...(mistakes.length > MAX_MISTAKES ? ["There are more."] : [])].join("\n"),
  );
}

/** A union's failure is that of the option whose type the value has, if there is one. */
function innermost(issues: Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== "invalid_union") return issue;
    const options = issue.errors.map(innermost).filter((option) => !option.some(isOtherType));
    const [meant] = options.toSorted((a, b) => a.length - b.length);
    // Of objects that differ by a key, none that lacks its key can be said to be the one meant.
    const isMisspelt = options.length > 1 && options.every((option) => option.some(isUnknownKey));
    if (isMisspelt) return meant?.filter(isUnknownKey).map((inner) => ({ ...inner, path: issue.path })) ?? issue;
    return meant?.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? issue;
  });
}

function isOtherType({ code, path }: Issue): boolean {
  return path.length === 0 && ["invalid_type", "invalid_value", "invalid_union", "custom"].includes(code);
}

function isUnknownKey({ code, path }: Issue): boolean {
  return path.length === 0 && code === "unrecognized_keys";
}

function expectedBy(issue: Issue): string[] {
  if (issue.code === "invalid_union") return [...new Set(issue.errors.flat().flatMap(expectedBy))];
  if (issue.code === "invalid_value") return issue.values.map((value) => JSON.stringify(value));
  return issue.code === "invalid_type" ? [TYPE_NAMES[issue.expected] ?? issue.expected] : [];
}

/** `"usd": "${BUDGET}"` is a number. */
function convert(expanded: unknown, written: unknown, issue: Issue): void {
  const path = pathOf(issue);
  const [text, original, parent] = [partAt(expanded, path), partAt(written, path), partAt(expanded, path.slice(0, -1))];
  if (typeof text !== "string" || text === original || !isRecord(parent)) return;
  if (/^(-?\d+(\.\d+)?|true|false)$/.test(text)) {
    parent[String(path.at(-1))] = /\d/.test(text) ? Number(text) : text === "true";
  }
}

function explain(issue: Issue, value: unknown, guide: Guide): { path: Path; message: string }[] {
  const path = pathOf(issue);
  if (issue.code !== "unrecognized_keys") return [{ path, message: problemOf(issue, value, guide.example(path)) }];
  return issue.keys.slice(0, MAX_MISTAKES + 1).map((key) => ({
    path: [...path, key],
    message: `There is no such key.${hintFor(key, isRecord(value) ? value[key] : undefined, path, guide)}`,
  }));
}

function hintFor(key: string, value: unknown, path: Path, guide: Guide): string {
  const known = [...new Set(guide.keys(path))].filter((each) => each !== key);
  if (closest(key, known) !== undefined) return suggest(key, known);
  if (path.length === 0 && isRecord(value) && ("command" in value || "url" in value)) {
    return " A server goes inside `mcpServers`.";
  }
  const home = known.find((each) => guide.keys([...path, each]).includes(key));
  if (home !== undefined) return ` It goes inside \`${home}\`.`;
  return ` Known: ${known.map((each) => `\`${each}\``).join(", ")}.`;
}

function problemOf(issue: Issue, value: unknown, example: string): string {
  if (issue.code === "too_small") {
    if (issue.origin === "array") return `The list cannot be empty.${example}`;
    return `It must be ${issue.inclusive ? `${issue.minimum} or more` : `above ${issue.minimum}`}.`;
  }
  if (issue.code === "too_big") return `It must be at most ${issue.maximum}.`;
  if (issue.code === "custom")
    return issue.params?.codeOnly
      ? "This can only be set in a TypeScript config, to a list of toolsets."
      : issue.message;
  if (issue.code === "invalid_value" && typeof value === "string") {
    return `It cannot be \`${shorten(value, 60)}\`.${suggest(value, issue.values.map(String))}`;
  }
  const expected = expectedBy(issue);
  if (expected.length === 0) return issue.message;
  const wanted = new Intl.ListFormat("en", { type: "disjunction" }).format(expected);
  if (value === undefined) return `It is missing. Expected ${wanted}.${example}`;
  const isQuoted =
    typeof value === "string" && /^(-?\d+(\.\d+)?|true|false)$/.test(value) && /number|true/.test(wanted);
  const isUnquoted = (typeof value === "number" || typeof value === "boolean") && expected.includes("text");
  const fix = isQuoted ? " Remove the quotes." : isUnquoted ? " Put it in quotes." : example;
  return `Expected ${wanted}, not ${kindOf(value)}.${fix}`;
}

function kindOf(value: unknown): string {
  if (value === null) return "an empty value";
  if (typeof value === "number" || typeof value === "boolean")
    return typeof value === "number" ? "this number" : String(value);
  return TYPE_NAMES[Array.isArray(value) ? "array" : typeof value] ?? `a ${typeof value}`;
}

function pathOf({ path }: Issue): Path {
  return path.map((step) => (typeof step === "number" ? step : String(step)));
}
