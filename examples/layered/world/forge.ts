// A code host over a real git repository, whose tests fail.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { emptyTables, recordTools, worldTool, type WorldTool } from "./mcp.ts";

/** Runs git in a folder, with none of the user's settings. */
export function gitIn(folder: string) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const settings = ["-c", "user.name=Forge", "-c", "user.email=forge@example.com"];
  return (args: string[], input?: string) =>
    execFileSync("git", [...settings, ...args], { cwd: folder, env, input, encoding: "utf8", stdio: "pipe" }).trimEnd();
}

export function createRepository(folder: string): void {
  for (const file of ["cart.mjs", "cart.test.mjs"])
    cpSync(join(import.meta.dirname, "../../repair", file), join(folder, file));
  const git = gitIn(folder);
  git(["init", "--initial-branch=main"]);
  git(["add", "."]);
  git(["commit", "-m", "Add up a cart"]);
}

export function forgeTools(folder: string): WorldTool[] {
  const git = gitIn(folder);
  const number = z.number().int().describe("The number of the pull request.");
  const branchOf = (pull: number) => `pull/${pull}`;
  let opened = 0;
  return [
    worldTool(
      "open_pull_request",
      { description: "Open a pull request from a patch.", input: { title: z.string(), patch: z.string() } },
      ({ title, patch }) => {
        const branch = branchOf(++opened);
        git(["apply", "--index"], `${patch.trimEnd()}\n`);
        git(["switch", "--create", branch]);
        git(["commit", "-m", title]);
        git(["switch", "main"]);
        return { number: opened, branch };
      },
    ),
    worldTool("get_pull_request", { description: "Get a pull request.", input: { number }, reads: true }, (pull) => {
      const head = git(["rev-parse", "--verify", branchOf(pull.number)]);
      return { head, diff: git(["diff", `${head}~`, head]) };
    }),
    worldTool("merge_pull_request", { description: "Merge a pull request into main.", input: { number } }, (pull) => {
      git(["merge", "--no-ff", "-m", `Merge pull request #${pull.number}`, branchOf(pull.number)]);
      return { commit: git(["rev-parse", "main"]) };
    }),
    worldTool(
      "revert_merge",
      { description: "Revert a merge commit on main.", input: { commit: z.string().regex(/^[0-9a-f]{40}$/) } },
      ({ commit }) => {
        git(["revert", "--no-edit", "--mainline", "1", commit]);
        return { commit: git(["rev-parse", "main"]) };
      },
    ),
    worldTool("delete_branch", { description: "Delete a branch.", input: { branch: z.string() } }, ({ branch }) => {
      git(["branch", "--delete", "--force", "--", branch]);
      return { branch };
    }),
    ...recordTools(emptyTables("issue comment label milestone release project team snippet")),
  ];
}
