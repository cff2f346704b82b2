import { realpathSync } from "node:fs";
import { basename, delimiter, isAbsolute, resolve } from "node:path";
import { expandHome } from "../../../config/places.ts";
import type { Source } from "../../../config/source.ts";
import { isRecord } from "../../../core/json.ts";
import { TOKEN_PREFIX } from "../../../runtime/keys.ts";
import { realOf } from "../../../sandbox/paths.ts";
import type { Block } from "./hosts.ts";

const GATEWAY = "fairlead";

const ownScript = () => realpathSync(process.argv[1] ?? "");

/** Importing it would have the gateway start itself. */
export function isGateway(name: string, { command, args, headers }: Record<string, unknown>): boolean {
  if (JSON.stringify([headers, args]).includes(`Bearer ${TOKEN_PREFIX}`)) return true;
  const words = [command, args].flat().filter((word) => typeof word === "string");
  if (words.length === 0) return name.toLowerCase() === GATEWAY;
  const before = /^(.*?)\sgateway(\s|$)/s.exec(words.join(" "))?.[1];
  if (before === undefined) return false;
  return (
    /(^|[\s\\/"'])fairlead(\.\w+|@\S*)?["']?(\s|$)/i.test(before) || before.includes(ownScript()) || name === GATEWAY
  );
}

/** The entry as it must read in a config in `dir` to mean what it meant to its host. */
export function adapt(name: string, entry: Record<string, unknown>, block: Block, source: Source, dir: string) {
  const { project } = block;
  const root = project && (realOf(project) === realOf(dir) ? "${configDir}" : project.replaceAll("${", "$$${"));
  const own = isRecord(entry.env) ? entry.env : {};

  function expand(text: string, isArgument: boolean): string {
    return text.replace(/(?<!\$)\$\{(\w+)\}/g, (whole, variable: string) => {
      if (project && root && /^workspace(Folder|Root)$/.test(variable)) return root;
      if (project && variable === "workspaceFolderBasename") return basename(project);
      // A program such as mcp-remote fills these in itself, from the variables that its entry gives it.
      const given = own[variable];
      return isArgument && typeof given === "string" && !given.includes(whole) ? `$${whole}` : whole;
    });
  }

  function visit(value: unknown, path: (string | number)[]): unknown {
    if (typeof value === "string") return expand(value, path[0] === "args");
    // 1.10 must not become 1.1.
    if (typeof value === "number" && path.length > 1 && ["args", "env", "headers"].includes(String(path[0])))
      return source.placeOf([...block.path, name, ...path])?.spelling ?? String(value);
    if (Array.isArray(value)) return value.map((each, index) => visit(each, [...path, index]));
    return isRecord(value) ? fields(value, path) : value;
  }

  function fields(object: Record<string, unknown>, path: (string | number)[]) {
    return Object.fromEntries(Object.entries(object).map(([key, each]) => [key, visit(each, [...path, key])]));
  }

  const adapted = fields(entry, []);
  if (!root) return adapted;
  // The host ran it in the project's folder, and the gateway may be started anywhere.
  if (adapted.command !== undefined) adapted.cwd ??= root;
  for (const key of ["cwd", "envFile"]) {
    const path = adapted[key];
    if (typeof path === "string" && !path.startsWith("${") && !isAbsolute(expandHome(path)))
      adapted[key] = `${root}/${path}`;
  }
  return adapted;
}

/** What to put in the host's file. All paths are absolute, since a desktop program has next to nothing on its PATH. */
export function pasteBlock({ path }: Block, config: string, startsPrograms: boolean): Record<string, unknown> {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const gateway = {
    ...(path.at(-1) !== "mcpServers" && { type: "stdio" }),
    command: process.execPath,
    args: [ownScript(), "gateway", "--config", resolve(config)],
    ...(startsPrograms && { env: { PATH: [...new Set(folders)].join(delimiter) } }),
  };
  const keys = path[0] === "projects" ? path.slice(2) : path;
  return keys.reduceRight<Record<string, unknown>>((inner, key) => ({ [key]: inner }), { [GATEWAY]: gateway });
}
