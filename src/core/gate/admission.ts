import { messageOf } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import { closeWaits } from "../journal/finish.ts";
import {
  type CallState,
  factReader,
  isOpen,
  known,
  lastApproval,
  type TreeState,
  type WaitState,
  wasEdited,
} from "../journal/state.ts";
import { canonical } from "../json.ts";
import { type Case, decide, type Guard, type PolicyCall, type Verdict } from "../policy.ts";
import type { Scope } from "../run/scope.ts";
import { shorten } from "../text.ts";
import type { CallContext } from "../tool.ts";
import { repeatGuards } from "./repeat-guard.ts";
import type { Validated } from "./validation.ts";

export type Admission = { go: true } | { go: false; wait: WaitState } | { go: false; refusal: Outcome };

const MAX_PREVIEW_LENGTH = 100_000;

export function callContext({ state }: { state: TreeState }, { run, id }: CallState): CallContext {
  const { context, principal } = structuredClone({ context: run.context, principal: run.principal });
  return { agent: run.agent, runId: run.id, callId: id, context, principal, facts: factReader(state) };
}

/** Judges the call as things stand now, and opens or withdraws its approval to match. */
export async function admit(scope: Scope, validated: Validated): Promise<Admission> {
  const { call, entry, json } = validated;
  const wait = lastApproval(call);
  const answer = wait?.answer;
  if (answer?.decision === "denied") {
    const reason = answer.reason ? ` Their reason: ${answer.reason}` : "";
    return { go: false, refusal: { status: "denied", message: `Not run: a person denied this call.${reason}` } };
  }

  const request = wait?.request.kind === "approval" ? wait.request : undefined;
  const isCurrent =
    request !== undefined &&
    request.definition === entry.digest() &&
    (wasEdited(wait) || canonical(request.input) === canonical(json));
  const guards = repeatGuards(validated);
  const shown = request?.guards ?? [];
  const approval = answer && isCurrent ? { guards: shown } : request ? undefined : approvalInAdvance(scope, call);
  const verdict = await scope.unlessHalted(judge(scope, validated, guards, approval));
  // An answer that arrived meanwhile sends the call round again.
  if (wait && wait.answer !== answer) return { go: false, wait };

  const covers = isCurrent && guards.every(({ id }) => shown.includes(id));
  if (verdict.action === "ask" && wait && isOpen(wait) && covers) return { go: false, wait };
  closeWaits(scope.pass.journal, wait ? [wait] : []);
  if (verdict.action === "allow") return { go: true };
  const reason = scope.host.secrets.redact(verdict.reason);
  if (verdict.action === "deny")
    return { go: false, refusal: { status: "denied", message: `Not run: policy denies this call. ${reason}` } };

  const preview = await scope.unlessHalted(previewOf(scope, validated));
  const id = scope.clock.id("wait");
  scope.record({
    type: "wait.opened",
    wait: id,
    call: call.id,
    request: {
      kind: "approval",
      tool: entry.name,
      input: json,
      reason: answer && !isCurrent ? `${reason} The tool or its arguments changed after the last approval.` : reason,
      preview,
      definition: entry.digest(),
      ...(guards.length > 0 && { guards: guards.map((guard) => guard.id) }),
    },
  });
  return { go: false, wait: known(scope.state.waits, id) };
}

async function previewOf(scope: Scope, validated: Validated): Promise<string | undefined> {
  const preview = async () => validated.entry.tool.preview?.(validated.input(), callContext(scope, validated.call));
  const text = await preview().catch((error: unknown) => `There is no preview: ${messageOf(error)}`);
  return text && shorten(scope.host.secrets.redact(text), MAX_PREVIEW_LENGTH);
}

/**
 * A person who asks for an undo has approved its list, and one who configures a duty has approved that.
 * Nobody saw a duty's turn come or a rollback's list, so there the ask rules that name the tool still hold.
 */
function approvalInAdvance({ state }: Scope, { undoes, duty, tool }: CallState): Case["approval"] {
  if (duty) return { guards: [], yieldsToRules: true };
  return undoes && { guards: [], yieldsToRules: state.undo?.after !== undefined && tool !== undoes.tool };
}

async function judge(
  scope: Scope,
  validated: Validated,
  guards: Guard[],
  approval: Case["approval"],
): Promise<Verdict> {
  const { entry } = validated;
  const { needsApproval = false } = entry.tool;
  const call: PolicyCall = {
    ...callContext(scope, validated.call),
    tool: entry.name,
    originalName: entry.originalName,
    effect: entry.tool.kind === "leaf" ? entry.tool.effect : "none",
    input: validated.input(),
  };
  const authorities = scope.lineage.map(({ agent }) => agent.policies);
  const toolAsks = () => (typeof needsApproval === "function" ? needsApproval(call.input, call) : needsApproval);
  try {
    return await decide({ call, authorities, guards, approval, toolAsks });
  } catch (error) {
    return { action: "deny", reason: `The policy failed: ${messageOf(error)}` };
  }
}
