import { type CallState, isWithin, known, tookEffect } from "../journal/state.ts";
import { type UndoReport, viewUndo } from "../journal/view.ts";
import type { Scope } from "../run/scope.ts";
import { inScopeOf } from "../run/undo.ts";
import { Lane } from "./lane.ts";
import type { NestedRequest } from "./nested.ts";
import { planUndo } from "./reversals.ts";

/** Reverses the effects of the calls made inside a composite so far, newest first, and stops at the first that fails. */
export function rollbackRequest(scope: Scope, parent: CallState): NestedRequest<UndoReport> {
  const { state, host, pass } = scope;
  return {
    identity: ["rollback"],
    record(ordinal, step) {
      const rollback = `${parent.id}.${ordinal}`;
      scope.record({ type: "rollback.requested", call: parent.id, rollback, step });
      return rollback;
    },
    async carryOut(id) {
      if (known(state.rollbacks, id).isFinished) return;
      if (!known(state.rollbacks, id).reversals) {
        await pass.journal.recall();
        const isOurs = (call: CallState) => isWithin(call, (each) => each === parent);
        const all = await scope.unlessHalted(planUndo(host, state));
        scope.record({
          type: "rollback.planned",
          rollback: id,
          reversals: all.filter(({ call }) => isOurs(known(state.calls, call))),
        });
      }
      for (const [index, { call: undoes, by }] of (known(state.rollbacks, id).reversals ?? []).entries()) {
        if (!by) continue;
        const call = `${id}.${index + 1}`;
        await inScopeOf(scope, known(state.calls, undoes).run, async (inner) => {
          if (!state.calls.has(call)) inner.record({ type: "call.proposed", call, parent: parent.id, undoes, ...by });
          await pass.enter.gate(inner, new Lane(), known(state.calls, call));
        });
        if (!tookEffect(known(state.calls, call))) break;
      }
      scope.record({ type: "rollback.finished", rollback: id });
    },
    result(id) {
      const { reversals = [] } = known(state.rollbacks, id);
      const made = reversals.flatMap(({ call }, index) => {
        const reversal = state.calls.get(`${id}.${index + 1}`);
        return reversal ? [[call, reversal] as const] : [];
      });
      return structuredClone(viewUndo({ reversals, calls: new Map(made) }));
    },
  };
}
