import { spawnSync } from "node:child_process";

/** Whether a suite that needs this program can run. With FAIRLEAD_REQUIRE_PROGRAMS set, a missing one is a failure. */
export function hasProgram(name: string, install: string): boolean {
  if (spawnSync("sh", ["-c", 'command -v "$0"', name]).status === 0) return true;
  const message = `${name} is not installed. Install it with: ${install}`;
  if (process.env.FAIRLEAD_REQUIRE_PROGRAMS) throw new Error(message);
  process.stderr.write(`Skipping a suite: ${message}\n`);
  return false;
}
