import { execFile } from "node:child_process";
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { isWithin } from "../boundary.ts";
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

/** The PATH for programs that run on the host: without the workspace, where a command could plant one. */
export function hostPath(root: string): string[] {
  return pathEntries().filter((entry) => !isWithin(root, entry) && !isWithin(root, realPath(entry) ?? entry));
}

/** Finds a program to run on the host. Never one that leads into the workspace. */
export function findProgram(name: string, root: string): string | undefined {
  return hostPath(root)
    .map((entry) => join(entry, name))
    .find((path) => isExecutable(path) && !isWithin(root, realpathSync(path)));
}

/** What a program prints, or nothing if it cannot run or fails. */
export function outputOf(program: string | undefined, args: string[]): Promise<string> {
  return new Promise((resolve) => {
    if (program === undefined) resolve("");
    else execFile(program, args, { timeout: 10_000 }, (error, stdout) => resolve(error ? "" : stdout));
  });
}
