import { hash } from "node:crypto";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { FairleadError, messageOf } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import { escapeRegExp } from "../core/text.ts";
import { type Path, Source } from "./source.ts";

/** Code has no syntax tree that matches its value, so a key is placed where its path can be found in the text. */
export class ModuleSource extends Source {
  override offsetOf(path: Path): number {
    const start = Math.max(0, this.text.search(/\bexport\s+default\b/));
    return path.reduce<number>((offset, step) => {
      if (typeof step === "number") return offset;
      const key = new RegExp(`(?<![\\w$])["']?${escapeRegExp(step)}["']?\\s*[:,}]`);
      const found = this.text.slice(offset).search(key);
      return found < 0 ? offset : offset + found;
    }, start);
  }
}

/**
 * The default export. The module reads `process.env` itself, so what `.env` adds is put there first.
 * It is evaluated once for each `instance`.
 */
export async function importConfig(
  source: Source,
  dotenv: Readonly<Record<string, string>>,
  instance = "",
): Promise<unknown> {
  for (const [name, value] of Object.entries(dotenv)) process.env[name] ??= value;
  // The digest makes a changed file load again in the same process.
  const url = `${pathToFileURL(source.file).href}?${hash("sha256", instance + source.text).slice(0, 12)}`;
  let config: unknown;
  try {
    const module: { default?: unknown } = await import(url);
    config = await module.default;
  } catch (error) {
    throw new FairleadError("usage", `${positionOf(error, source)}: ${messageOf(error)}${hintFor(error)}`);
  }
  if (config !== undefined) return config;
  throw source.mistakeAt(0, "The config has no default export. End it with `export default defineConfig({ ... })`.");
}

function positionOf(error: unknown, { file }: Source): string {
  const stack = isRecord(error) ? String(error.stack) : "";
  const frames = stack.split(basename(file)).slice(1);
  const places = frames.map((rest) => /^(?:\?\w+)?:(\d+)(?::(\d+))?/.exec(rest));
  const [, line = "1", column = "1"] = places.find(Boolean) ?? [];
  return `${file}:${line}:${column}`;
}

function hintFor(error: unknown): string {
  const code = isRecord(error) ? error.code : undefined;
  if (code === "ERR_MODULE_NOT_FOUND")
    return "\nInstall the package; or for a file, write its extension, as in ./tools.ts.";
  if (code === "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX") return "\nNode only strips types: use no enum or namespace.";
  const isCommonJs = /outside a module|Unexpected token 'export'/.test(messageOf(error));
  return isCommonJs ? '\nSet "type": "module" in package.json, or name the file fairlead.config.mts.' : "";
}
