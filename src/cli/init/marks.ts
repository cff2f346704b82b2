import { readFileSync, writeFileSync } from "node:fs";
import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import { SERVER_BLOCKS } from "../../config/servers.ts";

export const SERVER_MARKS = ["trusted", "private"] as const;
export type Mark = (typeof SERVER_MARKS)[number];

/**
 * Inserts the mark, set to true, into the entry of a server or an API, and leaves every other byte as it was.
 * Gives false, changing nothing, unless the file is JSON in UTF-8 and the entry has no such key yet.
 */
export function addMark(file: string, server: string, mark: Mark): boolean {
  const bytes = readFileSync(file);
  const text = bytes.toString("utf8");
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  if (!root || errors.length > 0 || !bytes.equals(Buffer.from(text))) return false;

  const entry = [...SERVER_BLOCKS, ["openapi"]]
    .map((block) => findNodeAtLocation(root, [...block, server]))
    .find(Boolean);
  const first = entry?.type === "object" ? entry.children?.[0] : undefined;
  if (!entry || !first || findNodeAtLocation(entry, [mark])) return false;
  const start = entry.offset + 1;
  const [space = ""] = /^\s*/.exec(text.slice(start, first.offset)) ?? [];
  writeFileSync(file, `${text.slice(0, start)}${space}"${mark}": true,${text.slice(start)}`);
  return true;
}
