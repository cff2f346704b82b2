import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { isRecord } from "../core/json.ts";
import { isPostgresUrl, namesStore, STORE_RULE } from "../stores/postgres/address.ts";
import type { Config, LoadOptions } from "./config.ts";
import { readConfig, type Written } from "./read.ts";
import { Variables } from "./variables.ts";

/** Where the runs are kept. It reads only `store` and `workspace`, so a mistake elsewhere in the config does not matter. */
export async function locateStore({
  cwd,
  file,
  env = process.env,
}: Pick<LoadOptions, "cwd" | "file"> & Partial<Pick<LoadOptions, "env">>): Promise<
  Pick<Config, "file" | "dir" | "stateDir"> & { store: string }
> {
  const written = await readConfig({ cwd, file, env });
  const { stateDir, store } = placesOf(written, cwd);
  return { file: written.file, dir: written.dir, stateDir, store };
}

/** The variables of a config, its workspace and its store. Throws if either of those has a gap. */
export function placesOf({ value, env, dir, source }: Written, cwd: string, trial?: LoadOptions["trial"]) {
  const inputs = [value.inputs, isRecord(value.mcp) && value.mcp.inputs].flat();
  const variables = new Variables(env, { configDir: dir }, inputs);
  const read = (key: string) => {
    const written = value[key] ?? undefined;
    if (written === undefined) return undefined;
    const text = typeof written === "string" ? variables.expand(written, [key]) : "";
    const [gap] = variables.gaps;
    if (gap || text.trim() === "") throw source.mistake([key], gap?.problem ?? "Expected a path.");
    return text;
  };
  const folder = read("workspace");
  const project = folder === undefined ? resolve(cwd) : resolvePath(dir, folder);
  const workspace = trial?.workspace ?? project;
  variables.define("workspaceFolder", workspace);
  variables.define("workspaceRoot", workspace);
  variables.define("workspaceFolderBasename", basename(workspace));
  const stateDir = resolve(dir, ".fairlead");
  const named = read("store") ?? resolve(stateDir, "fairlead.db");
  if (!namesStore(named)) throw source.mistake(["store"], `It ${STORE_RULE}`);
  const store = named === ":memory:" || isPostgresUrl(named) ? named : resolvePath(dir, named);
  return { variables, workspace, project, stateDir, store };
}

/** `~` is the home folder. */
export function resolvePath(base: string, path: string): string {
  return resolve(base, expandHome(path));
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** Both exist, and are one file or folder, whatever links lead to them. */
export function isSameFile(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}
