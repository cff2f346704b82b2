import type { Json } from "../../core/json.ts";

export interface LintedTool {
  name: string;
  description: string;
  inputSchema: Json;
  outputSchema?: Json;
  examples?: readonly Json[];
}

/** The terms of a tool's description, and of its name without the server's prefix. */
export interface Wording {
  described: ReadonlySet<string>;
  named: ReadonlySet<string>;
}

export const SEVERITIES = {
  "invisible-text": "error",
  "hidden-instruction": "error",
  steering: "warning",
  "no-description": "warning",
  vague: "warning",
  overlap: "warning",
  costly: "warning",
} as const;

export interface Problem {
  rule: keyof typeof SEVERITIES;
  /** It may quote the tool, and so must be escaped for a terminal. */
  message: string;
}

export interface Finding extends Problem {
  tool: string;
  severity: "error" | "warning";
}
