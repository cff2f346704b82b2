import type { Outcome, Rest } from "../../../core/journal/events.ts";
import { type Call, type Child, type Part, type Question, type Said, termsOf, type Turn } from "../parts.ts";
import type { Transcript } from "../transcript.ts";

/** A thread as the AI SDK's `UIMessage`s. */
export function uiMessagesOf({ tree, turns }: Transcript): object[] {
  return turns.flatMap((turn) => {
    const parts = turn.steps.flatMap((step) => [{ type: "step-start" }, ...step.parts.flatMap(partsOf)]);
    const reply = { id: turn.id, role: "assistant", metadata: metadataOf(tree, turn, turn.rest), parts };
    return parts.length > 0 ? [userMessageOf(turn.said), reply] : [userMessageOf(turn.said)];
  });
}

/** The client merges metadata, so `null` stands for what no longer holds. */
export function metadataOf(runId: string, { output }: Turn, rest?: Rest) {
  return { runId, status: rest?.status ?? "running", cause: rest?.cause ?? null, reason: rest?.reason ?? null, output };
}

/** `providerExecuted` keeps the client from running the call itself. */
export function headOf({ id, tool, input, parentCallId, child }: Call) {
  const origin = { parentCallId: parentCallId ?? child?.parentCallId, agent: child?.agent };
  const toolMetadata = origin.parentCallId === undefined ? undefined : origin;
  return { toolCallId: id, toolName: tool, input, providerExecuted: true, toolMetadata };
}

/** The SDK's `output-denied` is only for an approval that was refused. */
export function resultOf({ approval }: Call, outcome: Outcome) {
  if (outcome.status === "ok") return { state: "output-available", output: outcome.output };
  if (approval?.decision?.approved === false) return { state: "output-denied" };
  return { state: "output-error", errorText: outcome.message };
}

export function childPart({ id, agent, parentCallId, text, rest }: Child) {
  const ended = rest && { status: rest.status, reason: rest.reason, text };
  return { type: "data-agent", id, data: { agent, parentCallId, status: "running", ...ended } };
}

export function questionPart({ id, text, schema }: Question) {
  return { type: "data-question", id, data: { question: text, schema } };
}

function userMessageOf({ id, text, images = [], files = [] }: Said): object {
  const attached = [...images, ...files].map((file) => ({
    type: "file",
    mediaType: file.mediaType,
    filename: "name" in file ? file.name : undefined,
    url: `data:${file.mediaType};base64,${file.data}`,
  }));
  return { id, role: "user", parts: [...attached, { type: "text", text }] };
}

function partsOf(part: Part): object[] {
  if (part.kind === "call") return [toolPart(part)];
  if (part.kind === "child") return [childPart(part)];
  const prose = { type: part.kind === "reasoning" ? "reasoning" : "text", text: part.text, state: "done" };
  return part.kind === "question" ? [prose, questionPart(part)] : [prose];
}

function toolPart(call: Call): object {
  const { approval, outcome } = call;
  const asked = approval && {
    state: approval.decision ? "approval-responded" : "approval-requested",
    approval: { id: approval.id, descriptor: termsOf(approval), requestReason: approval.reason, ...approval.decision },
  };
  const ended = outcome && resultOf(call, outcome);
  return { type: "dynamic-tool", ...headOf(call), state: "input-available", ...asked, ...ended };
}
