import { Lane } from "../gate/lane.ts";
import { offer } from "../gate/offer.ts";
import { type CallState, known } from "../journal/state.ts";
import type { Scope } from "./scope.ts";

/** Calls the `setup` tools before a run's first step or call. One that does not succeed fails the run. */
export async function setUp(scope: Scope): Promise<void> {
  const { model, turn } = scope.run;
  if (model || turn.some(({ attempts, outcome }) => attempts > 0 || outcome)) return;
  if (scope.run.relay && !(await mayChangeWorkspace(scope))) return;
  const failure = await perform(scope, "setup");
  if (failure === undefined) return;
  scope.raise(scope, { status: "failed", cause: "tool", reason: `The setup failed: ${failure}`, aborts: "nothing" });
}

/** An outside client's other calls need no setup, and would be slowed by it every time. */
async function mayChangeWorkspace(scope: Scope): Promise<boolean> {
  const { tool } = (await offer(scope)).catalog.entries.get(scope.run.turn[0]?.tool ?? "") ?? {};
  return tool !== undefined && (tool.kind === "composite" || tool.hasEffect !== undefined);
}

/** Calls the `check` tools on a run that would be done, and gives what to tell the model if one fails. */
export async function performChecks(scope: Scope): Promise<string | undefined> {
  const failure = await perform(scope, "check");
  return failure === undefined ? undefined : `A check failed:\n${failure}`;
}

/** In order, each through the gate, up to the first that does not succeed. */
async function perform(scope: Scope, duty: NonNullable<CallState["duty"]>): Promise<string | undefined> {
  const { catalog } = await offer(scope);
  for (const { name } of catalog.duties.filter(({ tool }) => tool.duty === duty)) {
    const id = scope.run.duties.find(({ tool }) => tool === name)?.id ?? scope.clock.id("call");
    if (!scope.state.calls.has(id)) scope.record({ type: "call.proposed", call: id, tool: name, input: {}, duty });
    const call = known(scope.state.calls, id);
    await scope.pass.enter.gate(scope, new Lane(), call);
    if (call.outcome?.status !== "ok") return call.outcome?.message ?? scope.unwind();
  }
  return undefined;
}
