import type { Outcome } from "../../../core/journal/events.ts";
import { outcomeText } from "../../../core/journal/history.ts";
import { type Approval, type Call, type Question, type Said, type Step, termsOf } from "../parts.ts";
import type { Transcript } from "../transcript.ts";
import { DECISION_SCHEMA } from "./request.ts";

/** An assistant's message, and the results of its calls. */
interface Group {
  message: { id: string; role: "assistant"; subagentRunId?: string; content?: string; toolCalls?: object[] };
  results: object[];
}

/** A thread as AG-UI's messages, up to the step `before`. Reasoning is not stored, so a client keeps what it has. */
export function messagesOf({ turns }: Transcript, before?: Step): object[] {
  const messages: object[] = [];
  for (const { said, steps } of turns) {
    messages.push(userMessageOf(said));
    for (const step of steps) {
      if (step === before) return messages;
      for (const { message, results } of groupsOf(step)) messages.push(message, ...results);
    }
  }
  return messages;
}

export function interruptsOf({ waits }: Transcript): object[] {
  return [...waits.values()].map(interruptOf);
}

/** A message belongs to one agent, so a child's calls have their own. */
export function ownerOf({ child, parentCallId }: Call, step: Step) {
  return {
    messageId: child ? `${step.id}.${child.id}` : step.id,
    subagentRunId: child?.id,
    metadata: parentCallId === undefined ? undefined : { parentCallId },
  };
}

export function resultOf({ id, child }: Call, outcome: Outcome) {
  const metadata = { status: outcome.status };
  const result = { role: "tool", toolCallId: id, content: outcomeText(outcome), subagentRunId: child?.id, metadata };
  return { messageId: `${id}.result`, result };
}

function groupsOf(step: Step): Iterable<Group> {
  const groups = new Map<string, Group>();
  function groupOf(id: string, subagentRunId?: string): Group {
    const group = groups.get(id) ?? { message: { id, role: "assistant", subagentRunId }, results: [] };
    groups.set(id, group);
    return group;
  }
  for (const part of step.parts) {
    if (part.kind === "text" || part.kind === "question") groupOf(part.id).message.content = part.text;
    if (part.kind !== "call") continue;
    const { messageId, subagentRunId, metadata } = ownerOf(part, step);
    const { message, results } = groupOf(messageId, subagentRunId);
    const called = { name: part.tool, arguments: JSON.stringify(part.input) };
    (message.toolCalls ??= []).push({ id: part.id, type: "function", function: called, metadata });
    const ended = part.outcome && resultOf(part, part.outcome);
    if (ended) results.push({ id: ended.messageId, ...ended.result });
  }
  return groups.values();
}

function userMessageOf({ id, text, images = [], files = [] }: Said): object {
  const attached = [...images, ...files].map((file) => ({
    source: { type: "data", value: file.data, mimeType: file.mediaType },
    ...("name" in file ? { type: "document", metadata: { filename: file.name } } : { type: "image" }),
  }));
  return { id, role: "user", content: attached.length > 0 ? [{ type: "text", text }, ...attached] : text };
}

function interruptOf(wait: Approval | Question): object {
  const { id } = wait;
  if (wait.kind === "question")
    return { id, reason: "input_required", message: wait.text, responseSchema: wait.schema };
  const { expiresAt, ...terms } = termsOf(wait);
  const { call } = wait;
  return {
    id,
    reason: "tool_call",
    message: wait.reason,
    toolCallId: call.id,
    subagentRunId: call.child?.id,
    responseSchema: DECISION_SCHEMA,
    expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt).toISOString(),
    metadata: { ...terms, tool: call.tool, input: call.input },
  };
}
