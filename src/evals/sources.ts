import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]+)["']/g;

/** A digest of these files, and of all that they import by a relative path. One that is missing is passed over. */
export function digestOfSources(files: readonly string[]): string {
  const found = new Set(files.map((file) => resolve(file)));
  const digests: string[] = [];
  for (const file of found) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const text = readFileSync(file, "utf8");
    digests.push(hash("sha256", text));
    for (const [, path = ""] of text.matchAll(RELATIVE_IMPORT)) found.add(resolve(dirname(file), path));
  }
  return hash("sha256", digests.join());
}
