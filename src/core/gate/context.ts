import { type CallState, factReader, type TreeState } from "../journal/state.ts";
import type { CallContext } from "../tool-context.ts";

export function callContext({ state }: { state: TreeState }, { run, id, labels }: CallState): CallContext {
  const { context, principal } = structuredClone({ context: run.context, principal: run.principal });
  return { agent: run.agent, runId: run.id, callId: id, context, principal, labels, facts: factReader(state) };
}
