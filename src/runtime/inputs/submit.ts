import { FairleadError, messageOf } from "../../core/errors.ts";
import { agentOf } from "../../core/gate/agent-of.ts";
import { listTools } from "../../core/gate/offer.ts";
import { UNKNOWN_DESTINATION } from "../../core/gate/outward-guard.ts";
import { settledEvent, type Settlement } from "../../core/gate/reconcile.ts";
import type { Host } from "../../core/host.ts";
import type { Answer, NewEvent, Receipt, Rest } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { isOpen, known, rootOf, type TreeState, type WaitState } from "../../core/journal/state.ts";
import { isJson, type Json, MAX_DEPTH, toJson } from "../../core/json.ts";
import type { Limits } from "../../core/limits.ts";
import type { Attachments } from "../../core/model.ts";
import { validator } from "../../core/schema/schema.ts";
import { plural, suggest } from "../../core/text.ts";
import { hasCommand, narrowCommands } from "../../policies/standing-commands.ts";
import { onlyOne } from "../lookup.ts";
import { standingFor, type StandingOptions } from "../policy/standing.ts";

const MAX_MESSAGE_LENGTH = 8_000_000;
const MAX_SIGNAL_NAME_LENGTH = 200;
const MAX_UNTAKEN_SIGNALS = 1000;

/** Text from outside, checked and redacted on entry. */
export function acceptMessage({ secrets }: Host, text: string): string {
  if (typeof text !== "string" || text.trim() === "")
    throw new FairleadError("usage", "The message must be text, and not empty.");
  if (text.length > MAX_MESSAGE_LENGTH) {
    throw new FairleadError("usage", `The message is over the limit of ${plural(MAX_MESSAGE_LENGTH, "character")}.`);
  }
  return secrets.redact(text);
}

export function acceptJson(what: string, value: unknown): Json {
  if (isJson(value)) return toJson(value);
  throw new FairleadError(
    "usage",
    `${what} must be plain JSON, nested at most ${MAX_DEPTH} deep, so that it can be stored exactly.`,
  );
}

/** Arguments must reach their tool unchanged, so ones that hold a secret are refused, not redacted. */
export function acceptArguments({ secrets }: Host, value: unknown): Json {
  const json = acceptJson("The input", value);
  if (!secrets.foundIn(json)) return json;
  throw new FairleadError(
    "usage",
    "The input holds a secret, which cannot be journaled. Let the tool hold it instead.",
  );
}

export async function submitMessage(
  journal: Journal,
  said: { text: string } & Attachments,
  limits?: Limits,
): Promise<void> {
  await journal.submit((state) => {
    const root = rootOf(state);
    refuseMessage(state);
    const message: NewEvent = { type: "message.received", run: root.id, ...said };
    return limits ? [{ type: "resume.requested", run: root.id, limits }, message] : [message];
  });
}

/** Throws if the tree can take no message now. */
export function refuseMessage(state: TreeState): void {
  const root = rootOf(state);
  if (root.turn.length > 0 && !root.model && root.said.length === 0)
    throw new FairleadError("conflict", `The run ${root.id} has no model to send a message to.`);
  if (state.undo?.active)
    throw new FairleadError("conflict", `The run ${root.id} is being undone. Let that finish, or cancel it.`);
}

/** A run that is done stays as it is. So does one whose undo failed, which must not come to read as done. */
export async function submitResume(journal: Journal, limits: Limits | undefined): Promise<void> {
  await journal.submit((state) => {
    const { id: run, rest } = rootOf(state);
    return rest?.status === "done" || rest?.cause === "undo" ? [] : [{ type: "resume.requested", run, limits }];
  });
}

/** A run that has ended stays as it is. */
export async function submitCancel(journal: Journal, cancel: { reason?: string; by?: string }): Promise<void> {
  await journal.submit((state) => {
    const { id: run, rest } = rootOf(state);
    return hasEnded(rest) ? [] : [{ type: "cancel.requested", run, ...cancel }];
  });
}

/** A run that has ended takes none. One that is stopped keeps it until it is resumed. A repeat of a `key` changes nothing. */
export async function submitSignal(
  journal: Journal,
  signal: { name: string; value: Json; key?: string; by?: string },
): Promise<void> {
  const { name, key } = signal;
  if (typeof name !== "string" || name === "" || name.length > MAX_SIGNAL_NAME_LENGTH)
    throw new FairleadError("usage", `A signal needs a name of 1 to ${MAX_SIGNAL_NAME_LENGTH} characters.`);
  await journal.submit((state): NewEvent[] => {
    const { id: run, rest } = rootOf(state);
    if (key !== undefined && state.signals.some((each) => each.key === key && each.name === name)) return [];
    if (hasEnded(rest))
      throw new FairleadError("conflict", `The run ${run} has ended, so nothing in it waits for a signal.`);
    if (state.signals.filter(({ isTaken }) => !isTaken).length >= MAX_UNTAKEN_SIGNALS)
      throw new FairleadError(
        "conflict",
        `The run ${run} already holds ${plural(MAX_UNTAKEN_SIGNALS, "signal")} that nothing has waited for.`,
      );
    const received: NewEvent = { type: "signal.received", run, ...signal };
    return rest?.status === "waiting" ? [received, { type: "resume.requested", run }] : [received];
  });
}

/** A wait takes one answer. Of two that race, in any processes, the second is told that it is already decided. */
export async function submitAnswer(
  host: Host,
  journal: Journal,
  id: string | undefined,
  answer: Answer,
  options: StandingOptions & { by?: string; receipt?: Receipt },
): Promise<void> {
  const { state, tree } = journal;
  const { by, receipt } = options;
  const open = [...state.openWaits].filter(({ request }) => request.kind !== "timer");
  const wait = id === undefined ? onlyOne(tree, "open wait", open) : known(state.waits, id);
  refuseUnlessOpen(wait);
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

/** `isLive` says that a process is working on the tree, so that a write with no outcome may still report. */
export async function submitSettlement(
  journal: Journal,
  id: string | undefined,
  settlement: Settlement,
  isLive: boolean,
): Promise<void> {
  const { state, tree } = journal;
  const call = id === undefined ? onlyOne(tree, "unsettled call", [...state.inDoubt]) : known(state.calls, id);
  const { attempts } = call;
  await journal.submit((): NewEvent[] => {
    if (!state.inDoubt.has(call)) {
      throw new FairleadError(
        "conflict",
        `The call ${call.id} ${call.settlement ? "is already settled" : "needs no settling: its outcome is known"}.`,
      );
    }
    if (!call.outcome && (isLive || call.attempts !== attempts)) {
      throw new FairleadError("conflict", `The call ${call.id} is still in progress. Let it end, or cancel its run.`);
    }
    const settled = settledEvent(call, settlement);
    // What waits may have been waiting for just this.
    return rootOf(state).rest?.status === "waiting" ? [settled, { type: "resume.requested", run: tree }] : [settled];
  });
}

function hasEnded(rest: Rest | undefined): boolean {
  return rest?.status === "done" || rest?.status === "failed" || rest?.cause === "cancelled";
}
