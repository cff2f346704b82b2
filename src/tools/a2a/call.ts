import { messageOf, ToolError } from "../../core/errors.ts";
import { type JsonObject, toJson } from "../../core/json.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { ToolPause } from "../../core/tool-result.ts";
import { Exchange, type Remote, type Step } from "./exchange.ts";
import { titleOf } from "./options.ts";
import type { Outgoing } from "./peer.ts";
import { hasEnded, isAsking } from "./reply.ts";
import { toResult } from "./result.ts";
import { follow, readState } from "./state.ts";
import { Streams } from "./streams.ts";
import { endingOf, followTask } from "./task.ts";
import { checkpoint } from "./waits.ts";

const SENT = "a2a.sent";

interface Input {
  message: string;
  data?: JsonObject;
  contextId?: string;
}

/** One execution of a call: from its start or its last pause, to its result or its next pause. */
export async function execute(remote: Remote, input: Input, context: ToolContext): Promise<Step> {
  const { name } = remote;
  if (!context.resumed) {
    // After this pause a send that was cut off comes back here, to be looked up, and a cancel reaches `abandon`.
    const state = toJson({ at: "send", contextId: input.contextId });
    return new ToolPause({ state, repeatable: true, ms: 0, reason: `${titleOf(name)} is about to be called.` });
  }
  const state = readState(context.resumed.state);
  const exchange = new Exchange(remote, context, await context.resource(remote, async () => new Streams()));
  try {
    const step = await (state.at === "send" ? start(exchange, input) : followTask(exchange, state));
    if (!(step instanceof ToolPause) || "question" in step.options) exchange.hangUp();
    return step;
  } catch (error) {
    exchange.hangUp();
    if (!(error instanceof ToolError)) throw error;
    const { kind, uncertain, retryAfterMs } = error;
    const task = state.at === "task" ? `, task ${state.id}` : "";
    throw new ToolError(`${titleOf(name)}${task}: ${error.message}`, { kind, uncertain, retryAfterMs });
  }
}

function messageFor({ message, data, contextId }: Input, messageId: string): Outgoing {
  return { messageId, contextId, parts: [{ text: message }, ...(data ? [{ data }] : [])] };
}

/** Whether the call's message may have reached the peer. */
export function mayBeSent({ facts, callId }: Pick<ToolContext, "facts" | "callId">): boolean {
  return facts("state").findLast(({ key, call }) => key === SENT && call === callId)?.value === true;
}

async function start(exchange: Exchange, input: Input): Promise<Step> {
  const { remote, context } = exchange;
  const message = messageFor(input, context.idempotencyKey);
  if (mayBeSent(context)) {
    const found = await lookUp(exchange, message);
    if (found !== undefined) return checkpoint(remote.name, follow(found, input.contextId ?? "", false));
  }
  await context.record({ type: "state", key: SENT, value: true });
  try {
    const reply = await exchange.send(message);
    if (reply.kind === "message" || reply.state === "completed") return await toResult(reply, remote.settings);
    if (hasEnded(reply)) throw endingOf(reply, true);
    if (reply.said !== "" && !isAsking(reply)) context.progress(reply.said);
    const isUntouched = exchange.isStreaming && reply.state === "submitted";
    return checkpoint(remote.name, follow(reply.id, reply.contextId, isUntouched));
  } catch (error) {
    if (error instanceof ToolError && !error.uncertain)
      await context.record({ type: "state", key: SENT, value: false });
    throw error;
  }
}

/** The task that an earlier send started. With none found, only a harmless call may be sent again. */
async function lookUp({ remote: { peer }, context }: Exchange, message: Outgoing): Promise<string | undefined> {
  let problem = peer.canSearch ? "none of its recent tasks has that message" : "A2A 0.3 has no way to look it up";
  try {
    const found = await peer.find(message, context.signal);
    if (found !== undefined) return found;
  } catch (error) {
    problem = `looking it up failed: ${messageOf(error)}`;
  }
  if (context.resumed?.harmless) return undefined;
  // The message may still be on its way, so it is looked for again.
  const kind = peer.canSearch ? "transient" : "contract";
  throw new ToolError(`The message ${message.messageId} got no usable reply, and ${problem}.`, {
    kind,
    uncertain: true,
  });
}
