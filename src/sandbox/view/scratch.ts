import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeTempFolder } from "../temp-folders.ts";

/** A temporary folder that holds `empty-folder` and these files. */
export function makeScratch(filesFor: (folder: string) => Record<string, string>): string {
  const folder = makeTempFolder(realpathSync(tmpdir()));
  mkdirSync(join(folder, "empty-folder"));
  for (const [name, content] of Object.entries(filesFor(folder))) writeFileSync(join(folder, name), content);
  return folder;
}
