import { type CallState, factReader, type TreeState } from "../journal/state.ts";
import type { CallContext } from "../tool-context.ts";

export function callContext({ state }: { state: TreeState }, call: CallState): CallContext {
  const { run, id, labels } = call;
  const caller = run.turn[0] === call ? run.relay?.caller : undefined;
  return {
    agent: run.agent,
    runId: run.id,
    callId: id,
    context: run.context === undefined ? undefined : structuredClone(run.context),
    principal: run.principal && { ...run.principal },
    ...(run.workspace !== undefined && { workspace: run.workspace }),
    ...(run.worktrees.length > 0 && { worktrees: run.worktrees }),
    ...(caller && { caller: structuredClone(caller) }),
    labels,
    facts: factReader(state),
  };
}
