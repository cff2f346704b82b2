import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { reshape } from "../reshape.ts";

/** What can be said of one tool, or of all the tools of a server or an API. */
export interface Declared {
  /** Results may hold text that an outsider wrote. True unless declared. */
  untrusted?: boolean;
  /** Results must not leave unasked. */
  private?: boolean;
  /** Input leaves for somewhere that others can read. True of writes unless declared. */
  outward?: boolean;
}

export const DECLARED_KEYS = ["untrusted", "private", "outward"] as const;

/** Only the keys that are set. */
export function declaredIn(options: Declared): Declared {
  return Object.fromEntries(DECLARED_KEYS.flatMap((key) => (options[key] === undefined ? [] : [[key, options[key]]])));
}

/** The first key that is set to something other than true or false. */
export function misdeclaredIn(options: Declared): string | undefined {
  return DECLARED_KEYS.find((key) => options[key] !== undefined && typeof options[key] !== "boolean");
}

export function withDeclared<T extends Toolset<Tool>>(toolset: T, options: Declared): T | Required<Toolset<Tool>> {
  const declared = declaredIn(options);
  if (Object.keys(declared).length === 0) return toolset;
  return reshape(toolset, (listed) => ({
    tools: Object.fromEntries(Object.entries(listed).map(([name, tool]) => [name, { ...tool, ...declared }])),
    warnings: [],
    absences: [],
  }));
}
