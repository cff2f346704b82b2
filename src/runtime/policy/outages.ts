import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { toolPrefix } from "../../tools/names.ts";

/** Stands for the outage of a hidden server. It is still an outage, so a rule that names its tools is no mistake. */
export const HIDDEN_OUTAGE = "Some tools that are not offered here are not available.";

/** The same tools, with nothing said of a server that can have none that match these patterns. */
export function hideOutages(toolset: Required<Toolset<Tool>>, only: readonly string[]): Required<Toolset<Tool>> {
  return {
    ...toolset,
    list: (listing) =>
      toolset.list({
        ...listing,
        unavailable(message, server) {
          if (server === undefined || mayReach(only, server)) listing.unavailable(message, server);
          else listing.unavailable(HIDDEN_OUTAGE);
        },
        reportServer(server, problem) {
          if (mayReach(only, server)) listing.reportServer?.(server, problem);
        },
      }),
  };
}

/** Whether some tool of the server could match one of the patterns. */
export function mayReach(patterns: readonly string[], server: string): boolean {
  const prefix = toolPrefix(server);
  return patterns.some((pattern) => {
    const [head = ""] = pattern.split("*", 1);
    return head.startsWith(prefix) || (head !== pattern && prefix.startsWith(head));
  });
}
