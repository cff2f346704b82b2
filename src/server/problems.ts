import { z } from "zod";
import { isRecord } from "../core/json.ts";
import { shorten, suggest } from "../core/text.ts";
import { Refusal } from "./refusal.ts";

const MAX_PROBLEMS = 5;

/** What is wrong with a value, in a few sentences. */
export function problemsWith(schema: z.ZodType, value: unknown, { issues }: z.ZodError): string {
  const explain = (issue: z.core.$ZodIssue) => {
    const name = (...more: string[]) => `\`${shorten(z.core.toDotPath([...issue.path, ...more]), 80)}\``;
    if (issue.code === "unrecognized_keys") {
      const key = shorten(issue.keys[0] ?? "", 80);
      return `There is no ${name(key)}.${suggest(key, keysAt(schema, issue.path))}`;
    }
    const problem = `${issue.message.replace(/^Invalid input: /, "").replace(/\.$/, "")}.`;
    if (issue.path.length === 0) return problem;
    const given = issue.path.reduce((part, step) => (part instanceof Object ? Reflect.get(part, step) : part), value);
    return given === undefined && isRecord(value) ? `${name()} is missing.` : `${name()}: ${problem}`;
  };
  return issues.slice(0, MAX_PROBLEMS).map(explain).join(" ");
}

function keysAt(schema: unknown, path: readonly PropertyKey[]): string[] {
  if (schema instanceof z.ZodOptional) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return [];
  return path.length === 0 ? Object.keys(schema.shape) : keysAt(schema.shape[String(path[0])], path.slice(1));
}

/** Throws a `Refusal` that starts with `what`, unless the value fits. */
export function checked<Schema extends z.ZodType>(what: string, schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Refusal("usage", `${what} cannot be used. ${problemsWith(schema, value, result.error)}`);
}
