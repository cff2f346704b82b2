import { type InputRequest, type InputRequests } from "@modelcontextprotocol/server";
import { FairleadError } from "../../../core/errors.ts";
import type { Principal } from "../../../core/journal/events.ts";
import type { Run, Wait } from "../../../core/journal/view.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import { abilitiesOf, abilityFor, INPUT_REQUESTS } from "../../../tools/mcp/relayed.ts";

type Responses = Readonly<Record<string, unknown>>;

/** A wait on what an upstream server asks of the client. No approval is one, and nor is a question for a person. */
export interface ClientQuestion {
  waitId: string;
  requests: InputRequests;
}

/** The run's open questions for a client. With a `caller`, only those that this client can take. */
export function clientQuestions({ waits }: Run, caller?: JsonObject): ClientQuestion[] {
  const abilities = caller && abilitiesOf(caller);
  const isTaken = (request: Json): request is JsonObject & InputRequest => {
    const needed = abilityFor(request);
    return needed !== undefined && (abilities?.includes(needed) ?? true);
  };
  return waits.flatMap((wait) => {
    const all = requestsOf(wait);
    const taken = all.flatMap(([key, request]) => (isTaken(request) ? [[key, request] as const] : []));
    return all.length > 0 && taken.length === all.length
      ? { waitId: wait.id, requests: Object.fromEntries(taken) }
      : [];
  });
}

/** Answers a question if every one of its requests has a response, and says whether it is now decided. */
export async function respond(
  runtime: Runtime,
  principal: Principal,
  { waitId, requests }: ClientQuestion,
  responses: Responses,
): Promise<boolean> {
  const keys = Object.keys(requests);
  if (!keys.every((key) => Object.hasOwn(responses, key))) return false;
  const value = Object.fromEntries(keys.map((key) => [key, responses[key]]));
  await runtime.answer(waitId, value, { waitMs: 0, by: principal.id }).catch((error: unknown) => {
    // The same responses, sent twice at once.
    if (!(error instanceof FairleadError && error.code === "conflict")) throw error;
  });
  return true;
}

/** For a task, whose keys must never be used twice: each starts with the id of its wait. */
export function questionsOf(run: Run, caller: JsonObject): InputRequests {
  return Object.fromEntries(
    clientQuestions(run, caller).flatMap(({ waitId, requests }) =>
      Object.entries(requests).map(([key, request]) => [`${waitId}.${key}`, request]),
    ),
  );
}

/** Takes responses by the keys of `questionsOf`. Those of one wait must come together. The run must be the principal's. */
export async function answerQuestions(
  runtime: Runtime,
  run: Run,
  principal: Principal,
  responses: Responses = {},
): Promise<void> {
  if (run.principal?.id !== principal.id) return;
  for (const question of clientQuestions(run)) {
    const prefix = `${question.waitId}.`;
    const own = Object.entries(responses).filter(([key]) => key.startsWith(prefix));
    const byKey = Object.fromEntries(own.map(([key, response]) => [key.slice(prefix.length), response]));
    await respond(runtime, principal, question, byKey);
  }
}

function requestsOf(wait: Wait): [string, Json][] {
  const requests = wait.kind === "question" ? wait.schema?.[INPUT_REQUESTS] : undefined;
  return isJsonObject(requests) ? Object.entries(requests) : [];
}
