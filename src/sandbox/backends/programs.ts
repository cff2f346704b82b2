import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { type Boundary, isWithin } from "../boundary.ts";
import { realPath } from "../lenient-fs.ts";

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function pathEntries(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter((entry) => isAbsolute(entry));
}

/** The folders where an agent could plant a program. */
export function rootsOf({ root, otherRoots = [] }: Boundary): string[] {
  return [root, ...otherRoots];
}

function leadsInto(roots: readonly string[], path: string): boolean {
  const real = realPath(path) ?? path;
  return roots.some((root) => isWithin(root, path) || isWithin(root, real));
}

/** The PATH for programs that run on the host: without the folders that agents write. */
export function hostPath(...roots: string[]): string[] {
  return pathEntries().filter((entry) => !leadsInto(roots, entry));
}

/** Finds a program to run on the host. Never one that leads into a folder that agents write. */
export function findProgram(name: string, ...roots: string[]): string | undefined {
  return hostPath(...roots)
    .map((entry) => join(entry, name))
    .find((path) => isExecutable(path) && !leadsInto(roots, path));
}

/** What a program prints, or nothing if it cannot run or fails. */
export function outputOf(program: string | undefined, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    if (program === undefined) resolve("");
    else execFile(program, args, { timeout: 10_000 }, (error, stdout) => resolve(error ? "" : stdout));
  });
}
