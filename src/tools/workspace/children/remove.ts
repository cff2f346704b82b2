import { chmod, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Fact } from "../../../core/journal/facts.ts";
import { ShadowFolder } from "../shadow-folder.ts";
import { type ChildCopy, copyId, folderOf, notesOf, rootOf } from "./record.ts";

export async function removeCopy(copy: ChildCopy): Promise<void> {
  const remove = () => rm(folderOf(copy), { recursive: true, force: true });
  await remove().catch(() => makeWritable(folderOf(copy)).then(remove));
  new ShadowFolder(copy.options.stateDir).forget(rootOf(copy));
}

/** For pruning: removes the copies that a tree's children left. */
export async function removeChildCopies(facts: readonly Fact[]): Promise<void> {
  for (const copy of notesOf(facts, "made")) {
    if (copy.id === copyId(copy.worktree, copy.options.root)) await removeCopy(copy);
  }
}

/** Some tools, such as Go's, leave folders that nothing can be deleted from. */
async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}
