import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { moduleOf } from "./checks/function.ts";
import type { Task } from "./tasks/task.ts";

/** The folders and modules that the tasks are checked with. */
export function checkPathsOf(tasks: readonly Task[]): string[] {
  const paths = tasks.flatMap((task) => [task.checkFiles, task.function && moduleOf(task.function)]);
  return [...new Set(paths)].filter((path) => typeof path === "string");
}

/** Gives, for a fixture, a test of its paths that leaves these out. A fixture that is itself one of them stays whole. */
export function withholding(paths: readonly string[]): (fixture: string) => (path: string) => boolean {
  const withheld = new Set(paths.map((path) => realPathOf(resolve(path))));
  return (fixture) => {
    const root = realpathSync(fixture);
    const isWanted = (path: string): boolean => path === root || (!withheld.has(path) && isWanted(dirname(path)));
    return (path) => isWanted(join(root, path));
  };
}

/** A report may not have been written yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}
