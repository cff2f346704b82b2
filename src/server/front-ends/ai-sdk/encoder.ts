import { failureOf, termsOf, type Turn } from "../parts.ts";
import type { Encoder, Frame } from "../stream.ts";
import { Teller, type Update } from "../teller.ts";
import { childPart, headOf, metadataOf, questionPart, resultOf } from "./messages.ts";

/** One turn as the AI SDK's UI message stream, for a client that has its first `steps`. */
export function uiEncoder(runId: string, turn: Turn, steps?: number): Encoder {
  const teller = new Teller(turn, steps);
  return {
    turn,
    headers: { "x-vercel-ai-ui-message-stream": "v1" },
    start: () => [{ type: "start", messageId: turn.id, messageMetadata: metadataOf(runId, turn) }],
    news: () => teller.news(),
    encode,
    end(rest) {
      const [messageMetadata, errorText] = [metadataOf(runId, turn, rest), failureOf(rest)];
      if (errorText !== undefined)
        return [{ type: "message-metadata", messageMetadata }, { type: "error", errorText }, "[DONE]"];
      const finishReason = rest.status === "done" ? "stop" : rest.status === "waiting" ? "tool-calls" : "other";
      return [{ type: "finish-step" }, { type: "finish", finishReason, messageMetadata }, "[DONE]"];
    },
  };

  function encode(update: Update): Frame[] {
    switch (update.type) {
      case "step":
        return [...(update.step === turn.steps[0] ? [] : [{ type: "finish-step" }]), { type: "start-step" }];
      case "redo":
        return [{ type: "reset-step" }];
      case "prose-start":
        return [{ type: `${update.prose.kind}-start`, id: update.prose.id }];
      case "prose":
        return [{ type: `${update.prose.kind}-delta`, id: update.prose.id, delta: update.text }];
      case "prose-end":
        return [{ type: `${update.prose.kind}-end`, id: update.prose.id }];
      case "call":
        return [{ type: "tool-input-available", dynamic: true, ...headOf(update.call) }];
      case "approval": {
        const { id: approvalId, call, reason } = update.approval;
        const approvalDescriptor = termsOf(update.approval);
        return [{ type: "tool-approval-request", approvalId, toolCallId: call.id, reason, approvalDescriptor }];
      }
      case "decision": {
        const { approval, approved, reason } = update;
        return [{ type: "tool-approval-response", approvalId: approval.id, approved, reason }];
      }
      case "result": {
        const { state, ...result } = resultOf(update.call, update.outcome);
        return [{ type: `tool-${state}`, toolCallId: update.call.id, ...result }];
      }
      case "child":
        return [childPart(update.child)];
      default: {
        const { id, text: delta } = update.question;
        const prose = [
          { type: "text-start", id },
          { type: "text-delta", id, delta },
          { type: "text-end", id },
        ];
        return [...prose, questionPart(update.question)];
      }
    }
  }
}
