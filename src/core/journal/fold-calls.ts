import type { Failure } from "../failure.ts";
import { digest } from "../json.ts";
import { NO_LABELS } from "../labels.ts";
import type { Outcome, StampedEvent } from "./events.ts";
import { heldBy } from "./fold-labels.ts";
import { addSpend, foldCost, MAX_SAID } from "./fold-steps.ts";
import { outcomeText } from "./history.ts";
import { type CallState, known, lastApproval, lineage, rootOf, type RunState, type TreeState } from "./state.ts";

type CallEvent = Extract<StampedEvent, { type: `call.${string}` }>;

export function foldCall(state: TreeState, run: RunState, event: CallEvent): void {
  if (event.type === "call.proposed") return foldProposal(state, run, event);
  const call = known(state.calls, event.call);
  switch (event.type) {
    case "call.started":
      call.startedWith = event.input;
      call.startedAt ??= event.at;
      call.attempts++;
      call.settlement = undefined;
      call.attempt = event.attempt && { ...event.attempt, doubtBefore: state.inDoubt.has(call) };
      if (event.attempt?.effect === "write") state.inDoubt.add(call);
      return;
    case "call.recorded": {
      const { fact } = event;
      // It is there to be shown, from the event. A long run could not hold one for each of its actions.
      if (fact.type === "screenshot") return;
      call.facts.push(fact);
      const ofType = state.facts.get(fact.type) ?? [];
      state.facts.set(fact.type, ofType);
      ofType.push(Object.freeze({ ...fact, call: call.id }));
      if (fact.type === "egress" && !fact.allowed) state.denials++;
      if (fact.type === "found" && !call.parent) for (const name of fact.tools) run.found.add(name);
      return;
    }
    case "call.scoring":
      call.scoring = { reserved: event.reserved, charges: event.charges };
      addSpend(run, event.reserved, 0);
      for (const each of lineage(run)) each.unconfirmedUsd += event.reserved.usd ?? 0;
      return;
    case "call.scored": {
      const { reserved = {} } = call.scoring ?? {};
      call.scoring = undefined;
      (call.scores ??= new Map()).set(event.key, event.score);
      if (!event.isUnconfirmed) for (const each of lineage(run)) each.unconfirmedUsd -= reserved.usd ?? 0;
      return foldCost(run, event, reserved);
    }
    case "call.granted":
      call.grant = event.grant;
      return;
    case "call.inspected":
      call.sighting = event.sighting;
      return;
    case "call.fingerprinted":
      call.fingerprint = event.fingerprint;
      return;
    case "call.extended":
      if (call.attempt) Object.assign(call.attempt, { deadline: event.deadline, wasExtended: true });
      return;
    case "call.paused":
      call.failures = 0;
      call.pause = { ...event.pause, doubtBefore: (call.pause ?? call.attempt)?.doubtBefore ?? false };
      if (call.attempt) call.attempt.hasPaused = true;
      if (!event.pause.underway && !call.attempt?.doubtBefore) state.inDoubt.delete(call);
      return;
    case "call.returned":
      if (call.attempt) call.attempt.returned = event.outcome;
      return;
    case "call.failed":
      call.failures++;
      if (call.attempt) Object.assign(call.attempt, { failure: event.failure, retryAt: event.retryAt });
      if (rulesOutEffect(call, event.failure)) state.inDoubt.delete(call);
      return;
    case "call.finished":
      return foldFinish(state, call, event.outcome, event.at);
    case "call.settled":
      call.settlement = { happened: event.happened, output: event.output };
      state.inDoubt.delete(call);
      if (run.relay && call.outcome) run.relay.endedAt = event.at;
      if (call.pause?.underway) call.pause = undefined;
      if (event.note)
        rootOf(state).unread.push({ message: { role: "user", text: event.note }, about: call, isNote: true });
  }
}

/** Failing to reach work that is underway says nothing about that work. Only its own report does. */
function rulesOutEffect({ attempt, pause }: CallState, { uncertain, kind }: Failure): boolean {
  if (uncertain) return false;
  return pause?.underway ? !pause.doubtBefore && (kind === "input" || kind === "logic") : !attempt?.doubtBefore;
}

function foldProposal(state: TreeState, run: RunState, event: Extract<CallEvent, { type: "call.proposed" }>): void {
  const parent = event.parent === undefined ? undefined : known(state.calls, event.parent);
  const undoes = event.undoes === undefined ? undefined : known(state.calls, event.undoes);
  const call: CallState = {
    id: event.call,
    ordinal: state.calls.size,
    run,
    parent,
    tool: event.tool,
    input: event.input,
    undoes,
    duty: event.duty,
    label: event.label,
    facts: [],
    said: undoes || event.duty ? undefined : run.text,
    // No model words the input of a reversal or a duty.
    labels: undoes || event.duty ? NO_LABELS : parent ? heldBy(parent) : run.labels,
    gathered: NO_LABELS,
    proposedAfter: [...state.unknown].filter((other) => !undoes || other.undoes === undoes),
    attempts: 0,
    failures: 0,
    waits: [],
    nested: [],
    children: [],
    steps: [],
    completed: [],
  };
  state.calls.set(call.id, call);
  if (event.take !== undefined) takeMessages(state, run, event.take);
  if (undoes) {
    undoes.reversal = call;
    if (parent) parent.nested.push(call);
    else state.undo?.calls.set(undoes.id, call);
  } else if (parent) {
    parent.nested.push(call);
    if (event.step) parent.steps.push({ id: call.id, signature: event.step });
  } else {
    run.calls.push(call);
    (event.duty ? run.duties : run.turn).push(call);
  }
}

/** A run that hands over has a new turn for each message. */
function takeMessages(state: TreeState, run: RunState, count: number): void {
  const said = run.unread.splice(0, count).flatMap(({ message, isNote }) => (isNote ? [] : message));
  run.said = [...run.said, ...said].slice(-MAX_SAID);
  run.turn = [];
  if (!run.parent) state.denials = 0;
  if (!state.undo?.active) state.undo = undefined;
}

function foldFinish(state: TreeState, call: CallState, outcome: Outcome, at: number): void {
  call.outcome = outcome;
  if (outcome.status === "unknown") state.unknown.add(call);
  else state.inDoubt.delete(call);
  if (outcome.status !== "unknown") call.said = undefined;
  if (outcome.status === "error" && outcome.kind === "fatal")
    state.fatal ??= `\`${call.tool}\` failed: ${outcome.message}`;
  if (outcome.status === "denied" && lastApproval(call)?.answer?.decision !== "denied") state.denials++;
  if (call.attempt && call.attempt.effect !== "read") state.effects.push(call);
  if (call.undoes || call.duty) return;
  if (call.parent) {
    call.parent.completed.push({ id: call.id, at });
  } else {
    if (call.run.relay) call.run.relay.endedAt = at;
    const key = digest([call.tool, call.input]);
    const last = call.run.lastOutcomes.get(key);
    call.repeated = last !== undefined && isSameResult(last, outcome);
    call.run.lastOutcomes.set(key, outcome);
  }
}

/** Screenshots of different screens often come with the same text. */
function isSameResult(a: Outcome, b: Outcome): boolean {
  if (a.status !== b.status || outcomeText(a) !== outcomeText(b)) return false;
  const [first, second] = [attachedData(a), attachedData(b)];
  return first.length === second.length && first.every((data, index) => data === second[index]);
}

function attachedData(outcome: Outcome): string[] {
  const { images = [], files = [] } = outcome.status === "ok" ? outcome : {};
  return [...images, ...files].map(({ data }) => data);
}
