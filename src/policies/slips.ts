import type { KnownTool } from "../core/policy.ts";
import { closest, glob, suggest } from "../core/text.ts";
import type { CompiledRule } from "./rule.ts";

/** Warnings for a rule that names a tool or an argument which is not there, and so would fail open without a word. */
export function slipsIn(rule: CompiledRule, tools: readonly KnownTool[], mayDelegate: boolean): string[] {
  const named = tools.filter((tool) => rule.namesTool(tool));
  if (named.length === 0) {
    const meant = nearMiss(
      rule.name,
      tools.map(({ tool }) => tool),
    );
    if (meant === undefined && mayDelegate) return [];
    return [`The rule \`${rule.text}\` matches no tool, so it does nothing.${meant ? ` Closest: \`${meant}\`.` : ""}`];
  }
  if (named.some((tool) => !tool.arguments?.length)) return [];
  const listed = new Set(named.flatMap((tool) => tool.arguments ?? []));
  return rule.reads
    .filter((name) => !listed.has(name))
    .map(
      (name) =>
        `The rule \`${rule.text}\` is about \`${name}\`, which no tool that it matches takes.${suggest(name, listed)}`,
    );
}

/** The tool that a pattern was probably meant for: the same but for its server, its case or a slip of the hand. */
function nearMiss(pattern: string, names: string[]): string | undefined {
  const bare = glob(
    pattern
      .toLowerCase()
      .replace(/^mcp__/, "")
      .replace(/^.*?__/, ""),
  );
  const same = pattern.endsWith("__*")
    ? undefined
    : names.find((name) => bare(name.toLowerCase().replace(/^.*?__/, "")));
  const [stem = ""] = pattern.split("*");
  const cut = (name: string) => (stem === pattern ? name : name.slice(0, stem.length));
  const near = stem.length > 3 ? closest(stem, names.map(cut)) : undefined;
  return same ?? names.find((name) => cut(name) === near);
}
