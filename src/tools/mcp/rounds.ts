import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import { ToolError } from "../../core/errors.ts";
import { isJsonObject, isRecord, type Json, type JsonObject, toJson } from "../../core/json.ts";
import { plural } from "../../core/text.ts";
import { type Elicitation, readElicitation } from "./elicitation.ts";
import { hasCode } from "./failures.ts";
import type { Round } from "./pause-state.ts";
import { type Ability, abilityFor } from "./relayed.ts";

const MAX_ROUNDS = 20;
const MAX_QUESTIONS = 20;

export function firstRound(): Round {
  return { number: 1, questions: [], responses: {} };
}

/** What a round adds to the request's parameters. */
export function roundParams({ requestState, responses, isRefusal }: Round): Record<string, unknown> {
  if (isRefusal) return {};
  return {
    ...(requestState !== undefined && { requestState }),
    ...(Object.keys(responses).length > 0 && { inputResponses: responses }),
  };
}

/** The round that an `input_required` result asks for. */
export function nextRound(
  server: string,
  last: Round,
  { requestState, inputRequests }: Record<string, unknown>,
  abilities: readonly Ability[] = [],
): Round {
  const requests = requestsIn(server, inputRequests);
  const forClient = requests.filter((entry): entry is [string, JsonObject] => {
    const needed = abilityFor(entry[1]);
    return needed !== undefined && !needed.startsWith("elicitation") && abilities.includes(needed);
  });
  const others = requests.filter(([key]) => !forClient.some(([taken]) => taken === key));
  const round = {
    ...following(server, last, readQuestions(server, Object.fromEntries(others))),
    ...(forClient.length > 0 && { forClient: Object.fromEntries(forClient) }),
  };
  if (typeof requestState === "string") return { ...round, requestState };
  if (requests.length > 0) return round;
  const message = `The MCP server \`${server}\` wants more input, and does not say what.`;
  throw new ToolError(message, { kind: "contract", uncertain: true });
}

/** The round that follows an older server's refusal to act until some pages have been visited. */
export function roundAfterRefusal(server: string, last: Round, error: unknown): Round | undefined {
  if (!hasCode(error, ProtocolErrorCode.UrlElicitationRequired) || !isRecord(error.data)) return undefined;
  const { elicitations } = error.data;
  if (!Array.isArray(elicitations) || elicitations.length === 0) return undefined;
  const requests = elicitations.map((params: unknown, index) => [index, { method: "elicitation/create", params }]);
  return { ...following(server, last, readQuestions(server, Object.fromEntries(requests))), isRefusal: true };
}

/** Throws if a server wants what we never offered: a model's completion, our roots, or a form that is broken. */
export function readQuestions(server: string, inputRequests: unknown): [string, Elicitation][] {
  return requestsIn(server, inputRequests).map(([key, request]) => {
    const isQuestion = isJsonObject(request) && request.method === "elicitation/create";
    const asked = isQuestion ? readElicitation(request.params) : undefined;
    if (asked) return [key, asked];
    throw refusal(server, "for input that Fairlead cannot give. It answers only valid forms and links to web pages");
  });
}

/** Whether this may be a refusal of the `requestState`, made before the tool ran. */
export function isStateRefused(error: unknown): boolean {
  return hasCode(error, ProtocolErrorCode.InvalidParams) && /request.?state/i.test(error.message);
}

function requestsIn(server: string, inputRequests: unknown): [string, Json][] {
  const requests = Object.entries(isRecord(inputRequests) ? inputRequests : {});
  if (requests.length > MAX_QUESTIONS) throw refusal(server, `more than ${plural(MAX_QUESTIONS, "question")} at once`);
  return requests.map(([key, request]) => [key, toJson(request)]);
}

function refusal(server: string, what: string): ToolError {
  return new ToolError(`The MCP server \`${server}\` asks ${what}.`, { kind: "contract" });
}

function following(server: string, { number }: Round, questions: Round["questions"]): Round {
  if (number < MAX_ROUNDS) return { number: number + 1, questions, responses: {} };
  const message = `The MCP server \`${server}\` still wants more after ${plural(MAX_ROUNDS, "round")}.`;
  throw new ToolError(message, { kind: "contract", uncertain: true });
}
