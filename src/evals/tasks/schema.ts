import { statSync } from "node:fs";
import { win32 } from "node:path";
import { z } from "zod";
import { conditionsOf, count, json, name } from "../../config/schema-parts.ts";
import type { Path } from "../../config/source.ts";
import { mistakesIn } from "../../config/validate.ts";
import { messageOf } from "../../core/errors.ts";
import { compileConditions } from "../../policies/conditions.ts";
import { compilePattern } from "../calls.ts";
import type { CheckFunction, Task } from "./task.ts";

const CHECKS = [
  "expect",
  "contains",
  "equals",
  "matches",
  "output",
  "check",
  "function",
  "judge",
  "calls",
  "notCalls",
  "mayCall",
  "unchanged",
] as const;

/** Makes an issue of whatever `compile` throws. */
function compiles<T>(compile: (value: T) => unknown) {
  return (value: T, context: z.RefinementCtx) => {
    try {
      compile(value);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error).replace(/^A rule in `policy\.\w+`/, "It") });
    }
  };
}

function checkPaths(files: Record<string, string>): void {
  const stray = Object.keys(files).find(
    (path) =>
      win32.isAbsolute(path) || path.includes("\0") || path.split(/[\\/]/).includes("..") || /(^|[\\/])\.?$/.test(path),
  );
  if (stray !== undefined) throw new Error(`\`${stray}\` must be the path of a file inside the workspace.`);
}

function checkFolder(path: string): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder at ${path}.`);
}

const oneOrMore = <T extends z.ZodType>(item: T) => z.union([item, z.array(item)]);
const texts = z.union([name, z.array(name).min(1)]);
const conditions = conditionsOf(z.never());
const toolName = name.superRefine(compiles(compilePattern));
const pattern = z.strictObject({ tool: name, when: conditions.optional() });
const patterns = oneOrMore(z.union([toolName, pattern.superRefine(compiles(compilePattern))]));
const counted = pattern.extend({ times: count.optional() }).superRefine(compiles(compilePattern));
const folder = name.superRefine(compiles(checkFolder));
const files = z
  .record(z.string(), z.string())
  .superRefine(compiles(checkPaths))
  .meta({ examples: [{ "notes.txt": "Hello" }] });

const optional = z.strictObject({
  tags: oneOrMore(name),
  context: json,
  principal: name,
  fixture: folder,
  files,
  approve: patterns,
  answers: z.array(json),
  expect: texts,
  contains: texts,
  equals: name,
  matches: name.superRefine(compiles((matches) => compileConditions({ answer: { matches } }, "every"))),
  output: conditions.superRefine(compiles((given) => compileConditions(given, "every"))),
  check: texts,
  checkFiles: z.union([folder, files]),
  function: z.custom<CheckFunction>((value) => typeof value === "function", "Expected a function."),
  judge: name,
  calls: oneOrMore(z.union([toolName, counted])),
  notCalls: patterns,
  mayCall: patterns,
  unchanged: texts,
});

const taskSchema = z.strictObject({ id: name, prompt: name, ...optional.partial().shape }).refine(hasCheck, {
  message: "Nothing checks this task. Give it an `expect`, a `check` command, `calls`, a `function` or a `judge`.",
});

/** An empty `mayCall` says that nothing may be written. Any other empty check could not fail. */
function hasCheck(task: Partial<Record<(typeof CHECKS)[number], unknown>>): boolean {
  const isEmpty = (value: unknown) => typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return CHECKS.some((key) => task[key] !== undefined && (key === "mayCall" || !isEmpty(task[key])));
}

export const TASK_KEYS = Object.keys(taskSchema.shape);

/** The task, or else its mistakes, each placed by `describe`. */
export function checkTask(given: unknown, describe: (path: Path, message: string) => string): Task {
  const result = taskSchema.safeParse(given);
  if (result.success) return result.data;
  const jsonSchema = z.toJSONSchema(taskSchema, { unrepresentable: "any", io: "input" });
  throw mistakesIn(given, result.error.issues, jsonSchema, { describe, offsetOf: () => 0 });
}
