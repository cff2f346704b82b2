import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { isWithin } from "../sandbox/boundary.ts";

export const PROGRAM_FILE = /\.([cm]?[jt]s|py|rb|sh|jar|php|dll)$/i;

interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** A trial's server runs in the trial's workspace. Where that lacks its program or its folder, the project's is used. */
export function withProgramsOf(
  { workspace, project }: Record<"workspace" | "project", string>,
  launch: Launch,
): Launch {
  if (workspace === project) return launch;
  const locate = (word: string) => {
    const path = resolve(launch.cwd, word);
    const original = join(project, relative(workspace, path));
    const isRelative = isWithin(workspace, path) || word.startsWith("..");
    return isRelative && !existsSync(path) && existsSync(original) ? original : word;
  };
  return {
    ...launch,
    command: /[\\/]/.test(launch.command) ? locate(launch.command) : launch.command,
    args: launch.args.map((arg) => (PROGRAM_FILE.test(arg) ? locate(arg) : arg)),
    cwd: locate(launch.cwd),
  };
}
