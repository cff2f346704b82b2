import { dayOf } from "../../core/clock.ts";
import type { Cost, Outcome, StampedEvent } from "../../core/journal/events.ts";
import {
  type CallState,
  isFallback,
  known,
  lastApproval,
  type RunState,
  type TreeState,
} from "../../core/journal/state.ts";
import { digest } from "../../core/json.ts";
import { NO_TOKENS } from "../../core/model.ts";
import type { Mark, Subject } from "../../core/records.ts";
import { hasCommand } from "../../policies/standing-commands.ts";
import { latencyCounter } from "../tool-stats.ts";

type EventOf<Type> = Extract<StampedEvent, { type: Type }>;

/** What an event adds to the records that span runs. The state may or may not have folded it yet. */
export function marksOf(state: TreeState, event: StampedEvent): Mark[] {
  switch (event.type) {
    case "model.replied":
    case "model.settled":
    case "call.scored":
      return event.paidTo === undefined ? [] : [spent(state, event, event.paidTo, event)];
    case "call.started":
      return event.spent?.usd === undefined ? [] : [spent(state, event, `tool:${event.tool}`, event.spent)];
    case "wait.opened":
      if (event.request.kind !== "approval") return [];
      return [{ type: "defined", subject: subjectOf(known(state.runs, event.run), event.request) }];
    case "wait.answered":
      return answerMarks(state, event);
    case "call.finished": {
      const call = known(state.calls, event.call);
      return [...tallyMarks(call, event), ...streakMarks(call, event.outcome), ...labelMarks(call, event.at)];
    }
    case "result.delivered":
      return known(state.runs, event.run).turn.flatMap((call) => labelMarks(call, event.at));
    case "undo.requested":
      return [...new Set(event.reversals.map(({ tool }) => tool))].map((tool) => ({
        type: "broken",
        tool,
        lapses: true,
      }));
    default:
      return [];
  }
}

export function subjectOf(
  { agent, principal }: RunState,
  { tool, definition }: Pick<Subject, "tool" | "definition">,
): Subject {
  return { agent, principal: principal?.id, tool, definition };
}

/** What a client is handed, its model has read, and may put into any later call. */
function labelMarks(call: CallState, at: number): Mark[] {
  const { principal, relay: { labelIdleMs } = {}, turn } = call.run;
  if (!principal || labelIdleMs === undefined || turn[0] !== call) return [];
  return [{ type: "labelled", principal: principal.id, labels: call.gathered, at, expiresAt: at + labelIdleMs }];
}

/** Exactly what the fold adds to a run's `usage`. */
function spent(
  state: TreeState,
  { run, at }: StampedEvent,
  model: string,
  { usd, usage = NO_TOKENS }: Pick<Cost, "usd" | "usage">,
): Mark {
  const { agent, principal } = known(state.runs, run);
  const amounts = { usd: usd ?? 0, requests: 1, unpriced: Number(usd === undefined), ...usage };
  return {
    type: "spent",
    row: { day: dayOf(at), agent, model, ...(principal && { principal: principal.id }), ...amounts },
  };
}

function counted(tool: string, ...counters: (string | false)[]): Mark {
  return { type: "counted", tool, counters: counters.filter((counter) => counter !== false) };
}

function answerMarks(state: TreeState, { wait, answer }: EventOf<"wait.answered">): Mark[] {
  const { request } = known(state.waits, wait);
  if (request.kind !== "approval") return [];
  const { tool } = request;
  if (answer.decision !== "approved") return [counted(tool, "denied"), { type: "broken", tool, lapses: true }];
  const isEdited = answer.input !== undefined;
  const marks = [counted(tool, "approved", isEdited && "edited")];
  if (isEdited) marks.push({ type: "broken", tool });
  if (answer.standing) marks.push({ type: "granted", approval: answer.standing });
  return marks;
}

/** A call that never started says nothing of its tool, whose name the model may have made up. */
function tallyMarks(call: CallState, { outcome, at }: EventOf<"call.finished">): Mark[] {
  const { tool, undoes, attempts, startedAt = at } = call;
  if (outcome.status === "denied")
    return lastApproval(call)?.answer?.decision === "denied" ? [] : [counted(tool, "blocked")];
  if (attempts === 0) return [];
  const undone = undoes && outcome.status === "ok" ? [counted(undoes.tool, "undone")] : [];
  // A tool's own `undo` runs under the tool's name.
  if (undoes?.tool === tool) return undone;
  const ending = endingOf(call, outcome);
  const isTimed = ending === "ok" && attempts === 1 && call.attempt !== undefined && !call.settlement;
  return [
    counted(tool, ending, call.grant !== undefined && "granted", isTimed && latencyCounter(at - startedAt)),
    ...undone,
  ];
}

/** How the tool itself did. A fallback's result is the fallback's. */
function endingOf({ nested, attempt }: CallState, outcome: Outcome): string {
  if (nested.some(isFallback)) return `error.${attempt?.failure?.kind ?? "transient"}`;
  return outcome.status === "error" ? `error.${outcome.kind}` : outcome.status;
}

function streakMarks(call: CallState, outcome: Outcome): Mark[] {
  const { tool, run, undoes } = call;
  if (outcome.status === "unknown") return [{ type: "broken", tool }];
  const { request, answer } = lastApproval(call) ?? {};
  if (request?.kind !== "approval" || answer?.decision !== "approved" || call.attempts === 0 || undoes) return [];
  if (endingOf(call, outcome) !== "ok") return [{ type: "broken", tool }];

  // A standing approval would not have spared the person a question that a guard asked.
  const commands = hasCommand(request.input) ? answer.commands : [];
  // One that is earned has no conditions, so it would reach beyond the call's place.
  if (!commands || request.guards || call.sighting?.place || answer.input !== undefined || answer.standing) return [];
  const subject = subjectOf(run, request);
  const id = `proposal_${digest([run.agent, run.principal?.id ?? null, tool, request.definition, commands]).slice(0, 16)}`;
  return [{ type: "extended", streak: { id, ...subject, commands, approvers: request.approvers } }];
}
