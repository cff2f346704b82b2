import { legalName } from "../core/gate/catalog.ts";
import { glob, suggestClosest } from "../core/text.ts";
import type { Tool } from "../core/tool.ts";
import type { Toolset } from "../core/toolset.ts";
import { combine, type Tools } from "./combine.ts";

type Listed = Readonly<Record<string, Tool>>;

interface Reshaped {
  tools: Listed;
  warnings: string[];
  /** Warnings about a tool that is not there. They are held back during an outage, which would explain them. */
  absences: string[];
}

/** A toolset made from another. `change` runs again only when the other's tools change. */
export function reshape(tools: Tools, change: (listed: Listed) => Reshaped): Required<Toolset<Tool>> {
  const source = combine(tools);
  const results = new WeakMap<Listed, Reshaped & { withheld: string[] }>();
  return {
    secrets: source.secrets ?? [],
    async list(listing) {
      let hasOutage = false;
      const listed = await source.list({
        ...listing,
        unavailable(message, server) {
          hasOutage = true;
          listing.unavailable(message, server);
        },
      });
      let made = results.get(listed);
      if (!made) {
        const changed = change(listed);
        Object.freeze(changed.tools);
        made = { ...changed, withheld: Object.keys(listed).filter((name) => !Object.hasOwn(changed.tools, name)) };
        results.set(listed, made);
      }
      listing.withhold?.(made.withheld);
      for (const warning of [...made.warnings, ...(hasOutage ? [] : made.absences)]) listing.warn(warning);
      return made.tools;
    },
    close: async () => source.close?.(),
  };
}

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

/** A tool answers to its own name, and to the legal one that a model is shown. */
export function namesOf(name: string): string[] {
  return [...new Set([name, legalName(name)])];
}

/** A warning for each hook that calls a tool which is not among these. */
export function missingHooks(tools: Listed): string[] {
  const names = new Set(Object.keys(tools).flatMap(namesOf));
  return Object.entries(tools).flatMap(([name, tool]) => {
    if (tool.kind !== "leaf") return [];
    const { fallback = [], reconcile, verify, undo, preview, fingerprint } = tool;
    const fallbacks = [fallback].flat().map((each) => ["fallback", each] as const);
    return [...fallbacks, ...Object.entries({ reconcile, verify, undo, preview, fingerprint })].flatMap(
      ([role, hook]) => {
        const called = typeof hook === "object" ? hook.tool : hook;
        if (typeof called !== "string" || names.has(called)) return [];
        return `The ${role} of \`${name}\` calls \`${called}\`, which is not among the tools.${suggestClosest(called, names)}`;
      },
    );
  });
}
