import { CALL_TOOL } from "../../core/gate/exposure.ts";
import { known, type RunState } from "../../core/journal/state.ts";
import { type Model, type ModelCall, ModelError, type ModelReply, NO_TOKENS } from "../../core/model.ts";
import type { Classifier } from "../../core/policy.ts";
import { describeCall } from "../calls.ts";
import { nameOf } from "./beats.ts";
import { pathOfRun } from "./paths.ts";
import type { Stage } from "./stage.ts";
import type { Take } from "./take.ts";

const ID = "replay/recording";
/** So many tokens or dollars that any budget stops a request, as one did in the recording. */
const UNAFFORDABLE = 1e12;
const FAILURE = /^(.*?) failed(?: (\d+) times)?: (.*)$/s;
/** These are the gate's words, and so are for the gate to say again. Any other refusal came of how the call was written. */
const REFUSED_BY_GATE = /^(Not run: (invalid arguments|only a script)|No tool named)/;

/** Gives each run the replies that the run in its place had. */
export function recordedModel(stage: Stage): Model {
  const { take } = stage;
  const taken = new Map<RunState, number>();
  let id = ID;
  return {
    get id() {
      return id;
    },
    price: () => 0,
    async *stream({ messages }, signal) {
      const run = [...stage.state.runs.values()].find(
        ({ request, history }) => request && history.at(-1) === messages.at(-1),
      );
      if (!run) throw new ModelError("No run of the replay made this request.");
      const index = taken.get(run) ?? 0;
      const turn = take.turnsOf(run)[index];
      stage.requests.set(pathOfRun(run), index + 1);
      stage.changed();
      if (!turn && take.isWhole && !take.endsInRequest(run)) {
        const last = messages.at(-1);
        const why = last?.role === "user" ? ` It would tell the model: ${last.text}` : "";
        stage.diverge({
          message: `${nameOf(run)} now asks its model for reply ${index + 1}, which the recording lacks.${why}`,
        });
      }
      await stage.reach(turn?.cursor ?? Infinity, signal);
      if (!turn) return;
      // The recorded request was made again after an interruption, and had a later message in it.
      if (run.unread.filter(({ isNote }) => !isNote).length > turn.unheard)
        throw new ModelError("A message is yet to be heard.", { transient: true, unbilled: true });

      const { event, wasRationed } = turn;
      if (event.type === "run.rested") {
        // A parent may pass the reason on, so it must come out in the same words.
        const [, name = ID, times = 1, message = ""] = FAILURE.exec(event.reason ?? "") ?? [];
        const transient = (run.retry?.failures ?? 0) + 1 < Number(times);
        if (!transient) taken.set(run, index + 1);
        id = name;
        throw new ModelError(message, { transient, unbilled: true });
      }
      taken.set(run, index + 1);
      const { text, usage = NO_TOKENS, usd, providerCalls, calls } = event;
      // A reply that a budget cut short did not end its run.
      const finish = event.finish === "length" && wasRationed ? "pause" : event.finish;
      stage.clock.callIds.push(...calls.map((call) => call.id));
      yield {
        type: "reply",
        reply: { text, finish, usage, usd, providerCalls, calls: calls.map((call) => asWritten(take, call)) },
      };
    },
  };
}

function asWritten(take: Take, call: ModelCall): ModelReply["calls"][number] {
  const [proposed] = take.eventsOf(call, "call.proposed");
  const { outcome, attempts, sighting, tool } = known(take.state.calls, call.id);
  const isMiswritten =
    outcome?.status === "error" &&
    outcome.kind === "input" &&
    attempts === 0 &&
    !sighting &&
    !REFUSED_BY_GATE.test(outcome.message);
  // Whether tools are called through `call_tool` depends on the model.
  const { input = {} } = proposed ?? {};
  // Text in place of arguments is what could not be parsed.
  const text = isMiswritten && typeof input === "string" ? input : JSON.stringify(input);
  const meant = call.name === CALL_TOOL.name || isMiswritten ? { name: tool, arguments: text } : call;
  return { name: meant.name, arguments: meant.arguments, ...(isMiswritten && { problem: outcome.message }) };
}

/** Holds each recorded score to the classifier's present thresholds. */
export function recordedClassifier(stage: Stage, classifier: Classifier): Classifier {
  /** The recording ends, or the call is cancelled, while it still waits for its score. */
  const isLeftUnscored = (callId: string) => {
    const call = stage.recorded(callId);
    if (!call || call.scores?.size || call.attempts > 0 || call.waits.length > 0) return false;
    return call.outcome === undefined || call.outcome.status === "cancelled";
  };
  const wasUnaffordable = (callId: string) =>
    isLeftUnscored(callId) && stage.take.eventsOf(stage.recorded(callId), "call.scoring").length === 0;
  const echo: Model = {
    id: ID,
    price: ({ outputTokens }) => (outputTokens < UNAFFORDABLE ? 0 : UNAFFORDABLE),
    async *stream({ instructions: text }, signal) {
      if (isLeftUnscored(text)) await stage.reach(Infinity, signal);
      yield { type: "reply", reply: { text, calls: [], finish: "stop", usage: NO_TOKENS } };
    },
  };
  return {
    ...classifier,
    model: async () => echo,
    request: ({ callId }) => ({
      instructions: callId,
      messages: [],
      tools: [],
      maxOutputTokens: wasUnaffordable(callId) ? UNAFFORDABLE : 1,
    }),
    read({ text: callId }) {
      const score = stage.take.eventsOf(stage.recorded(callId), "call.scored").at(-1)?.score;
      if (score) return score.risk === undefined ? score : { ...score, action: classifier.actionAt(score.risk) };
      const call = describeCall(known(stage.state.calls, callId));
      stage.diverge({ message: `The call ${call} now goes to the classifier, and the recording has no score for it.` });
      return { action: "ask", reason: "It has no recorded score." };
    },
  };
}
