import { ToolError } from "../core/errors.ts";
import type { Run } from "../core/journal/view.ts";
import type { Json } from "../core/json.ts";
import type { CompositeContext } from "../core/tool-context.ts";
import { ToolResult } from "../core/tool-result.ts";

/** How many runs deep a team may start another, unless it says otherwise. */
export const DEFAULT_MAX_DEPTH = 3;

/** What every team takes, and so what an agent's `handOver` gives. */
export const TASK_SCHEMA = {
  type: "object",
  properties: {
    task: { type: "string", minLength: 1, description: "The whole task. Whoever gets it sees nothing else." },
    earlier: { type: "string", description: "What was said before, where that matters." },
  },
  required: ["task"],
  additionalProperties: false,
} as const;

export function briefOf({ task, earlier }: { task: string; earlier?: string }): string {
  if (task.trim() === "") throw new ToolError("`task` is blank. Say what is to be done.", { kind: "input" });
  return earlier ? `Earlier in this conversation:\n\n${earlier}\n\nNow:\n\n${task}` : task;
}

export function checkDepth({ depth, tool }: CompositeContext, maxDepth: number): void {
  if (depth >= maxDepth)
    throw new ToolError(`\`${tool}\` cannot start an agent more than ${maxDepth} deep. Do this part yourself.`, {
      kind: "permission",
    });
}

/** A child's answer, as its schema reads it if it has one. */
export function answerOf({ output, text }: Run): string | ToolResult<Json> {
  return output === undefined ? text : new ToolResult(output, text || JSON.stringify(output));
}
