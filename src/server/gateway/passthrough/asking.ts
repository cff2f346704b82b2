import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  type InputRequiredResult,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Run } from "../../../core/journal/view.ts";
import { canonical, isRecord, type JsonObject } from "../../../core/json.ts";
import { legalName } from "../../../core/tool-name.ts";
import { acceptArguments } from "../../../runtime/inputs/accept.ts";
import type { Relay, Relayed, RelayedCall } from "../../../runtime/relay/relay.ts";
import type { Stay } from "../../../runtime/relay/stay.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import { abilitiesIn, abilitiesOf, readNeeds, toCapabilities } from "../../../tools/mcp/relayed.ts";
import { clientQuestions, respond } from "./questions.ts";

const STATE = /^(run_\w{1,64})\.(wait_\w{1,64})$/;

/** What the client of this request can be asked for. A 2025 client says so only when it has a connection of its own. */
export function callerOf(server: Server, { mcpReq }: ServerContext): JsonObject {
  const envelope: unknown = mcpReq.envelope;
  const declared = isRecord(envelope) ? envelope[CLIENT_CAPABILITIES_META_KEY] : undefined;
  return { can: abilitiesIn(declared ?? server.getClientCapabilities()) };
}

/**
 * Relays a call, or one more round of it. A question that the client can take comes back as `input_required`, whose
 * state only names the run and its wait: all that is known of them is read from the journal, in any process.
 */
export async function relayAsking(
  runtime: Runtime,
  relay: Relay,
  call: RelayedCall,
  stay: Stay,
  { mcpReq }: ServerContext,
): Promise<Relayed | InputRequiredResult> {
  const { principal, caller = {} } = call;
  const { inputResponses } = mcpReq;
  const state = mcpReq.requestState();
  const answer = async (run: Run, waitId?: string) => {
    const question = clientQuestions(run, caller).find((each) => waitId === undefined || each.waitId === waitId);
    return question && inputResponses ? respond(runtime, principal, question, inputResponses) : false;
  };

  let relayed: Relayed;
  if (state === undefined) {
    relayed = await relay.call(call, stay);
    // A client may know what it will be asked.
    if (await answer(relayed.run)) relayed = await relay.follow(relayed.run.id, principal, stay);
  } else {
    const { runId, waitId } = await verify(runtime, call, state);
    await answer(await runtime.get(runId), waitId);
    relayed = await relay.follow(runId, principal, stay);
  }

  const { run, outcome } = relayed;
  const [question] = clientQuestions(run, caller);
  if (question)
    return inputRequired({ inputRequests: question.requests, requestState: `${run.id}.${question.waitId}` });
  if (outcome?.status !== "error" || !mcpReq.envelope) return relayed;
  const missing = readNeeds(outcome.message).filter((needed) => !abilitiesOf(caller).includes(needed));
  if (missing.length === 0) return relayed;
  relayed.delivered();
  throw new MissingRequiredClientCapabilityError({ requiredCapabilities: toCapabilities(missing) }, outcome.message);
}

/** The state must name a question that this very request led to, for this principal. It may have been answered since. */
async function verify(runtime: Runtime, { agent, principal, tool, input }: RelayedCall, state: unknown) {
  const { host } = runtime.internals;
  const [, runId, waitId] = (typeof state === "string" && STATE.exec(state)) || [];
  const [started, proposed, ...rest] = runId === undefined ? [] : await host.store.read(runId);
  const isOwn = started?.type === "run.started" && started.principal?.id === principal.id && started.agent === agent;
  const isSame =
    proposed?.type === "call.proposed" &&
    legalName(proposed.tool) === legalName(tool) &&
    canonical(proposed.input) === canonical(acceptArguments(host, input));
  const wasAsked = rest.some(
    (event) => event.type === "wait.opened" && event.wait === waitId && event.request.kind === "question",
  );
  if (runId !== undefined && waitId !== undefined && isOwn && isSame && wasAsked) return { runId, waitId };
  const message = "The requestState is not one that this request was given. Send the request again without it.";
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message, { reason: "invalid_request_state" });
}
