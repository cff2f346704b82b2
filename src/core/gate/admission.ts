import type { Outcome } from "../journal/events.ts";
import { closeWaits } from "../journal/finish.ts";
import { type CallState, isOpen, lastApproval, type TreeState, type WaitState, wasEdited } from "../journal/state.ts";
import { canonical, isJsonObject } from "../json.ts";
import type { Case, PolicyCall, Terms } from "../policy.ts";
import type { Scope } from "../run/scope.ts";
import { type ApprovalRequest, askForApproval } from "./approval.ts";
import { callerWait, waitForCaller } from "./caller.ts";
import { callContext } from "./context.ts";
import { coveringApproval } from "./covers.ts";
import { guardsOn, judge, termsOn, withPrincipal } from "./judgement.ts";
import { destinationsOf } from "./outward-guard.ts";
import { score, scoreOf } from "./scoring.ts";
import { effectOf, type Validated } from "./validation.ts";

export type Admission = { go: true } | { go: false; wait: WaitState } | { go: false; refusal: Outcome };

const refuse = (why: string): Admission => ({ go: false, refusal: { status: "denied", message: `Not run: ${why}` } });

/** Judges the call as things stand now, and opens or withdraws its approval to match. */
export async function admit(scope: Scope, validated: Validated): Promise<Admission> {
  const { call } = validated;
  const wait = lastApproval(call);
  const answer = wait?.answer;
  const forCaller = callerWait(call);
  const last = forCaller?.answer ?? answer;
  if (last?.decision === "denied")
    return refuse(`a person denied this call.${last.reason ? ` Their reason: ${last.reason}` : ""}`);
  if (forCaller && isOpen(forCaller)) return { go: false, wait: forCaller };
  const request = wait?.request.kind === "approval" ? wait.request : undefined;
  const judged = policyCall(scope, validated);
  const agents = scope.lineage.map(({ agent }) => agent.policies);
  const the = { call: judged, authorities: withPrincipal(scope.host, call, agents) };
  const currentTerms = () => scope.unlessHalted(termsOn(the));
  const lapse = wait && request && lapseOf(scope, validated, wait, request, await currentTerms());
  if (lapse === EXPIRED && wait && isOpen(wait)) return refuse("nobody approved it in time.");

  const guards = guardsOn(validated, the, scope.state, scope.host.secrets);
  const shown = request?.guards ?? [];
  const inAdvance = request ? undefined : await approvalInAdvance(scope, validated, currentTerms);
  const approval = answer && !lapse ? { guards: shown } : inAdvance;
  const verdict = await scope.unlessHalted(
    judge(validated, { ...the, guards, approval, scoreOf: (classifier) => scoreOf(validated, classifier) }),
  );
  // An answer that arrived meanwhile sends the call round again.
  if (wait && wait.answer !== answer) return { go: false, wait };
  if ("classifier" in verdict) {
    await score(scope, validated, judged, verdict);
    return admit(scope, validated);
  }

  const covers = !lapse && guards.every(({ id }) => shown.includes(id));
  if (verdict.action === "ask" && wait && isOpen(wait) && covers) return { go: false, wait };
  if (wait && isOpen(wait)) {
    closeWaits(scope.pass.journal, [wait]);
    // An answer that is stored ahead of the withdrawal has been acknowledged, and counts.
    await scope.pass.journal.flush();
    if (wait.answer) return { go: false, wait };
  }
  const reason = scope.host.secrets.redact(verdict.reason);
  if (verdict.grant !== undefined && call.grant !== verdict.grant)
    scope.record({ type: "call.granted", call: call.id, grant: verdict.grant, reason });
  if (verdict.action === "allow") {
    const opened = waitForCaller(scope, validated);
    return opened ? { go: false, wait: opened } : { go: true };
  }
  if (verdict.action === "deny") return refuse(`policy denies this call. ${reason}`);

  const terms = await currentTerms();
  const why = [call.sighting?.reason, reason, answer && lapse].filter(Boolean).join(" ");
  return { go: false, wait: await askForApproval(scope, validated, { reason: why, guards, terms }) };
}

const TARGET_CHANGED = "Its target changed after it was shown for the last approval.";
const EXPIRED = "The last approval expired before it was used.";

/** Why the request no longer describes the call. */
function lapseOf(
  { clock }: Scope,
  { call, entry, json }: Validated,
  wait: WaitState,
  request: ApprovalRequest,
  { approvers }: Terms,
): string | undefined {
  const shownOn = isJsonObject(request.input) ? request.input.on : undefined;
  if (call.sighting && canonical(shownOn ?? {}) !== canonical(call.sighting.on)) return TARGET_CHANGED;
  if (request.definition !== entry.digest() || !(wasEdited(wait) || canonical(request.input) === canonical(json)))
    return "The tool or its arguments changed after the last approval.";
  if (request.fingerprint !== call.fingerprint) return TARGET_CHANGED;
  if (call.attempts > 0) return undefined;
  if (clock.now() >= (request.expiresAt ?? Infinity)) return EXPIRED;
  // An edit, or a new rule, may have put the call under other approvers.
  const isByOthers = wait.answer
    ? approvers && !approvers.includes(wait.answeredBy ?? "")
    : canonical(approvers ?? null) !== canonical(request.approvers ?? null);
  return isByOthers ? "The last approval was not from one of its approvers." : undefined;
}

/**
 * A person who approves a plan, or asks for an undo, has approved its list, as far as they may. One who configures a duty, or a
 * composite with helpers that change nothing but the workspace, has approved that.
 * Nobody saw a duty's turn come or a rollback's list, so there the ask rules that name the tool still hold.
 */
async function approvalInAdvance(
  { state, clock }: Scope,
  { call, entry }: Validated,
  terms: () => Promise<Terms>,
): Promise<Case["approval"]> {
  const isHelper = !call.undoes && entry.tool.internal && entry.tool.kind === "leaf" && entry.tool.effect !== "write";
  if (call.duty || isHelper || isUnseenReversal(state, call)) return { guards: [], yieldsToRules: true };
  const plan = coveringApproval(state, call, entry);
  if (plan) {
    const { approvers, expiresInMs = Infinity } = await terms();
    const holds = (approvers?.includes(plan.answeredBy ?? "") ?? true) && clock.now() < plan.openedAt + expiresInMs;
    return holds ? { guards: [] } : undefined;
  }
  if (!call.undoes) return undefined;
  const { approvers } = isRollback(state, call) ? {} : await terms();
  return approvers && !approvers.includes(state.undo?.by ?? "") ? undefined : { guards: [] };
}

/** A rollback's call to another tool, which may take what a model wrote to somewhere new. */
function isUnseenReversal(state: TreeState, call: CallState): boolean {
  return isRollback(state, call) && call.tool !== call.undoes?.tool;
}

/** A reversal that no person asked for: that of a failed run, or of a composite's own effects. */
function isRollback({ undo }: TreeState, { undoes, parent }: CallState): boolean {
  return undoes !== undefined && (undo?.after !== undefined || parent !== undefined);
}

export function policyCall(
  scope: Pick<Scope, "state">,
  validated: Pick<Validated, "call" | "entry" | "input">,
): PolicyCall {
  const { call, entry } = validated;
  const [tree = ""] = scope.state.runs.keys();
  return {
    ...callContext(scope, call),
    ...(isUnseenReversal(scope.state, call) && { labels: call.undoes?.labels }),
    tree,
    tool: entry.name,
    originalName: entry.originalName,
    definition: entry.digest(),
    effect: entry.tool.kind === "leaf" ? effectOf(call, entry.tool) : "none",
    description: entry.summary.description,
    duty: call.duty,
    input: validated.input(),
    destinations: destinationsOf(validated),
  };
}
