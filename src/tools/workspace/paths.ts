import { randomUUID } from "node:crypto";
import { existsSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isRecord } from "../../core/json.ts";

/** A path relative to the root, with one character for each byte, since a name need not be valid UTF-8. */
export type RawPath = string;

export const toRaw = (path: string): RawPath => Buffer.from(path).toString("latin1");
export const fromRaw = (path: RawPath): string => Buffer.from(path, "latin1").toString();
export const onDisk = (root: string, path: RawPath): Buffer => Buffer.from(`${toRaw(root)}/${path}`, "latin1");

/** The folders above a relative path, outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function codeOf(error: unknown): unknown {
  return isRecord(error) ? error.code : undefined;
}

/** For `catch`: a path that is not there gives `undefined`. */
export function ifMissing(error: unknown): undefined {
  if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
  throw error;
}

/** The real path of something that may not exist yet. */
export function realOf(path: string): string {
  const absolute = resolve(path);
  return existsSync(absolute) ? realpathSync.native(absolute) : join(realOf(dirname(absolute)), basename(absolute));
}

/** The top of the git repository that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** Another process sees all of it or none. */
export function writeWhole(path: string, content: string): void {
  const temporary = `${path}.${randomUUID()}.lock`;
  writeFileSync(temporary, content);
  renameSync(temporary, path);
}
