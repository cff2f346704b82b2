import type { Outcome } from "../journal/events.ts";
import { type CallState, known } from "../journal/state.ts";
import { type Json, toJson } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import type { Secrets } from "../secrets.ts";
import type { ToolContext } from "../tool-context.ts";
import { type CallFacts, DEFAULT_TIMEOUT_MS, type LeafTool, type LookUp } from "../tool.ts";
import { invoke, type Invoked } from "./invoke.ts";
import { Lane } from "./lane.ts";
import type { Validated } from "./validation.ts";

/** Makes a call on behalf of another, through the gate. The same `role` names the same call after a restart. */
export async function callFor(
  scope: Scope,
  parent: CallState,
  role: string,
  tool: string,
  input: unknown,
): Promise<Outcome> {
  const id = `${parent.id}.${role}`;
  if (!scope.state.calls.has(id)) {
    scope.record({ type: "call.proposed", call: id, parent: parent.id, tool, input: toJson(input ?? {}) });
  }
  const call = known(scope.state.calls, id);
  await scope.pass.enter.gate(scope, new Lane(), call);
  return call.outcome ?? scope.unwind();
}

/** Whether a hook would bring a secret into the journal that the call it is about did not. */
export function addsSecret(secrets: Secrets, call: CallState, input: Json): boolean {
  return secrets.foundIn(input) && !secrets.foundIn(call.input);
}

/** Asks a hook, such as `reconcile`, whether it is the tool's own code or a call to another tool. */
export async function lookUp<Answer>(
  scope: Scope,
  validated: Validated,
  tool: Pick<LeafTool, "timeoutMs">,
  role: string,
  hook: ((context: ToolContext) => Answer | PromiseLike<Answer>) | LookUp<unknown, unknown, Answer>,
): Promise<Invoked<Answer>> {
  const { call } = validated;
  const bounds = { effect: "read", timeoutMs: tool.timeoutMs ?? DEFAULT_TIMEOUT_MS } as const;
  if (typeof hook === "function") return invoke(scope, call, bounds, hook);

  const output = call.attempt?.returned?.output;
  const facts: CallFacts<unknown, unknown> = {
    input: validated.input(),
    output: structuredClone(output),
    idempotencyKey: call.id,
  };
  const input = await invoke(scope, call, bounds, () => toJson(hook.input(facts)));
  if ("error" in input) return input;
  if (addsSecret(scope.host.secrets, call, input.value))
    return { error: "its arguments hold a secret, which cannot be journaled" };
  const outcome = await callFor(scope, call, role, hook.tool, input.value);
  if (outcome.status !== "ok") return { error: outcome.message };
  return invoke(scope, call, bounds, () => hook.read(toJson(outcome.output), facts));
}
