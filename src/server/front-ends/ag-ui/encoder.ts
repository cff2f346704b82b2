import type { Rest } from "../../../core/journal/events.ts";
import { type Child, failureOf, type Prose, type Step } from "../parts.ts";
import type { Encoder, Frame } from "../stream.ts";
import { Teller, type Update } from "../teller.ts";
import type { Transcript } from "../transcript.ts";
import { interruptsOf, messagesOf, ownerOf, resultOf } from "./messages.ts";

/** The whole thread as a snapshot, and then the rest of its last turn, as the events of one AG-UI run. */
export function agUiEncoder(transcript: Transcript, ids: { threadId: string; runId: string }): Encoder {
  const turn = transcript.last;
  const teller = turn && new Teller(turn);
  const news = () => teller?.news() ?? [];
  // AG-UI wants all that a run has started to be ended within it.
  const [openProse, openChildren] = [new Set<Prose>(), new Set<Child>()];
  const started = new Set<Child>();
  const snapshot = (before?: Step) => ({ type: "MESSAGES_SNAPSHOT", messages: messagesOf(transcript, before) });

  function start(): Frame[] {
    // The snapshot tells these.
    Array.from(news());
    const metadata = turn && { runId: transcript.tree };
    return [{ type: "RUN_STARTED", ...ids, protocolVersion: "1.0", metadata }, snapshot()];
  }

  function encode(update: Update): Frame[] {
    switch (update.type) {
      case "redo":
        return [...[...openProse].flatMap(endProse), snapshot(update.step)];
      case "prose-start":
        return startProse(update.prose);
      case "prose":
        return [contentOf(update.prose, update.text)];
      case "prose-end":
        return endProse(update.prose);
      case "question": {
        const prose = { ...update.question, kind: "text", isWhole: true } as const;
        return [...startProse(prose), contentOf(prose, prose.text), ...endProse(prose)];
      }
      case "call": {
        const { id: toolCallId, tool: toolCallName, input, child } = update.call;
        const { messageId: parentMessageId, subagentRunId, metadata } = ownerOf(update.call, update.step);
        return [
          ...startChild(child),
          { type: "TOOL_CALL_START", toolCallId, toolCallName, parentMessageId, subagentRunId, metadata },
          { type: "TOOL_CALL_ARGS", toolCallId, subagentRunId, delta: JSON.stringify(input) },
          { type: "TOOL_CALL_END", toolCallId, subagentRunId },
        ];
      }
      case "result": {
        const { messageId, result } = resultOf(update.call, update.outcome);
        return [...startChild(update.call.child), { type: "TOOL_CALL_RESULT", messageId, ...result }];
      }
      case "child":
        return [...startChild(update.child), ...(update.child.rest ? [endChild(update.child)] : [])];
      default:
        return [];
    }
  }

  function end(rest: Rest): Frame[] {
    const frames = [...[...openProse].flatMap(endProse), ...[...openChildren].toReversed().map(endChild)];
    const message = failureOf(rest);
    if (message !== undefined) return [...frames, { type: "RUN_ERROR", message, code: rest.cause }];
    if (turn !== transcript.last) frames.push(snapshot());
    const ending =
      rest.status === "waiting"
        ? { outcome: { type: "interrupt", interrupts: interruptsOf(transcript) } }
        : { outcome: { type: rest.status === "done" ? "success" : "cancelled" }, result: turn?.output ?? undefined };
    return [...frames, { type: "RUN_FINISHED", ...ids, ...ending }];
  }

  function startProse(prose: Prose): Frame[] {
    const messageId = prose.id;
    openProse.add(prose);
    if (prose.kind === "text") return [{ type: "TEXT_MESSAGE_START", messageId, role: "assistant" }];
    return [
      { type: "REASONING_START", messageId },
      { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" },
    ];
  }

  function endProse(prose: Prose): Frame[] {
    openProse.delete(prose);
    const types = prose.kind === "text" ? ["TEXT_MESSAGE_END"] : ["REASONING_MESSAGE_END", "REASONING_END"];
    return types.map((type) => ({ type, messageId: prose.id }));
  }

  function startChild(child: Child | undefined): Frame[] {
    if (!child || started.has(child)) return [];
    started.add(child);
    openChildren.add(child);
    const { id: subagentRunId, agent: name, parentCallId: parentToolCallId } = child;
    return [{ type: "SUBAGENT_STARTED", subagentRunId, name, parentToolCallId }];
  }

  function endChild(child: Child): Frame {
    const { id: subagentRunId, rest, text } = child;
    openChildren.delete(child);
    if (!rest) return { type: "SUBAGENT_FINISHED", subagentRunId, outcome: { type: "suspended" } };
    if (rest.status === "done")
      return { type: "SUBAGENT_FINISHED", subagentRunId, outcome: { type: "success" }, result: text };
    return { type: "SUBAGENT_ERROR", subagentRunId, message: rest.reason ?? rest.status, code: rest.cause };
  }

  return { turn, start, news, encode, end };
}

function contentOf({ kind, id: messageId }: Prose, delta: string): Frame {
  return { type: kind === "text" ? "TEXT_MESSAGE_CONTENT" : "REASONING_MESSAGE_CONTENT", messageId, delta };
}
