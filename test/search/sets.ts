import { existsSync, readFileSync } from "node:fs";
import type { LintedTool } from "../../src/tools/lint/finding.ts";
import type { ToolIndex } from "../../src/tools/search/index.ts";

const FOLDER = new URL("../../../shared/data/tool-search/", import.meta.url);

export const SETS = ["bfcl", "metatool"] as const;
export const hasSets = existsSync(FOLDER);

interface Query {
  query: string;
  relevant: string[];
}

export function loadSet(set: string): { tools: LintedTool[]; queries: Query[] } {
  const read = (file: string) => readFileSync(new URL(`${set}/${file}`, FOLDER), "utf8").trim();
  const lines = read("queries.jsonl").split("\n");
  return { tools: JSON.parse(read("tools.json")), queries: lines.map((line) => JSON.parse(line)) };
}

/** The share of a query's relevant tools that come first, or among the first five, averaged over the queries. */
export async function recall(index: ToolIndex, queries: Query[]): Promise<{ at1: number; at5: number }> {
  const sums = { at1: 0, at5: 0 };
  for (const { query, relevant } of queries) {
    const found = (await index.search(query, 5)).map(({ name }) => relevant.includes(name));
    sums.at1 += Number(found[0] ?? false) / relevant.length;
    sums.at5 += found.filter(Boolean).length / relevant.length;
  }
  return { at1: sums.at1 / queries.length, at5: sums.at5 / queries.length };
}
