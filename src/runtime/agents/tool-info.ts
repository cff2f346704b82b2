import type { Catalog } from "../../core/gate/catalog.ts";
import { isOutward } from "../../core/gate/outward-guard.ts";
import type { Effect, ToolSummary } from "../../core/tool.ts";
import { previewRules, type Rules } from "../../policies/rules.ts";

export interface ToolInfo extends ToolSummary {
  effect: Effect | "none";
  /** What the rules do with a call, unless one of `exceptions`, which depend on the arguments, applies. */
  action: "allow" | "ask" | "deny";
  /** Why `action` is what it is, in a sentence. */
  rule: string;
  exceptions: string[];
  untrusted: boolean;
  private: boolean;
  outward: boolean;
}

/** The agent's own tools by name, without its duties and the runtime's search. */
export function describeTools({ entries, source }: Catalog, policy: Rules): ToolInfo[] {
  return [...new Set(entries.values())]
    .filter(({ tool, originalName }) => !tool.duty && !tool.internal && Object.hasOwn(source, originalName))
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, originalName, tool, summary, exposure, labels = [] }) => {
      const effect = tool.kind === "leaf" ? tool.effect : "none";
      const { action, rule, exceptions } = previewRules(policy, { tool: name, originalName, effect });
      const asks = action === "allow" && tool.needsApproval;
      if (asks && asks !== true) exceptions.push("ask when the tool says so");
      if (tool.kind === "leaf" && tool.inspect && effect === "write" && action === "ask")
        exceptions.push("judged as a read where the call only looks or moves about");
      return {
        ...structuredClone(summary),
        exposure,
        effect,
        action: asks === true ? "ask" : action,
        rule: asks === true ? "The tool itself asks first, by its `needsApproval`." : rule,
        exceptions,
        untrusted: labels.some(({ kind }) => kind === "untrusted"),
        private: labels.some(({ kind }) => kind === "private"),
        outward: isOutward(tool),
      };
    });
}
