import type { AgentModel, Choice } from "../ensemble.ts";
import { messageOf } from "../errors.ts";
import { dispatch, SEARCH_TOOLS } from "../gate/exposure.ts";
import { finish, settleRequest } from "../journal/finish.ts";
import { known, type RunState } from "../journal/state.ts";
import type { Json } from "../json.ts";
import { type ModelCall, ModelError, type ModelReply } from "../model.ts";
import { retryDelay } from "../retry.ts";
import { parseArguments } from "../schema/arguments.ts";
import { shorten } from "../text.ts";
import { canCompact } from "./compaction-plan.ts";
import { costOf } from "./cost.ts";
import type { Requests } from "./requests.ts";
import type { Scope } from "./scope.ts";

const CUT_OFF: Partial<Record<ModelReply["finish"], string>> = {
  length:
    "Not run: your reply hit the output token limit, so this call may be cut short. Send it again, smaller if you can.",
  refusal: "Not run: the provider stopped this reply before it was complete.",
};
const OVERFLOW_ADVICE = "Shorten the task, the instructions or the tools, or use a model with a larger window.";

/** The call that a model means by what it wrote, or why it cannot run. `arguments` is what the history will say. */
export function readCall(run: RunState, reply: ModelReply, call: ModelReply["calls"][number]) {
  const { name, arguments: text } = call;
  const parsed = parseArguments(text);
  const written: Json = parsed.problem === undefined ? parsed.value : shorten(text.toWellFormed(), 2000);
  const { tool, input, problem: misuse } = dispatch(run.tools, name.toWellFormed(), written);
  const looksItUp = tool === SEARCH_TOOLS && !run.tools.some((offered) => offered.name === run.required);
  const isPremature = run.required !== undefined && tool !== run.required && !looksItUp;
  const problem =
    CUT_OFF[reply.finish] ??
    call.problem ??
    (parsed.problem && `Not run: the arguments for \`${tool}\` cannot be used: ${parsed.problem}.`) ??
    misuse ??
    (isPremature ? `Not run: this step is for \`${run.required}\` alone.` : undefined);
  const kept = parsed.problem !== undefined ? "{}" : text.trimStart().startsWith("{") ? text : JSON.stringify(written);
  return { tool, input, problem, arguments: kept };
}

/** Adds the chosen reply to the history, and proposes its calls. */
export function recordReply(scope: Scope, requests: Requests, { draft, agreement }: Choice): void {
  const { run } = scope;
  const seen = new Set<string>();
  const proposals = draft.calls.map((written) => {
    const { providerId = "", name } = written;
    const isUsable = providerId !== "" && !run.providerIds.has(providerId) && !seen.has(providerId);
    seen.add(providerId);
    const { arguments: text, ...meant } = readCall(run, draft, written);
    const id = scope.clock.id("call");
    const call: ModelCall = { id, ...(isUsable && { providerId }), name: name.toWellFormed(), arguments: text };
    return { call, ...meant };
  });

  // A draft that was not the last to be asked for has been paid for already.
  const ended = requests.take(draft);
  // A halt may have cut the later requests short, and part of a vote decides nothing.
  if (!ended) scope.check();
  // The provider's own calls are named again, since what they read makes the reply untrusted.
  const providerCalls = draft.providerCalls?.map((call) => ({ ...call, usd: 0 }));
  scope.record({
    type: "model.replied",
    text: draft.text.toWellFormed(),
    calls: proposals.map(({ call }) => call),
    finish: draft.finish,
    native: draft.native,
    agreement,
    ...(draft.model !== run.model?.id && { model: draft.model }),
    ...(ended ? costOf(run, ended.model, draft, 1) : { usd: 0, providerCalls, spent: { steps: 1 } }),
  });
  for (const { call, tool, input } of proposals) scope.record({ type: "call.proposed", call: call.id, tool, input });
  for (const { call, problem: message } of proposals) {
    if (message)
      finish(scope.pass.journal, known(scope.state.calls, call.id), { status: "error", kind: "input", message });
  }
}

/** Fails the run, unless the step is to be tried again: later, or after a compaction. Rethrows what is no model's failure. */
export function recordFailure(scope: Scope, model: AgentModel, requests: Requests, error: unknown): void {
  if (!(error instanceof ModelError)) throw error;
  const { run, clock } = scope;
  const ended = requests.take(error);
  const message = shorten(scope.host.secrets.redact(messageOf(error)), 2000);
  const failures = (run.retry?.failures ?? 0) + 1;
  const isOverflow = error.isOverflow && canCompact(scope);
  const delay =
    error.transient && !error.isOverflow
      ? retryDelay(scope.agent.retry, failures, clock.random(), error.retryAfterMs)
      : undefined;
  scope.record({
    type: "model.failed",
    message,
    ...settleRequest(run, error.unbilled ? {} : { ...run.request?.reserved, steps: 0 }),
    ...(delay !== undefined && { retryAt: clock.now() + delay }),
    ...(isOverflow && { isOverflow }),
    ...(scope.halt && ended?.error && ended.partialText && { partialText: ended.partialText.toWellFormed() }),
  });
  scope.check();
  if (delay !== undefined || isOverflow) return;
  const advice = error.isOverflow ? ` ${OVERFLOW_ADVICE}` : "";
  const reason = `${model.id} failed${failures > 1 ? ` ${failures} times` : ""}: ${message}${advice}`;
  scope.raise(scope, { status: "failed", cause: "model", reason, aborts: "nothing" });
}
