import { messageOf } from "../errors.ts";
import type { Outcome } from "../journal/events.ts";
import { closeWaits } from "../journal/finish.ts";
import { type CallState, isOpen, known, type WaitState, wasEdited } from "../journal/state.ts";
import { canonical, isJson, type Json, toJson } from "../json.ts";
import { decide, type Guard, type PolicyCall, type Verdict } from "../policy.ts";
import type { Scope } from "../run/scope.ts";
import type { Parsed } from "../schema/arguments.ts";
import { shorten } from "../text.ts";
import type { CallContext } from "../tool.ts";
import type { Entry } from "./catalog.ts";

/** A call whose input has passed its tool's schema. */
export interface Validated {
  call: CallState;
  entry: Entry;
  /** The value as the journal and the approver have it. */
  json: Json;
  /** The value for the tool, its hooks and the policies. Each gets its own copy where the value is JSON. */
  input(): unknown;
}

export type Admission = { go: true } | { go: false; wait: WaitState } | { go: false; refusal: Outcome };

export function callContext({ run, id }: CallState): CallContext {
  const { context, principal } = structuredClone({ context: run.context, principal: run.principal });
  return { runId: run.id, callId: id, context, principal };
}

export async function validate(call: CallState, entry: Entry): Promise<Parsed<Validated>> {
  try {
    const result = await entry.validate(call.input);
    if (result.problem !== undefined) return result;
    if (!isJson(result.value)) return { value: { call, entry, json: toJson(result.value), input: () => result.value } };
    // A schema may fill in a different default each time; what was approved or started stays as it was.
    const json = pinnedInput(call, entry) ?? toJson(result.value);
    return { value: { call, entry, json, input: () => toJson(json) } };
  } catch (error) {
    return { problem: `they could not be checked (${messageOf(error)})` };
  }
}

function lastApproval(call: CallState): WaitState | undefined {
  return call.waits.findLast(({ request }) => request.kind === "approval");
}

function pinnedInput(call: CallState, entry: Entry): Json | undefined {
  if (call.startedWith !== undefined) return call.startedWith;
  const wait = lastApproval(call);
  if (wait?.request.kind !== "approval" || wasEdited(wait)) return undefined;
  return wait.request.definition === entry.digest() ? wait.request.input : undefined;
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
  const guards = guardsOf(validated);
  const shown = request?.guards ?? [];
  const isApproved = (answer !== undefined && isCurrent) || (call.undoes !== undefined && !request);
  const verdict = await scope.unlessHalted(judge(scope, validated, guards, isApproved ? { guards: shown } : undefined));
  // An answer that arrived meanwhile sends the call round again.
  if (wait && wait.answer !== answer) return { go: false, wait };

  const covers = isCurrent && guards.every(({ id }) => shown.includes(id));
  if (verdict.action === "ask" && wait && isOpen(wait) && covers) return { go: false, wait };
  closeWaits(scope.pass.journal, wait ? [wait] : []);
  if (verdict.action === "allow") return { go: true };
  const reason = scope.host.secrets.redact(verdict.reason);
  if (verdict.action === "deny")
    return { go: false, refusal: { status: "denied", message: `Not run: policy denies this call. ${reason}` } };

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
      definition: entry.digest(),
      ...(guards.length > 0 && { guards: guards.map((guard) => guard.id) }),
    },
  });
  return { go: false, wait: known(scope.state.waits, id) };
}

async function judge(
  scope: Scope,
  validated: Validated,
  guards: Guard[],
  approval?: { guards: string[] },
): Promise<Verdict> {
  const { entry } = validated;
  const { needsApproval = false } = entry.tool;
  const call: PolicyCall = {
    ...callContext(validated.call),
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

/** What a write acts on. A `target` that throws narrows nothing. */
export function targetOf(validated: Validated): string | undefined {
  const { tool } = validated.entry;
  try {
    const target: unknown = tool.kind === "leaf" ? tool.target?.(validated.input()) : undefined;
    return target === undefined || typeof target === "string" ? target : canonical(target);
  } catch {
    return undefined;
  }
}

/** A call proposed after an unknown write to the same tool and target may be a repeat of it. */
function guardsOf(validated: Validated): Guard[] {
  const { call, entry } = validated;
  const suspects = call.proposedAfter.filter(
    ({ tool, settlement }) => isNameOf(entry, tool) && settlement?.happened !== false,
  );
  const target = suspects.length > 0 ? targetOf(validated) : undefined;
  return suspects
    .filter(({ attempt }) => target === undefined || attempt?.target === undefined || attempt.target === target)
    .map(({ id, startedWith, settlement }) => ({
      id,
      reason:
        `An earlier call to \`${entry.name}\` ${settlement ? "took effect, though it never reported" : "may have taken effect, and its outcome is unknown"} ` +
        `(${id}, with ${shorten(JSON.stringify(startedWith), 300)}). This one could repeat it.`,
    }));
}

function isNameOf(entry: Entry, name: string): boolean {
  return name === entry.name || name === entry.originalName;
}
