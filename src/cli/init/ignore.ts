import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PRIVATE = [".fairlead/", ".env"];

const bare = (pattern: string) => pattern.trim().replace(/^(\*\*)?\/|\/?\*?$/g, "");

/** Keeps the journal and the keys out of git, and gives the lines that it had to add. */
export function ignoreState(folder: string): string[] {
  const file = join(folder, ".gitignore");
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const present = new Set(text.split("\n").map(bare));
  const missing = PRIVATE.filter((pattern) => !present.has(bare(pattern)));
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" || text.endsWith("\n") ? "" : newline;
  if (missing.length > 0) appendFileSync(file, gap + missing.join(newline) + newline);
  return missing;
}
