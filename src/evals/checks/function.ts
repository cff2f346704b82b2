import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";
import { digestOfSources } from "../sources.ts";
import type { CheckFunction } from "../tasks/task.ts";

const origins = new WeakMap<CheckFunction, { file: string; version: string }>();

/** `reference` is a module's path, and then `#name` unless the function is its default export. */
export async function loadCheckFunction(dir: string, reference: string): Promise<CheckFunction> {
  const [path = "", name = "default"] = reference.trim().split("#");
  const file = resolve(dir, path);
  if (!existsSync(file)) throw new Error(`There is no file at ${file}. Name a function as in ./checks.ts#refunded.`);
  const module: Record<string, CheckFunction | undefined> = await import(pathToFileURL(file).href);
  const found = module[name];
  if (typeof found !== "function")
    throw new Error(`${file} exports no function \`${name}\`.${suggest(name, Object.keys(module))}`);
  if (!origins.has(found)) origins.set(found, { file, version: digestOfSources([file]) });
  return found;
}

/** The module of a function that a task file names. */
export function moduleOf(check: CheckFunction): string | undefined {
  return origins.get(check)?.file;
}

/** Changes when the function does, as far as can be told. */
export function versionOf(check: CheckFunction): string {
  return `${origins.get(check)?.version} ${String(check)}`;
}

/** Gives what the function found wrong. Throws if it is broken: if it throws, hangs, or gives no verdict. */
export async function runCheckFunction(
  check: CheckFunction,
  trial: Parameters<CheckFunction>[0],
  timeoutMs: number,
): Promise<string | undefined> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error(`it took over ${timeoutMs / 1000} s`)), timeoutMs);
  try {
    const result: unknown = await Promise.race([check(trial), late.promise]);
    if (result === true) return undefined;
    if (result === false || typeof result === "string") return result || "The check function gave false.";
    throw new Error("it must give true, false, or a sentence that says what is wrong");
  } catch (error) {
    throw new Error(`The check function is broken: ${messageOf(error)}`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}
