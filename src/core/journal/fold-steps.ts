import { type Spend, SPEND_UNITS } from "../limits.ts";
import { type AssistantMessage, NO_TOKENS, type TokenUsage, totalTokens } from "../model.ts";
import type { Cost, StampedEvent } from "./events.ts";
import { corrects, nextMessages } from "./history.ts";
import { isWithin, lineage, type RunState, stepsTaken, type TreeState } from "./state.ts";

type StepEvent = Extract<StampedEvent, { type: `model.${string}` | "run.configured" }>;

export const MAX_SAID = 20;

export function foldModel(state: TreeState, run: RunState, event: StepEvent): void {
  switch (event.type) {
    case "run.configured":
      if (event.model) [run.model, run.measured] = [event.model, undefined];
      if (event.tools) run.tools = event.tools;
      if (event.wishes) run.wishes = event.wishes;
      if (event.instructions !== undefined) {
        run.instructions = { first: run.instructions?.first ?? event.instructions, latest: event.instructions };
      }
      return;
    case "model.requested":
      return foldRequest(state, run, event);
    case "model.replied":
      return foldReply(run, event);
    case "model.settled":
      return settle(run, event);
    case "model.failed":
      settle(run, { spent: event.spent, usd: 0 });
      for (const each of lineage(run)) each.unconfirmedUsd += event.spent.usd ?? 0;
      if (event.isPassedOver) return;
      if (event.isOverflow) run.overflow = "due";
      run.retry =
        event.retryAt === undefined ? undefined : { failures: (run.retry?.failures ?? 0) + 1, at: event.retryAt };
      if (event.partialText) run.text = event.partialText;
  }
}

function foldRequest(state: TreeState, run: RunState, event: Extract<StepEvent, { type: "model.requested" }>): void {
  for (const message of nextMessages(run, event)) run.history.push(message);
  if (event.objects) run.objections++;
  run.isCorrecting ||= corrects(run, event);
  if (run.reply) run.steps = stepsTaken(run);
  if (run.reply) for (const call of run.justSettled.splice(0)) state.unknown.delete(call);
  for (const { message, about, isNote } of run.unread.splice(0, event.take ?? 0)) {
    if (about && (!run.reply || isWithin(about, (call) => run.turn.includes(call)))) run.justSettled.push(about);
    else if (about) state.unknown.delete(about);
    if (isNote) continue;
    if (run.said.push(message) > MAX_SAID) run.said.splice(1, 1);
    [run.text, run.steps, run.repliedBy] = ["", 0, undefined];
    if (!run.parent) state.denials = 0;
    forgetRecentTurns(run);
  }
  run.sent = { instructions: run.instructions?.latest ?? "", tools: run.tools };
  run.hasPreviews ||= event.previews !== undefined;
  run.turn = [];
  run.duties = [];
  run.reply = run.output = undefined;
  run.required = event.required;
  run.request = { reserved: event.reserved, charges: event.charges, rationed: event.rationed };
  addSpend(run, event.reserved, 0);
  // The run has moved on, so the last undo no longer describes it.
  if (!state.undo?.active) state.undo = undefined;
}

function foldReply(run: RunState, event: Extract<StepEvent, { type: "model.replied" }>): void {
  const { text, calls, native, usage, agreement } = event;
  const message: AssistantMessage = { role: "assistant", text, calls, ...(native && { native }) };
  run.history.push(message);
  run.reply = { message, finish: event.finish, wasRationed: run.request?.rationed };
  run.retry = run.overflow = undefined;
  run.isCompacted = run.isCorrecting = false;
  run.lastFinish = event.finish;
  run.repliedBy = event.model ?? run.model?.id;
  if (agreement) {
    const { lowest = agreement } = run.agreement ?? {};
    const isLower = agreement.agreed / agreement.asked < lowest.agreed / lowest.asked;
    run.agreement = { last: agreement, lowest: isLower ? agreement : lowest };
  }
  run.text = text || (calls.length > 0 ? run.text : "");
  if (calls.length > 0) run.recentTurns.push(run.turn);
  for (const { providerId } of calls) if (providerId !== undefined) run.providerIds.add(providerId);
  // What a provider's own tools read is counted in the usage, again and again, and is not the size of the history.
  if (usage && !event.providerCalls?.length)
    run.measured = { tokens: totalTokens(usage), messages: run.history.length, tools: run.tools };
  settle(run, event);
}

/** Replaces a reservation with what was spent. */
export function foldCost(run: RunState, { usage, usd, savedUsd = 0, spent }: Cost, reserved: Spend): void {
  for (const each of lineage(run)) {
    if (usage && spent.usd === undefined) addTokens(each.unpriced, usage);
    each.savedUsd += savedUsd;
  }
  const change = Object.fromEntries(SPEND_UNITS.map((unit) => [unit, (spent[unit] ?? 0) - (reserved[unit] ?? 0)]));
  addSpend(run, change, usd, usage);
}

function settle(run: RunState, cost: Cost): void {
  foldCost(run, cost, run.request?.reserved ?? {});
  run.request = undefined;
}

/** Adds to the run and its ancestors. An unknown `usd` makes their cost unknown. */
export function addSpend(run: RunState, spend: Spend, usd: number | undefined, tokens: TokenUsage = NO_TOKENS): void {
  for (const { spent, usage } of lineage(run)) {
    for (const unit of SPEND_UNITS) spent[unit] += spend[unit] ?? 0;
    addTokens(usage, tokens);
    usage.usd = usage.usd === null || usd === undefined ? null : usage.usd + usd;
  }
}

function addTokens(total: TokenUsage, more: TokenUsage): void {
  total.inputTokens += more.inputTokens;
  total.cacheReadTokens += more.cacheReadTokens;
  total.cacheWriteTokens += more.cacheWriteTokens;
  total.outputTokens += more.outputTokens;
}

export function forgetRecentTurns(run: RunState): void {
  run.recentTurns = [];
  run.objections = 0;
  run.lastOutcomes.clear();
}
