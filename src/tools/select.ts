import { glob, suggestClosest } from "../core/text.ts";
import type { Tool } from "../core/tool.ts";
import type { Toolset } from "../core/toolset.ts";
import type { Tools } from "./combine.ts";
import { namesOf } from "./names.ts";
import { missingHooks, reshape } from "./reshape.ts";

/** The tools that match a pattern in `only`, if it is given, and none in `except`. `owner` is for warnings, and `isQuiet` drops those of a pattern that matches nothing. */
export function selectTools(
  tools: Tools,
  owner: string,
  { only, except = [], isQuiet }: { only?: readonly string[]; except?: readonly string[]; isQuiet?: boolean },
): Required<Toolset<Tool>> {
  const matches = (patterns: readonly string[], name: string) =>
    patterns.some((pattern) => namesOf(name).some(glob(pattern)));
  return reshape(tools, (listed) => {
    const names = Object.keys(listed);
    const kept = Object.fromEntries(
      Object.entries(listed).filter(
        ([name, tool]) =>
          tool.internal || isReadingDuty(tool) || (matches(only ?? ["*"], name) && !matches(except, name)),
      ),
    );
    // The setup, the worktree and the checks go with the tools that write the workspace.
    if (Object.values(kept).some((tool) => tool.kind === "leaf" && tool.hasEffect && !tool.internal)) {
      Object.assign(kept, Object.fromEntries(Object.entries(listed).filter(([, tool]) => tool.duty)));
    }
    const unmatched = ((!isQuiet && only) || [])
      .filter((pattern) => !names.some((name) => matches([pattern], name)))
      .map((pattern) => `\`${pattern}\`, in the tools of ${owner}, matches no tool.${suggestClosest(pattern, names)}`);
    const already = new Set(missingHooks(listed));
    const missing = missingHooks(kept).filter((warning) => !already.has(warning));
    return { tools: kept, warnings: [], absences: [...unmatched, ...missing] };
  });
}

/** One of these may give a run its labels, so no selection drops it. */
function isReadingDuty(tool: Tool): boolean {
  return tool.duty !== undefined && tool.kind === "leaf" && tool.effect === "read";
}
