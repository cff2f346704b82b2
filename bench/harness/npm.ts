import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BENCH } from "./folders.ts";

/** By each package's path, such as `node_modules/ai`. */
type Packages = Map<string, { version?: string; optional?: boolean }>;

export async function npm(project: string, ...args: string[]): Promise<void> {
  const flags = ["--prefix", project, "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"];
  await promisify(execFile)("npm", [...args, ...flags], { cwd: project });
}

/** From npm's own record of what it put there. */
export const installedIn = (project: string) => packagesIn(join(project, "node_modules/.package-lock.json"));

/** Does nothing if they are there as the lock file has them. */
export async function installPeers(): Promise<void> {
  const installed = installedIn(BENCH);
  const locked = [...packagesIn(join(BENCH, "package-lock.json"))].filter(([path, { optional }]) => path && !optional);
  if (locked.every(([path, { version }]) => installed.has(path) && installed.get(path)?.version === version)) return;
  console.error("Installing the peers: npm ci --ignore-scripts, in bench/");
  await npm(BENCH, "ci", "--ignore-scripts");
}

function packagesIn(lockFile: string): Packages {
  return new Map(existsSync(lockFile) ? Object.entries(JSON.parse(readFileSync(lockFile, "utf8")).packages) : []);
}
