import { messageOf, ToolError } from "../errors.ts";
import { classify, type Failure } from "../failure.ts";
import type { Outcome } from "../journal/events.ts";
import { retryDelay } from "../retry.ts";
import { reserve } from "../run/budget.ts";
import type { Scope } from "../run/scope.ts";
import { shorten } from "../text.ts";
import type { Permit } from "../throttle.ts";
import { ToolPause, ToolResult } from "../tool-result.ts";
import { DEFAULT_TIMEOUT_MS, type LeafTool } from "../tool.ts";
import { admit } from "./admission.ts";
import { checkResult } from "./checks.ts";
import { invoke, isAborted } from "./invoke.ts";
import { recordPause } from "./pause.ts";
import { giveUp } from "./recovery.ts";
import { targetOf } from "./repeat-guard.ts";
import { effectOf, type Validated } from "./validation.ts";

const MAX_ERROR_LENGTH = 8000;

/** Makes one attempt at an admitted call. With no outcome, the gate goes round again and follows up on what was recorded. */
export async function attempt(scope: Scope, validated: Validated, tool: LeafTool): Promise<Outcome | undefined> {
  const { throttle } = tool;
  if (!throttle) return start(scope, validated, tool);

  const rates = scope.host.store.cluster?.shared.rates;
  const permit = await scope.next<Permit>((done) => throttle.request(scope.clock, done, rates));
  const { call } = validated;
  const [attempts, failures] = [call.attempts, call.failures];
  let healthy: boolean | undefined;
  try {
    if (!(await admit(scope, validated)).go) return undefined;
    const openForMs = throttle.openForMs(scope.clock.now());
    if (openForMs === 0) {
      const outcome = await start(scope, validated, tool);
      if (call.attempts > attempts) healthy = call.failures === failures || call.attempt?.failure?.kind !== "transient";
      return outcome;
    }
  } finally {
    permit.release(healthy);
  }
  const message = `Not run: \`${call.tool}\` keeps failing, so its circuit is open for now. Do something else, or tell the user.`;
  return giveUp(scope, validated, { kind: "transient", message, uncertain: false });
}

async function start(scope: Scope, validated: Validated, tool: LeafTool): Promise<Outcome | undefined> {
  const { call, entry, json } = validated;
  const effect = effectOf(call, tool);
  const { idempotent, timeoutMs = DEFAULT_TIMEOUT_MS, maxTimeoutMs } = tool;
  const usd = call.pause ? undefined : priceOf(validated, tool);
  if (typeof usd === "string") return { status: "error", kind: "contract", message: scope.host.secrets.redact(usd) };

  const spend = { ...(call.attempts === 0 && { calls: 1 }), usd };
  const target = targetOf(validated);
  const started = () => {
    const details = {
      effect,
      deadline: scope.clock.now() + timeoutMs,
      idempotent,
      target: target && scope.host.secrets.redact(target),
    };
    return {
      type: "call.started",
      call: call.id,
      tool: entry.name,
      input: json,
      attempt: details,
      labels: entry.labels,
      spent: spend,
    } as const;
  };
  // Reversing what a run did must stay possible when its budget is gone.
  await reserve(scope, () => ({ spend: scope.state.undo?.active || call.undoes ? {} : spend, event: started() }));
  await scope.pass.journal.flush();

  const timeLeft = (call.attempt?.deadline ?? 0) - scope.clock.now();
  if (isAborted(scope.halt?.aborts, effect) || timeLeft <= 0) {
    const failure: Failure = { kind: "transient", message: "It was stopped before it began.", uncertain: false };
    recordFailure(scope, validated, tool, failure);
    return undefined;
  }

  const result = await invoke(scope, call, { effect, timeoutMs, timeLeft, maxTimeoutMs }, async (context) => {
    const returned = await tool.execute(validated.input(), context);
    if (returned instanceof ToolPause) return returned;
    const failure = tool.failure?.(returned instanceof ToolResult ? returned.output : returned, validated.input());
    if (failure) throw errorFrom(failure);
    return returned;
  });
  if ("error" in result) recordFailure(scope, validated, tool, classify(result.error, scope.clock.now()));
  else if (result.value instanceof ToolPause) recordPause(scope, call, result.value.options);
  else return checkResult(scope, validated, tool, result.value);
  return undefined;
}

/** What `failure` gave. Anything but text or an error is a mistake in the hook, and so proves nothing about the call. */
function errorFrom(failure: unknown): Error {
  if (typeof failure === "string") return new ToolError(failure);
  if (failure instanceof Error) return failure;
  return new Error("The tool's `failure` must give a message, a ToolError or nothing, and cannot be async.");
}

/** The price, or why the call cannot run without one. */
function priceOf(validated: Validated, { usd }: LeafTool): number | string | undefined {
  try {
    const price = typeof usd === "function" ? usd(validated.input()) : usd;
    if (usd === undefined || (Number.isFinite(price) && Number(price) >= 0)) return price;
    throw new RangeError(`it came out as ${price}`);
  } catch (error) {
    return `Not run: the price of this call is unknown: ${messageOf(error)}.`;
  }
}

/** `retryAt` says when another attempt is due. Whether one is safe is for `followUp` to say. */
function recordFailure(scope: Scope, { call }: Validated, tool: LeafTool, raw: Failure): void {
  const { clock, agent, run } = scope;
  const failure = { ...raw, message: shorten(scope.host.secrets.redact(raw.message), MAX_ERROR_LENGTH) };
  const isInRetriedBatch = agent.batch === "retry" && run.turn.length > 1 && run.turn.includes(call);
  // Progress has already bought this call all the time that it may have.
  const isAtCap = tool.maxTimeoutMs !== undefined && call.attempt?.wasExtended && clock.now() >= call.attempt.deadline;
  const isWorthRetrying =
    failure.kind === "transient" ||
    (failure.kind === "logic" && (isInRetriedBatch || (failure.uncertain && effectOf(call, tool) === "write")));
  const delay =
    isWorthRetrying && !isAtCap
      ? retryDelay({ ...agent.retry, ...tool.retry }, call.failures + 1, clock.random(), failure.retryAfterMs)
      : undefined;
  scope.record({
    type: "call.failed",
    call: call.id,
    failure,
    ...(delay !== undefined && { retryAt: clock.now() + delay }),
  });
}
