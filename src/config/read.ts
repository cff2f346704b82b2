import { existsSync, statSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { FairleadError } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import type { Env, LoadOptions } from "./config.ts";
import { readDotenv } from "./dotenv.ts";
import { importConfig, ModuleSource } from "./import-module.ts";
import { Source } from "./source.ts";
import { readText, UNREADABLE } from "./text-file.ts";

const NAMES = ["json", "jsonc", "yaml", "yml", "config.ts", "config.mts"].map((ending) => `fairlead.${ending}`);

/** A config before anything in it is expanded or checked. */
export interface Written {
  file: string | undefined;
  dir: string;
  source: Source;
  value: Record<string, unknown>;
  /** What the `.env` files hold. */
  dotenv: Record<string, string>;
  env: Env;
  warnings: string[];
}

/** The config file's absolute path, if there is one. Throws if `file` is missing, or if `cwd` holds several. */
export function findConfig({ cwd, file }: Pick<LoadOptions, "cwd" | "file">): string | undefined {
  if (file !== undefined) {
    const path = resolve(cwd, file);
    if (!existsSync(path)) throw new FairleadError("usage", `There is no config file at ${path}.`);
    if (statSync(path).isDirectory()) throw new FairleadError("usage", `${path} is a folder. Name the config file.`);
    return path;
  }
  const [first, ...others] = NAMES.filter((name) => existsSync(join(cwd, name)));
  if (others.length === 0) return first && resolve(cwd, first);
  const names = [first, ...others].join(", ");
  throw new FairleadError(
    "usage",
    `${resolve(cwd)} has more than one config: ${names}. Keep one, or pick with --config.`,
  );
}

export async function readConfig(options: Pick<LoadOptions, "cwd" | "file" | "env" | "trial">): Promise<Written> {
  const cwd = resolve(options.cwd);
  const file = findConfig(options);
  const dir = file === undefined ? cwd : dirname(file);
  const warnings: string[] = [];
  const dotenv = await readDotenv([dir, cwd], (message) => warnings.push(message));
  const env = {
    ...dotenv,
    ...Object.fromEntries(Object.entries(options.env).filter(([, value]) => value !== undefined)),
  };
  const found = { file, dir, dotenv, env, warnings };
  if (file === undefined) return { ...found, source: new Source(cwd, ""), value: {} };

  const text = await readText(file);
  const isModule = /^\.m?[jt]s$/.test(extname(file));
  const source = isModule ? new ModuleSource(file, text) : new Source(file, text);
  const unreadable = text.search(new RegExp(`[${UNREADABLE}\0]`));
  if (unreadable >= 0) throw source.mistakeAt(unreadable, "This character is not UTF-8. Save the file as UTF-8.");
  const fence = /^\s*```/.exec(text);
  if (fence) throw source.mistakeAt(fence[0].length - 3, "This is a Markdown code fence. Remove it, and the last one.");
  const value = isModule ? await importConfig(source, dotenv, options.trial?.workspace) : await parse(source);
  if (value === undefined) warnings.push(`${file} is empty, so it sets nothing.`);
  else if (!isRecord(value))
    throw source.mistake([], 'The config must be an object, as in { "model": "ollama/qwen3" }.');
  return { ...found, source, value: value ?? {} };
}

/** A file whose name does not say is JSON if it starts like JSON. */
async function parse(source: Source): Promise<unknown> {
  const extension = extname(source.file).toLowerCase();
  const isJson = extension.startsWith(".json") || (!/^\.ya?ml$/.test(extension) && /^\s*[{/]/.test(source.text));
  return isJson
    ? (await import("./parse-json.ts")).parseJson(source)
    : (await import("./parse-yaml.ts")).parseYaml(source);
}
