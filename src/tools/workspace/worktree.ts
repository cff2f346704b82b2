import { existsSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { makePrivateFolder } from "../../sandbox/paths.ts";
import { git, GitError, repositoryOf } from "./git.ts";
import { lost } from "./home.ts";

/** Checks out the current commit, with no branch, in a folder of the run's own, and records that. */
export async function addWorktree(root: string, stateDir: string, context: ToolContext): Promise<void> {
  const repository = repositoryOf(root);
  if (!repository) {
    const message = `A worktree needs a git repository, and ${root} is not in one. Run \`git init\` and commit, or leave out \`--worktree\`.`;
    throw new ToolError(message, { kind: "fatal" });
  }
  // Inside a git hook, these variables would point at another repository or index.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_") || name.startsWith("GIT_CONFIG")),
  );
  const run = async (args: string[], problem: string, cwd = repository) => {
    try {
      return (await git(args, { cwd, roots: [repository], env })).toString().trim();
    } catch (error) {
      throw error instanceof GitError ? new ToolError(`${problem} (${messageOf(error)})`, { kind: "fatal" }) : error;
    }
  };
  const base = await run(
    ["rev-parse", "--verify", "HEAD^{commit}"],
    `A worktree starts from a commit, and none was found in ${repository}. Commit first, or leave out \`--worktree\`.`,
  );

  const folder = join(stateDir, "worktrees");
  makePrivateFolder(folder);
  const path = join(folder, context.runId);
  const problem = `The worktree ${path} could not be made. Mend the cause, or leave out \`--worktree\`.`;
  // One that is there but not on record was left by a crash, before any call could use it.
  if (existsSync(path)) await run(["worktree", "remove", "--force", "--force", path], problem);
  await run(["worktree", "add", "--force", "--detach", path, base], problem);
  mkdirSync(placeIn(path, root), { recursive: true });
  await context.record({ type: "worktree", path, base });
}

/** Without its link to the repository it is not the worktree that was made, and git there would reach the user's own checkout. */
export function checkWorktree(path: string): void {
  if (!existsSync(join(path, ".git"))) throw lost(path, existsSync(path) ? "is no longer its worktree" : "is gone");
}

/** The folder of a worktree that stands for the workspace, which may be a subfolder of its repository. */
export function placeIn(worktree: string, root: string): string {
  return join(worktree, relative(repositoryOf(root) ?? root, root));
}
