import { FairleadError, messageOf } from "../../core/errors.ts";
import { agentOf } from "../../core/gate/agent-of.ts";
import { listTools } from "../../core/gate/offer.ts";
import { UNKNOWN_DESTINATION } from "../../core/gate/outward-guard.ts";
import type { Host } from "../../core/host.ts";
import type { Answer, Receipt } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { isOpen, known, type TreeState, type WaitState } from "../../core/journal/state.ts";
import { canonical } from "../../core/json.ts";
import { validator } from "../../core/schema/schema.ts";
import { suggest } from "../../core/text.ts";
import { hasCommand, narrowCommands } from "../../policies/standing-commands.ts";
import { onlyOne } from "../lookup.ts";
import { standingFor, type StandingOptions } from "../policy/standing.ts";

/** A wait takes one answer. Of two that race, in any processes, the second is told that it is already decided. */
export async function submitAnswer(
  host: Host,
  journal: Journal,
  id: string | undefined,
  given: Answer,
  options: StandingOptions & { by?: string; receipt?: Receipt },
): Promise<void> {
  const { state, tree } = journal;
  const { by, receipt } = options;
  const open = [...state.openWaits].filter(({ request }) => request.kind !== "timer");
  const wait = id === undefined ? onlyOne(tree, "open wait", open) : known(state.waits, id);
  refuseUnlessOpen(wait);
  const answer = withoutIdleEdit(wait, given);
  if (answer.decision === "approved") checkTerms(host, wait, answer.clears, by);
  const problem = await problemWith(host, wait, answer);
  if (problem) throw new FairleadError("usage", host.secrets.redact(`${problem} The wait is still open.`));
  const stored = await withStanding(host, state, wait, answer, options);
  await journal.submit(() => {
    refuseUnlessOpen(wait);
    return [
      { type: "wait.answered", run: wait.run.id, wait: wait.id, answer: stored, by, ...(receipt && { receipt }) },
    ];
  });
}

/** Arguments that are those of the request are no edit, and the model must not be told of one. */
function withoutIdleEdit({ request }: WaitState, answer: Answer): Answer {
  if (answer.decision !== "approved" || request.kind !== "approval") return answer;
  return canonical(answer.input) === canonical(request.input) ? { ...answer, input: undefined } : answer;
}

/** A standing approval is a part of its answer, so the two are stored together or not at all. */
async function withStanding(
  host: Host,
  state: TreeState,
  wait: WaitState,
  answer: Answer,
  options: StandingOptions & { by?: string },
): Promise<Answer> {
  const { request } = wait;
  if (answer.decision !== "approved" || request.kind !== "approval") return answer;
  const input = answer.input === undefined ? request.input : answer.input;
  const standing = await standingFor(host, { state, wait, request, input }, options);
  if (standing) return { ...answer, standing };
  // The patterns outlive the run.
  const isComparable = hasCommand(input) && !host.secrets.foundIn(input);
  return isComparable ? { ...answer, commands: await narrowCommands(input) } : answer;
}

export function checkApprover(approvers: readonly string[] | undefined, by: string | undefined, what: string): void {
  if (!approvers || approvers.includes(by ?? "")) return;
  const who =
    approvers.length > 0
      ? `Only ${approvers.join(", ")}`
      : "The rules' lists of approvers have no name in common, so nobody";
  throw new FairleadError("usage", `${who} may approve ${what}, and you are ${by ?? "not named in `by`"}.`);
}

function refuseUnlessOpen(wait: WaitState): void {
  if (isOpen(wait)) return;
  throw new FairleadError(
    "conflict",
    `The wait ${wait.id} is already decided: it was ${wait.answer?.decision ?? "withdrawn"}.`,
  );
}

/** Anyone may deny, at any time. */
function checkTerms({ clock }: Host, { id, run, request }: WaitState, clears?: string, by?: string): void {
  if (request.kind !== "approval") return;
  const { approvers, expiresAt = Infinity, destinations = [] } = request;
  if (clock.now() >= expiresAt)
    throw new FairleadError("conflict", `The wait ${id} has expired. Resume ${run.id}, and the model will be told.`);
  checkApprover(approvers, by, "this call");
  const clearable = destinations.filter((destination) => destination !== UNKNOWN_DESTINATION);
  if (clears !== undefined && !clearable.includes(clears))
    throw new FairleadError(
      "usage",
      `This call does not ask about \`${clears}\`, so that cannot be cleared.${suggest(clears, clearable)}`,
    );
}

async function problemWith(host: Host, { request, run, id }: WaitState, answer: Answer): Promise<string | undefined> {
  if (request.kind === "timer") return `${id} is a timer, and ends by itself.`;
  if (answer.decision === "denied") return undefined;
  if (request.kind === "caller") return "This call is already approved, and runs when its client repeats it.";
  if (request.kind === "question") {
    if (answer.decision !== "answered") return `${id} is a question: answer it, or deny it.`;
    const { problem } = await validator(request.schema ?? {})(answer.value);
    return problem && `The answer is invalid: ${problem}.`;
  }
  if (answer.decision !== "approved") return `${id} is an approval: approve it, or deny it.`;
  if (answer.input === undefined) return undefined;
  // Without the tool at hand the edit is recorded as it is; the gate checks it in any case.
  const agent = await agentOf(host, run).catch(() => {});
  const entry = agent && (await listTools(host, agent, run)).catalog.entries.get(request.tool);
  const checked = await entry?.validate(answer.input).catch((error: unknown) => ({ problem: messageOf(error) }));
  return checked?.problem && `The edited arguments are invalid: ${checked.problem}.`;
}
