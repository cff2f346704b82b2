import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { orAbsent } from "../lenient-fs.ts";

/** The process may exit while sandboxes run. */
const inUse = new Set<string>();
const removeAll = () => inUse.forEach(removeScratch);

/** A private folder that holds `empty-folder` and these files. */
export function makeScratch(filesFor: (folder: string) => Record<string, string>): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "fairlead-sandbox-")));
  if (inUse.size === 0) process.on("exit", removeAll);
  inUse.add(folder);
  mkdirSync(join(folder, "empty-folder"));
  for (const [name, content] of Object.entries(filesFor(folder))) writeFileSync(join(folder, name), content);
  return folder;
}

export function removeScratch(folder: string): void {
  orAbsent(() => rmSync(folder, { recursive: true }));
  inUse.delete(folder);
  if (inUse.size === 0) process.off("exit", removeAll);
}
