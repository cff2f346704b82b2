import { messageOf } from "../errors.ts";
import { dispatch, withFound } from "../gate/exposure.ts";
import { type Offer, offer } from "../gate/offer.ts";
import { previewsFor } from "../gate/results.ts";
import { finish, settleRequest, writeOffRequest } from "../journal/finish.ts";
import { type Additions, nextMessages } from "../journal/history.ts";
import { known, wasEdited } from "../journal/state.ts";
import { canonical, type Json } from "../json.ts";
import { type Model, type ModelCall, ModelError, type ModelReply, totalTokens } from "../model.ts";
import { retryDelay } from "../retry.ts";
import { parseArguments } from "../schema/arguments.ts";
import { shorten } from "../text.ts";
import { type Plan, reserve } from "./budget.ts";
import { estimateRequest } from "./request-bound.ts";
import type { Scope } from "./scope.ts";
import { pauseUntil } from "./timers.ts";

/** One request to the model. Its reply and calls, or its failure, end up in the journal. */
export async function takeStep(scope: Scope, model: Model, advice: string | undefined): Promise<void> {
  const { run } = scope;
  writeOffRequest(scope.pass.journal, run);
  if (run.retry) await pauseUntil(scope, run.retry.at, `${model.id} asked us to wait before the next request.`);

  const previews = previewsFor(run.turn, model);
  configure(scope, model, await offer(scope, run.hasPreviews || previews !== undefined));

  let maxOutputTokens: number | undefined;
  const plan: Plan = (room) => {
    const notes = notesFor(scope, advice);
    const additions: Additions = {
      ...(run.inbox.length > 0 && { take: run.inbox.length }),
      ...(notes.length > 0 && { notes }),
      previews,
    };
    const bound = estimateRequest(scope, model, nextMessages(run, additions), room);
    maxOutputTokens = bound.maxOutputTokens;
    const { spend, rationed } = bound;
    return {
      spend,
      rationed,
      event: { type: "model.requested", ...additions, maxOutputTokens, rationed, reserved: spend },
    };
  };
  await reserve(scope, plan);
  await scope.pass.journal.flush();

  const streamed = { text: "" };
  try {
    recordReply(scope, model, await streamReply(scope, model, maxOutputTokens, streamed));
  } catch (error) {
    recordFailure(scope, model, error, streamed.text);
  }
}

/** Journals what has changed since the last request. */
function configure(scope: Scope, { id, settings }: Model, { catalog, instructions: more }: Offer): void {
  const { run, agent } = scope;
  const instructions = scope.host.secrets.redact([agent.instructions, ...more].filter(Boolean).join("\n\n"));
  const tools = agent.model?.addsTools ? withFound(catalog, run.found) : catalog.definitions;
  const changes = {
    ...((run.model?.id !== id || !isSame(run.model.settings, settings)) && { model: { id, settings } }),
    ...(run.instructions?.latest !== instructions && { instructions }),
    ...(!isSame(run.tools, tools) && { tools }),
  };
  if (Object.keys(changes).length > 0) scope.record({ type: "run.configured", ...changes });
}

const texts = new WeakMap<object, string>();

/** Compares values that never change, serialising each at most once. */
function isSame(a: object | undefined, b: object | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  for (const value of [a, b]) if (!texts.has(value)) texts.set(value, canonical(value));
  return texts.get(a) === texts.get(b);
}

function notesFor({ run }: Scope, advice: string | undefined): string[] {
  const notes = advice === undefined ? [] : [advice];
  for (const { tool, input, waits } of run.turn) {
    if (waits.some(wasEdited))
      notes.push(`[The approver changed the arguments of \`${tool}\` to ${shorten(JSON.stringify(input), 2000)}.]`);
  }
  if (run.sent && run.sent.instructions !== run.instructions?.latest) {
    notes.push(`[Your instructions have changed. These replace them from here on:]\n${run.instructions?.latest}`);
  }
  if (
    run.history.at(-1)?.role === "assistant" &&
    run.turn.length === 0 &&
    run.inbox.length === 0 &&
    notes.length === 0
  ) {
    notes.push("[Your last reply was cut off by the output limit. Go on from where it ended.]");
  }
  return notes;
}

async function streamReply(
  scope: Scope,
  model: Model,
  maxOutputTokens: number | undefined,
  streamed: { text: string },
): Promise<ModelReply> {
  const { run } = scope;
  const request = {
    instructions: run.instructions?.first ?? "",
    messages: [...run.history],
    tools: run.tools,
    maxOutputTokens,
  };
  const controller = new AbortController();
  const aborted = Promise.withResolvers<never>();
  const unlink = scope.onHalt(({ aborts }) => {
    if (aborts === "nothing") return;
    controller.abort();
    aborted.reject(new ModelError("The request was aborted."));
  });

  async function read(): Promise<ModelReply> {
    if (controller.signal.aborted) throw new ModelError("The request was not sent.", { unbilled: true });
    let reply: ModelReply | undefined;
    for await (const chunk of model.stream(request, controller.signal)) {
      if (controller.signal.aborted) break;
      if (chunk.type === "reply") reply = chunk.reply;
      else scope.pass.journal.show({ type: `${chunk.type}.delta`, run: run.id, text: chunk.text });
      if (chunk.type === "text") streamed.text += chunk.text;
    }
    if (!reply) throw new ModelError("The stream ended before the reply did.", { transient: true });
    return reply;
  }

  try {
    return await Promise.race([read(), aborted.promise]);
  } finally {
    unlink();
  }
}

const CUT_OFF = {
  length:
    "Not run: your reply hit the output token limit, so this call may be cut short. Send it again, smaller if you can.",
  refusal: "Not run: the provider stopped this reply before it was complete.",
};

function recordReply(scope: Scope, model: Model, reply: ModelReply): void {
  const { run } = scope;
  const { usage, native } = reply;
  const seen = new Set<string>();
  const proposals = reply.calls.map(({ providerId = "", name, arguments: text }) => {
    const parsed = parseArguments(text);
    const isUsable = providerId !== "" && !run.providerIds.has(providerId) && !seen.has(providerId);
    seen.add(providerId);
    const input: Json = parsed.problem === undefined ? parsed.value : shorten(text.toWellFormed(), 2000);
    const call: ModelCall = {
      id: scope.clock.id("call"),
      ...(isUsable && { providerId }),
      name: name.toWellFormed(),
      arguments: parsed.problem !== undefined ? "{}" : text.trimStart().startsWith("{") ? text : JSON.stringify(input),
    };
    const problem = parsed.problem && `Not run: the arguments for \`${call.name}\` cannot be used: ${parsed.problem}.`;
    return {
      call,
      ...dispatch(run.tools, call.name, input),
      problem: reply.finish === "stop" ? problem : CUT_OFF[reply.finish],
    };
  });

  const usd = reply.usd ?? (usage && model.price?.(usage));
  const reserved = run.request?.reserved;
  const spent = { steps: 1, tokens: usage ? totalTokens(usage) : reserved?.tokens, usd: usd ?? reserved?.usd };
  const calls = proposals.map(({ call }) => call);
  const text = reply.text.toWellFormed();
  scope.record({
    type: "model.replied",
    text,
    calls,
    finish: reply.finish,
    native,
    usage,
    usd,
    ...settleRequest(run, spent),
  });
  for (const { call, tool, input } of proposals) scope.record({ type: "call.proposed", call: call.id, tool, input });
  for (const { call, problem } of proposals) {
    if (problem)
      finish(scope.pass.journal, known(scope.state.calls, call.id), {
        status: "error",
        kind: "input",
        message: problem,
      });
  }
}

function recordFailure(scope: Scope, model: Model, thrown: unknown, partialText: string): void {
  const { run, clock } = scope;
  const error = thrown instanceof ModelError ? thrown : new ModelError(messageOf(thrown));
  const message = shorten(scope.host.secrets.redact(messageOf(error)), 2000);
  const failures = (run.retry?.failures ?? 0) + 1;
  const delay = error.transient
    ? retryDelay(scope.agent.retry, failures, clock.random(), error.retryAfterMs)
    : undefined;
  scope.record({
    type: "model.failed",
    message,
    ...settleRequest(run, error.unbilled ? {} : { ...run.request?.reserved, steps: 0 }),
    ...(delay !== undefined && { retryAt: clock.now() + delay }),
    ...(scope.halt && partialText && { partialText: partialText.toWellFormed() }),
  });
  scope.check();
  if (delay !== undefined) return;
  const reason = `${model.id} failed${failures > 1 ? ` ${failures} times` : ""}: ${message}`;
  scope.raise(scope, { status: "failed", cause: "model", reason, aborts: "nothing" });
}
