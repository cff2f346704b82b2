import { z } from "zod";
import { ToolError } from "../../core/errors.ts";
import type { Json } from "../../core/json.ts";

const following = z.object({
  at: z.literal("task"),
  id: z.string(),
  contextId: z.string(),
  /** When it was started, or last answered. */
  since: z.number(),
  polls: z.number(),
  /** Requests in a row that failed. */
  misses: z.number(),
  /** How many questions have been put. */
  turn: z.number(),
  /** Every event so far was seen, and none showed work. */
  isUntouched: z.boolean(),
  /** The stamp of the last question. A peer may go on showing one that has its answer. */
  asked: z.string().optional(),
  /** Its words. */
  said: z.string().optional(),
  /** An answer that has yet to be delivered. */
  answer: z.object({ value: z.json() }).optional(),
  /** The address that the peer was given for push, and whether it took it. */
  push: z.object({ url: z.string(), isOn: z.boolean() }).optional(),
});

const state = z.discriminatedUnion("at", [
  z.object({ at: z.literal("send"), contextId: z.string().optional() }),
  following,
]);

export type Following = z.infer<typeof following>;
/** What a call keeps in the journal across a pause. */
export type PauseState = z.infer<typeof state>;

export function readState(json: Json): PauseState {
  const parsed = state.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new ToolError("This call was paused by another kind of tool, and cannot go on.", {
    kind: "contract",
    uncertain: true,
  });
}

export function follow(id: string, contextId: string, isUntouched: boolean): Following {
  return { at: "task", id, contextId, since: Date.now(), polls: 0, misses: 0, turn: 0, isUntouched };
}
