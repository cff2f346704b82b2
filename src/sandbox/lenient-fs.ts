import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";

// Each of these treats what cannot be read as absent: the sandbox runs as the same user, and cannot read it either.

export function orAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const realPath = (path: string) => orAbsent(() => realpathSync.native(path));
export const isFolder = (path: string) => orAbsent(() => statSync(path).isDirectory()) ?? false;
export const list = (folder: string): Dirent[] => orAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** Regular files only: reading a pipe that a command left behind would never end. */
export function readLine(path: string): string | undefined {
  return orAbsent(() => (statSync(path).isFile() ? readFileSync(path, "utf8").trim() : undefined));
}
