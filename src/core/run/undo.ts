import { agentOf } from "../gate/agent-of.ts";
import { Lane } from "../gate/lane.ts";
import { planUndo } from "../gate/reversals.ts";
import type { Host } from "../host.ts";
import type { Rest } from "../journal/events.ts";
import { cancelCall, cancelRun } from "../journal/finish.ts";
import type { Journal } from "../journal/journal.ts";
import { known, lineage, type RunState, tookEffect, type UndoState } from "../journal/state.ts";
import { shorten } from "../text.ts";
import type { Scope } from "./scope.ts";

/** Makes the planned reversals one at a time, each through the gate, and stops at the first that does not succeed. */
export async function advanceUndo(root: Scope, undo: UndoState): Promise<Rest> {
  const { journal } = root.pass;
  const reverse = async () => {
    await journal.recall();
    cancelRun(journal, root.run, "the run is being undone");
    for (const { call: id, by } of undo.reversals) {
      if (!by) continue;
      await inScopeOf(root, known(root.state.calls, id).run, async (scope) => {
        if (!undo.calls.has(id))
          scope.record({ type: "call.proposed", call: scope.clock.id("call"), undoes: id, ...by });
        await scope.pass.enter.gate(scope, new Lane(), known(undo.calls, id));
      });
      if (!tookEffect(known(undo.calls, id))) break;
    }
    closeUndo(journal, undo);
  };
  if (!undo.finished) await root.blockedOn(root.spawn(reverse));
  return undo.finished ? endingOf(undo) : (root.halt ?? { status: "waiting" });
}

/** Asks for the undo of a run that has failed, and says whether there is anything to undo. */
export async function startRollback(journal: Journal, host: Host, after: Rest): Promise<boolean> {
  if (journal.state.undo?.active) return false;
  await journal.recall();
  const reversals = await planUndo(host, journal.state, journal.state.effectsWhenDone);
  if (reversals.length > 0)
    journal.record({ type: "undo.requested", run: journal.tree, reversals, after, by: "rollback" });
  return reversals.length > 0;
}

/** Ends the undo where it stands, and tells the model what is no longer so. */
export function closeUndo(journal: Journal, undo: UndoState): void {
  if (undo.finished) return;
  for (const call of undo.calls.values()) cancelCall(journal, call, "the undo was cancelled");
  const lines = [...undo.calls.values()]
    .filter(tookEffect)
    .map(({ undoes }) => `\n- ${undoes?.tool} ${shorten(JSON.stringify(undoes?.input), 200)}`);
  const note = lines.length > 0 ? `[An undo was run. These calls were reversed:]${lines.join("")}` : undefined;
  journal.record({ type: "undo.finished", run: journal.tree, note });
}

/** A reversal has the tools and the authority of the run that made the effect. */
export async function inScopeOf(outer: Scope, run: RunState, work: (scope: Scope) => Promise<void>): Promise<void> {
  const next = lineage(run).find((each) => each.parent?.run === outer.run);
  if (!next) return work(outer);
  return outer.within(
    (inner) => inScopeOf(inner, run, work),
    next,
    await outer.unlessUnavailable(agentOf(outer.host, next)),
  );
}

function endingOf({ calls, after }: UndoState): Rest {
  const failed = [...calls.values()].find((call) => !tookEffect(call));
  if (!failed) return after ?? { status: "done" };
  const why = failed.outcome && failed.outcome.status !== "ok" ? failed.outcome.message : "";
  const reason = `The undo stopped at \`${failed.undoes?.tool}\`: ${why}`;
  return after ? { ...after, reason: `${after.reason} ${reason}` } : { status: "failed", cause: "undo", reason };
}
