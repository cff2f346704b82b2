import { Lane } from "../gate/lane.ts";
import { offer } from "../gate/offer.ts";
import { reconcileLeftovers } from "../gate/reconcile.ts";
import type { Rest } from "../journal/events.ts";
import { cancelCall } from "../journal/finish.ts";
import { type CallState, hasUnreadMessage, type RunState } from "../journal/state.ts";
import { withDeadline } from "./deadline.ts";
import { objectTo } from "./demands.ts";
import { setUp } from "./duties.ts";
import { handOver } from "./hand-over.ts";
import { reviewProgress } from "./progress.ts";
import type { Scope } from "./scope.ts";
import { takeStep } from "./step.ts";

/** The run loop: finish the turn's calls, ask the model, and again, until it has no more to say or the scope halts. */
export async function advanceRun(scope: Scope): Promise<Rest> {
  const { run } = scope;
  let ending: Rest | undefined;
  const loop = async () => {
    await setUp(scope);
    await reconcileLeftovers(scope);
    for (;;) {
      await finishTurn(scope);
      await scope.pass.journal.catchUp();
      const objection = endingOf(run)?.status === "done" && run.model ? await objectTo(scope) : undefined;
      ending = objection === undefined ? endingOf(run) : undefined;
      if (ending) return;

      const { model, modelProblem: reason, handOver: tool } = scope.agent;
      if (tool !== undefined) {
        await handOver(scope, tool);
        continue;
      }
      if (!model) scope.raise(scope.root, { status: "stopped", cause: "unavailable", reason, aborts: "nothing" });
      const catalog = run.turn.some(({ repeated }) => repeated) ? (await offer(scope)).catalog : undefined;
      const advice = reviewProgress(scope, (name) => catalog?.entries.get(name)?.tool);
      await takeStep(scope, model, { objection, advice });
    }
  };
  await scope.blockedOn(scope.spawn(() => withDeadline(scope, loop)));
  return ending ?? scope.halt ?? { status: "waiting" };
}

async function finishTurn(scope: Scope): Promise<void> {
  const { run, pass } = scope;
  const { turn } = run;
  const abortsOnFailure = scope.agent.batch === "abort" && turn.length > 1 && run.recentTurns.at(-1) === turn;
  const failed = () => (abortsOnFailure ? turn.find(({ outcome }) => outcome && outcome.status !== "ok") : undefined);

  await scope.within(async (batch) => {
    const abort = () => failed() && batch.stop({ status: "failed", aborts: "nothing" });
    const unwatch = pass.journal.watch(abort);
    abort();
    const lane = new Lane();
    await scope.blockedOn(Promise.all(turn.map((call) => batch.spawn(() => pass.enter.gate(batch, lane, call)))));
    unwatch();
  });
  // A reply that is already whole is kept, whatever halted the run meanwhile.
  if (turn.some(({ outcome }) => !outcome) || !endingOf(run)) scope.check();

  const failure = failed();
  if (!failure) return;
  for (const call of turn)
    cancelCall(pass.journal, call, `\`${failure.tool}\` did not succeed, and that aborts its batch`);
  scope.raise(scope, { ...failureOf(failure), aborts: "nothing" });
}

/** How the run ends if it has nothing left to do. */
function endingOf(run: RunState): Rest | undefined {
  const { reply, turn, model } = run;
  const [onlyCall] = turn;
  const hasMessage = hasUnreadMessage(run);
  if (onlyCall && !model && !hasMessage)
    return onlyCall.outcome?.status === "ok" ? { status: "done" } : failureOf(onlyCall);
  if (!reply || reply.finish === "pause" || onlyCall || hasMessage) return undefined;
  // The next reservation either makes room to go on, or stops the run for the budget that cut it off.
  if (reply.finish === "length" && reply.wasRationed) return undefined;
  if (reply.finish === "refusal") return { status: "failed", cause: "refusal", reason: "The model refused to answer." };
  if (reply.finish === "length")
    return { status: "stopped", cause: "output", reason: "The reply was cut off by the limit on output tokens." };
  return { status: "done" };
}

function failureOf({ tool, outcome }: CallState): Rest {
  const message = outcome && outcome.status !== "ok" ? outcome.message : "";
  return { status: "failed", cause: "tool", reason: `\`${tool}\` did not succeed: ${message}` };
}
