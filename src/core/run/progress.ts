import { needsCorrection } from "../journal/history.ts";
import { type CallState, hasUnreadMessage } from "../journal/state.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { plural, shorten } from "../text.ts";
import type { Tool } from "../tool.ts";
import { limitsOf } from "./budget.ts";
import type { Scope } from "./scope.ts";

const REPEATS_BEFORE_ADVICE = 3;

/** Looks at the latest turns before another step. Halts a run that is getting nowhere, or gives advice for the model. */
export function reviewProgress(scope: Scope, findTool: (name: string) => Tool | undefined): string | undefined {
  const { recentTurns, turn } = scope.run;
  const [last] = recentTurns.at(-1) ?? [];
  if (!last || turn.length === 0 || hasUnreadMessage(scope.run)) return undefined;
  const { corrections = DEFAULT_LIMITS.corrections, repeats = DEFAULT_LIMITS.repeats } = limitsOf(scope);
  const stop = (cause: "corrections" | "repeats" | "steps", reason: string) =>
    scope.raise(scope, { status: "stopped", cause, reason, aborts: "nothing" });

  const failed = streak(recentTurns, ({ outcome }) => needsCorrection(outcome));
  if (failed > corrections && last.outcome?.status === "error") {
    stop(
      "corrections",
      `The model's calls failed ${plural(failed, "turn")} in a row. The last error: ${shorten(last.outcome.message, 300)}`,
    );
  }

  const stale = streak(recentTurns, ({ repeated, tool }) => repeated === true && !findTool(tool)?.polling);
  if (stale > 0 && stale >= repeats) {
    stop(
      "repeats",
      `The model is in a loop: for ${plural(stale, "turn")} it repeated \`${last.tool}\` and got the same result, with no progress.`,
    );
  }

  if (recentTurns.length >= DEFAULT_LIMITS.steps && scope.lineage.every((each) => limitsOf(each).steps === undefined)) {
    stop(
      "steps",
      `The run took ${DEFAULT_LIMITS.steps} steps without ending, which is the limit when \`limits.steps\` is not set.`,
    );
  }
  if (stale !== REPEATS_BEFORE_ADVICE) return undefined;
  return "[You are repeating calls and getting the same results. Unless you are waiting for a change, try something else or say what stands in the way.]";
}

/** How many of the latest turns have only calls of this sort. */
function streak(turns: readonly CallState[][], test: (call: CallState) => boolean): number {
  return turns.length - 1 - turns.findLastIndex((turn) => !turn.every(test));
}
