import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { repositoryOf } from "./git.ts";
import type { Shadow } from "./shadow.ts";

/** The ignore rules that come from outside the root. A child's copy was given those of its source. */
export function inheritedRules(shadow: Shadow, root: string): string[] {
  const given = shadow.fileFor(root, "rules");
  return existsSync(given) ? readFileSync(given, "utf8").split("\n") : rulesAbove(root);
}

/** Where the root is a subfolder of a repository: the ignore rules from above it, as seen from the root. */
function rulesAbove(root: string, folder = root): string[] {
  if (folder === (repositoryOf(folder) ?? folder)) return [];
  const parent = dirname(folder);
  const file = join(parent, ".gitignore");
  const prefix = `${relative(parent, root)}/`;
  const lines = statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8").split(/\r?\n/) : [];
  const rules = lines.flatMap((line) => {
    const [, negation = "", pattern = ""] = /^(!?)(.*)$/.exec(line) ?? [];
    // A bare `*` ignores the root itself, which would leave nothing to checkpoint.
    if (pattern === "*") return [];
    if (!/\/./.test(pattern) || pattern.startsWith("**/")) return [line];
    const anchored = pattern.replace(/^\//, "");
    return anchored.startsWith(prefix) ? [`${negation}/${anchored.slice(prefix.length)}`] : [];
  });
  return [...rulesAbove(root, parent), ...rules];
}
