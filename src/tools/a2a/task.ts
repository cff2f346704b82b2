import { messageOf, ToolError } from "../../core/errors.ts";
import { asText, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { plural } from "../../core/text.ts";
import type { Exchange, Step } from "./exchange.ts";
import { titleOf } from "./options.ts";
import { hasEnded, isAsking, type RemoteTask } from "./reply.ts";
import { toResult } from "./result.ts";
import type { Following } from "./state.ts";
import { checkpoint, question, untilPoll } from "./waits.ts";

/** With the default intervals, about half an hour. */
const MAX_MISSES = 20;
/** After so many polls that show the same question, the answer is taken to have been dropped. */
const PATIENCE_POLLS = 12;
/** The id of the answer that may have reached the peer, or `null` once that was refused. */
const ANSWERED = "a2a.answered";
const UNHEARD = "It still shows this question, though it may have the last answer. Another is sent as a new message.";

/** Takes a known task one step on. The work has begun, so only the peer's own word can show that nothing happened. */
export async function followTask(exchange: Exchange, state: Following): Promise<Step> {
  const { remote, context } = exchange;
  const { answer } = context.resumed ?? {};
  if (answer?.decision === "denied")
    throw await giveUp(
      exchange,
      state,
      "permission",
      `Its question was declined${answer.reason ? `: ${answer.reason}` : "."}`,
    );
  if (answer) Object.assign(state, { answer: { value: answer.value }, since: Date.now(), polls: 0 });

  let task: RemoteTask;
  try {
    if (state.answer) return await deliver(exchange, state, state.answer.value);
    await exchange.askForPush(state);
    await exchange.listen(state);
    task = await remote.peer.get(state.id, context.signal);
  } catch (error) {
    if (!(error instanceof ToolError) || context.signal.aborted) throw error;
    return miss(exchange, state, error);
  }
  return settle(exchange, { ...state, misses: 0, contextId: task.contextId }, task);
}

/** A task that ended with no result. `isUntouched` says that no work was seen, and none can have gone unseen. */
export function endingOf({ state, said, hasArtifacts }: RemoteTask, isUntouched: boolean): ToolError {
  const cause = said === "" ? "." : `: ${said}`;
  if (state === "rejected" && isUntouched && !hasArtifacts) return new ToolError(`It rejected the task${cause}`);
  const ending =
    state === "failed" ? "failed" : state === "canceled" ? "was cancelled there" : "was rejected after it was taken on";
  return new ToolError(`The task ${ending}${cause}`, {
    kind: state === "rejected" ? "permission" : "contract",
    uncertain: true,
  });
}

async function settle(exchange: Exchange, state: Following, task: RemoteTask): Promise<Step> {
  const {
    remote: { name, settings },
    context,
  } = exchange;
  if (task.state === "completed") return toResult(task, settings);
  if (hasEnded(task)) throw endingOf(task, state.isUntouched);
  if (!isAsking(task)) state.asked = undefined;
  else if (task.stamp !== state.asked) return question(name, state, task);
  else if (state.polls >= PATIENCE_POLLS) return question(name, state, task, UNHEARD);
  if (isOverdue(exchange, state))
    throw await giveUp(
      exchange,
      state,
      "contract",
      `It did not finish within \`maxWaitMs\`, ${settings.maxWaitMs} ms.`,
    );
  if (exchange.isStreaming) return checkpoint(name, { ...state, polls: state.polls + (isAsking(task) ? 1 : 0) });
  const said = isAsking(task) ? "" : task.said;
  if (said !== "") context.progress(said);
  const reason = `${titleOf(name)} is working on a task${said ? `: ${said}` : "."}`;
  return untilPoll(state, settings, { callId: context.callId, reason });
}

/** It looks first, since the task may have moved on by itself, or have this answer from before a crash. */
async function deliver(exchange: Exchange, state: Following, value: Json): Promise<Step> {
  const {
    remote: { name, peer, settings },
    context,
  } = exchange;
  const task = await peer.get(state.id, context.signal);
  const messageId = `${context.idempotencyKey}.${state.turn}`;
  // Some peers give their question a new id each time that they show it. Once an answer may have left, words are not enough.
  const mayBeSent =
    context.facts("state").findLast(({ key, call }) => key === ANSWERED && call === context.callId)?.value ===
    messageId;
  const isStillAsked = task.stamp === state.asked || (!mayBeSent && isAsking(task) && task.said === state.said);
  if (isStillAsked && !task.messageIds.includes(messageId)) {
    // A peer need keep no history, so an answer that is not there may still have arrived.
    if (mayBeSent && !context.resumed?.harmless) return question(name, { ...state, misses: 0 }, task, UNHEARD);
    await context.record({ type: "state", key: ANSWERED, value: messageId });
    try {
      const reply = await exchange.send({
        messageId,
        taskId: state.id,
        contextId: task.contextId,
        parts: [partOf(value)],
      });
      if (reply.kind === "message") return await toResult(reply, settings);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (!error.uncertain) await context.record({ type: "state", key: ANSWERED, value: null });
      if (error.kind === "input")
        return question(name, state, task, `It did not take the last answer: ${error.message}`);
      throw error;
    }
  }
  return checkpoint(name, { ...state, answer: undefined, misses: 0, isUntouched: false });
}

/** An outage is waited out, since the task goes on without us. */
async function miss(exchange: Exchange, state: Following, error: ToolError): Promise<Step> {
  const {
    remote: { name, settings },
    context,
  } = exchange;
  exchange.hangUp();
  if (error.kind !== "transient")
    throw await giveUp(exchange, state, error.kind === "permission" ? "permission" : "contract", error.message);
  const misses = state.misses + 1;
  if (misses >= MAX_MISSES || isOverdue(exchange, state))
    throw await giveUp(exchange, state, "contract", `${plural(misses, "request")} in a row failed: ${error.message}`);
  const reason = `${titleOf(name)} cannot be reached, and will be asked about its task again: ${error.message}`;
  return untilPoll({ ...state, misses }, settings, { callId: context.callId, reason, atLeastMs: error.retryAfterMs });
}

/** Cancels a task that nobody will follow any more. */
async function giveUp(
  { remote: { peer }, context }: Exchange,
  { id }: Following,
  kind: "permission" | "contract",
  why: string,
): Promise<ToolError> {
  const fate = await peer.cancel(id, context.signal).then(
    ({ state }) => (state === "canceled" ? "The task was cancelled." : `Asked to cancel, the task is ${state}.`),
    (error: unknown) => `The task could not be cancelled: ${messageOf(error)}`,
  );
  return new ToolError(`${why}\n${fate}`, { kind, uncertain: true });
}

function isOverdue({ remote }: Exchange, { since }: Following): boolean {
  return Date.now() >= since + remote.settings.maxWaitMs;
}

function partOf(value: Json): JsonObject {
  return isJsonObject(value) ? { data: value } : { text: asText(value) };
}
