import { messageOf } from "../errors.ts";
import type { NewEvent } from "../journal/events.ts";
import type { CallState } from "../journal/state.ts";
import { isRecord, type Json } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import { pauseUntil } from "../run/timers.ts";
import { shorten } from "../text.ts";
import { lookUp } from "./hooks.ts";
import { offer } from "./offer.ts";
import { toSuccess } from "./results.ts";
import { validate, type Validated } from "./validation.ts";

const GRACE_MS = 2000;

export interface Settlement {
  happened: boolean;
  output?: Json;
  by?: string;
}

/** A call that has already ended as unknown has told the model so, and its settlement must correct that. */
export function settledEvent(call: CallState, settlement: Settlement): NewEvent {
  const described = `${call.tool} ${shorten(JSON.stringify(call.startedWith), 300)}`;
  const finding = settlement.happened ? "it did take effect. Do not repeat it." : "it did not take effect.";
  const note = call.outcome && `[The call ${described}, whose outcome was unknown, has been looked into: ${finding}]`;
  return { type: "call.settled", run: call.run.id, call: call.id, ...settlement, note };
}

/** Settles a write that is in doubt, if its tool can say what happened. It may have to wait for the call's deadline. */
export async function reconcile(scope: Scope, validated: Validated): Promise<void> {
  const { call } = validated;
  let finding = await ask(scope, validated);
  while (finding === "too-early") {
    const reason = `\`${call.tool}\` has not taken effect yet, but still could until its deadline.`;
    await pauseUntil(scope, call.attempt?.deadline ?? 0, reason, call);
    finding = await ask(scope, validated);
  }
  if (finding) scope.pass.journal.record(settledEvent(call, finding));
}

/** A cancel ends a write as unknown at once. When its run goes on, the tool is asked after all, with no waiting. */
export async function reconcileLeftovers(scope: Scope): Promise<void> {
  const { state, run, pass } = scope;
  for (const call of [...state.inDoubt].filter(
    ({ outcome, attempt }) => outcome && !attempt?.returned && !attempt?.failure,
  )) {
    const entry = call.run === run && !call.undoes ? (await offer(scope)).catalog.entries.get(call.tool) : undefined;
    const checked = entry && (await scope.unlessHalted(validate(call, entry, scope.host.secrets)));
    const finding = checked && checked.problem === undefined ? await ask(scope, checked.value) : undefined;
    if (!finding || finding === "too-early") continue;
    await pass.journal.submit(() => (state.inDoubt.has(call) ? [settledEvent(call, finding)] : []), "owner");
  }
}

/** Code that ignores its abort can still write after the deadline. Gives it a moment, and says whether it has ended. */
async function letEnd(scope: Scope, { id }: CallState): Promise<boolean> {
  const { lingering } = scope.host;
  const running = lingering.get(id);
  if (!running) return true;
  await scope.next((done) => {
    void running.then(done);
    return scope.clock.after(GRACE_MS, done);
  });
  return !lingering.has(id);
}

/** "Not happened" counts only if the question was put after the deadline: until then the write could still land. */
async function ask(scope: Scope, validated: Validated): Promise<Settlement | "too-early" | undefined> {
  const { call, entry } = validated;
  const { tool } = entry;
  if (tool.kind !== "leaf" || !tool.reconcile || !call.attempt || !scope.state.inDoubt.has(call)) return undefined;
  // As with `verify`, a look-up is not itself looked up.
  if (typeof tool.reconcile === "object" && call.id.includes(".reconcile")) return undefined;

  const hasEnded = await letEnd(scope, call);
  const [earlyRole, lateRole] = [`reconcile${call.attempts}-early`, `reconcile${call.attempts}`];
  const early = scope.state.calls.get(`${call.id}.${earlyRole}`);
  const isEarly = scope.clock.now() < call.attempt.deadline || (early !== undefined && !early.outcome);
  const hook = typeof tool.reconcile === "function" ? tool.reconcile.bind(tool, validated.input()) : tool.reconcile;
  const result = await lookUp(scope, validated, tool, isEarly ? earlyRole : lateRole, hook);

  const problem = "error" in result ? messageOf(result.error) : shapeProblem(result.value);
  if (problem !== undefined) scope.warn(`\`${call.tool}\` could not be reconciled: ${problem}`);
  const answer = "value" in result && scope.state.inDoubt.has(call) ? result.value : undefined;
  if (answer?.status === "not-happened" && hasEnded)
    return isEarly ? "too-early" : { happened: false, by: "reconcile" };
  if (answer?.status !== "happened") return undefined;
  const output = answer.output === undefined ? undefined : toSuccess(answer.output, scope.host.secrets).output;
  return { happened: true, output, by: "reconcile" };
}

/** Nothing checks the types of a hook that is written in JavaScript. */
function shapeProblem(answer: unknown): string | undefined {
  const status = isRecord(answer) ? answer.status : undefined;
  return status === "happened" || status === "not-happened" || status === "unknown"
    ? undefined
    : '`reconcile` must give { status: "happened", output }, { status: "not-happened" } or { status: "unknown" }.';
}
