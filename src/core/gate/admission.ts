import { messageOf } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import { closeWaits } from "../journal/finish.ts";
import { type CallState, isOpen, lastApproval, type WaitState, wasEdited } from "../journal/state.ts";
import { canonical, digest } from "../json.ts";
import { type Case, decide, type PolicyCall, type Terms, termsOf } from "../policy.ts";
import type { Scope } from "../run/scope.ts";
import { type ApprovalRequest, askForApproval } from "./approval.ts";
import { callContext } from "./context.ts";
import { destinationsOf, outwardGuards } from "./outward-guard.ts";
import { repeatGuards } from "./repeat-guard.ts";
import { score } from "./scoring.ts";
import type { Validated } from "./validation.ts";

export type Admission = { go: true } | { go: false; wait: WaitState } | { go: false; refusal: Outcome };

const refuse = (why: string): Admission => ({ go: false, refusal: { status: "denied", message: `Not run: ${why}` } });

/** Judges the call as things stand now, and opens or withdraws its approval to match. */
export async function admit(scope: Scope, validated: Validated): Promise<Admission> {
  const { call } = validated;
  const wait = lastApproval(call);
  const answer = wait?.answer;
  if (answer?.decision === "denied")
    return refuse(`a person denied this call.${answer.reason ? ` Their reason: ${answer.reason}` : ""}`);
  const request = wait?.request.kind === "approval" ? wait.request : undefined;
  const judged = policyCall(scope, validated);
  const authorities = scope.lineage.map(({ agent }) => agent.policies);
  // Terms that cannot be told are met by nobody.
  const currentTerms = () =>
    scope.unlessHalted(termsOf(authorities.flat(), judged).catch((): Terms => ({ approvers: [] })));
  const lapse = wait && request && lapseOf(scope, validated, wait, request, await currentTerms());
  if (lapse === EXPIRED && wait && isOpen(wait)) return refuse("nobody approved it in time.");

  const repeats = repeatGuards(validated);
  const guards = [
    ...repeats,
    ...outwardGuards(judged, { authorities, cleared: scope.state.cleared, secrets: scope.host.secrets }),
  ];
  const shown = request?.guards ?? [];
  const approval = answer && !lapse ? { guards: shown } : request ? undefined : approvalInAdvance(scope, call);
  const verdict = await scope.unlessHalted(judge(validated, { call: judged, authorities, guards, approval }));
  // An answer that arrived meanwhile sends the call round again.
  if (wait && wait.answer !== answer) return { go: false, wait };
  if ("classifier" in verdict) {
    await score(scope, validated, judged, verdict);
    return admit(scope, validated);
  }

  const covers = !lapse && guards.every(({ id }) => shown.includes(id));
  if (verdict.action === "ask" && wait && isOpen(wait) && covers) return { go: false, wait };
  closeWaits(scope.pass.journal, wait ? [wait] : []);
  const reason = scope.host.secrets.redact(verdict.reason);
  if (verdict.grant !== undefined && call.grant !== verdict.grant)
    scope.record({ type: "call.granted", call: call.id, grant: verdict.grant, reason });
  if (verdict.action === "allow") return { go: true };
  if (verdict.action === "deny") return refuse(`policy denies this call. ${reason}`);

  const terms = await currentTerms();
  const why = answer && lapse ? `${reason} ${lapse}` : reason;
  return { go: false, wait: await askForApproval(scope, validated, { reason: why, guards, terms }) };
}

const EXPIRED = "The last approval expired before it was used.";

/** Why the request no longer describes the call. */
function lapseOf(
  { clock }: Scope,
  { call, entry, json }: Validated,
  wait: WaitState,
  request: ApprovalRequest,
  { approvers }: Terms,
): string | undefined {
  if (request.definition !== entry.digest() || !(wasEdited(wait) || canonical(request.input) === canonical(json)))
    return "The tool or its arguments changed after the last approval.";
  if (request.fingerprint !== call.fingerprint) return "Its target changed after it was shown for the last approval.";
  if (call.attempts > 0) return undefined;
  if (clock.now() >= (request.expiresAt ?? Infinity)) return EXPIRED;
  // An edit, or a new rule, may have put the call under other approvers.
  const isByOthers = wait.answer
    ? approvers && !approvers.includes(wait.answeredBy ?? "")
    : canonical(approvers ?? null) !== canonical(request.approvers ?? null);
  return isByOthers ? "The last approval was not from one of its approvers." : undefined;
}

/**
 * A person who asks for an undo has approved its list, and one who configures a duty has approved that.
 * Nobody saw a duty's turn come or a rollback's list, so there the ask rules that name the tool still hold.
 */
function approvalInAdvance({ state }: Scope, { undoes, duty, tool }: CallState): Case["approval"] {
  if (duty) return { guards: [], yieldsToRules: true };
  return undoes && { guards: [], yieldsToRules: state.undo?.after !== undefined && tool !== undoes.tool };
}

export function policyCall(
  scope: Pick<Scope, "state">,
  validated: Pick<Validated, "call" | "entry" | "input">,
): PolicyCall {
  const { entry } = validated;
  const [tree = ""] = scope.state.runs.keys();
  return {
    ...callContext(scope, validated.call),
    tree,
    tool: entry.name,
    originalName: entry.originalName,
    definition: entry.digest(),
    effect: entry.tool.kind === "leaf" ? entry.tool.effect : "none",
    description: entry.summary.description,
    duty: validated.call.duty,
    input: validated.input(),
    destinations: destinationsOf(validated),
  };
}

async function judge(validated: Validated, the: Omit<Case, "toolAsks" | "scoreOf">): ReturnType<typeof decide> {
  const { call } = the;
  const { needsApproval = false } = validated.entry.tool;
  try {
    return await decide({
      ...the,
      toolAsks: () => (typeof needsApproval === "function" ? needsApproval(call.input, call) : needsApproval),
      scoreOf({ id }) {
        const key = digest([id, call.definition, validated.json]).slice(0, 16);
        return { key, score: validated.call.scores?.get(key) };
      },
    });
  } catch (error) {
    return { action: "deny", reason: `The policy failed: ${messageOf(error)}` };
  }
}
