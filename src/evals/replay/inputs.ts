import type { Answer, JournalEvent, NewEvent } from "../../core/journal/events.ts";
import { type CallState, known, rootOf, type WaitState } from "../../core/journal/state.ts";
import { pathOfCall, pathOfWait } from "./paths.ts";
import { withoutTime } from "./recorded-agent.ts";
import type { Stage } from "./stage.ts";

/** The two events that start the run again. */
export function openingOf([started, first]: readonly JournalEvent[]): NewEvent[] {
  if (started?.type !== "run.started" || !first) return [];
  const { run, agent, principal, context, limits, workspace, relay } = started;
  const { at: _at, cursor: _cursor, ...input } = first;
  const terms = relay && { ...relay, needsCaller: false };
  return [
    { type: "run.started", run, agent, principal, context, limits: withoutTime(limits), workspace, relay: terms },
    input,
  ];
}

/** What people and outside systems did at one point of the recording, as it applies to the replay. */
export function inputsFor(stage: Stage, events: readonly JournalEvent[]): NewEvent[] {
  const inputs = events.flatMap((event) => inputFor(stage, event) ?? []);
  const isIdle = rootOf(stage.state).rest?.status === "done" && inputs.every(({ type }) => type === "resume.requested");
  return isIdle ? [] : inputs;
}

function inputFor(stage: Stage, event: JournalEvent): NewEvent | undefined {
  const { state, take } = stage;
  const root = rootOf(state);
  const { at: _at, cursor: _cursor, ...input } = event;
  switch (input.type) {
    case "message.received":
      return input.run === root.id ? input : undefined;
    case "signal.received":
    case "cancel.requested":
      return input;
    case "resume.requested":
      return { ...input, limits: withoutTime(input.limits) };
    case "call.settled": {
      // One that came before the call's end is part of its recorded result.
      const path = input.note === undefined ? undefined : pathOfCall(known(take.state.calls, input.call));
      const call = [...state.inDoubt].find((each) => pathOfCall(each) === path);
      return call && { ...input, run: call.run.id, call: call.id };
    }
    case "wait.answered": {
      const recorded = known(take.state.waits, input.wait);
      const path = pathOfWait(recorded);
      const isLast = recorded === approvalsOf(recorded.call).at(-1);
      const wait = [...state.openWaits].find((each) =>
        path === undefined
          ? isLast && each.request.kind === "approval" && each.call && take.callFor(each.call) === recorded.call
          : pathOfWait(each) === path,
      );
      return wait && (path === undefined ? approvalFor(stage, wait) : { ...input, run: wait.run.id, wait: wait.id });
    }
    default:
      return undefined;
  }
}

export function approvalsOf(call: CallState | undefined): WaitState[] {
  return call?.waits.filter(({ request }) => request.kind === "approval") ?? [];
}

/** A call may have asked several times, as its target changed. The last answer stands, with the last edit. */
export function approvalFor({ take }: Stage, wait: WaitState): NewEvent | undefined {
  const asked = approvalsOf(wait.call && take.callFor(wait.call));
  const { answer: last, answeredBy: by } = asked.at(-1) ?? {};
  const edit = asked
    .map(({ answer }) => (answer?.decision === "approved" ? answer.input : undefined))
    .findLast((input) => input !== undefined);
  const answer: Answer | undefined =
    last?.decision === "approved" ? { decision: "approved", input: edit, clears: last.clears } : last;
  return answer && { type: "wait.answered", run: wait.run.id, wait: wait.id, answer, by };
}
