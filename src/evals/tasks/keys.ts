import { closest, suggest } from "../../core/text.ts";
import { TASK_KEYS } from "./schema.ts";

/** What else people call a key. Case, spaces and punctuation never matter. */
const OTHER_NAMES: Record<string, string[]> = {
  id: ["name", "task id", "test id", "case id", "case"],
  prompt: ["task", "input", "question", "instruction", "query", "message"],
  expect: ["expected", "answer", "expected answer", "expected text", "expected output", "expected result", "target"],
  contains: ["includes", "expect contains"],
  equals: ["exact"],
  matches: ["regex", "pattern"],
  check: ["checks", "command", "check command", "test command", "verify"],
  judge: ["rubric", "criteria"],
  fixture: ["workspace", "folder"],
  tags: ["tag", "category"],
  calls: ["must call", "expected calls", "expected tools"],
  notCalls: ["must not call", "forbid", "forbidden", "forbidden calls"],
};
const REMARKS = ["note", "notes", "comment", "comments", "remark", "remarks", "description"];

const plain = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const KEYS = new Map(
  TASK_KEYS.flatMap((key) => [key, ...(OTHER_NAMES[key] ?? [])].map((name) => [plain(name), key] as const)),
);

export function keyOf(name: string): string | undefined {
  return isRemark(name) ? undefined : KEYS.get(plain(name));
}

/** A key or a column that is for people. */
export function isRemark(name: string): boolean {
  return /^\s*[#_]/.test(name) || REMARKS.includes(plain(name));
}

/** The key that a misspelt name was most likely meant to be. */
export function closestKey(name: string): string | undefined {
  return KEYS.get(closest(plain(name), KEYS.keys()) ?? "");
}

export function explainUnknown(name: string, noun: "key" | "column"): string {
  const meant = closestKey(name);
  const hint = meant === undefined ? suggest(name, ["id", "prompt", "expect", "check"]) : ` Closest: \`${meant}\`.`;
  return `There is no such ${noun}.${hint} One that starts with _ is ignored.`;
}
