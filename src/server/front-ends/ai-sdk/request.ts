import { z } from "zod";
import { checked } from "../../problems.ts";
import { clientId, type Intake, type Piece, type Reply, trailing } from "../intake.ts";

const message = z.object({ id: clientId, role: z.string(), parts: z.array(z.looseObject({ type: z.string() })) });
const body = z.object({
  id: clientId,
  messages: z.array(message),
  trigger: z.enum(["submit-message", "regenerate-message"]).optional(),
  messageId: z.string().nullish(),
});
const textPart = z.object({ text: z.string() });
const filePart = z.object({ url: z.string(), mediaType: z.string(), filename: z.string().optional() });
const answeredPart = z.object({
  approval: z.object({ id: z.string(), approved: z.boolean(), reason: z.string().optional() }),
});

type Parts = z.output<typeof message>["parts"];

export interface ChatRequest extends Intake {
  threadId: string;
  /** The assistant's message that the client will add the stream to. */
  continues?: { id: string; steps: number };
}

/** A request either goes on with an assistant's message, and may answer its approvals, or ends in the user's. */
export function readChatRequest(given: unknown): ChatRequest {
  const { id: threadId, messages, trigger, messageId } = checked("The body", body, given);
  const isRetry = trigger === "regenerate-message";
  const subject = messages.find(({ id }) => id === messageId) ?? messages.at(-1);
  if (subject?.role === "assistant" && !isRetry) {
    const steps = subject.parts.filter(({ type }) => type === "step-start").length;
    return { threadId, posted: [], replies: repliesIn(subject.parts), continues: { id: subject.id, steps } };
  }
  const posted = trailing(messages).map(({ id, parts }) => ({ id, read: () => piecesIn(parts) }));
  return { threadId, posted, replies: [], isRetry };
}

function repliesIn(parts: Parts): Reply[] {
  return parts
    .filter(({ state }) => state === "approval-responded")
    .map((part) => checked("An answer to an approval", answeredPart, part).approval)
    .map(({ id, approved, reason }) => ({ wait: id, approved, reason }));
}

function piecesIn(parts: Parts): Piece[] {
  return parts.flatMap((part): Piece[] => {
    if (part.type === "text") return [checked("A text part", textPart, part).text];
    if (part.type !== "file") return [];
    const { url, mediaType, filename } = checked("A file part", filePart, part);
    return [{ url, mediaType, name: filename }];
  });
}
