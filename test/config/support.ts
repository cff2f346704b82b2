import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { loadConfig } from "../../src/config/load.ts";
import { FairleadError } from "../../src/core/errors.ts";
import { tempFolder } from "../support/runs.ts";

/** A folder with these files. An object is written as JSON. */
export function project(files: Record<string, unknown>) {
  const cwd = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(cwd, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return cwd;
}

export const load = (files, options = {}) => loadConfig({ cwd: project(files), env: {}, ...options });
export const loadJson = (config, env = {}) => load({ "fairlead.json": config }, { env });

/** The message of the usage error that loading gives, without the folder's path. */
export async function mistakeIn(files, options = {}) {
  const cwd = project(files);
  const error = await loadConfig({ cwd, env: {}, ...options }).catch((thrown) => thrown);
  if (error instanceof FairleadError && error.code === "usage") return error.message.replaceAll(cwd + sep, "");
  throw error instanceof Error ? error : new Error("The config loaded.");
}
