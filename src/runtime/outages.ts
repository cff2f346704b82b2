import type { Tool } from "../core/tool.ts";
import type { Toolset } from "../core/toolset.ts";
import { toolPrefix } from "../tools/mcp/options.ts";

/** Stands for the outage of a hidden server. It is still an outage, so a rule that names its tools is no mistake. */
export const HIDDEN_OUTAGE = "Some tools that are not offered here are not available.";

/** The prefix of the tools that an outage keeps away, if it names a server. */
export function prefixOf(outage: string): string | undefined {
  const server = /(?:MCP server|API) `([^`]+)`/.exec(outage)?.[1];
  return server && toolPrefix(server);
}

/** The same tools, with nothing said of a server that can have none that match these patterns. */
export function hideOutages(toolset: Required<Toolset<Tool>>, only: readonly string[]): Required<Toolset<Tool>> {
  const shown = (outage: string) => {
    const prefix = prefixOf(outage);
    return prefix === undefined || only.some((each) => mayMatch(each, prefix)) ? outage : HIDDEN_OUTAGE;
  };
  return {
    ...toolset,
    list: (listing) => toolset.list({ ...listing, unavailable: (outage) => listing.unavailable(shown(outage)) }),
  };
}

function mayMatch(pattern: string, prefix: string): boolean {
  const [head = ""] = pattern.split("*", 1);
  return head.startsWith(prefix) || (head !== pattern && prefix.startsWith(head));
}
