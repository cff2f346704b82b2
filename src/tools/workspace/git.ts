import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { codeOf, ToolError } from "../../core/errors.ts";
import { hostPath } from "../../sandbox/backends/programs.ts";

export interface GitOptions {
  cwd: string;
  /** No program is looked for in these, since agents write them. */
  roots: readonly string[];
  env: NodeJS.ProcessEnv;
  input?: Buffer;
  signal?: AbortSignal;
}

/** Git ran, and said no. */
export class GitError extends Error {}

export function git(args: readonly string[], { cwd, roots, env, input, signal }: GitOptions): Promise<Buffer> {
  const PATH = hostPath(...roots).join(delimiter);
  const inert = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];
  return new Promise((resolve, reject) => {
    const child = spawn("git", [...inert, ...args], { cwd, signal, env: { ...env, PATH, LC_ALL: "C" } });
    const output: Buffer[] = [];
    const errors: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => errors.push(chunk));
    child.on("error", (error) => {
      const message = "The workspace needs git for its checkpoints, and there is none on the PATH. Install git.";
      reject(codeOf(error) === "ENOENT" ? new ToolError(message, { kind: "fatal" }) : error);
    });
    child.on("close", (code) => {
      if (code === 0) resolve(Buffer.concat(output));
      else reject(new GitError(`git ${args[0]} failed: ${Buffer.concat(errors).toString().trim()}`));
    });
    // An early exit is reported by its code.
    child.stdin.on("error", () => {}).end(input);
  });
}

/** The fields of `-z` output, one character for each byte. */
export function fields(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}

export function asInput(lines: readonly string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\0`).join(""), "latin1");
}

/** The top of the git repository that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}
