import { suggestClosest } from "../core/text.ts";
import type { Tool } from "../core/tool.ts";
import type { Toolset } from "../core/toolset.ts";
import { combine, type Tools } from "./combine.ts";
import { namesOf } from "./names.ts";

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
